//! The topic counts of a passage, with the topics' word distributions fixed.
//!
//! This is the collapsed update with each entry's whole distribution kept. It uses no random
//! numbers, so a passage gets the same result in training, alone and in any batch.

mod passages;
mod sequential;
mod sparse;

pub use passages::{PASSAGES_PER_TASK, PassageInference, infer, infer_counts};
pub use sequential::sweep;
