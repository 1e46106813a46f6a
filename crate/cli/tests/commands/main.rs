//! The command, run as users run it.

mod file_safety;
mod fixture;
mod input;
mod redaction;
mod training;
#[cfg(unix)]
mod unix;
