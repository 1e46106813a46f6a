//! Removes words from a vocabulary, and from every rule that would still name them.

use std::ops::Range;

use foldhash::HashSet;

use super::analyzer::word_groups::WordGroups;
use super::vocabulary::words::Vocabulary;
use super::word_id::WordId;
use crate::text::segmenter::is_han;
use crate::text::{Language, is_built_in_stop_word, normalize};

/// Words and phrases that must not appear in a shared file, in any letter case or longer entry.
#[derive(Debug, Default)]
pub struct ExcludedWords {
    /// The normalized segments of each, joined by spaces.
    keys: HashSet<String>,
    max_segment_count: usize,
}

/// Returns the byte range and normalized text of each run of letters and digits. Each Han
/// character is a segment of its own, since nothing marks the ends of Chinese words.
fn split_segments(text: &str) -> Vec<(Range<usize>, String)> {
    let is_separator = |character: char| {
        character.is_whitespace()
            || character.is_ascii_punctuation()
            || matches!(character, '«' | '»' | '\u{2010}'..='\u{2027}' | '\u{3001}'..='\u{3011}' | '\u{ff01}'..='\u{ff0f}')
    };
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (offset, character) in text.char_indices() {
        let end = offset + character.len_utf8();
        match ranges.last_mut() {
            _ if is_separator(character) => {}
            Some(range) if is_open && !is_han(character) => range.end = end,
            _ => ranges.push(offset..end),
        }
        is_open = !is_separator(character) && !is_han(character);
    }
    ranges
        .into_iter()
        .map(|range| (range.clone(), normalize(&text[range], Language::ENGLISH)))
        .collect()
}

fn join_segments(segments: &[(Range<usize>, String)]) -> String {
    segments.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ")
}

impl ExcludedWords {
    pub fn insert(&mut self, word: &str) {
        let segments = split_segments(word);
        self.max_segment_count = self.max_segment_count.max(segments.len());
        self.keys.insert(join_segments(&segments));
    }

    /// Returns the byte range of the first excluded word or phrase in `text`.
    fn find_in(&self, text: &str) -> Option<Range<usize>> {
        if self.keys.is_empty() {
            return None;
        }
        let segments = split_segments(text);
        (0..segments.len()).find_map(|start| {
            let max_end = segments.len().min(start + self.max_segment_count);
            let end = (start + 1..=max_end)
                .rev()
                .find(|&end| self.keys.contains(&join_segments(&segments[start..end])))?;
            Some(segments[start].0.start..segments[end - 1].0.end)
        })
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.find_in(text).is_some()
    }

    /// Returns `text` with an ellipsis in place of each excluded word.
    pub fn mask(&self, mut text: &str) -> String {
        let mut masked = String::new();
        while let Some(range) = self.find_in(text) {
            masked.extend([&text[..range.start], "…"]);
            text = &text[range.end..];
        }
        masked + text
    }
}

impl Vocabulary {
    /// Returns the vocabulary without the `excluded` words. With `omits_rare_words` it also lacks
    /// the words of only one document, and the user's list entries that no retained word needs.
    pub fn redact(&self, excluded: &ExcludedWords, omits_rare_words: bool) -> Self {
        let mut redacted = self.retain(|word: WordId| {
            let is_rare = omits_rare_words && self.document_frequencies[word.index()] <= 1;
            !is_rare && !excluded.occur_in(&self.words[word.index()])
        });
        for variants in &mut redacted.variants {
            variants.retain(|variant| {
                let is_rare = omits_rare_words && variant.document_count <= 1;
                !is_rare && !excluded.occur_in(&variant.form)
            });
        }
        redacted.index = Default::default();
        let is_retained =
            |pattern_text: &str| !redacted.find_exact_matches(pattern_text, None).is_empty();
        let is_shareable = |pattern_text: &String| {
            !excluded.occur_in(pattern_text) && (!omits_rare_words || is_retained(pattern_text))
        };
        // An unknown word is skipped just as a stop word is, so the names in a stop list aren't needed.
        let is_public = |pattern_text: &String| {
            !excluded.occur_in(pattern_text)
                && Language::all().any(|language| {
                    is_built_in_stop_word(&normalize(pattern_text.trim(), language), language)
                })
        };
        let mut config = redacted.config.clone();
        config.keep_words.retain(is_shareable);
        config.keep_phrases.retain(is_shareable);
        for (_, stop_list) in &mut config.stop_lists {
            stop_list.retain(|pattern_text| is_shareable(pattern_text) || is_public(pattern_text));
        }
        let mut groups = config.word_groups.as_slice().to_vec();
        for group in &mut groups {
            // `is_shareable` would find every form of a group through the group's own key.
            group.words.retain(|word| {
                let forms = [word.trim().into(), normalize(word.trim(), config.main_language())];
                let is_form = |language| {
                    forms.iter().any(|form| redacted.find_word_id(language, form).is_some())
                };
                !excluded.occur_in(word)
                    && (!omits_rare_words || (0..self.languages.len()).any(is_form))
            });
        }
        config.word_groups = WordGroups::new(groups);
        let mut phrases = redacted.phrases.clone();
        phrases.retain(|phrase| {
            let has_key =
                |key: &str| redacted.find_key_id(phrase.vocabulary as usize, key).is_some();
            let names_retained_words = has_key(&phrase.key())
                || (!phrase.is_compound && has_key(&phrase.first) && has_key(&phrase.second));
            !excluded.occur_in(&phrase.key()) && (!omits_rare_words || names_retained_words)
        });
        (redacted.config, redacted.phrases) = (config, phrases);
        redacted
    }
}
