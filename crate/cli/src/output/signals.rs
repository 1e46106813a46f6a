//! Removes incomplete files when a signal ends the process.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the signal handler removes.
pub struct Cleanup {
    pub temp_file: Option<PathBuf>,
    pub rollback: Option<Box<dyn FnOnce() + Send>>,
}

static CLEANUP: Mutex<Cleanup> = Mutex::new(Cleanup { temp_file: None, rollback: None });

/// The signal handler waits for the guard, so a file can be created and registered atomically.
pub fn lock_cleanup() -> MutexGuard<'static, Cleanup> {
    CLEANUP.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Must be called before any other thread starts.
#[cfg(unix)]
pub fn install_signal_handlers() -> io::Result<()> {
    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // SAFETY: ignoring a signal installs no handler, and no other thread runs yet.
    let ignore = |signal| unsafe { libc::signal(signal, SIG_IGN) };
    // A write past `ulimit -f` then fails with an error, as on a full disk.
    ignore(SIGXFSZ);
    // A signal that the parent ignores, as `nohup` does, stays ignored.
    let handled = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| ignore(signal) != SIG_IGN);
    let mut signals = signal_hook::iterator::Signals::new(handled)?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let mut cleanup = lock_cleanup();
            drop(cleanup.temp_file.take().map(std::fs::remove_file));
            cleanup.rollback.take().into_iter().for_each(|rollback| rollback());
            drop(signal_hook::low_level::emulate_default_handler(signal));
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn install_signal_handlers() -> io::Result<()> {
    Ok(())
}
