//! The engine's memory and threads.

use std::hint::black_box;

use polytopic_core::runtime::ensure_available_for;
use wasm_bindgen::prelude::*;

use crate::convert::Result;

/// Throws `out-of-memory` unless `kilobytes` can be allocated. wasm-bindgen traps if it can't
/// allocate an argument, so this is called first.
#[wasm_bindgen(js_name = ensureAvailable)]
pub fn ensure_available(kilobytes: usize) -> Result<()> {
    Ok(ensure_available_for(&[(kilobytes, 1 << 10)])?)
}

/// The number of threads that run parallel work.
#[wasm_bindgen(js_name = threadCount)]
pub fn thread_count() -> usize {
    rayon::current_num_threads()
}

/// Brings down a pool thread on purpose, so that recovery is tested on the module that ships.
#[wasm_bindgen(js_name = crashPool)]
pub fn crash_pool(by_exhausting_memory: bool) {
    rayon::scope(|_| {
        assert!(by_exhausting_memory, "a deliberate panic");
        loop {
            std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 28)));
        }
    })
}
