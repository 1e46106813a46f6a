//! The pipeline from text to terms: tokenization, languages, normalization and phrases.

pub(super) mod block;
pub(super) mod compound_detection;
pub(super) mod config;
pub(super) mod document_text;
pub(super) mod interner;
pub(super) mod language_detector;
mod language_order;
pub(super) mod phrase_detection;
pub(super) mod phrase_joining;
mod required_phrases;
pub(super) mod term_table;
pub(super) mod token_normalizer;
pub(super) mod tokenized_corpus;
pub(super) mod vocabulary_layout;
pub(super) mod word_groups;
