//! Blei's LDA-C format: a corpus as word counts, and its vocabulary in a second file.

use std::io::{self, Write};

use crate::corpus::{Vocabulary, WordCount};
use crate::runtime::{OutOfMemory, ensure_available, try_collect, try_filled, try_with_capacity};

/// An allowance for a word in the vocabulary's lazily built index.
const INDEX_BYTES_PER_WORD: usize = 200;

/// Writes documents with the ids that `write_vocabulary` implies for the same vocabulary.
pub struct DocumentWriter {
    /// By word id of the corpus: its line in the vocabulary file, or `None` if it is left out.
    exported_ids: Vec<Option<u32>>,
    /// By exported id; all zeros between documents.
    counts: Vec<u64>,
    present_ids: Vec<u32>,
}

impl DocumentWriter {
    /// `exported` is the vocabulary of the corpus, or a redaction of it.
    pub fn new(
        vocabulary: &Vocabulary,
        exported: &Vocabulary,
        language: usize,
    ) -> Result<Self, OutOfMemory> {
        let words = &exported.languages()[language].words;
        Ok(Self {
            exported_ids: map_word_ids(vocabulary, exported, language)?,
            counts: try_filled(0, words.len())?,
            present_ids: try_with_capacity(words.len())?,
        })
    }

    /// Writes `M id:count …` for each of `rows`, which are documents or passages.
    pub fn write<'a>(
        &mut self,
        mut out: impl Write,
        rows: impl Iterator<Item = &'a [WordCount]>,
    ) -> io::Result<()> {
        for entries in rows {
            for &WordCount { word, count } in entries {
                let Some(id) = self.exported_ids[word.index()] else { continue };
                self.present_ids.extend((self.counts[id as usize] == 0).then_some(id));
                self.counts[id as usize] += u64::from(count);
            }
            self.present_ids.sort_unstable();
            write!(out, "{}", self.present_ids.len())?;
            for id in self.present_ids.drain(..) {
                write!(out, " {id}:{}", std::mem::take(&mut self.counts[id as usize]))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

/// Returns, by word id of `vocabulary`, the word's index within one language of `exported`.
pub fn map_word_ids(
    vocabulary: &Vocabulary,
    exported: &Vocabulary,
    language: usize,
) -> Result<Vec<Option<u32>>, OutOfMemory> {
    ensure_available(vocabulary.words().len().saturating_mul(INDEX_BYTES_PER_WORD))?;
    let words = &exported.languages()[language].words;
    let ids = vocabulary.map_ids_to(exported).into_iter().map(|id| {
        let index = id?.index();
        words.contains(&index).then(|| (index - words.start) as u32)
    });
    try_collect(ids)
}

/// Writes the words of one language, one on each line.
pub fn write_vocabulary(
    mut out: impl Write,
    vocabulary: &Vocabulary,
    language: usize,
) -> io::Result<()> {
    let words = &vocabulary.words()[vocabulary.languages()[language].words.clone()];
    words.iter().try_for_each(|word| writeln!(out, "{}", word.replace(['\n', '\r'], " ")))
}
