//! Messages and progress on standard error.

mod message;
pub mod notes;
pub mod progress;

pub use message::{print_diagnostic, strip_control_characters};
