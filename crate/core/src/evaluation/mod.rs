//! How good a model is.

mod coherence;
mod diagnostics;

pub use coherence::{Coherence, coherence};
pub use diagnostics::{DiagnosticOptions, JunkReason, TopicDiagnostics, Verdict, diagnose};
