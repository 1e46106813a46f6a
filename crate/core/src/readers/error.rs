use crate::runtime::{ErrorCode, OutOfMemory};

/// A parse error, with its file and line.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {kind}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ReadError {
    pub file: String,
    pub line: Option<u32>,
    pub kind: ParseErrorKind,
}

#[derive(Debug, thiserror::Error)]
pub enum ParseErrorKind {
    #[error(
        "this is not plain text, as it holds zero bytes; if it is UTF-16 without a byte-order \
         mark, choose that encoding"
    )]
    Binary,
    #[error("the separator must be one ASCII character other than a quote or a line end")]
    Separator,
    #[error("a quote opens a cell and never closes; close it, or check that the file is whole")]
    UnclosedQuote,
    #[error(
        "the row has {cells} cells, but the header has {columns}; put quotes around text that \
         holds the separator"
    )]
    TooManyCells { cells: usize, columns: usize },
    #[error("this is not valid JSON ({0}); mend it, or choose another format")]
    Json(String),
    #[error("expected {expected}, but found \"{found}\"; mend the line, or choose another format")]
    Unexpected { expected: &'static str, found: String },
    #[error("expected {expected} {item_name}, but found {found}; check that the file is whole")]
    CountMismatch { item_name: &'static str, expected: u64, found: u64 },
    #[error("the words are numbered, so add the vocabulary file, with \"vocab\" in its name")]
    VocabularyMissing,
    #[error(
        "there is no word {id} in a vocabulary of {words}; check that the two files belong together"
    )]
    UnknownWord { id: u64, words: usize },
    #[error("the category {0} is not listed between the two % lines; add it there")]
    UnknownCategory(u32),
    #[error("the category {0} is listed twice; give each its own number")]
    DuplicateCategory(u32),
    #[error("the list of categories never ends; put a line with % after it")]
    UnclosedCategories,
    #[error("it holds no seed words; write a line such as \"anger: hate, annoy*\"")]
    NoSeeds,
    #[error("{what} is past the limit of {limit}; split the file, or leave that part out")]
    TooLarge { what: &'static str, limit: &'static str },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ParseErrorKind {
    pub(super) fn unexpected(expected: &'static str, found: &str) -> Self {
        Self::Unexpected { expected, found: found.trim().chars().take(40).collect() }
    }
}

impl ErrorCode for ReadError {
    fn code(&self) -> &'static str {
        match &self.kind {
            ParseErrorKind::OutOfMemory(error) => error.code(),
            ParseErrorKind::Separator => "invalid-option",
            ParseErrorKind::TooLarge { .. } => "too-large",
            _ => "invalid-input",
        }
    }
}
