//! A vocabulary and the word counts of its documents.

use std::ops::Range;
use std::sync::Arc;

use super::analyzer::block::WHOLE_TEXT;
use super::analyzer::config::AnalyzerConfig;
use super::document_term_matrix::DocumentTermMatrix;
use super::source::CorpusSource;
use super::vocabulary::pruning::Pruning;
use super::vocabulary::words::{Vocabulary, VocabularyEntry};

/// Documents as word counts, with the vocabulary that names the words.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Corpus {
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) document_terms: DocumentTermMatrix,
    /// By passage.
    pub(crate) spans: Vec<Range<u32>>,
    /// Each language that was named or detected, with its number of texts.
    pub(crate) languages: Vec<(String, usize)>,
    pub(crate) pruning: Pruning,
    /// Present if forms are merged into words. See `variant_terms.rs`.
    pub(crate) variant_terms: Option<DocumentTermMatrix>,
    #[serde(skip)]
    pub(crate) source: Option<Arc<CorpusSource>>,
}

impl Corpus {
    /// A corpus of words that are counted already, with a named list of them for each language.
    pub fn from_document_terms(
        word_lists: Vec<(Option<String>, Vec<String>)>,
        document_terms: DocumentTermMatrix,
    ) -> Self {
        let is_aligned = word_lists.iter().any(|(name, _)| name.is_some());
        let entries = word_lists.into_iter().map(|(name, words)| {
            (name, words.into_iter().map(VocabularyEntry::unstemmed).collect())
        });
        let vocabulary = Vocabulary::new(
            entries.collect(),
            is_aligned,
            AnalyzerConfig::for_counts(),
            Vec::new(),
        );
        Self::from_subset(Arc::new(vocabulary.with_counts_from(&document_terms)), document_terms)
    }

    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.vocabulary
    }

    pub fn document_terms(&self) -> &DocumentTermMatrix {
        &self.document_terms
    }

    /// Checks the invariants, which a file from elsewhere may violate.
    pub fn is_consistent(&self) -> bool {
        self.vocabulary.is_consistent()
            && self.document_terms.is_consistent(self.vocabulary.words().len())
            && self.spans.len() == self.document_terms.passage_count()
            && self.variant_terms.as_ref().is_none_or(|variant_terms| {
                variant_terms.is_consistent(self.vocabulary.variants.iter().map(Vec::len).sum())
                    && variant_terms.document_starts == self.document_terms.document_starts
            })
    }

    /// The range of `passage` in its document, in UTF-16 units of text or in tokens. `None` if the
    /// document is not split.
    pub fn passage_span(&self, passage: usize) -> Option<Range<u32>> {
        Some(self.spans[passage].clone()).filter(|span| *span != WHOLE_TEXT)
    }

    /// Wraps some documents of the larger corpus that `vocabulary` was selected from.
    pub fn from_subset(vocabulary: Arc<Vocabulary>, document_terms: DocumentTermMatrix) -> Self {
        let spans = vec![WHOLE_TEXT; document_terms.passage_count()];
        Self {
            vocabulary,
            document_terms,
            spans,
            languages: Vec::new(),
            pruning: Pruning::default(),
            variant_terms: None,
            source: None,
        }
    }
}
