//! The words of a corpus: their selection, storage and lookup.

pub(super) mod language_sizes;
mod matches;
mod prefix_index;
pub(super) mod pruning;
pub(super) mod term_statistics;
pub(super) mod variants;
pub(super) mod words;
