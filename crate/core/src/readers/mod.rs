//! Streaming parsers from text to rows. The host decodes bytes to text.

mod bow_formats;
mod csv;
mod csv_dialect;
mod csv_record;
mod error;
mod format_detection;
mod grid;
mod json;
mod line_endings;
mod line_formats;
mod options;
mod parser;
mod plain_text;
mod ragged_rows;
mod reader;
mod row_buffer;
mod row_filter;
mod seed_dictionary;
#[cfg(test)]
mod tests;
mod worksheet;

pub use error::{ParseErrorKind, ReadError};
pub use format_detection::{SAMPLE_BYTES, needs_vocabulary};
pub use options::{DetectedFormat, Format, RaggedRows, ReadOptions, SetAside, Split};
pub use reader::Reader;
pub use seed_dictionary::{DictionaryCategory, SeedFormat, read_seeds};
