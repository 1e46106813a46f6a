//! Decodes a file, one chunk at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use flate2::read::MultiGzDecoder;
use indicatif::ProgressBar;

const CHUNK_BYTES: u64 = 1 << 20;

pub struct TextFile<'a> {
    path: &'a Path,
    bytes: Box<dyn Read>,
    /// `None` at the end of the file.
    decoder: Option<Decoder>,
}

impl<'a> TextFile<'a> {
    pub fn open(path: &'a Path, encoding: Option<&str>, bar: &ProgressBar) -> Result<Self> {
        let label = encoding.unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).with_context(|| {
            format!("there is no encoding \"{label}\"; try utf-8 or windows-1252")
        })?;
        let file = bar.wrap_read(File::open(path).with_context(|| describe_read_failure(path))?);
        let bytes: Box<dyn Read> =
            if is_gzip(path) { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        Ok(Self { path, bytes, decoder: Some(encoding.new_decoder()) })
    }

    /// The path without `.gz`, whose extension indicates the format.
    pub fn format_name(&self) -> String {
        let path = if is_gzip(self.path) { &self.path.with_extension("") } else { self.path };
        path.display().to_string()
    }

    pub fn read_chunk(&mut self) -> Result<Option<String>> {
        let Some(mut decoder) = self.decoder.take() else { return Ok(None) };
        let mut bytes = Vec::new();
        self.bytes
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut bytes)
            .with_context(|| describe_read_failure(self.path))?;
        let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let (mut text, is_last) =
            (String::with_capacity(capacity.unwrap_or(0)), (bytes.len() as u64) < CHUNK_BYTES);
        if decoder.decode_to_string_without_replacement(&bytes, &mut text, is_last).0
            != DecoderResult::InputEmpty
        {
            bail!(
                "{} is not {} text; name its encoding with --encoding, or save it as UTF-8 text",
                self.path.display(),
                decoder.encoding().name()
            );
        }
        self.decoder = (!is_last).then_some(decoder);
        Ok(Some(text))
    }
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn describe_read_failure(path: &Path) -> String {
    format!("can't read {}", path.display())
}
