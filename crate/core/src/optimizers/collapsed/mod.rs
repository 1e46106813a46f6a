//! Zero-order collapsed variational Bayes (Asuncion et al. 2009), as map, reduce and driver.

mod assignment;
mod calibration;
mod checked_batch;
mod driver;
mod final_topics;
mod initial_assignments;
mod likelihood;
mod mapper;
mod reducer;
mod schedule;
mod split_merge;
mod split_merge_mapper;
mod tiles;

pub use assignment::MAX_TOPICS;
pub use driver::Collapsed;
pub use initial_assignments::estimate_initialization_cost;
pub use schedule::count_cooldown_passes;
pub use split_merge::SplitMergeMove;
