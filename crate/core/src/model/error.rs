use crate::corpus::CorpusError;
use crate::runtime::{ErrorCode, OutOfMemory};

/// A question that this model can't answer as it was put.
#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("{name} must be {expected}, not {given}")]
    InvalidOption { name: &'static str, expected: String, given: String },
    #[error("no topic has the id {id}; use one of the ids that topics() lists")]
    UnknownTopic { id: u32 },
    #[error("this model has no language \"{given}\"; use one of {known}")]
    UnknownLanguage { given: String, known: String },
    #[error("this model has a vocabulary for each language; name one of {known}")]
    LanguageNeeded { known: String },
    #[error("this model is not aligned and has one vocabulary; leave out the language \"{given}\"")]
    NotAligned { given: String },
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl QueryError {
    pub fn invalid(name: &'static str, expected: impl ToString, given: impl ToString) -> Self {
        Self::InvalidOption { name, expected: expected.to_string(), given: given.to_string() }
    }
}

impl ErrorCode for QueryError {
    fn code(&self) -> &'static str {
        match self {
            Self::OutOfMemory(error) => error.code(),
            Self::Corpus(error) => error.code(),
            _ => "invalid-option",
        }
    }
}
