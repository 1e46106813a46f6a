//! What can be wrong with a request for effects.

use crate::model::QueryError;
use crate::runtime::{ErrorCode, OutOfMemory};
use crate::variables::VariableError;

#[derive(Debug, thiserror::Error)]
pub enum EffectError {
    #[error("variable `{name}` {problem}")]
    InvalidVariable { name: String, problem: String },
    #[error(
        "no document is left to compare: each lacks words, or has weight 0, or is not among `among`"
    )]
    EmptySample,
    #[error("the formula's values are too large to regress on; rescale its numeric variables")]
    Overflow,
    #[error(transparent)]
    Variable(#[from] VariableError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl EffectError {
    pub(super) fn invalid_variable(name: &str, problem: impl Into<String>) -> Self {
        Self::InvalidVariable { name: name.to_owned(), problem: problem.into() }
    }
}

impl ErrorCode for EffectError {
    fn code(&self) -> &'static str {
        match self {
            Self::Variable(error) => error.code(),
            Self::Query(error) => error.code(),
            Self::OutOfMemory(error) => error.code(),
            _ => "invalid-input",
        }
    }
}
