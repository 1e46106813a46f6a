//! The settings that a corpus was made with, every default resolved.

use serde::Serialize;

use super::documents::Corpus;
use super::options::{Numbers, WordGroup};

/// What was done to the documents, for a methods paragraph. See `CorpusOptions` for the names.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CorpusSettings {
    /// The language of documents that name none: the one given, or the commonest one detected.
    pub language: Option<String>,
    pub detects_language: bool,
    pub aligned: bool,
    pub fold: bool,
    pub stop_words: bool,
    /// Whether the user's lists replace some of the built-in ones.
    pub own_stop_lists: bool,
    pub extra_stop_words: Vec<String>,
    pub keep_words: Vec<String>,
    pub stem: bool,
    pub word_groups: Vec<WordGroup>,
    pub phrases: bool,
    /// The number of phrases that were found.
    pub found_phrases: usize,
    /// The number of Chinese and Japanese words, such as names, that were found in pieces and joined.
    pub found_compounds: usize,
    pub keep_phrases: Vec<String>,
    pub numbers: Numbers,
    pub links: bool,
    pub min_length: u32,
    /// 0 if documents are never cut.
    pub passage_words: u32,
    pub min_documents: u32,
    /// The fewest passages that hold each word of the main language. Smaller languages need fewer.
    pub min_passages: u32,
    pub max_document_share: Option<f64>,
    pub max_words: Option<u32>,
    /// Removed for exceeding `maxDocumentShare` or, without one, as boilerplate.
    pub common_words: Vec<String>,
    /// Removed by refining.
    pub removed_words: Vec<String>,
}

impl Corpus {
    pub fn settings(&self) -> CorpusSettings {
        let (config, pruning) = (self.vocabulary.config.clone(), self.pruning.clone());
        let filter = config.get_filter(config.has_text);
        let aligned = self.vocabulary.is_aligned();
        let phrases = &self.vocabulary.phrases;
        let found_compounds = phrases.iter().filter(|phrase| phrase.is_compound).count();
        let stop_patterns = config.list_stop_patterns(&pruning.extra_stop_words);
        let mut keep_phrases = config.keep_phrases;
        keep_phrases.retain(|phrase| !stop_patterns.contains(phrase));
        CorpusSettings {
            language: config.language,
            detects_language: config.detects_language,
            aligned,
            fold: filter.fold,
            stop_words: filter.stop_words,
            own_stop_lists: !config.stop_lists.is_empty(),
            extra_stop_words: pruning.extra_stop_words,
            keep_words: config.keep_words,
            stem: config.stem,
            word_groups: config.word_groups.as_slice().into(),
            phrases: filter.phrases,
            found_phrases: phrases.len() - found_compounds,
            found_compounds,
            keep_phrases,
            numbers: filter.numbers,
            links: config.links,
            min_length: filter.min_length,
            passage_words: if aligned { 0 } else { filter.passage_words },
            min_documents: pruning.min_documents.max(1),
            min_passages: pruning.min_passages.max(1),
            max_document_share: pruning.max_document_share,
            max_words: pruning.max_words,
            common_words: pruning.common_words,
            removed_words: pruning.removed_words,
        }
    }
}
