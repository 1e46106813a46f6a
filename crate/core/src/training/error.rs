//! Why a job is refused or fails.

use crate::corpus::CorpusError;
use crate::runtime::{ErrorCode, OutOfMemory};
use crate::variables::VariableError;

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error("invalid option `{name}`: expected {expected}, but got {given}")]
    InvalidOption { name: &'static str, expected: String, given: String },
    #[error(
        "`seedWords` has {categories} categories, but there are only {topics} topics, so category {} \
         ({first_unassigned}) has none; ask for {categories} topics or more, or drop some categories",
        topics + 1
    )]
    TooManyCategories { categories: usize, topics: usize, first_unassigned: String },
    #[error("{list} has words in \"{language}\", but the corpus's languages are {known}")]
    UnknownLanguage { list: String, language: String, known: String },
    #[error(
        "`{option}` names topic {id}, which this model does not have; use an `id` from topics()"
    )]
    UnknownTopic { option: &'static str, id: u32 },
    #[error("`removeWords` has \"{word}\", which is not in the vocabulary; check its spelling")]
    UnknownWord { word: String },
    #[error("the corpus holds no words to train on; add text, or prune less")]
    EmptyCorpus,
    #[error(
        "cannot create a held-out split from {document_count} documents: it needs at least 2 distinct passages, and a test passage with 2 or more tokens; add documents"
    )]
    NothingToHoldOut { document_count: usize },
    #[error(
        "training {topics} topics on this corpus needs about {needed} MB, but {available} MB are free; {}",
        match max_topic_count {
            0 => "not even one topic would fit, so use fewer documents or words, or the command line".to_owned(),
            max_topics => format!("up to {max_topics} topics would fit, or use fewer documents or words, or the command line"),
        }
    )]
    TooLarge { topics: usize, needed: u64, available: u64, max_topic_count: usize },
    #[error(
        "streamed training needs a number of topics, and one start, and takes neither `prevalence` nor `correlated`"
    )]
    NotStreamed,
    #[error("this training has ended; use its result, or refine that")]
    Ended,
    #[error("in `prevalence`: {0}")]
    Prevalence(VariableError),
    #[error(transparent)]
    Corpus(#[from] CorpusError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

/// Not `#[from]`, which would make it a source that the command line prints a second time.
impl From<VariableError> for TrainError {
    fn from(error: VariableError) -> Self {
        Self::Prevalence(error)
    }
}

impl ErrorCode for TrainError {
    fn code(&self) -> &'static str {
        match self {
            Self::EmptyCorpus | Self::NothingToHoldOut { .. } => "empty-corpus",
            Self::TooLarge { .. } => "too-large",
            Self::Ended => "disposed",
            Self::Prevalence(error) => error.code(),
            Self::Corpus(error) => error.code(),
            Self::OutOfMemory(error) => error.code(),
            _ => "invalid-option",
        }
    }
}
