//! Why a file is refused.

use crate::runtime::{ErrorCode, OutOfMemory};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("this is not a Polytopic {kind} file; choose a file that saving one made")]
    WrongSignature { kind: &'static str },
    #[error(
        "the file is cut short: it has {actual} of {expected} bytes; copy or download it again"
    )]
    Truncated { actual: u64, expected: u64 },
    #[error(
        "the file has format version {version}, which is newer than the version {supported} that this Polytopic reads; update Polytopic"
    )]
    NewerVersion { version: u32, supported: u32 },
    #[error(
        "the file was written by a newer Polytopic ({release}) and needs its section \"{tag}\"; update Polytopic"
    )]
    UnknownSection { tag: String, release: String },
    #[error("the file is damaged or was altered: {cause}; use another copy, or save it again")]
    Damaged { cause: &'static str },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ErrorCode for FileError {
    fn code(&self) -> &'static str {
        match self {
            Self::WrongSignature { .. } => "not-a-model",
            Self::Truncated { .. } => "truncated-model",
            Self::NewerVersion { .. } | Self::UnknownSection { .. } => "newer-model",
            Self::Damaged { .. } => "damaged-model",
            Self::OutOfMemory(error) => error.code(),
        }
    }
}

pub(super) fn require(condition: bool, cause: &'static str) -> Result<(), FileError> {
    if condition { Ok(()) } else { Err(FileError::Damaged { cause }) }
}
