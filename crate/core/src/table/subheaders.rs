//! Finds the rows under a header that also describe the columns, as survey exports have.

use super::cell::Cell;
use super::column_names;
use super::non_answers::is_non_answer;

const MAX_SUBHEADERS: usize = 3;
/// SurveyMonkey's labels for a question that has one column.
const ANSWER_LABELS: [&str; 2] = ["Response", "Open-Ended Response"];

/// Counts the leading `rows` that continue `header`.
pub(crate) fn count_subheaders(header: &[Cell], rows: &[Vec<Cell>]) -> usize {
    let top = &rows[..rows.len().min(MAX_SUBHEADERS)];
    if let Some(index) = top.iter().position(|row| has_import_ids(row)) {
        return index + 1;
    }
    let is_subheader_at = |&index: &usize| {
        let data = &rows[MAX_SUBHEADERS.min(rows.len() / 2).max(index + 1)..];
        is_subheader(header, &rows[index], data)
    };
    (0..top.len()).take_while(is_subheader_at).count()
}

/// Names each column under a spanning header cell `question: option`.
pub(crate) fn merge_subheader(header: &[Cell], subheader: &[Cell]) -> Vec<Cell> {
    let mut spanning = &Cell::Empty;
    let merge = |index: usize| {
        let (upper, lower) = (get_cell(header, index), get_cell(subheader, index));
        if !upper.is_blank() {
            spanning = upper;
        }
        let continues =
            |index| get_cell(header, index).is_blank() && !get_cell(subheader, index).is_blank();
        match () {
            _ if lower.is_blank() || !(continues(index) || continues(index + 1)) => upper.clone(),
            _ if spanning.is_blank() => lower.clone(),
            _ if is_answer_label(lower) && !upper.is_blank() => upper.clone(),
            _ => Cell::Text(format!("{spanning}: {lower}")),
        }
    };
    (0..header.len().max(subheader.len())).map(merge).collect()
}

fn get_cell(row: &[Cell], index: usize) -> &Cell {
    row.get(index).unwrap_or(&Cell::Empty)
}

/// Qualtrics' last header row has a JSON object in each cell.
fn has_import_ids(row: &[Cell]) -> bool {
    let is_import_id = |text: &str| text.starts_with('{') && text.contains("ImportId");
    row.iter().filter_map(Cell::text).any(is_import_id)
}

fn is_answer_label(cell: &Cell) -> bool {
    cell.text().is_some_and(|text| ANSWER_LABELS.contains(&text))
}

/// Whether `cell` is a number, a date or a code such as `R_1a2b`.
fn is_value(cell: &Cell) -> bool {
    cell.text().is_none_or(|text| {
        let digit_count = text.bytes().filter(u8::is_ascii_digit).count();
        digit_count * 2 >= text.len() || (digit_count > 0 && !text.contains(' '))
    })
}

fn is_subheader(header: &[Cell], row: &[Cell], data: &[Vec<Cell>]) -> bool {
    let (mut labelled_count, mut blank_count, mut has_option, mut echoes_header) =
        (0, 0, false, false);
    let mut has_only_units = true;
    for index in 0..header.len().max(row.len()) {
        let (name, cell) = (get_cell(header, index), get_cell(row, index));
        let below = || data.iter().map(|row| get_cell(row, index)).filter(|cell| !cell.is_blank());
        let filled_count = below().count();
        let has_values = filled_count > 0
            && below().filter(|cell| is_value(cell)).count() * 10 >= filled_count * 9;
        has_option |= name.is_blank() && !cell.is_blank() && index > 0;
        if cell.is_blank() {
            blank_count += usize::from(has_values && filled_count == data.len());
        } else if has_values && is_value(cell) && cell != name {
            return false;
        } else {
            let text = cell.to_string();
            has_only_units &= has_values;
            labelled_count += usize::from(has_values && !is_non_answer(&text));
            let is_question = text.ends_with(['?', '？'])
                && !below().any(|cell| cell.to_string().ends_with(['?', '？']));
            echoes_header |= is_question
                || (has_values && (column_names::is_id(&text) || cell == name))
                || column_names::is_known(&text)
                || (has_values && text.starts_with(['(', '[']));
        }
    }
    let has_open_label = row.iter().any(|cell| cell.text() == Some(ANSWER_LABELS[1]));
    has_open_label
        || labelled_count >= 2
        || (labelled_count == 1 && echoes_header)
        || (blank_count > 0 && (has_option || has_only_units || row.iter().any(is_answer_label)))
}
