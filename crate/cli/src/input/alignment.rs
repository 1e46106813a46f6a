//! Joins rows that share an id, and are translations of each other, into one document.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Result, ensure};

use super::document::Document;

/// The number of ids that `TranslationDetector` stores, which bounds its memory.
const MAX_ID_COUNT: usize = 100_000;

pub struct Aligner {
    is_streamed: bool,
    /// The document index of each id.
    indices: HashMap<String, usize>,
    /// The number of documents that `add` has returned.
    completed_count: usize,
    open: Vec<Document>,
}

impl Aligner {
    /// With `is_streamed`, a document ends where the next begins. Otherwise all are buffered.
    pub fn new(is_streamed: bool) -> Self {
        Self { is_streamed, indices: HashMap::new(), completed_count: 0, open: Vec::new() }
    }

    /// Returns the previous document if `row` shows that it is complete.
    pub fn add(&mut self, row: Document, file: &Path) -> Result<Option<Document>> {
        let next = self.completed_count + self.open.len();
        let index = row.id.clone().map_or(next, |id| *self.indices.entry(id).or_insert(next));
        if index < next {
            let (file, id) = (file.display(), row.id.unwrap_or_default());
            ensure!(
                index >= self.completed_count,
                "{file}: the rows with the id {id} are apart; for streaming, sort them by id"
            );
            let document = &mut self.open[index - self.completed_count];
            document.texts.extend(row.texts);
            let cells = document.variable_cells.iter_mut().zip(row.variable_cells);
            cells.filter(|(cell, _)| cell.is_blank()).for_each(|(cell, other)| *cell = other);
            return Ok(None);
        }
        let complete = self.open.pop_if(|_| self.is_streamed);
        self.completed_count += usize::from(complete.is_some());
        self.open.push(Document { is_aligned: true, ..row });
        Ok(complete)
    }

    pub fn into_remaining(self) -> impl Iterator<Item = Document> {
        self.open.into_iter()
    }
}

/// Finds ids that occur in two languages. Files that each number their rows from 1 share ids
/// whether or not they are related.
#[derive(Default)]
pub struct TranslationDetector {
    /// The language and the file number of each id. Ids and languages are hashed.
    first_uses: HashMap<u64, (u64, usize)>,
    hasher: RandomState,
    file_number: usize,
    is_at_first_row: bool,
    has_unnumbered_file: bool,
    /// Whether an id has different languages in two files.
    pub shares_ids: bool,
}

impl TranslationDetector {
    pub fn start_file(&mut self) {
        self.file_number += 1;
        self.is_at_first_row = true;
    }

    /// Whether `row` shows that rows with one id are translations of each other.
    pub fn is_translation(&mut self, row: &Document) -> bool {
        if std::mem::take(&mut self.is_at_first_row) {
            self.has_unnumbered_file |= !row.id.as_deref().is_some_and(is_first_number);
        }
        let (Some(id), [(Some(language), _)]) = (&row.id, &row.texts[..]) else { return false };
        let id = self.hasher.hash_one(id);
        let current = (self.hasher.hash_one(language.to_lowercase()), self.file_number);
        let first = self.first_uses.get(&id).copied();
        if first.map_or(self.first_uses.len() < MAX_ID_COUNT, |first| first.1 != current.1) {
            self.first_uses.insert(id, current);
        }
        let Some(first) = first.filter(|first| first.0 != current.0) else { return false };
        self.shares_ids = true;
        first.1 == current.1 || self.has_unnumbered_file
    }
}

/// Whether `id` is like `1`, `0` or `R001`.
fn is_first_number(id: &str) -> bool {
    let number = id.trim_start_matches(|character: char| !character.is_ascii_digit());
    matches!(number.parse(), Ok(0_u32 | 1))
}
