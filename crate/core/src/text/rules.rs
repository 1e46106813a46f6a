//! The versions of the rules that turn text into words. A model keeps those it was trained with.

use serde::{Deserialize, Serialize};

use super::korean::strip_particles;
use super::language::Language;
use super::normalizer::{fold_persian_letters, normalize_into};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextRules {
    /// Unicode's word rules alone.
    Version1,
    /// Adds compounds, words broken at a line's end, letter-spaced Chinese, emoji, copyright
    /// notices, Korean particles and the variants of Persian letters.
    #[default]
    Version2,
}

impl TextRules {
    pub fn normalize(self, word: &str, language: Language) -> String {
        let mut normalized = String::new();
        self.normalize_into(word, language, &mut normalized);
        normalized
    }

    pub fn normalize_into(self, word: &str, language: Language, normalized: &mut String) {
        normalize_into(word, language, normalized);
        if self == Self::Version2 && !normalized.is_ascii() {
            // An emoji is one word in every skin tone.
            normalized.retain(|character| !matches!(character, '\u{1f3fb}'..='\u{1f3ff}'));
            if matches!(language.code(), "fa" | "ur") {
                fold_persian_letters(normalized);
            }
        }
    }

    /// Removes a clitic or a Korean particle from a normalized word.
    pub fn strip_suffix(self, word: &str, language: Language) -> &str {
        let word = language.strip_clitic(word);
        if self == Self::Version2 { strip_particles(word) } else { word }
    }
}
