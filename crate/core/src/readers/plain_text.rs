//! Plain text and Markdown.

use super::error::ParseErrorKind;
use super::options::Split;
use super::parser::{Parser, for_each_line};
use super::row_buffer::RowBuffer;
use crate::table::Cell;

/// No editor wraps lines at a greater width.
const MAX_WRAP_WIDTH: usize = 130;
/// Up to this many files are too few to be documents, if they can be lists of texts.
const MAX_LIST_FILES: usize = 5;
/// A list has this many lines for each blank line.
const MIN_LIST_LINES: usize = 50;
/// Typeset prose hyphenates a word at least this often.
const MAX_LINES_PER_BROKEN_WORD: usize = 30;

pub(super) struct PlainTextParser {
    split: Split,
    is_markdown: bool,
}

impl PlainTextParser {
    pub fn new(split: Split, is_markdown: bool) -> Self {
        Self { split, is_markdown }
    }

    fn push(&self, text: &str, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        let text = text.trim_matches('\n');
        let cell = if self.is_markdown {
            Cell::from(strip_link_targets(text).as_str())
        } else {
            Cell::from(text)
        };
        buffer.push_record([("text", cell)])
    }
}

impl Parser for PlainTextParser {
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        if self.split == Split::File && !is_last {
            return Ok(0);
        }
        buffer.get_or_add_column("text")?;
        let mut offset =
            if self.is_markdown && buffer.line == 1 { measure_front_matter(text) } else { 0 };
        buffer.advance_line(&text[..offset]);
        match self.split {
            Split::File => self.push(&text[offset..], buffer).map(|()| text.len()),
            Split::Line => Ok(offset
                + for_each_line(&text[offset..], buffer, |line, buffer| self.push(line, buffer))?),
            Split::Paragraph => {
                while let Some(length) = measure_paragraph(&text[offset..], is_last) {
                    let paragraph = &text[offset..offset + length];
                    if !paragraph.trim().is_empty() {
                        self.push(paragraph.trim_end(), buffer)?;
                    }
                    buffer.advance_line(paragraph);
                    offset += length;
                }
                Ok(offset)
            }
        }
    }
}

/// The length up to the end of the next blank line.
fn measure_paragraph(text: &str, is_last: bool) -> Option<usize> {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        length += line.len();
        if line.ends_with('\n') && line.trim().is_empty() {
            return Some(length);
        }
    }
    Some(length).filter(|&length| is_last && length > 0)
}

fn measure_front_matter(text: &str) -> usize {
    let inside = text.strip_prefix("---\n").map(|rest| &rest[..rest.floor_char_boundary(10_000)]);
    let starts_with_key =
        |inside: &&str| inside.lines().next().is_some_and(|line| line.contains(':'));
    inside
        .filter(starts_with_key)
        .and_then(|inside| inside.find("\n---\n"))
        .map_or(0, |end| end + "---\n\n---\n".len())
}

/// `[words](img/a.png)` becomes `[words]`.
fn strip_link_targets(text: &str) -> String {
    let mut parts = text.split("](");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(')').filter(|(target, _)| !target.contains('\n')) {
            Some((_, after)) => plain.extend(["]", after]),
            None => plain.extend(["](", part]),
        }
    }
    plain
}

/// A file with blank lines between its paragraphs is split at those, and any other at each line.
/// Each of several files is one document, unless a few files each list many texts.
pub(super) fn detect_split(sample: &str, is_markdown: bool, file_count: usize) -> Split {
    if file_count > MAX_LIST_FILES {
        return Split::File;
    }
    let widths: Vec<usize> = sample.lines().map(|line| line.trim().chars().count()).collect();
    let paragraphs: Vec<&[usize]> =
        widths.split(|&width| width == 0).filter(|lines| !lines.is_empty()).collect();
    let mut inner: Vec<usize> =
        paragraphs.iter().flat_map(|lines| &lines[..lines.len() - 1]).copied().collect();
    inner.sort_unstable();
    let quantile = |percent: usize| inner.get(inner.len() * percent / 100).copied().unwrap_or(0);
    let is_wrapped =
        (50..=MAX_WRAP_WIDTH).contains(&quantile(90)) && quantile(40) * 10 >= quantile(90) * 8;
    let is_spaced =
        inner.len() <= paragraphs.len() || (is_wrapped && inner.len() <= 40 * paragraphs.len());
    let is_list = !is_markdown && inner.len() >= MIN_LIST_LINES * paragraphs.len().max(1);
    // Texts of similar length resemble wrapped lines, but a wrapped line rarely starts a sentence.
    let count_continuations =
        || sample.lines().filter(|line| line.starts_with(char::is_lowercase)).count();
    let has_broken_words = count_broken_words(sample) * MAX_LINES_PER_BROKEN_WORD > inner.len();
    match file_count {
        1 if is_markdown || has_broken_words || (paragraphs.len() > 1 && is_spaced) => {
            Split::Paragraph
        }
        1 => Split::Line,
        _ if is_list
            && !has_broken_words
            && (!is_wrapped || count_continuations() * 2 < inner.len()) =>
        {
            Split::Line
        }
        _ => Split::File,
    }
}

/// Counts the line ends inside a word, as in "govern-" and "ment".
fn count_broken_words(sample: &str) -> usize {
    let is_in_word = |&(index, mark): &(usize, &str)| {
        sample[..index].ends_with(char::is_lowercase)
            && sample[index + mark.len()..].starts_with(char::is_lowercase)
    };
    sample.match_indices("-\n").filter(is_in_word).count()
}
