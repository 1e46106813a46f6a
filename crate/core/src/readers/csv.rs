//! CSV and TSV.

use super::csv_dialect::parse_separator_line;
use super::csv_record::parse_record;
use super::error::ParseErrorKind;
use super::grid::Grid;
use super::options::ReadOptions;
use super::parser::{Parser, is_fence};
use super::row_buffer::RowBuffer;

pub(super) struct CsvParser {
    /// `None` for a single column.
    separator: Option<u8>,
    grid: Grid,
}

impl CsvParser {
    pub fn new(separator: Option<u8>, options: &ReadOptions) -> Self {
        Self { separator, grid: Grid::new(options, separator.map(char::from)) }
    }
}

impl Parser for CsvParser {
    #[inline(never)]
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        let mut offset = 0;
        while let Some((cells, length)) = parse_record(&text[offset..], self.separator, is_last)? {
            let source = &text[offset..offset + length];
            let names_separator = buffer.line == 1 && parse_separator_line(source).is_some();
            if !names_separator && !is_fence(source) {
                self.grid.push(cells, buffer)?;
            }
            buffer.advance_line(source);
            offset += length;
        }
        if is_last {
            self.grid.finish(buffer)?;
        }
        Ok(offset)
    }
}
