//! Changes to a trained model. Only a re-fit moves what the change does not concern.

mod corrections;
mod directions;
mod example_topics;
mod merge;
mod new_subjects;
mod refit;
mod resolve;
mod rows;
mod split;
mod task;
mod update;

pub use resolve::ResolvedRefinement;
pub use rows::Reassignment;
pub use task::refine;
