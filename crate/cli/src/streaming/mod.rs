//! Mean-field training with the corpus on disk, on one machine or on a cluster.

mod encoding;
mod job;
mod prepare;
mod work_directory;

pub use encoding::encode;
pub use job::{Checkpoint, Job};
pub use prepare::prepare_job;
pub use work_directory::WorkDirectory;
