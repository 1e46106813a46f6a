//! The command line: files and terminals around `polytopic-core`.

mod commands;
mod input;
mod output;
#[cfg(unix)]
mod portable_math;
mod streaming;
mod terminal;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::error::ErrorKind;

use commands::Arguments;
use terminal::{notes, print_diagnostic};

const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(help)
            if !help.use_stderr()
                || help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            help.exit()
        }
        Err(error) => {
            print_diagnostic(error.to_string().split("\n\nUsage").next().unwrap_or_default());
            return ExitCode::from(USAGE_ERROR);
        }
    };
    match run(arguments) {
        Ok(()) => {
            notes::take().iter().for_each(|note| print_diagnostic(note));
            ExitCode::SUCCESS
        }
        // The reader, such as `head`, closed the pipe on purpose.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(is_closed_pipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            print_diagnostic(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { command, threads, json }: Arguments) -> Result<()> {
    output::install_signal_handlers()?;
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build_global()?;
    command.run(json)
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}
