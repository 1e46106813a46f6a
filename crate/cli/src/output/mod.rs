//! Files and standard output.

mod archive;
mod atomic_file;
mod destination;
mod file_kind;
mod model;
mod signals;

pub use archive::write_zip;
pub use atomic_file::{TEMP_FILE_PREFIX, add_path_context, create_options, write_atomically};
pub use destination::{Destination, OverwriteFlag, print, print_json};
pub use file_kind::{FileKind, JOB_FILE_SIGNATURE};
pub use model::{RedactionFlags, save_model};
pub use signals::{install_signal_handlers, lock_cleanup};
