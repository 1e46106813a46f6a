//! Repairs rows in which an unquoted text holds the separator.

use crate::table::{Cell, get_row_width};

pub(super) struct RowRepairer {
    separator: char,
    column_count: usize,
    /// The column with the most text.
    text_index: usize,
    /// Whether the file writes every cell of a row, so that a short row is a fault too.
    has_full_rows: bool,
}

pub(super) enum RowShape {
    Regular,
    /// It was too short, or its surplus cells have been joined to its text.
    Repaired,
    /// Its surplus cells belong to no known column.
    TooLong,
}

impl RowRepairer {
    pub fn new(separator: char, column_count: usize, sample: &[Vec<Cell>]) -> Self {
        let measure_column = |&index: &usize| -> usize {
            let rows = sample.iter().filter(|row| get_row_width(row) <= column_count);
            rows.filter_map(|row| row.get(index)?.text()).map(str::len).sum()
        };
        let full_count = sample.iter().filter(|row| row.len() >= column_count).count();
        Self {
            separator,
            column_count,
            text_index: (0..column_count).max_by_key(measure_column).unwrap_or(0),
            has_full_rows: full_count * 10 >= sample.len() * 9,
        }
    }

    pub fn repair(&self, cells: &mut Vec<Cell>) -> RowShape {
        let surplus_count = get_row_width(cells).saturating_sub(self.column_count);
        if surplus_count == 0 {
            let is_short = self.has_full_rows && cells.len() < self.column_count;
            return if is_short { RowShape::Repaired } else { RowShape::Regular };
        }
        let surplus = self.text_index + 1..self.text_index + 1 + surplus_count;
        // In prose, a space follows a comma or a semicolon.
        let continues_prose =
            |cell: &Cell| matches!(cell, Cell::Text(text) if text.starts_with(' '));
        if !cells[surplus.clone()].iter().all(continues_prose) {
            return RowShape::TooLong;
        }
        let mut text = match std::mem::take(&mut cells[self.text_index]) {
            Cell::Text(text) => text,
            _ => String::new(),
        };
        for cell in cells.drain(surplus) {
            if let Cell::Text(part) = cell {
                text.push(self.separator);
                text.push_str(&part);
            }
        }
        cells[self.text_index] = Cell::Text(text);
        RowShape::Repaired
    }
}
