//! Detects a table's separator, and whether a text file is a table.

use super::csv_record::parse_record;
use super::row_buffer::MAX_COLUMNS;
use crate::table::{Cell, column_names, find_mode, has_known_name, is_header};

/// In order of preference: the rarer in prose, the stronger the evidence.
const SEPARATORS: [u8; 4] = *b"\t;|,";
const SAMPLE_ROWS: usize = 200;
const TITLE_ROWS: usize = 10;

/// Parses Excel's first line `sep=;`.
pub(super) fn parse_separator_line(text: &str) -> Option<u8> {
    let line = text.lines().next()?.trim_start_matches('"').as_bytes();
    let (word, rest) = line.split_at_checked(4)?;
    let (&separator, rest) = rest.split_first()?;
    let has_only_padding = rest.iter().all(|&byte| byte == separator || byte == b'"');
    (word.eq_ignore_ascii_case(b"sep=")
        && separator.is_ascii()
        && separator != b'"'
        && has_only_padding)
        .then_some(separator)
}

/// The sample, parsed with one candidate separator.
struct SeparatorTrial {
    separator: u8,
    rows: Vec<Vec<Cell>>,
    /// The most frequent cell count, and the index of the first row that has it.
    width: usize,
    first: usize,
}

impl SeparatorTrial {
    fn new(mut sample: &str, separator: u8) -> Self {
        let mut rows = Vec::new();
        let next = |text| parse_record(text, Some(separator), separator == b'\t');
        while let (Ok(Some((cells, length))), ..SAMPLE_ROWS) = (next(sample), rows.len()) {
            if !cells.iter().all(Cell::is_blank) {
                rows.push(cells);
            }
            sample = &sample[length..];
        }
        // Title rows may outnumber those of a small table.
        let width = find_mode(rows.iter().map(Vec::len).skip((rows.len() / 2).min(TITLE_ROWS)));
        let first = rows.iter().position(|row| row.len() == width).unwrap_or(0);
        Self { separator, rows, width, first }
    }

    /// Returns the percentage of the rows below any title that have `width` cells.
    fn get_uniformity(&self) -> usize {
        let rows = &self.rows[self.first.min(TITLE_ROWS)..];
        let even = rows.iter().filter(|row| row.len() == self.width).count();
        if self.width > 1 { 100 * even / rows.len() } else { 0 }
    }

    /// Counts the cells of the first top row that contains a known column name, such as "id".
    fn count_named_columns(&self) -> usize {
        let top = self.rows.iter().take(TITLE_ROWS).enumerate();
        let mut named = top
            .filter(|(index, row)| has_known_name(row) && (*index == 0 || row.len() >= self.width));
        named.find(|(_, row)| row.len() > 1).map_or(0, |(_, row)| row.len())
    }

    /// Whether the separator is mostly followed by a space, as sentence punctuation is.
    fn is_punctuation(&self) -> bool {
        let later_cells = || self.rows.iter().flat_map(|row| &row[1..]);
        let spaced =
            later_cells().filter(|cell| matches!(cell, Cell::Text(text) if text.starts_with(' ')));
        matches!(self.separator, b',' | b';')
            && spaced.count() * 2 > later_cells().count()
            && !self.has_numeric_column()
    }

    /// Sentences do not have a number in the same position in every line.
    fn has_numeric_column(&self) -> bool {
        const MIN_ROW_COUNT: usize = 3;
        let is_number = |cell: &Cell| cell.text().is_some_and(|text| text.parse::<f64>().is_ok());
        let rows = self.rows.get(self.first + 1..).unwrap_or_default();
        rows.len() >= MIN_ROW_COUNT
            && (0..self.width).any(|column| {
                let numbers =
                    rows.iter().filter(|row| row.len() == self.width && is_number(&row[column]));
                numbers.count() * 10 >= rows.len() * 9
            })
    }
}

fn find_best_trial(sample: &str) -> Option<SeparatorTrial> {
    let first_line = sample.lines().find(|line| !line.trim().is_empty())?;
    let trials = SEPARATORS.iter().rev().filter(|&&separator| sample.contains(separator as char));
    let trials = trials.map(|&separator| SeparatorTrial::new(sample, separator));
    // Under a lone header such as "text", any comma belongs to a sentence.
    let is_one_column = column_names::is_text(first_line.trim_matches('"'));
    let starts_with_names = |trial: &SeparatorTrial| {
        trial.rows.first().is_some_and(|row| row.len() > 1 && has_known_name(row))
    };
    let is_even = |trial: &SeparatorTrial| {
        trial.get_uniformity() >= 70 && (trial.count_named_columns() > 1 || !trial.is_punctuation())
    };
    let plausible =
        trials.filter(|trial| !is_one_column && (starts_with_names(trial) || is_even(trial)));
    plausible.max_by_key(|trial| {
        (starts_with_names(trial), trial.count_named_columns(), trial.get_uniformity())
    })
}

/// A row that is past the limit on columns can't be parsed, and must not pass for one cell.
fn find_separator_of_overlong_row(sample: &str) -> Option<u8> {
    let line = sample.lines().next()?.as_bytes();
    SEPARATORS.into_iter().find(|&separator| {
        let is_boundary = |&index: &usize| line.get(index + 1).is_some_and(|&next| next != b' ');
        memchr::memchr_iter(separator, line).filter(is_boundary).count() > MAX_COLUMNS
    })
}

/// `None` for a single column.
pub(super) fn detect_separator(sample: &str) -> Option<u8> {
    parse_separator_line(sample)
        .or_else(|| find_separator_of_overlong_row(sample))
        .or_else(|| Some(find_best_trial(sample)?.separator))
}

/// Stricter than `detect_separator`, since most files of unknown kind are prose, and stricter still
/// for one file among many, where a document may happen to hold a table.
pub(super) fn looks_like_table(sample: &str, is_only_file: bool) -> bool {
    let is_table = |trial: SeparatorTrial| {
        let rows = &trial.rows[trial.first..];
        let is_named =
            trial.count_named_columns() == trial.width && (is_only_file || trial.first == 0);
        let has_header =
            is_only_file && rows.len() > 2 && is_header(rows) && !trial.is_punctuation();
        let is_tabbed = trial.separator == b'\t'
            && trial.first == 0
            && (is_only_file || (rows.len() > 9 && trial.get_uniformity() == 100));
        let is_indented = rows.iter().filter(|row| row[0].is_blank()).count() * 2 > rows.len();
        rows.len() > trial.first.max(1)
            && trial.get_uniformity() >= 90
            && !is_indented
            && (is_named || has_header || is_tabbed)
    };
    parse_separator_line(sample).is_some() || find_best_trial(sample).is_some_and(is_table)
}
