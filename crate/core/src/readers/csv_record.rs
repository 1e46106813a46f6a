//! Splits one CSV record into cells.
//!
//! The `csv` crate lets a stray quote swallow the rows up to the next quote, without a sign.
//! Texts that start with a quotation mark are common in files that were written without quoting,
//! so here a cell is quoted only if its closing quote stands at its end.

use super::error::ParseErrorKind;
use super::row_buffer::check_column_count;
use crate::table::Cell;

/// A spreadsheet may pad every row with blank cells up to its last column.
const MAX_PADDED_CELLS: usize = 1 << 14;

/// Returns the cells and byte length of the first record of `text`, if it is complete.
pub(super) fn parse_record(
    text: &str,
    separator: Option<u8>,
    is_last: bool,
) -> Result<Option<(Vec<Cell>, usize)>, ParseErrorKind> {
    let separator = separator.unwrap_or(b'\n');
    let (mut cells, mut offset) = (Vec::new(), 0);
    loop {
        let rest = &text[offset..];
        let (cell, length) = match parse_quoted_cell(rest, separator) {
            Quoting::Closed(inside, length) => {
                (Cell::from(inside.replace("\"\"", "\"").as_str()), length)
            }
            Quoting::Open if !is_last => return Ok(None),
            Quoting::Open if !matches!(separator, b'\t' | b'\n') => {
                return Err(ParseErrorKind::UnclosedQuote);
            }
            Quoting::Open | Quoting::None => {
                match memchr::memchr2(separator, b'\n', rest.as_bytes()) {
                    Some(length) => (Cell::from(&rest[..length]), length),
                    None => return Ok(None),
                }
            }
        };
        cells.push(cell);
        if cells.len() > MAX_PADDED_CELLS {
            check_column_count(cells.len())?;
        }
        offset += length + 1;
        if text.as_bytes()[offset - 1] == b'\n' {
            return Ok(Some((cells, offset)));
        }
    }
}

enum Quoting<'a> {
    None,
    Open,
    /// The text between the quotes, and the cell's length up to its separator.
    Closed(&'a str, usize),
}

fn parse_quoted_cell(text: &str, separator: u8) -> Quoting<'_> {
    let bytes = text.as_bytes();
    let after_spaces = |offset: usize| {
        offset
            + bytes[offset..].iter().take_while(|&&byte| byte == b' ' && separator != b' ').count()
    };
    let start = after_spaces(0) + 1;
    if bytes.get(start - 1) != Some(&b'"') {
        return Quoting::None;
    }
    let mut offset = start;
    while let Some(distance) = memchr::memchr(b'"', &bytes[offset..]) {
        offset += distance + 1;
        if bytes.get(offset) == Some(&b'"') {
            offset += 1;
            continue;
        }
        let end = after_spaces(offset);
        return match bytes.get(end) {
            None => Quoting::Open,
            Some(&next) if next == separator || next == b'\n' => {
                Quoting::Closed(&text[start..offset - 1], end)
            }
            Some(_) => Quoting::None,
        };
    }
    Quoting::Open
}
