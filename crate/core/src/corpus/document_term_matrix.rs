use std::ops::Range;
use std::sync::Arc;

use super::embeddings::Embeddings;
use super::word_counter::WordCounter;
use super::word_id::{WordCount, WordId};
use crate::runtime::{OutOfMemory, try_reserve, try_with_capacity};

/// Sparse passage × word counts in CSR form. A document is one or more passages, which may be
/// empty.
///
/// A passage's entries are in ascending word id, so an aligned document's languages are
/// consecutive.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct DocumentTermMatrix {
    pub(crate) entries: Vec<WordCount>,
    pub(crate) passage_starts: Vec<usize>,
    pub(crate) document_starts: Vec<usize>,
    #[serde(skip)]
    pub(crate) embeddings: Option<Arc<Embeddings>>,
}

impl Default for DocumentTermMatrix {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            passage_starts: vec![0],
            document_starts: vec![0],
            embeddings: None,
        }
    }
}

impl DocumentTermMatrix {
    /// Adds a document with the given passages; there must be at least one.
    pub fn push_document<'a>(&mut self, passages: impl IntoIterator<Item = &'a [WordCount]>) {
        for passage in passages {
            self.entries.extend_from_slice(passage);
            self.passage_starts.push(self.entries.len());
        }
        self.document_starts.push(self.passage_count());
    }

    /// Creates an empty matrix with capacity for `entry_count` entries in `passage_count` passages.
    pub(super) fn with_capacity(
        entry_count: usize,
        passage_count: usize,
    ) -> Result<Self, OutOfMemory> {
        let mut matrix = Self { entries: try_with_capacity(entry_count)?, ..Self::default() };
        try_reserve(&mut matrix.passage_starts, passage_count)?;
        try_reserve(&mut matrix.document_starts, passage_count)?;
        Ok(matrix)
    }

    /// Adds a passage to the open document, with the words that it takes from the counter.
    pub(super) fn push_passage(&mut self, counter: &mut WordCounter) {
        counter.drain_into(&mut self.entries);
        self.passage_starts.push(self.entries.len());
    }

    pub(super) fn close_document(&mut self) {
        self.document_starts.push(self.passage_count());
    }

    pub(super) fn append(&mut self, other: &Self) {
        let (entry_count, passages) = (self.entries.len(), self.passage_count());
        self.entries.extend_from_slice(&other.entries);
        self.passage_starts
            .extend(other.passage_starts[1..].iter().map(|start| entry_count + start));
        self.document_starts
            .extend(other.document_starts[1..].iter().map(|start| passages + start));
    }

    /// Adds the documents of `other` with their words renumbered, which must keep their order.
    pub(super) fn append_renumbered(&mut self, other: &Self, ids: &[Option<WordId>]) {
        for document in 0..other.document_count() {
            for passage in other.passages_of(document) {
                let entries = other.passage(passage).iter();
                let renumber = |entry: &WordCount| {
                    Some(WordCount { word: ids[entry.word.index()]?, ..*entry })
                };
                self.entries.extend(entries.filter_map(renumber));
                self.passage_starts.push(self.entries.len());
            }
            self.close_document();
        }
    }

    pub(super) fn is_consistent(&self, words: usize) -> bool {
        let spans = |starts: &[usize], end: usize| {
            starts.first() == Some(&0) && starts.last() == Some(&end) && starts.is_sorted()
        };
        let is_ordered =
            |passage: usize| self.passage(passage).is_sorted_by(|a, b| a.word < b.word);
        spans(&self.passage_starts, self.entries.len())
            && spans(&self.document_starts, self.passage_count())
            && self.document_starts.is_sorted_by(|a, b| a < b)
            && self
                .embeddings()
                .is_none_or(|embeddings| embeddings.is_consistent(self.document_count()))
            && (0..self.passage_count()).all(is_ordered)
            && self.entries.iter().all(|entry| entry.word.index() < words && entry.count > 0)
    }

    pub fn embeddings(&self) -> Option<&Embeddings> {
        self.embeddings.as_deref()
    }

    /// The words of all of a document's passages, one passage after another.
    pub fn document(&self, document: usize) -> &[WordCount] {
        let passages = self.passages_of(document);
        &self.entries[self.passage_starts[passages.start]..self.passage_starts[passages.end]]
    }

    pub fn is_document_empty(&self, document: usize) -> bool {
        self.document(document).is_empty()
            && self.embeddings().and_then(|embeddings| embeddings.get(document)).is_none()
    }

    pub fn document_count(&self) -> usize {
        self.document_starts.len() - 1
    }

    pub fn passage_count(&self) -> usize {
        self.passage_starts.len() - 1
    }

    #[inline]
    pub fn passage(&self, passage: usize) -> &[WordCount] {
        &self.entries[self.passage_starts[passage]..self.passage_starts[passage + 1]]
    }

    pub fn passages_of(&self, document: usize) -> Range<usize> {
        self.document_starts[document]..self.document_starts[document + 1]
    }

    pub fn document_of(&self, passage: usize) -> usize {
        self.document_starts.partition_point(|&start| start <= passage) - 1
    }

    /// Every passage's words, one passage after another.
    pub fn entries(&self) -> &[WordCount] {
        &self.entries
    }
}
