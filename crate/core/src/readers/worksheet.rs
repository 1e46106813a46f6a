//! The rows of a worksheet, as lines of `[row_number, [[column_index, value], …]]`.

use serde_json::Value;

use super::error::ParseErrorKind;
use super::grid::Grid;
use super::json::to_cell;
use super::options::ReadOptions;
use super::parser::{Parser, for_each_line};
use super::row_buffer::{RowBuffer, check_column_count};
use crate::runtime::try_filled;
use crate::table::Cell;

pub(super) struct WorksheetParser {
    grid: Grid,
    last_row_number: u32,
}

impl WorksheetParser {
    pub fn new(options: &ReadOptions) -> Self {
        Self { grid: Grid::new(options, None), last_row_number: 0 }
    }

    fn parse_row(&mut self, line: &str, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        let (row_number, values): (u32, Vec<(usize, Value)>) =
            serde_json::from_str(line).map_err(|error| ParseErrorKind::Json(error.to_string()))?;
        buffer.line = row_number;
        if row_number > MAX_ROWS {
            return Err(ParseErrorKind::TooLarge { what: "the row number", limit: "1,048,576" });
        }
        let width = values.iter().map(|(column, _)| column.saturating_add(1)).max().unwrap_or(0);
        check_column_count(width)?;
        let mut cells = try_filled(Cell::Empty, width)?;
        for (column, value) in values {
            cells[column] = to_cell(value);
        }
        let previous_row_number = std::mem::replace(&mut self.last_row_number, row_number);
        self.grid.push_blank_rows(row_number.saturating_sub(previous_row_number + 1));
        self.grid.push(cells, buffer)
    }
}

/// The format's own limit.
const MAX_ROWS: u32 = 1 << 20;

impl Parser for WorksheetParser {
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        let length = for_each_line(text, buffer, |line, buffer| self.parse_row(line, buffer))?;
        if is_last {
            self.grid.finish(buffer)?;
        }
        Ok(length)
    }
}
