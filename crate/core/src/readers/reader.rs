//! Buffers a file's text, selects its parser, and returns rows incrementally.

use super::error::{ParseErrorKind, ReadError};
use super::format_detection::{SAMPLE_BYTES, create_parser};
use super::line_endings::{append_normalized, normalize_line_endings};
use super::options::{DetectedFormat, ReadOptions};
use super::parser::Parser;
use super::row_buffer::RowBuffer;
use super::worksheet::WorksheetParser;
use crate::runtime::ensure_available_for;
use crate::table::Row;

/// Bounds a row, or a file that is one document.
const MAX_RECORD_BYTES: usize = 256 << 20;
/// An upper bound on the heap use of a cell and its row, without its text.
const BYTES_PER_CELL: usize = 160;

/// Reads one file. The result does not depend on how the text is divided into chunks.
pub struct Reader {
    file: String,
    options: ReadOptions,
    file_count: usize,
    vocabulary: Option<Vec<String>>,
    parser: Option<Box<dyn Parser>>,
    detected_format: DetectedFormat,
    buffer: RowBuffer,
    pending: String,
    /// The length of `pending` at which to parse again. Doubling keeps a long record linear.
    next_parse_length: usize,
    /// Carriage returns that a line feed may yet follow.
    carriage_return_count: usize,
}

impl Reader {
    /// `file_count` files are read together. It decides whether plain text is split by default.
    pub fn new(file: &str, options: ReadOptions, file_count: usize) -> Self {
        let mut buffer = RowBuffer::default();
        buffer.line = 1;
        Self {
            file: file.into(),
            options,
            file_count,
            vocabulary: None,
            parser: None,
            detected_format: DetectedFormat::default(),
            buffer,
            pending: String::new(),
            next_parse_length: SAMPLE_BYTES,
            carriage_return_count: 0,
        }
    }

    /// Creates a reader for the lines that the workbook module writes for one sheet.
    pub fn for_worksheet(file: &str, options: ReadOptions) -> Self {
        let parser = Box::new(WorksheetParser::new(&options));
        Self { parser: Some(parser), ..Self::new(file, options, 1) }
    }

    /// Gives the words of an LDA-C or UCI file, one on each line.
    pub fn set_vocabulary(&mut self, text: &str) {
        let lines = normalize_line_endings(text);
        let word = |line: &str| line.split('\t').next().unwrap_or_default().trim().to_owned();
        self.vocabulary = Some(lines.trim_end().lines().map(word).collect());
    }

    /// Appends the next chunk of text, and returns the rows that it completes.
    pub fn push(&mut self, text: &str) -> Result<Vec<Row>, ReadError> {
        if self.pending.capacity() - self.pending.len() <= text.len() {
            ensure_available_for(&[(self.pending.capacity() + text.len(), 2)])
                .map_err(|error| self.create_error(error.into()))?;
            self.pending.reserve(text.len() + 1);
        }
        append_normalized(&mut self.pending, text, &mut self.carriage_return_count);
        if self.pending.len() < self.next_parse_length { Ok(Vec::new()) } else { self.parse(false) }
    }

    /// Returns the last rows.
    pub fn finish(&mut self) -> Result<Vec<Row>, ReadError> {
        // DOS programs end a file with Ctrl-Z.
        self.pending.truncate(self.pending.trim_end_matches('\u{1a}').len());
        if !self.pending.ends_with('\n') {
            self.pending.push('\n');
        }
        self.parse(true)
    }

    /// The columns so far. JSON may add more with any row.
    pub fn columns(&self) -> &[String] {
        &self.buffer.columns
    }

    pub fn detected_format(&self) -> DetectedFormat {
        DetectedFormat {
            header: self.buffer.has_header,
            title_rows: self.buffer.title_rows,
            blank_rows: self.buffer.blank_rows,
            set_aside: self.buffer.set_aside.clone(),
            ragged_rows: self.buffer.ragged_rows.clone(),
            ..self.detected_format
        }
    }

    fn create_error(&self, kind: ParseErrorKind) -> ReadError {
        ReadError { file: self.file.clone(), line: None, kind }
    }

    fn parse(&mut self, is_last: bool) -> Result<Vec<Row>, ReadError> {
        let is_delimiter = |byte: &u8| {
            matches!(byte, b'\n' | b'\t' | b',' | b';' | b'|' | b'[' | b'{')
                | (self.options.separator == Some(char::from(*byte)))
        };
        let cell_count = self.pending.bytes().filter(is_delimiter).count();
        ensure_available_for(&[(self.pending.len(), 3), (cell_count, BYTES_PER_CELL)])
            .map_err(|error| self.create_error(error.into()))?;
        let file = &self.file;
        let parser = match &mut self.parser {
            Some(parser) => parser,
            none => {
                self.pending.drain(..measure_byte_order_marks(&self.pending));
                let chosen = create_parser(
                    file,
                    &self.pending,
                    &self.options,
                    self.file_count,
                    self.vocabulary.take(),
                );
                let (parser, detected_format) =
                    chosen.map_err(|kind| ReadError { file: file.clone(), line: None, kind })?;
                self.detected_format = detected_format;
                none.insert(parser)
            }
        };
        let parsed = parser.parse(&self.pending, is_last, &mut self.buffer).and_then(|length| {
            let kind = ParseErrorKind::TooLarge { what: "one row or document", limit: "256 MB" };
            if self.pending.len() - length < MAX_RECORD_BYTES { Ok(length) } else { Err(kind) }
        });
        let length = parsed.map_err(|kind| ReadError {
            file: file.clone(),
            line: Some(self.buffer.line),
            kind,
        })?;
        self.pending.drain(..length);
        self.next_parse_length = (self.pending.len() * 2).min(MAX_RECORD_BYTES);
        Ok(std::mem::take(&mut self.buffer.rows))
    }
}

fn measure_byte_order_marks(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}
