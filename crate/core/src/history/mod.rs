//! The record of how a corpus or an analysis was made.

mod input_checksum;
mod operations;

pub(crate) use input_checksum::format_hash;
pub use input_checksum::{InputChecksum, InputHasher};
pub(crate) use operations::RELEASE;
pub use operations::{Encoding, History, Operation, OperationKind};
