use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the model has no {file}; a sentence-transformers model in safetensors format is needed"
    )]
    MissingFile { file: &'static str },
    #[error("{file} is truncated or damaged: {cause}; replace it with an intact copy")]
    DamagedFile { file: &'static str, cause: String },
    #[error("the model is not supported: {cause}")]
    UnsupportedModel { cause: String },
    #[error("the model's tokenizer failed on a text: {cause}")]
    Tokenization { cause: String },
    #[error("the cached embeddings are not those of the encoder {name}")]
    CacheMismatch { name: String },
    #[error("out of memory for {row_count} embeddings; encode fewer texts at once")]
    OutOfMemory { row_count: usize },
}

impl Error {
    /// The stable name that reaches JavaScript.
    pub fn code(&self) -> &'static str {
        match self {
            Self::MissingFile { .. } => "encoder-unavailable",
            Self::DamagedFile { .. } => "encoder-damaged",
            Self::UnsupportedModel { .. } | Self::Tokenization { .. } => "encoder-unsupported",
            Self::CacheMismatch { .. } => "encoder-mismatch",
            Self::OutOfMemory { .. } => "out-of-memory",
        }
    }

    pub(crate) fn damaged(file: &'static str, cause: impl Display) -> Self {
        Self::DamagedFile { file, cause: cause.to_string() }
    }

    pub(crate) fn unsupported(cause: impl Display) -> Self {
        Self::UnsupportedModel { cause: cause.to_string() }
    }
}
