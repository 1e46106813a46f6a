//! How much of the module's memory is in use, so that a job which can't fit is refused at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wasm_bindgen::prelude::*;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(counted(block, layout.size(), 0), layout) }
    }
}

fn counted(block: *mut u8, before: usize, after: usize) -> *mut u8 {
    if !block.is_null() {
        let change = after.wrapping_sub(before);
        PEAK.fetch_max(IN_USE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
    }
    block
}

/// The bytes that corpora, models and jobs hold now.
#[wasm_bindgen(js_name = memoryInUse)]
pub fn memory_in_use() -> f64 {
    IN_USE.load(Relaxed) as f64
}

/// The most bytes that were in use since the last call.
#[wasm_bindgen(js_name = takePeakMemory)]
pub fn take_peak_memory() -> f64 {
    PEAK.swap(IN_USE.load(Relaxed), Relaxed) as f64
}

/// What a new job may take of `limit` bytes. Some are left for stacks and for gaps in the heap.
pub fn available(limit: f64) -> u64 {
    let stacks = (8 + 2 * rayon::current_num_threads()) << 20;
    (0.9 * limit - stacks as f64 - memory_in_use()) as u64
}
