//! Finds the row that names a table's columns.

use super::cell::Cell;
use super::column_names;
use super::subheaders::count_subheaders;

const MAX_TITLE_ROWS: usize = 20;

/// Returns the index of the header among a table's first non-blank `rows`.
pub(crate) fn find_header(rows: &[Vec<Cell>], is_required: bool) -> Option<usize> {
    let width = find_mode(
        rows.iter().map(|row| get_row_width(row)).skip((rows.len() / 2).min(MAX_TITLE_ROWS)),
    );
    let top = &rows[..rows.len().min(MAX_TITLE_ROWS)];
    if width <= 1 && top.first().is_some_and(|row| get_row_width(row) <= 1) {
        let named = top.iter().take(4).position(|row| has_known_name(row));
        return named.or((is_required || is_header(rows)).then_some(0));
    }
    // A header that other header rows continue may have gaps, and differs from no row below it.
    let is_continued = |(header, rest): (&Vec<Cell>, &[Vec<Cell>])| {
        count_filled_cells(header) > 2 && is_all_names(header) && count_subheaders(header, rest) > 0
    };
    if rows.split_first().is_some_and(is_continued) {
        return Some(0);
    }
    // Titles fill fewer cells than the table has columns.
    let first_full = top.iter().position(|row| {
        get_row_width(row) >= width
            && (count_filled_cells(row) * 2 > width
                || get_row_width(row) - count_filled_cells(row) == 1)
    });
    let named = top.iter().take(first_full.map_or(top.len(), |full| full + 4)).position(|row| {
        count_filled_cells(row) > 1
            && has_known_name(row)
            && (get_row_width(row) >= width || count_filled_cells(row) * 2 > width)
    });
    let is_below_titles = |&index: &usize| {
        top[..index].iter().all(|row| {
            count_filled_cells(row) <= 2
                || count_filled_cells(row) < count_filled_cells(&top[index])
        })
    };
    let full = first_full.filter(|&index| is_required || is_header(&rows[index..]));
    named
        .filter(|&index| is_below_titles(&index) && is_all_names(&top[index]))
        .or(full)
        .or((is_required || is_header(rows)).then_some(0))
}

/// Whether the first row differs from the others as a header does.
pub(crate) fn is_header(rows: &[Vec<Cell>]) -> bool {
    let Some((first, rest)) = rows.split_first() else { return false };
    if has_known_name(first) && is_all_names(first) {
        return true;
    }
    let votes =
        first.iter().enumerate().filter(|(_, cell)| !cell.is_blank()).map(|(column, cell)| {
            let below =
                rest.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_blank());
            score_header_cell(&cell.to_string(), &below.map(Cell::to_string).collect::<Vec<_>>())
        });
    votes.sum::<i32>() > 0
}

/// Positive if `top` looks like the name of `values`, and negative if it looks like one of them.
fn score_header_cell(top: &str, values: &[String]) -> i32 {
    let most_values_match = |predicate: &dyn Fn(&str) -> bool| {
        values.iter().filter(|value| predicate(value)).count() * 10 > values.len() * 8
    };
    let has_digit = |value: &str| value.contains(|character: char| character.is_ascii_digit());
    let is_question = |value: &str| value.ends_with(['?', ':', '？']);
    let words = column_names::count_words(top);
    match () {
        _ if values.is_empty() => 0,
        _ if most_values_match(&is_numeric) => {
            if is_numeric(top) {
                -2
            } else {
                2
            }
        }
        _ if values.iter().any(|value| value == top) => -2,
        _ if column_names::parse_language_name(top).is_some() => 2,
        _ if is_question(top) && !most_values_match(&is_question) => 2,
        _ if most_values_match(&|value| has_digit(value) && !value.contains(' ')) => {
            if has_digit(top) { -1 } else { 1 }
        }
        _ if words <= 3
            && !top.ends_with(['.', '!'])
            && most_values_match(&|value| column_names::count_words(value) > 2 * words.max(1)) =>
        {
            1
        }
        _ if words > 25 => -2,
        _ => 0,
    }
}

/// Numbers, dates and times.
pub(crate) fn is_numeric(value: &str) -> bool {
    value.bytes().filter(u8::is_ascii_digit).count() * 2 >= value.len()
}

pub(crate) fn has_known_name(row: &[Cell]) -> bool {
    row.iter().filter_map(Cell::text).any(column_names::is_known)
}

/// A row of data may hold the word "comment", but then it holds a number or a long text too.
fn is_all_names(row: &[Cell]) -> bool {
    let known =
        row.iter().filter_map(Cell::text).filter(|name| column_names::is_known(name)).count();
    let is_value = |cell: &Cell| {
        !cell.is_blank()
            && (cell
                .text()
                .is_none_or(|text| text.len() > 300 || !text.contains(char::is_alphabetic)))
    };
    known > 1 || !row.iter().any(is_value)
}

/// Returns the number of cells up to the last non-blank one.
pub(crate) fn get_row_width(row: &[Cell]) -> usize {
    row.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
}

fn count_filled_cells(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.is_blank()).count()
}

/// Returns the most frequent number, the largest on a tie, or 0 if there are none.
pub(crate) fn find_mode(numbers: impl Iterator<Item = usize>) -> usize {
    let mut numbers: Vec<usize> = numbers.collect();
    numbers.sort_unstable();
    numbers.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}
