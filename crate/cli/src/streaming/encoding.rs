//! The binary encoding of job files and statistics.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

pub fn encode(record: &impl Serialize, out: &mut dyn Write) -> Result<()> {
    let mut out = ErrorCapturingWriter { out, error: None };
    match postcard::to_io(record, &mut out).map(drop) {
        Ok(()) => Ok(()),
        Err(error) => Err(out.error.unwrap_or_else(|| io::Error::other(error)).into()),
    }
}

/// Keeps the cause of a failed write, which postcard drops.
struct ErrorCapturingWriter<'a> {
    out: &'a mut dyn Write,
    error: Option<io::Error>,
}

impl Write for ErrorCapturingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.out.write_all(bytes).map(|()| bytes.len());
        outcome.map_err(|error| self.error.insert(error).kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
