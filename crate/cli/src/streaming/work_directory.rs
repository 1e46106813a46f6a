//! A job's directory. Its files are private, and no other file in it is replaced or removed.
//!
//! A file belongs to the job only if it has both a job file's name and a job file's signature.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::output::{
    FileKind, JOB_FILE_SIGNATURE, TEMP_FILE_PREFIX, add_path_context, create_options, lock_cleanup,
    write_atomically,
};

pub const MANIFEST: &str = "job.json";
pub const SAMPLE: &str = "sample";
pub const CHECKPOINT: &str = "checkpoint";
const LOCK: &str = "lock";

pub fn format_shard_name(shard: usize) -> String {
    format!("shard-{shard}")
}

pub fn format_gamma_name(pass: usize, shard: usize) -> String {
    format!("gamma-{pass}-{shard}")
}

fn is_job_file_name(name: &str) -> bool {
    let is_index = |text: &str| text.parse::<usize>().is_ok();
    match name.split('-').collect::<Vec<_>>()[..] {
        [MANIFEST | SAMPLE | CHECKPOINT | LOCK] => true,
        ["shard", shard] => is_index(shard),
        ["gamma", pass, shard] => is_index(pass) && is_index(shard),
        _ => name.starts_with(TEMP_FILE_PREFIX),
    }
}

#[derive(Clone)]
pub struct WorkDirectory {
    path: PathBuf,
    /// Whether the directory is removed with the job's files, if nothing else is in it.
    is_removable: bool,
}

impl WorkDirectory {
    /// `is_temporary` is false for a directory that the user named.
    pub fn new(path: &Path, is_temporary: bool) -> Self {
        Self { path: path.to_owned(), is_removable: is_temporary || !path.exists() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates the directory, or accepts one that is empty or a job's, and excludes other commands
    /// until the result is dropped. A signal removes a new job's files until `commit` is called.
    pub fn lock(&self) -> Result<File> {
        let mut cleanup = lock_cleanup();
        let lock = self
            .try_lock()
            .with_context(|| format!("can't use {} as the job's directory", self.path.display()))?;
        if !self.contains(MANIFEST) {
            let directory = self.clone();
            cleanup.rollback = Some(Box::new(move || drop(directory.remove_job_files())));
        }
        Ok(lock)
    }

    /// Keeps the job's files on a signal from now on, since they can be resumed from.
    pub fn commit(&self) {
        lock_cleanup().rollback = None;
    }

    fn try_lock(&self) -> Result<File> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.path)?;
        let lock_path = self.path.join(LOCK);
        if !self.contains(LOCK) {
            let is_empty = fs::read_dir(&self.path)?.next().is_none();
            ensure!(is_empty, "it holds other files; name a new one with --work");
            let mut lock = create_options(self.get_file_mode()).open(&lock_path)?;
            lock.write_all(JOB_FILE_SIGNATURE.as_bytes())
                .inspect_err(|_| drop(fs::remove_file(&lock_path)))?;
        }
        let lock = File::options().write(true).open(lock_path)?;
        // Some network file systems have no locks, so only contention is an error.
        let is_locked = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        ensure!(!is_locked, "another command is training in it");
        Ok(lock)
    }

    /// Whether `name` exists and belongs to the job.
    pub fn contains(&self, name: &str) -> bool {
        let path = self.path.join(name);
        let has_kind = |kind: FileKind| kind.matches_file(&path).unwrap_or(false);
        // SIGKILL can leave a temporary file before its first write.
        let is_empty_temp_file = |length| length == 0 && name.starts_with(TEMP_FILE_PREFIX);
        is_job_file_name(name)
            && fs::symlink_metadata(&path).is_ok_and(|metadata| {
                metadata.is_file()
                    && (has_kind(FileKind::JobData)
                        || has_kind(FileKind::JobManifest)
                        || is_empty_temp_file(metadata.len()))
            })
    }

    /// Returns the file's content after its signature.
    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let mut bytes = fs::read(self.path.join(name))?;
        if !bytes.starts_with(get_signature(name)) {
            return Err(io::Error::other("it is not a job file of this version"));
        }
        bytes.drain(..get_signature(name).len());
        Ok(bytes)
    }

    pub fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let write_signed = |out: &mut dyn Write| {
            out.write_all(get_signature(name))?;
            write(out)
        };
        let check_target = || {
            ensure!(
                fs::symlink_metadata(&path).is_err() || self.contains(name),
                "{} exists and is not {}; move it, or name another directory with --work",
                path.display(),
                FileKind::JobData.description()
            );
            Ok(())
        };
        let result = write_atomically(&path, self.get_file_mode(), write_signed, check_target);
        add_path_context(&path, result)
    }

    /// Does nothing unless `name` belongs to the job.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        if self.contains(name) { fs::remove_file(self.path.join(name)) } else { Ok(()) }
    }

    /// The manifest goes first and the lock last, so an interrupted removal leaves a usable directory.
    pub fn remove_job_files(&self) -> io::Result<()> {
        self.remove(MANIFEST)?;
        for entry in fs::read_dir(&self.path)? {
            match entry?.file_name().to_str() {
                Some(LOCK) | None => {}
                Some(name) => self.remove(name)?,
            }
        }
        self.remove(LOCK)?;
        if self.is_removable {
            // This fails, as it should, if the directory holds other files.
            drop(fs::remove_dir(&self.path));
        }
        Ok(())
    }

    /// A set-group-ID directory that its group can write is shared on purpose, as with executors
    /// that run as another user.
    fn get_file_mode(&self) -> u32 {
        #[cfg(unix)]
        if fs::metadata(&self.path).is_ok_and(|metadata| {
            std::os::unix::fs::MetadataExt::mode(&metadata) & 0o2020 == 0o2020
        }) {
            return 0o660;
        }
        0o600
    }
}

/// The manifest stays valid JSON, and is recognized by its first key.
fn get_signature(name: &str) -> &'static [u8] {
    if name == MANIFEST { b"" } else { JOB_FILE_SIGNATURE.as_bytes() }
}
