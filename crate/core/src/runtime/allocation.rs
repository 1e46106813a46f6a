//! Fallible allocation, for buffers that grow with the input.

use super::error::ErrorCode;

/// Left free by every fallible allocation, for the small infallible ones that follow it.
const HEADROOM_BYTES: usize = 1 << 19;
/// Below the 2 GiB that one allocation may have in WebAssembly.
const MAX_BLOCK_BYTES: u64 = 1 << 30;

/// An allocation that was refused. Nothing is lost, and the engine goes on.
#[derive(Debug, thiserror::Error)]
#[error(
    "out of memory while reserving {megabytes} MB; dispose of corpora and models that you no \
     longer need, or use fewer topics, words or documents"
)]
pub struct OutOfMemory {
    pub megabytes: u64,
}

impl ErrorCode for OutOfMemory {
    fn code(&self) -> &'static str {
        "out-of-memory"
    }
}

/// An empty vector with capacity for `length` items. For buffers that grow with the user's data.
pub fn try_with_capacity<T>(length: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = Vec::new();
    let is_reserved = items.try_reserve_exact(length).is_ok();
    check_reservation::<T>(is_reserved, length).map(|()| items)
}

/// `Vec::reserve` that reports a refused allocation instead of aborting.
#[inline]
pub fn try_reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<(), OutOfMemory> {
    if items.capacity() - items.len() >= additional {
        return Ok(());
    }
    check_reservation::<T>(
        items.try_reserve(additional).is_ok(),
        items.len().saturating_add(additional),
    )
}

/// Fails if a reservation of `length` items failed, or left less than `HEADROOM_BYTES`.
fn check_reservation<T>(is_reserved: bool, length: usize) -> Result<(), OutOfMemory> {
    let mut headroom = Vec::<u8>::new();
    if is_reserved && headroom.try_reserve_exact(HEADROOM_BYTES).is_ok() {
        std::hint::black_box(headroom);
        return Ok(());
    }
    let byte_count = (length as u64).saturating_mul(size_of::<T>() as u64);
    Err(OutOfMemory { megabytes: byte_count.div_ceil(1 << 20).max(1) })
}

/// `vec![item; length]` that reports a refused allocation instead of aborting.
pub fn try_filled<T: Clone>(item: T, length: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut items = try_with_capacity(length)?;
    items.resize(length, item);
    Ok(items)
}

/// Fails unless `byte_count` bytes can be allocated now. Call it before code that makes many small
/// infallible allocations, such as strings.
pub fn ensure_available(byte_count: usize) -> Result<(), OutOfMemory> {
    try_with_capacity::<u8>(byte_count).map(|block| drop(std::hint::black_box(block)))
}

/// Like `ensure_available`, for the sum of some `(item_count, bytes_per_item)` without overflow.
pub fn ensure_available_for(items: &[(usize, usize)]) -> Result<(), OutOfMemory> {
    let total: u64 = items.iter().map(|&(count, size)| count as u64 * size as u64).sum();
    let sizes = (0..total)
        .step_by(MAX_BLOCK_BYTES as usize)
        .map(|start| MAX_BLOCK_BYTES.min(total - start));
    let blocks: Result<Vec<Vec<u8>>, _> =
        sizes.map(|size| try_with_capacity(size as usize)).collect();
    std::hint::black_box(blocks)
        .map(drop)
        .map_err(|_| OutOfMemory { megabytes: total.div_ceil(1 << 20) })
}

/// `collect` that reports a refused allocation instead of aborting.
pub fn try_collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, OutOfMemory> {
    let mut collected = try_with_capacity(items.len())?;
    collected.extend(items);
    Ok(collected)
}

/// Makes `buffer` hold `length` default items, for scratch space that is used again and again.
pub fn try_resize<T: Clone + Default>(
    buffer: &mut Vec<T>,
    length: usize,
) -> Result<&mut [T], OutOfMemory> {
    if length > buffer.capacity() {
        *buffer = try_with_capacity(length.saturating_add(length / 2))?;
    }
    buffer.clear();
    buffer.resize(length, T::default());
    Ok(buffer)
}
