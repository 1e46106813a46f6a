//! LDA-C and UCI bag-of-words files. Each document becomes a cell of tab-separated tokens.

use super::error::ParseErrorKind;
use super::parser::{Parser, for_each_line};
use super::row_buffer::RowBuffer;
use crate::runtime::{ensure_available, ensure_available_for};
use crate::table::Cell;

/// Without limits, a few bytes of counts could expand to any size.
const MAX_DOCUMENT_BYTES: u64 = 16 << 20;
const MAX_TOTAL_BYTES: u64 = 1 << 30;
const MAX_DOCUMENTS: u64 = 10_000_000;

/// Expands (word id, count) entries into repeated tokens.
struct TokenExpander {
    vocabulary: Vec<String>,
    tokens: String,
    total_bytes: u64,
}

impl TokenExpander {
    fn new(vocabulary: Vec<String>) -> Self {
        Self { vocabulary, tokens: String::new(), total_bytes: 0 }
    }

    /// `first_id` is the id of the vocabulary's first word: 0 or 1.
    fn add(&mut self, id: u64, first_id: u64, count: u64) -> Result<(), ParseErrorKind> {
        let word = id
            .checked_sub(first_id)
            .and_then(|index| self.vocabulary.get(usize::try_from(index).ok()?));
        let word = word.ok_or(ParseErrorKind::UnknownWord { id, words: self.vocabulary.len() })?;
        let length = count.saturating_mul(word.len() as u64 + 1);
        self.total_bytes = self.total_bytes.saturating_add(length);
        if length.saturating_add(self.tokens.len() as u64) > MAX_DOCUMENT_BYTES
            || self.total_bytes > MAX_TOTAL_BYTES
        {
            return Err(ParseErrorKind::TooLarge {
                what: "the text that these counts stand for",
                limit: "16 MB a document and 1 GB in all",
            });
        }
        if self.tokens.capacity() - self.tokens.len() < length as usize {
            ensure_available_for(&[(self.tokens.capacity() + length as usize, 2)])?;
            self.tokens.reserve(length as usize);
        }
        (0..count).for_each(|_| self.tokens.extend([word, "\t"]));
        Ok(())
    }

    fn end_document(&mut self, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        // The counts expand to more than the reader reserved for their text.
        ensure_available(self.tokens.len())?;
        let cell = Cell::from(self.tokens.as_str());
        self.tokens.clear();
        buffer.push_record([("tokens", cell)])
    }
}

/// Some tools write whole counts as `2.0`.
fn parse_count(field: &str) -> Option<u64> {
    field.strip_suffix(".0").unwrap_or(field).parse().ok()
}

/// `M id:count …`, with ids from 0.
pub(super) struct LdaCParser(TokenExpander);

impl LdaCParser {
    pub fn new(vocabulary: Vec<String>) -> Self {
        Self(TokenExpander::new(vocabulary))
    }
}

impl Parser for LdaCParser {
    fn parse(
        &mut self,
        text: &str,
        _: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        for_each_line(text, buffer, |line, buffer| {
            let mut fields = line.split_whitespace();
            let expected = fields
                .next()
                .and_then(parse_count)
                .ok_or_else(|| ParseErrorKind::unexpected("the number of distinct words", line))?;
            let mut found = 0;
            for field in fields {
                let pair = field
                    .split_once(':')
                    .and_then(|(id, count)| parse_count(id).zip(parse_count(count)));
                let (id, count) = pair.ok_or_else(|| {
                    ParseErrorKind::unexpected("id:count in whole numbers", field)
                })?;
                self.0.add(id, 0, count)?;
                found += 1;
            }
            if found != expected {
                return Err(ParseErrorKind::CountMismatch {
                    item_name: "distinct words",
                    expected,
                    found,
                });
            }
            self.0.end_document(buffer)
        })
    }
}

/// The numbers of documents, words and entries, then `document word count`, with ids from 1.
pub(super) struct UciParser {
    expander: TokenExpander,
    sizes: Vec<u64>,
    ended_documents: u64,
    entries: u64,
}

impl UciParser {
    pub fn new(vocabulary: Vec<String>) -> Self {
        Self {
            expander: TokenExpander::new(vocabulary),
            sizes: Vec::new(),
            ended_documents: 0,
            entries: 0,
        }
    }

    fn read_line(&mut self, line: &str, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        let &[documents, _, _] = self.sizes.as_slice() else {
            let size = parse_count(line.trim()).ok_or_else(|| {
                ParseErrorKind::unexpected("the number of documents, words or entries", line)
            })?;
            self.sizes.push(size);
            let kind =
                ParseErrorKind::TooLarge { what: "the number of documents", limit: "10 million" };
            return if self.sizes[0] > MAX_DOCUMENTS { Err(kind) } else { Ok(()) };
        };
        let mut fields = line.split_whitespace().map(parse_count);
        let (Some(Some(document)), Some(Some(word)), Some(Some(count)), None) =
            (fields.next(), fields.next(), fields.next(), fields.next())
        else {
            return Err(ParseErrorKind::unexpected(
                "a document, a word and a count in whole numbers",
                line,
            ));
        };
        if document <= self.ended_documents || document > documents {
            return Err(ParseErrorKind::unexpected(
                "documents in rising order, from 1 to the number on line 1",
                line,
            ));
        }
        self.end_documents(document - 1, buffer)?;
        self.entries += 1;
        self.expander.add(word, 1, count)
    }

    /// Empty documents have no lines, but keep their rows.
    fn end_documents(&mut self, up_to: u64, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        (std::mem::replace(&mut self.ended_documents, up_to)..up_to)
            .try_for_each(|_| self.expander.end_document(buffer))
    }
}

impl Parser for UciParser {
    fn parse(
        &mut self,
        text: &str,
        is_last: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        let length = for_each_line(text, buffer, |line, buffer| self.read_line(line, buffer))?;
        match *self.sizes.as_slice() {
            _ if !is_last => {}
            [documents, _, entries] if entries == self.entries => {
                self.end_documents(documents, buffer)?
            }
            [_, _, expected] => {
                return Err(ParseErrorKind::CountMismatch {
                    item_name: "entries",
                    expected,
                    found: self.entries,
                });
            }
            _ => {
                return Err(ParseErrorKind::CountMismatch {
                    item_name: "lines of sizes",
                    expected: 3,
                    found: self.sizes.len() as u64,
                });
            }
        }
        Ok(length)
    }
}
