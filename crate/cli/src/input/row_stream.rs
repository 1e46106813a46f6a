//! The rows of one file, a batch at a time.

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use polytopic_core::readers::{ReadOptions, Reader, needs_vocabulary};
use polytopic_core::table::Row;

use super::flags::InputFlags;
use super::library_formats::{check_content, check_extension};
use super::text_file::TextFile;
use crate::terminal::notes;

pub struct RowStream<'a> {
    pub name: String,
    pub reader: Reader,
    file: TextFile<'a>,
    /// The text that `reader` gets next. `None` at the end of the file.
    chunk: Option<String>,
}

impl<'a> RowStream<'a> {
    /// `file_count` files are read together.
    pub fn open(
        path: &'a Path,
        flags: &InputFlags,
        file_count: usize,
        bar: &ProgressBar,
    ) -> Result<Self> {
        let mut file = flags.open(path, bar)?;
        let name = file.format_name();
        if flags.format.is_none() {
            check_extension(&name)?;
        }
        let chunk = file.read_chunk()?;
        let start = chunk.as_deref().unwrap_or_default();
        if flags.format.is_none() {
            check_content(&name, start)?;
        }
        let options = ReadOptions {
            format: flags.format,
            split: flags.split,
            separator: flags.separator,
            header: flags.header,
            languages: flags.languages.clone(),
            set_aside: flags.set_aside,
        };
        let is_numbered = needs_vocabulary(&name, start, &options);
        let mut reader = Reader::new(&name, options, file_count);
        if is_numbered {
            let remedy =
                || format!("{name} holds numbered words; name their list with --vocabulary");
            reader
                .set_vocabulary(&flags.read_text(flags.vocabulary.as_ref().with_context(remedy)?)?);
        }
        Ok(Self { name, reader, file, chunk })
    }

    pub fn is_finished(&self) -> bool {
        self.chunk.is_none()
    }

    /// Returns the next rows. There are none only at the end of the file.
    pub fn read_rows(&mut self) -> Result<Vec<Row>> {
        while let Some(text) = self.chunk.take() {
            let mut rows = self.reader.push(&text)?;
            self.chunk = self.file.read_chunk()?;
            if self.is_finished() {
                rows.extend(self.reader.finish()?);
            }
            if !rows.is_empty() {
                return Ok(rows);
            }
        }
        Ok(Vec::new())
    }

    /// Adds notes on the rows that were left out or are irregular.
    pub fn report(&self) {
        let (name, detected) = (&self.name, self.reader.detected_format());
        for entry in &detected.set_aside {
            report_set_aside(name, entry.what, entry.count as usize);
        }
        if let Some(ragged) = detected.ragged_rows {
            let lines: Vec<_> = ragged.lines.iter().map(|line| format!("line {line}")).collect();
            notes::add(&format!(
                "{name}: kept rows with more or fewer cells than the header: {} ({})",
                ragged.count,
                lines.join(", ")
            ));
        }
    }
}

pub fn report_set_aside(file: &str, what: &str, count: usize) {
    if count > 0 {
        notes::add(&format!("{file}: set aside {what}: {count}; keep them with --set-aside false"));
    }
}
