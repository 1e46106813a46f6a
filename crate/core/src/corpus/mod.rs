//! The vocabulary, and documents as counts of its words.
//!
//! A [`TokenizedCorpus`] accepts documents in batches, and stores their surface forms. A
//! [`CorpusBuilder`] turns it into a [`Corpus`] by selecting a vocabulary; a [`Vocabulary`] encodes
//! it with the words that it already has.

mod analyzer;
mod builder;
mod covariates;
mod document_term_matrix;
mod documents;
mod embeddings;
mod encode;
mod error;
mod options;
mod query_tokens;
mod rebuild;
mod redaction;
#[cfg(test)]
mod selection_tests;
mod settings;
mod source;
mod streaming_builder;
mod subset;
mod summary;
#[cfg(test)]
mod tests;
mod tokens;
mod update;
mod variant_terms;
mod vocabulary;
mod word_counter;
mod word_forms;
mod word_id;

pub(crate) use analyzer::config::{AnalyzerConfig, TokenFilterConfig};
pub use analyzer::document_text::{Content, DocumentText};
pub(crate) use analyzer::phrase_detection::Phrase;
pub use analyzer::tokenized_corpus::TokenizedCorpus;
pub(crate) use analyzer::word_groups::WordGroups;
pub use builder::CorpusBuilder;
pub use covariates::{CovariatePassages, count_incomplete_rows};
pub use document_term_matrix::DocumentTermMatrix;
pub use documents::Corpus;
pub use embeddings::{Embedding, EmbeddingRow, EmbeddingSummary, Embeddings};
pub use encode::Encoded;
pub use error::CorpusError;
pub use options::{CorpusOptions, Numbers, StopWords, WordGroup};
pub use query_tokens::{QueryToken, QueryTokens};
pub use redaction::ExcludedWords;
pub use settings::CorpusSettings;
pub use streaming_builder::StreamingVocabularyBuilder;
pub use subset::{
    CorpusSubset, Passages, count_tokens, hash_covariates, hash_entries, hash_passage,
};
pub use summary::{CorpusSummary, LanguageSummary};
pub use tokens::{Token, tokenize};
pub(crate) use vocabulary::pruning::Pruning;
pub(crate) use vocabulary::variants::Variant;
pub use vocabulary::words::{LanguageVocabulary, Vocabulary};
pub use word_forms::WordForm;
pub use word_id::{WordCount, WordId};
