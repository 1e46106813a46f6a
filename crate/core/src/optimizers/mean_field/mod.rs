//! Mean-field variational Bayes, the method of Zhai et al. 2012.
//!
//! [`Driver::map`] needs no state but each passage's γ, so passages may also come batch by batch
//! from a disk or a cluster.

mod driver;
mod in_memory;
mod mapper;
mod reducer;

pub use driver::{Driver, Parameters};
pub(crate) use in_memory::MeanField;
pub use mapper::InnerLoop;
pub use reducer::Statistics;
