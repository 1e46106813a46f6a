//! The phrases of `keep_phrases`, indexed so that their number barely affects the cost of a search.

use foldhash::HashMap;

use super::block::PHRASE_BOUNDARY_FLAG;
use super::config::AnalyzerConfig;
use super::term_table::TermTable;
use crate::text::{Language, Pattern, WildcardSet};

/// A word of a phrase: its term key, and its pattern.
type Word = (String, String);

#[derive(Default)]
pub(super) struct RequiredPhrases {
    phrases: Vec<Vec<Word>>,
    /// For the first and the second word: the indices of the phrases, by that word's key and text.
    /// Those with a wildcard there are under "*".
    indices: [HashMap<String, Vec<usize>>; 2],
    wildcards: [WildcardSet; 2],
}

impl RequiredPhrases {
    pub fn new(config: &AnalyzerConfig, language: Language) -> Self {
        let mut required = Self::default();
        let with_key = |word: String| (config.compute_word_key(&word, language).into_owned(), word);
        for pattern_text in &config.keep_phrases {
            let words = Pattern::new(pattern_text, language, config.rules).words;
            let words: Vec<Word> = words.into_iter().map(with_key).collect();
            if words.len() < 2 {
                continue;
            }
            for (position, (key, text)) in words[..2].iter().enumerate() {
                let has_wildcard = text.contains('*');
                if has_wildcard {
                    required.wildcards[position].insert(text);
                }
                for name in if has_wildcard { ["*", key] } else { [text, key.as_str()] } {
                    let indices = required.indices[position].entry(name.into()).or_default();
                    indices.push(required.phrases.len());
                }
            }
            required.phrases.push(words);
        }
        required
    }

    /// Whether the form can be a phrase's word at `position`, which is 0 or 1.
    pub fn has_word_at(&self, position: usize, form_id: u32, terms: &TermTable) -> bool {
        self.find_candidates(position, form_id, terms).next().is_some()
    }

    /// The number of tokens in the longest phrase that `tokens` starts with, or 1.
    pub fn measure_phrase(&self, tokens: &[u32], terms: &TermTable) -> usize {
        if self.phrases.is_empty() {
            return 1;
        }
        let is_match = |words: &&Vec<Word>| {
            tokens.get(..words.len()).is_some_and(|tokens| {
                words.iter().zip(tokens).all(|((key, pattern), token)| {
                    let [found_key, form] = get_names(token & !PHRASE_BOUNDARY_FLAG, terms);
                    found_key == key || Pattern::matches(pattern, form)
                }) && tokens[1..].iter().all(|token| token & PHRASE_BOUNDARY_FLAG == 0)
            })
        };
        let candidates = self.find_candidates(0, tokens[0] & !PHRASE_BOUNDARY_FLAG, terms);
        candidates.filter(is_match).map(Vec::len).max().unwrap_or(1)
    }

    fn find_candidates(
        &self,
        position: usize,
        form_id: u32,
        terms: &TermTable,
    ) -> impl Iterator<Item = &Vec<Word>> {
        let [key, form] = get_names(form_id, terms);
        let names = [
            Some(key),
            (form != key).then_some(form),
            self.wildcards[position].matches(form).then_some("*"),
        ];
        let lists = names.map(|name| self.indices[position].get(name?));
        lists.into_iter().flatten().flatten().map(|&index| &self.phrases[index])
    }
}

/// Returns the term key and the text of a normalized form.
fn get_names(form_id: u32, terms: &TermTable) -> [&str; 2] {
    [terms.keys.text(terms.normalized_forms[form_id as usize].term), terms.form_texts.text(form_id)]
}
