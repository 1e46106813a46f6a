//! The output buffer of every parser.

use foldhash::HashMap;

use super::error::ParseErrorKind;
use super::options::{RaggedRows, SetAside};
use crate::runtime::{try_reserve, try_with_capacity};
use crate::table::{Cell, Row};

pub(super) const MAX_COLUMNS: usize = 5_000;
const MAX_RAGGED_LINES: usize = 10;
const MAX_EXAMPLE_CHARACTERS: usize = 60;

/// The columns of a file, and the rows not yet returned to the caller.
#[derive(Debug, Default)]
pub(super) struct RowBuffer {
    pub columns: Vec<String>,
    indices: HashMap<String, usize>,
    pub rows: Vec<Row>,
    /// The current line, which errors are reported for.
    pub line: u32,
    pub has_header: bool,
    pub title_rows: u32,
    pub blank_rows: u32,
    pub set_aside: Vec<SetAside>,
    pub ragged_rows: Option<RaggedRows>,
}

impl RowBuffer {
    /// Returns the index of the column `name`, ignoring case. Adds the column if it is new.
    pub fn get_or_add_column(&mut self, name: &str) -> Result<usize, ParseErrorKind> {
        let index = *self.indices.entry(name.trim().to_lowercase()).or_insert(self.columns.len());
        check_column_count(index + 1)?;
        if index == self.columns.len() {
            self.columns.push(name.trim().into());
        }
        Ok(index)
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.indices.contains_key(&name.trim().to_lowercase())
    }

    /// Records that the row `cells` is left out, as one of `what`.
    pub fn set_row_aside(&mut self, what: &'static str, cells: &[Cell]) {
        if let Some(entry) = self.set_aside.iter_mut().find(|entry| entry.what == what) {
            entry.count += 1;
            return;
        }
        let longest = cells.iter().filter_map(Cell::text).max_by_key(|text| text.len());
        let example = longest.map(|text| text.chars().take(MAX_EXAMPLE_CHARACTERS).collect());
        self.set_aside.push(SetAside { what, count: 1, example });
    }

    pub fn record_ragged_row(&mut self, line: u32) {
        let ragged_rows = self.ragged_rows.get_or_insert_default();
        ragged_rows.count += 1;
        if ragged_rows.lines.len() < MAX_RAGGED_LINES {
            ragged_rows.lines.push(line);
        }
    }

    /// Adds a column, even if its name is blank or taken.
    pub fn add_column(&mut self, name: &str) -> Result<(), ParseErrorKind> {
        let index = self.columns.len();
        let mut name = if name.is_empty() { format!("column {}", index + 1) } else { name.into() };
        while self.get_or_add_column(&name)? != index {
            name = format!("{name} ({})", index + 1);
        }
        Ok(())
    }

    pub fn push_record<'a>(
        &mut self,
        named: impl IntoIterator<Item = (&'a str, Cell)>,
    ) -> Result<(), ParseErrorKind> {
        try_reserve(&mut self.rows, 1)?;
        let mut cells = try_with_capacity(self.columns.len())?;
        for (name, cell) in named {
            let is_next = self.columns.get(cells.len()).is_some_and(|next| next == name);
            let index = if is_next { cells.len() } else { self.get_or_add_column(name)? };
            cells.resize(cells.len().max(index + 1), Cell::Empty);
            if cells[index] != Cell::Empty {
                let duplicate_index = self.get_or_add_column(&format!("{name} (2)"))?;
                cells.resize(cells.len().max(duplicate_index + 1), Cell::Empty);
                cells[duplicate_index] = cell;
            } else {
                cells[index] = cell;
            }
        }
        self.rows.push(Row { line: self.line, cells });
        Ok(())
    }

    /// Advances `line` by the line feeds in `text`.
    pub fn advance_line(&mut self, text: &str) {
        self.line =
            self.line.saturating_add(memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32);
    }
}

pub(super) fn check_column_count(column_count: usize) -> Result<(), ParseErrorKind> {
    if column_count > MAX_COLUMNS {
        return Err(ParseErrorKind::TooLarge { what: "the number of columns", limit: "5,000" });
    }
    Ok(())
}
