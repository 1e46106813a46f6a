//! The interface of every format's parser.

use super::error::ParseErrorKind;
use super::row_buffer::RowBuffer;

/// Turns the text of one format into rows. Its line ends are `\n`, and the last line has one.
pub(super) trait Parser: Send {
    /// Parses the complete records at the start of `text`, and returns their length.
    /// When `is_last`, nothing follows `text`.
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind>;
}

/// Whether `line` is a Markdown code fence, which surrounds data copied from a web page.
pub(super) fn is_fence(line: &str) -> bool {
    line.strip_prefix("```")
        .is_some_and(|kind| kind.trim_end().bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// Calls `visit` on each complete non-blank line, and returns the bytes consumed.
pub(super) fn for_each_line(
    text: &str,
    buffer: &mut RowBuffer,
    mut visit: impl FnMut(&str, &mut RowBuffer) -> Result<(), ParseErrorKind>,
) -> Result<usize, ParseErrorKind> {
    let length = text.rfind('\n').map_or(0, |end| end + 1);
    for line in text[..length].lines() {
        if !line.trim().is_empty() {
            visit(line, buffer)?;
        }
        buffer.line = buffer.line.saturating_add(1);
    }
    Ok(length)
}
