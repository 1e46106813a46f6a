//! Finds the vocabulary entries that a user-supplied pattern matches.

use std::ops::Range;

use super::words::Vocabulary;
use crate::corpus::analyzer::term_table::compute_pattern_key;
use crate::corpus::word_id::WordId;
use crate::text::{Language, Pattern};

/// A pattern, prepared for one language's vocabulary.
struct LanguagePattern {
    vocabulary_index: usize,
    /// The normalized words of a wildcard pattern, or else the words of its term key.
    words: Vec<String>,
    has_wildcard: bool,
    /// The entries that equal the whole pattern.
    exact_matches: Vec<WordId>,
}

impl Vocabulary {
    /// Returns every entry in which `pattern` occurs, in ascending id: the entries that equal it,
    /// and the phrases that contain it. `*` matches any characters within a word, in
    /// any of its forms. Without
    /// `language`, every vocabulary is searched.
    ///
    /// A phrase that was never searched for, since it is not in `keep_phrases`, matches its single
    /// words if all of them are entries.
    pub fn find_matches(&self, pattern: &str, language: Option<&str>) -> Vec<WordId> {
        let is_kept_phrase = || self.config.keep_phrases.iter().any(|phrase| phrase == pattern);
        self.collect_matches(pattern, language, |pattern| {
            let mut matches = [self.find_phrases_with(&pattern), pattern.exact_matches].concat();
            if matches.is_empty() && !pattern.has_wildcard && !is_kept_phrase() {
                let words = pattern.words.iter();
                let ids = words.map(|key| self.find_key_id(pattern.vocabulary_index, key));
                matches = ids.collect::<Option<_>>().unwrap_or_default();
            }
            matches
        })
    }

    /// Returns only the entries that equal `pattern`. Removing "york" must not remove "new york".
    pub fn find_exact_matches(&self, pattern: &str, language: Option<&str>) -> Vec<WordId> {
        self.collect_matches(pattern, language, |pattern| pattern.exact_matches)
    }

    /// Returns only the longer phrases that contain `pattern`.
    pub fn find_containing_phrases(&self, pattern: &str, language: Option<&str>) -> Vec<WordId> {
        self.collect_matches(pattern, language, |pattern| self.find_phrases_with(&pattern))
    }

    fn collect_matches(
        &self,
        pattern: &str,
        language: Option<&str>,
        select: impl Fn(LanguagePattern) -> Vec<WordId>,
    ) -> Vec<WordId> {
        let is_searched = |&index: &usize| {
            !self.has_language_vocabularies()
                || language.is_none_or(|name| self.find_language(name) == Some(index))
        };
        let mut matches: Vec<WordId> = (0..self.languages().len())
            .filter(is_searched)
            .flat_map(|index| select(self.prepare_pattern(pattern, language, index)))
            .collect();
        matches.sort_unstable();
        matches.dedup();
        matches
    }

    fn prepare_pattern(
        &self,
        pattern: &str,
        language_name: Option<&str>,
        vocabulary_index: usize,
    ) -> LanguagePattern {
        let trimmed = pattern
            .trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
        let vocabulary = &self.languages()[vocabulary_index];
        let name = vocabulary.name.as_deref().or(language_name);
        let language = name.and_then(Language::from_name).unwrap_or(self.config.main_language());
        if trimmed.contains('*') {
            let words = Pattern::new(trimmed, language, self.config.rules).words;
            let exact_matches = self.find_wildcard_matches(
                [&words.join(" "), trimmed],
                words.len(),
                vocabulary.words.clone(),
            );
            return LanguagePattern { vocabulary_index, words, has_wildcard: true, exact_matches };
        }
        let normalized = self.config.rules.normalize(trimmed, language);
        let key = compute_pattern_key(trimmed, language, &self.config);
        // Other tools join the phrases in their tokens with underscores.
        let exact_match = [pattern, trimmed, &normalized, &normalized.replace(' ', "_")]
            .iter()
            .find_map(|variant| self.find_word_id(vocabulary_index, variant))
            .or_else(|| self.find_key_id(vocabulary_index, &key));
        let key = exact_match.map_or(key.as_str(), |word| self.key(word.index()));
        let words = key.split(' ').map(String::from).collect();
        let exact_matches = Vec::from_iter(exact_match);
        LanguagePattern { vocabulary_index, words, has_wildcard: false, exact_matches }
    }

    /// Returns the entries in `ids` with a form of `word_count` words that matches one of `spellings`.
    #[inline(never)]
    fn find_wildcard_matches(
        &self,
        spellings: [&str; 2],
        word_count: usize,
        ids: Range<usize>,
    ) -> Vec<WordId> {
        let is_match = |pattern: &str, form: &str| {
            // Nearly every form differs in its first bytes.
            let prefix = pattern.bytes().take_while(|&byte| byte != b'*');
            prefix.zip(form.bytes()).all(|(expected, found)| expected == found)
                && Pattern::matches(pattern, form)
                && form.split(' ').count() == word_count
        };
        let has_match = |&word: &usize| {
            self.iterate_forms(word)
                .any(|form| spellings.iter().any(|pattern| is_match(pattern, form)))
        };
        let candidates = self.find_wildcard_candidates(&spellings, ids).into_iter();
        candidates.filter(has_match).map(|word| WordId(word as u32)).collect()
    }

    #[inline(never)]
    fn find_phrases_with(&self, pattern: &LanguagePattern) -> Vec<WordId> {
        let literals = pattern.words.iter().flat_map(|word| word.split('*'));
        let longest_literal = literals.max_by_key(|literal| literal.len()).unwrap_or_default();
        let contains_pattern = |phrase: &str| {
            phrase.contains(longest_literal) && {
                let words: Vec<&str> = phrase.split(' ').collect();
                let is_match = |window: &[&str]| {
                    pattern.words.iter().zip(window).all(|(a, b)| Pattern::matches(a, b))
                };
                words.len() > pattern.words.len()
                    && words.windows(pattern.words.len()).any(is_match)
            }
        };
        let is_match = |word: &WordId| {
            let (display_form, key) = (&self.words()[word.index()], self.key(word.index()));
            // Wildcards match forms, but those of an unspaced script show no word breaks.
            if pattern.has_wildcard && display_form.contains(' ') {
                self.iterate_forms(word.index()).any(contains_pattern)
            } else {
                contains_pattern(key)
            }
        };
        let Some(first_word) = pattern.words.first().filter(|_| pattern.has_wildcard) else {
            let phrase_ids = self.phrase_ids(pattern.vocabulary_index).iter().copied();
            return phrase_ids.filter(is_match).collect();
        };
        let ids = self.languages()[pattern.vocabulary_index].words.clone();
        let candidates = self.find_wildcard_candidates(&[first_word], ids).into_iter();
        let phrase_ids = candidates.filter(|&word| self.key(word).contains(' '));
        phrase_ids.map(|word| WordId(word as u32)).filter(is_match).collect()
    }
}
