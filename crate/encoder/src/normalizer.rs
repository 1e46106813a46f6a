//! The two normalizers of BERT tokenizers that need Unicode tables. `tokenizers` runs the others.

use std::ops::RangeInclusive;

use icu_normalizer::DecomposingNormalizerBorrowed;
use serde::Deserialize;
use serde_json::{Value, json};
use spm_precompiled::Precompiled;
use unicode_categories::UnicodeCategories;

/// The CJK ideographs that BERT treats as words of their own.
const IDEOGRAPH_RANGES: [RangeInclusive<u32>; 7] = [
    0x3400..=0x4dbf,
    0x4e00..=0x9fff,
    0xf900..=0xfaff,
    0x20000..=0x2a6df,
    0x2a700..=0x2b81f,
    0x2b920..=0x2ceaf,
    0x2f800..=0x2fa1f,
];

pub enum Normalizer {
    Bert(BertOptions),
    SentencePiece(Precompiled),
}

#[derive(Deserialize)]
pub struct BertOptions {
    clean_text: bool,
    handle_chinese_chars: bool,
    strip_accents: Option<bool>,
    lowercase: bool,
}

impl Normalizer {
    /// Takes the first step out of the `normalizer` of a `tokenizer.json`, if it is one of these.
    pub fn extract(normalizer: &mut Value) -> serde_json::Result<Option<Self>> {
        let no_step = json!({ "type": "Sequence", "normalizers": [] });
        match normalizer["type"].as_str() {
            Some("Sequence") => {
                normalizer.pointer_mut("/normalizers/0").map_or(Ok(None), Self::extract)
            }
            Some("BertNormalizer") => {
                let options = BertOptions::deserialize(&*normalizer)?;
                // Lower case comes after special tokens such as [MASK] are matched.
                *normalizer =
                    if options.lowercase { json!({ "type": "Lowercase" }) } else { no_step };
                Ok(Some(Self::Bert(options)))
            }
            Some("Precompiled") => {
                // Its deserializer borrows from the JSON text.
                let json = std::mem::replace(normalizer, no_step).to_string();
                Ok(Some(Self::SentencePiece(serde_json::from_str(&json)?)))
            }
            _ => Ok(None),
        }
    }

    pub fn normalize_text(&self, text: &str) -> String {
        match self {
            Self::Bert(options) => options.normalize_text(text),
            Self::SentencePiece(character_map) => character_map.normalize_string(text),
        }
    }
}

impl BertOptions {
    fn normalize_text(&self, text: &str) -> String {
        let mut cleaned = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                ' '..='~' => cleaned.push(character),
                '\t' | '\n' | '\r' if self.clean_text => cleaned.push(' '),
                _ if self.clean_text && (character == '\u{fffd}' || character.is_other()) => {}
                _ if self.handle_chinese_chars && is_ideograph(character) => {
                    cleaned.extend([' ', character, ' ']);
                }
                _ => cleaned.push(character),
            }
        }
        if cleaned.is_ascii() || !self.strip_accents.unwrap_or(self.lowercase) {
            return cleaned;
        }
        let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(cleaned.chars());
        decomposed
            .filter(|character| character.is_ascii() || !character.is_mark_nonspacing())
            .collect()
    }
}

fn is_ideograph(character: char) -> bool {
    IDEOGRAPH_RANGES.iter().any(|range| range.contains(&character.into()))
}
