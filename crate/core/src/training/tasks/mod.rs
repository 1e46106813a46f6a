//! The `async` bodies of jobs.

mod consensus;
pub(super) mod dictionary_expansion;
pub(super) mod fit;
mod held_out_split;
pub(super) mod refine;
pub(super) mod restarts;
pub(super) mod stability;
pub(super) mod topic_count_selection;
