//! Recognizes the rows of a table that are not records: totals, footnotes and test responses.

use crate::table::{Cell, find_response_status_column, is_numeric, is_test_response};

const TOTAL_LABELS: [&str; 22] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "summe",
    "gesamt",
    "insgesamt",
    "gesamtergebnis",
    "total général",
    "total general",
    "total geral",
    "totale",
    "totaal",
    "summa",
    "razem",
    "toplam",
    "итого",
    "всего",
    "合计",
    "总计",
    "合計",
];
const MAX_LABEL_BYTES: usize = 20;

#[derive(Default)]
pub(super) struct RowFilter {
    status_column: Option<usize>,
    /// Whether the first column holds numbers or dates, so that a phrase in it is a label.
    has_numeric_key: bool,
}

impl RowFilter {
    pub fn new(columns: &[String], sample: &[Vec<Cell>]) -> Self {
        let has_numeric_key = |row: &&Vec<Cell>| is_number(&row[0]) && !row[0].is_blank();
        Self {
            status_column: find_response_status_column(columns),
            has_numeric_key: sample.iter().filter(has_numeric_key).count() * 3 > sample.len() * 2,
        }
    }

    /// Returns what kind of row `cells` is, as a plural noun phrase, unless it is a record.
    pub fn classify(&self, cells: &[Cell]) -> Option<&'static str> {
        if self.status_column.and_then(|index| cells.get(index)).is_some_and(is_test_response) {
            return Some("previews and spam responses");
        }
        let index = cells.iter().position(|cell| !cell.is_blank())?;
        let label = cells[index].text().filter(|label| !is_numeric(label))?;
        let is_total = label.len() <= MAX_LABEL_BYTES
            && TOTAL_LABELS.contains(&label.trim_end_matches(':').to_lowercase().as_str());
        let is_code = || !label.contains(' ') && label.contains(|it: char| it.is_ascii_digit());
        let is_footer = is_total || (self.has_numeric_key && index == 0 && !is_code());
        let is_count =
            |cell: &Cell| is_number(cell) || (is_total && cell.text().is_some_and(is_counted_noun));
        (is_footer && cells[index + 1..].iter().all(is_count)).then_some("totals and footnotes")
    }
}

/// A blank cell counts as a number.
fn is_number(cell: &Cell) -> bool {
    cell.text().is_none_or(is_numeric)
}

/// Such as "20 responses".
fn is_counted_noun(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(count, noun)| is_numeric(count) && !noun.contains(' '))
}
