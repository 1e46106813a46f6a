//! Text that is safe to print on a terminal.

use std::io::{self, Write};

/// Prints `message` to standard error as one line, whatever a file name or a cell in it contains.
pub fn print_diagnostic(message: &str) {
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    drop(writeln!(io::stderr(), "{}", strip_control_characters(&line)));
}

/// Replaces control characters with spaces, so that `text` can't inject escape sequences.
pub fn strip_control_characters(text: &str) -> String {
    text.replace(char::is_control, " ")
}
