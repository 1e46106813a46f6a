//! The two methods that fit topics. Each has a mapper, a reducer and a driver.

mod accelerations;
mod anchors;
mod collapsed;
mod convergence;
mod initialization;
pub mod mean_field;
mod optimizer;

pub use accelerations::Accelerations;
pub use collapsed::MAX_TOPICS;
pub(crate) use convergence::{ConvergenceMonitor, ConvergenceStatus, PassLimit, USUAL_PASSES};
pub(crate) use initialization::{Initialization, OptimizerConfig};
pub(crate) use optimizer::{Optimizer, is_initialization_slow};
