//! Errors, fallible allocation, parallelism and cooperative scheduling.

mod allocation;
pub(crate) mod cooperative;
mod error;
pub(crate) mod parallel;

pub use allocation::{
    OutOfMemory, ensure_available, ensure_available_for, try_collect, try_filled, try_reserve,
    try_resize, try_with_capacity,
};
pub use error::ErrorCode;
