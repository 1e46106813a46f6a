//! Zip archives, as Word documents are.

use std::io::{self, Write};

use zip::write::SimpleFileOptions;

/// The entries are not compressed, so that `FileKind` can recognize the file.
pub fn write_zip(out: &mut dyn Write, entries: &[(&str, String)]) -> io::Result<()> {
    let mut archive = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, content) in entries {
        archive.start_file(*path, options)?;
        archive.write_all(content.as_bytes())?;
    }
    out.write_all(archive.finish()?.get_ref())
}
