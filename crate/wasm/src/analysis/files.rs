//! Moves files into and out of the module without an allocation that could abort.

use std::io::{self, BufWriter, Write};

use js_sys::{Array, Uint8Array};
use polytopic_core::runtime::{ensure_available, try_filled, try_with_capacity};

use crate::convert::{Error, Result};

const CHUNK_BYTES: usize = 1 << 16;
/// An allowance for the buffer, and for the header and one row of a table.
const WRITER_BYTES: usize = 1 << 20;
/// What loading a file leaves free for the small allocations of later calls.
const HEADROOM_BYTES: usize = 1 << 20;

struct ChunkList(Array);

impl Write for ChunkList {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the output of `write` as an array of `Uint8Array`. The output leaves the module as it
/// is written, so its size costs no engine memory. It can fail only by lack of memory.
pub(super) fn collect_chunks(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Array> {
    ensure_available(WRITER_BYTES)?;
    let mut out = BufWriter::with_capacity(CHUNK_BYTES, ChunkList(Array::new()));
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|error| Error::new("out-of-memory", error.to_string()))?;
    Ok(out.get_ref().0.clone())
}

/// Calls `load` with a copy of `file`. wasm-bindgen's own copy of a slice aborts if it doesn't fit.
pub(super) fn load_file<T>(file: &Uint8Array, load: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let _headroom = std::hint::black_box(try_with_capacity::<u8>(HEADROOM_BYTES)?);
    let mut bytes = try_filled(0, file.length() as usize)?;
    file.copy_to(&mut bytes);
    ensure_available(HEADROOM_BYTES)?;
    load(&bytes)
}
