//! Writes that either complete or leave the old file unchanged.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::signals::lock_cleanup;

pub const TEMP_FILE_PREFIX: &str = ".polytopic-";
const BUFFER_BYTES: usize = 1 << 18;

/// Writes a temporary file with the Unix `mode`, and renames it to `path` if `check_target` passes.
/// An existing file's permissions are kept.
pub fn write_atomically(
    path: &Path,
    mode: u32,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
    check_target: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let temp_file = create_temp_file(path, mode)?;
    write_buffered(temp_file.as_file(), write)?;
    temp_file.as_file().sync_all()?;
    check_target()?;
    let _guard = lock_cleanup();
    temp_file.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Creates a file beside `path` that is removed when it is dropped, or on a signal.
pub(super) fn create_temp_file(path: &Path, mode: u32) -> io::Result<NamedTempFile<File>> {
    let old_permissions = fs::metadata(path).ok().map(|metadata| metadata.permissions());
    let options = create_options(if old_permissions.is_some() { 0o600 } else { mode });
    let mut cleanup = lock_cleanup();
    let temp_file = tempfile::Builder::new()
        .prefix(TEMP_FILE_PREFIX)
        .make_in(path.parent().unwrap_or(path), |temp_path| options.open(temp_path))?;
    cleanup.temp_file = Some(temp_file.path().to_owned());
    if let Some(permissions) = old_permissions {
        temp_file.as_file().set_permissions(permissions)?;
    }
    Ok(temp_file)
}

/// Returns options that create a new file with the Unix `mode`, less the umask.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn create_options(mode: u32) -> OpenOptions {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options
}

pub(super) fn write_buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    Ok(out.flush()?)
}

/// Names `path` in a bare I/O error. Any other error, such as one in reading, has its own context.
pub fn add_path_context(path: &Path, result: Result<()>) -> Result<()> {
    match result {
        Err(error) if error.chain().next().is_some_and(|first| first.is::<io::Error>()) => {
            Err(error).with_context(|| format!("can't write {}", path.display()))
        }
        other => other,
    }
}
