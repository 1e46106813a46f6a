//! Long computations as futures that yield between short steps, so that the caller can stop them.

use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::allocation::OutOfMemory;
use super::parallel::split_range;

/// The cost of one step, in SIMD vectors visited: a few tens of milliseconds on one core.
pub const STEP_COST: u64 = if cfg!(test) { 4000 } else { 48_000_000 };
/// The cost of the first write to a vector of new memory.
pub const FRESH_VECTOR_COST: u64 = 16;

pub async fn end_step() {
    let mut has_yielded = false;
    std::future::poll_fn(|_| {
        if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// Runs all the steps of `future`.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

/// Calls `step` with consecutive ranges of `0..item_count`. All items together cost `total_cost`.
pub async fn run_in_steps(
    item_count: usize,
    total_cost: u64,
    step: &mut dyn FnMut(Range<usize>) -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    let step_length = item_count.div_ceil(total_cost.div_ceil(STEP_COST).max(1) as usize).max(1);
    for items in split_range(0..item_count, step_length) {
        step(items)?;
        end_step().await;
    }
    Ok(())
}
