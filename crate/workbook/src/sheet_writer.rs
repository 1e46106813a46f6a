//! Writes a line of JSON for each non-empty row: `[row_number, [[column_index, value], …]]`.
//! It is sparse, so a stray cell far from the table costs nothing.

use std::collections::{BTreeMap, HashMap};

use calamine::Dimensions;
use serde_json::Value;

/// The format's own limit.
const MAX_COLUMNS: usize = 16_384;
/// A longer text in a merged cell is one answer, and not a label of each row that it spans.
const MAX_LABEL_BYTES: usize = 60;

#[derive(Default)]
pub struct SheetWriter {
    output: Vec<u8>,
    row_index: u32,
    cells: Vec<(u32, Value)>,
    /// The last row index of each vertically merged range, by its first cell.
    merged_ends: HashMap<(u32, u32), u32>,
    /// By column index: the last row index and the value of the merged range that is open.
    open_ranges: BTreeMap<u32, (u32, Value)>,
}

impl SheetWriter {
    pub fn new(merged_ranges: Vec<Dimensions>) -> Self {
        let vertical = merged_ranges.into_iter().filter(|range| range.end.0 > range.start.0);
        let merged_ends = vertical.map(|range| (range.start, range.end.0)).collect();
        Self { merged_ends, ..Self::default() }
    }

    /// Cells must come row by row.
    pub fn push(&mut self, (row, column): (u32, u32), value: Value) -> serde_json::Result<()> {
        if row != self.row_index || self.cells.len() >= MAX_COLUMNS {
            self.write_row()?;
            self.row_index = row;
            self.open_ranges.retain(|_, (end, _)| *end >= row);
            let spanning = self.open_ranges.iter();
            self.cells.extend(spanning.map(|(&column, (_, value))| (column, value.clone())));
        }
        if let Some(&end) = self.merged_ends.get(&(row, column))
            && value.as_str().is_none_or(|text| text.len() <= MAX_LABEL_BYTES)
        {
            self.open_ranges.insert(column, (end, value.clone()));
        }
        self.cells.push((column, value));
        Ok(())
    }

    pub fn finish(mut self) -> serde_json::Result<Vec<u8>> {
        self.write_row()?;
        Ok(self.output)
    }

    fn write_row(&mut self) -> serde_json::Result<()> {
        if !self.cells.is_empty() {
            let row_number = self.row_index.saturating_add(1);
            serde_json::to_writer(&mut self.output, &(row_number, &self.cells))?;
            self.output.push(b'\n');
            self.cells.clear();
        }
        Ok(())
    }
}
