//! Tokenization, normalization, language detection and passage splitting.

mod ascii;
mod compounds;
mod entities;
mod korean;
mod language;
mod language_detection;
mod line_breaks;
mod non_words;
mod normalizer;
mod offsets;
mod passages;
mod pattern;
mod rules;
pub mod segmenter;
mod stop_words;
mod tokenizer;

pub use language::Language;
pub use language_detection::{
    LanguageEvidence, LanguageSet, detect_document_language, detect_main_language,
    detect_other_languages, detect_text_language,
};
pub use normalizer::{normalize, normalize_into};
pub use offsets::Utf16Offsets;
pub use passages::split_passages;
pub use pattern::{Pattern, WildcardSet};
pub use rules::TextRules;
pub use stop_words::{get_stop_words, is_built_in_stop_word};
pub use tokenizer::{RawToken, TokenBoundary, Tokenizer};
