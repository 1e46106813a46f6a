//! Where a command's result goes, and which existing files it may replace.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::atomic_file::{add_path_context, create_temp_file, write_atomically, write_buffered};
use super::file_kind::FileKind;

const DEFAULT_MODE: u32 = 0o666;

#[derive(Args)]
pub struct OverwriteFlag {
    /// Replace the output file even if it is of another kind. An input is never replaced
    #[arg(long, help_heading = None)]
    force: bool,
}

/// A file that was checked for writing, or standard output.
pub struct Destination<'a> {
    path: Option<&'a Path>,
    /// The only kind of non-empty file that may be replaced. `None` allows any.
    replaceable_kind: Option<FileKind>,
}

impl<'a> Destination<'a> {
    /// Fails before any work is done if `path` can't be written, is one of `inputs`, or is an
    /// existing file that is not of this `kind`.
    pub fn new<'i>(
        path: Option<&'a Path>,
        kind: FileKind,
        overwrite: &OverwriteFlag,
        inputs: impl IntoIterator<Item = &'i PathBuf>,
    ) -> Result<Self> {
        let destination = Self { path, replaceable_kind: (!overwrite.force).then_some(kind) };
        let Some(path) = path.filter(|path| !is_device(path)) else { return Ok(destination) };
        ensure!(!path.is_dir(), "can't write {}: it is a directory; name a file", path.display());
        // Opening a named pipe would block, so only regular files are compared.
        let is_output = |input: &PathBuf| {
            input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
        };
        ensure!(
            !path.exists() || !inputs.into_iter().any(is_output),
            "{} is also an input; choose another output",
            path.display()
        );
        destination.check_replaceable(path)?;
        let probe = resolve_links(path).and_then(|path| create_temp_file(&path, DEFAULT_MODE));
        add_path_context(path, probe.map(drop).map_err(Into::into))?;
        Ok(destination)
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(path) = self.path else { return print(write) };
        let attempt = || {
            if is_device(path) {
                return write_buffered(File::create(path)?, write);
            }
            // Checked again, because a file can appear while the command runs.
            write_atomically(&resolve_links(path)?, DEFAULT_MODE, write, || {
                self.check_replaceable(path)
            })
        };
        add_path_context(path, attempt())
    }

    fn check_replaceable(&self, path: &Path) -> Result<()> {
        let has_content = fs::metadata(path).is_ok_and(|metadata| metadata.len() > 0);
        let Some(kind) = self.replaceable_kind.filter(|_| has_content) else { return Ok(()) };
        ensure!(
            kind.matches_file(path).with_context(|| format!("can't read {}", path.display()))?,
            "{} exists and is not {}; choose another output, or replace it with --force",
            path.display(),
            kind.description()
        );
        Ok(())
    }
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    add_path_context(Path::new("to standard output"), write_buffered(io::stdout().lock(), write))
}

pub fn print_json(record: &impl serde::Serialize) -> Result<()> {
    print(|out| Ok(writeln!(out, "{}", serde_json::to_string(record)?)?))
}

/// Such as /dev/null or a pipe, which must be written to and never replaced.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}
