//! The identity and size of one topic.

use crate::corpus::WordId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    /// Stays the same through refining. It starts as the topic's column, from 0.
    pub id: u32,
    pub label: Option<String>,
    /// The name of the group of topics that it belongs to.
    pub theme: Option<String>,
    /// The topic's expected number of training tokens, in each language.
    pub tokens: Vec<f64>,
    /// The words whose prior was raised, in rising order.
    pub seeds: Vec<WordId>,
    /// From 0 to 1, how alike the topic came out in several starts.
    pub stability: Option<f32>,
    /// The variants that it shows in place of their words' display forms, each after its language
    /// index, in ascending order.
    pub forms: Vec<(u32, String)>,
}

impl Topic {
    /// What people call the topic in every view and export. It starts at 1, as LDAvis requires.
    pub fn number(&self) -> u32 {
        self.id + 1
    }

    pub fn display_label(&self) -> String {
        self.label.clone().unwrap_or_else(|| format!("Topic {}", self.number()))
    }

    pub fn total_tokens(&self) -> f64 {
        self.tokens.iter().sum()
    }

    /// The part of the topic's tokens that are in a language.
    pub fn language_weight(&self, language: usize) -> f64 {
        let total = self.total_tokens();
        if total > 0.0 { self.tokens[language] / total } else { 1.0 / self.tokens.len() as f64 }
    }

    pub fn add_seeds(&mut self, words: &[WordId]) {
        self.seeds.extend(words);
        self.seeds.sort_unstable();
        self.seeds.dedup();
    }

    pub fn has_seed(&self, word: WordId) -> bool {
        self.seeds.binary_search(&word).is_ok()
    }
}
