//! Converts a spreadsheet-like grid of cells into a table with named columns.

use super::error::ParseErrorKind;
use super::options::ReadOptions;
use super::ragged_rows::{RowRepairer, RowShape};
use super::row_buffer::{RowBuffer, check_column_count};
use super::row_filter::RowFilter;
use crate::runtime::try_reserve;
use crate::table::{
    Cell, Row, column_names, count_subheaders, find_header, get_row_width, merge_subheader,
};

/// The number of rows buffered for header detection.
const SAMPLE_ROWS: usize = 60;
/// Beyond these and a tenth of all rows, overlong rows mean that the file was not understood.
const MAX_OVERLONG_ROWS: usize = 10;
/// A spreadsheet may pad a file with blank rows up to its last one.
const MAX_BLANK_ROWS: u32 = 1 << 20;

pub(super) struct Grid {
    header_option: Option<bool>,
    sets_aside: bool,
    /// `None` where cells have addresses, so that one beyond the header is no stray separator.
    separator: Option<char>,
    /// `None` once the header is resolved. Each row has the count of blank rows above it.
    sample: Option<Vec<(Row, u32)>>,
    /// The header, and the rows that continue it.
    header_rows: Vec<Vec<Cell>>,
    filter: Option<RowFilter>,
    repairer: Option<RowRepairer>,
    blank_count: u32,
    row_count: usize,
    overlong_count: usize,
}

impl Grid {
    pub fn new(options: &ReadOptions, separator: Option<char>) -> Self {
        Self {
            header_option: options.header,
            sets_aside: options.set_aside != Some(false),
            separator,
            sample: Some(Vec::new()),
            header_rows: Vec::new(),
            filter: None,
            repairer: None,
            blank_count: 0,
            row_count: 0,
            overlong_count: 0,
        }
    }

    pub fn push_blank_rows(&mut self, count: u32) {
        self.blank_count += count;
    }

    pub fn push(&mut self, cells: Vec<Cell>, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        if cells.iter().all(Cell::is_blank) {
            self.blank_count += 1;
            let too_large =
                ParseErrorKind::TooLarge { what: "a run of blank rows", limit: "1,048,576" };
            return if self.blank_count > MAX_BLANK_ROWS { Err(too_large) } else { Ok(()) };
        }
        let (row, blank_count) =
            (Row { line: buffer.line, cells }, std::mem::take(&mut self.blank_count));
        let Some(sample) = &mut self.sample else { return self.emit_row(row, blank_count, buffer) };
        check_column_count(get_row_width(&row.cells))?;
        sample.push((row, blank_count));
        if sample.len() == SAMPLE_ROWS { self.finish(buffer) } else { Ok(()) }
    }

    /// Resolves the header and emits the buffered rows, unless that was done already.
    pub fn finish(&mut self, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        let Some(mut sample) = self.sample.take().filter(|sample| !sample.is_empty()) else {
            return Ok(());
        };
        let cells: Vec<_> = sample.iter().map(|(row, _)| row.cells.clone()).collect();
        let header = (self.header_option != Some(false))
            .then(|| find_header(&cells, self.header_option.is_some()));
        if let Some(index) = header.flatten() {
            (buffer.has_header, buffer.title_rows) = (true, index as u32);
            let (header, below) = (&cells[index], &cells[index + 1..]);
            let subheader_count = if self.sets_aside { count_subheaders(header, below) } else { 0 };
            let (subheaders, rows) = below.split_at(subheader_count);
            subheaders.iter().for_each(|row| buffer.set_row_aside("extra header rows", row));
            sample.drain(..=index + subheader_count);
            self.header_rows = cells[index..=index + subheader_count].to_vec();
            let names = merge_subheader(header, subheaders.first().map_or(&[], Vec::as_slice));
            self.name_columns(&names, rows, buffer)?;
            let column_count = buffer.columns.len();
            self.filter = (self.sets_aside && column_count > 1)
                .then(|| RowFilter::new(&buffer.columns, rows));
            // A column may have data and no name.
            let unnamed_width = rows.iter().map(|row| get_row_width(row).min(header.len())).max();
            let width = column_count.max(unnamed_width.unwrap_or(0));
            self.repairer =
                self.separator.map(|separator| RowRepairer::new(separator, width, rows));
        }
        sample
            .into_iter()
            .try_for_each(|(row, blank_count)| self.emit_row(row, blank_count, buffer))
    }

    fn name_columns(
        &self,
        header: &[Cell],
        rows: &[Vec<Cell>],
        buffer: &mut RowBuffer,
    ) -> Result<(), ParseErrorKind> {
        // R writes each row's number first, and gives that column no name.
        let is_numbered = |row: &Vec<Cell>| {
            get_row_width(row) == header.len() + 1 && row[0].to_string().parse::<u64>().is_ok()
        };
        let starts_with_id = header[0].text().is_some_and(column_names::is_id);
        if self.separator.is_some()
            && rows.len() > 1
            && rows.iter().all(is_numbered)
            && !starts_with_id
        {
            buffer.add_column("")?;
        }
        header[..get_row_width(header)]
            .iter()
            .try_for_each(|name| buffer.add_column(&name.to_string()))
    }

    fn emit_row(
        &mut self,
        mut row: Row,
        blank_count: u32,
        buffer: &mut RowBuffer,
    ) -> Result<(), ParseErrorKind> {
        // Concatenated files repeat their header.
        if row.cells.len() > 1 && self.header_rows.contains(&row.cells) {
            return Ok(());
        }
        if let Some(what) = self.filter.as_ref().and_then(|filter| filter.classify(&row.cells)) {
            buffer.set_row_aside(what, &row.cells);
            return Ok(());
        }
        let shape = self.repairer.as_ref().map(|repairer| repairer.repair(&mut row.cells));
        let cells = get_row_width(&row.cells);
        if let Some(RowShape::Repaired | RowShape::TooLong) = shape {
            buffer.record_ragged_row(row.line);
        }
        self.overlong_count += usize::from(matches!(shape, Some(RowShape::TooLong)));
        if self.overlong_count > MAX_OVERLONG_ROWS + self.row_count / 10 {
            buffer.line = row.line;
            let columns = get_row_width(&self.header_rows[0]);
            return Err(ParseErrorKind::TooManyCells { cells, columns });
        }
        while buffer.columns.len() < cells {
            buffer.add_column("")?;
        }
        // In a single column, a blank row is an empty answer, and later rows keep their indices.
        if buffer.columns.len() == 1 && self.row_count > 0 {
            let lines = row.line.saturating_sub(blank_count)..row.line;
            try_reserve(&mut buffer.rows, lines.len() + 1)?;
            buffer.rows.extend(lines.map(|line| Row { line, cells: Vec::new() }));
        } else if self.row_count > 0 {
            buffer.blank_rows += blank_count;
        }
        row.cells.truncate(buffer.columns.len());
        buffer.rows.push(row);
        self.row_count += 1;
        Ok(())
    }
}
