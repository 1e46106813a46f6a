//! Inspects and repairs the zip archive of a workbook, where calamine offers no way.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// A 64-bit float holds every integer with fewer digits.
const MIN_LONG_INTEGER_DIGITS: usize = 16;

fn is_worksheet(name: &str) -> bool {
    name.contains("worksheets/") && name.ends_with(".xml")
}

pub fn has_entry(bytes: &[u8], name: &str) -> ZipResult<bool> {
    Ok(ZipArchive::new(Cursor::new(bytes))?.index_for_name(name).is_some())
}

/// Copies the entries, still compressed. calamine refuses an archive whose local and central
/// headers disagree, as those of some streaming writers do, though spreadsheets open it.
///
/// With `quotes_long_integers`, cells with such integers become text, which calamine does not round.
pub fn rewrite_archive(bytes: &[u8], quotes_long_integers: bool) -> ZipResult<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::with_capacity(bytes.len())));
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index)?.name()?.into_owned();
        if quotes_long_integers && is_worksheet(&name) {
            let xml = std::io::read_to_string(archive.by_index(index)?)?;
            let options =
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            writer.start_file(name, options)?;
            writer.write_all(quote_long_integers(&xml).as_bytes())?;
        } else {
            writer.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}

fn quote_long_integers(xml: &str) -> String {
    let mut output = String::with_capacity(xml.len());
    for cell in xml.split_inclusive("</c>") {
        let value = cell.rsplit_once("<v>").and_then(|(_, rest)| rest.strip_suffix("</v></c>"));
        let is_long = value.is_some_and(|value| {
            value.len() >= MIN_LONG_INTEGER_DIGITS && value.bytes().all(|it| it.is_ascii_digit())
        });
        match cell.rfind("<c ").max(cell.rfind("<c>")).filter(|_| is_long) {
            Some(start) => {
                let rest = cell[start + "<c".len()..].replacen(" t=\"n\"", "", 1);
                let cell_type = if rest.contains(" t=") { "" } else { " t=\"str\"" };
                output.extend([&cell[..start], "<c", cell_type, &rest]);
            }
            None => output.push_str(cell),
        }
    }
    output
}

/// Whether any worksheet merges cells. Inflating costs far less than calamine's second parse.
pub fn has_merged_cells(bytes: &[u8]) -> ZipResult<bool> {
    const TAG: &[u8] = b"mergeCell ";
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..archive.len() {
        if !is_worksheet(&archive.by_index_raw(index)?.name()?) {
            continue;
        }
        let (mut entry, mut window) = (archive.by_index(index)?, Vec::new());
        while entry.by_ref().take(1 << 16).read_to_end(&mut window)? > 0 {
            if memchr::memmem::find(&window, TAG).is_some() {
                return Ok(true);
            }
            window.drain(..window.len().saturating_sub(TAG.len()));
        }
    }
    Ok(false)
}
