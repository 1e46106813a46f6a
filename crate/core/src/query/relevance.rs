//! Ranking a topic's words by relevance (Sievert and Shirley 2014).

use std::ops::Range;

use crate::corpus::WordId;
use crate::model::{Model, find_top_weighted_words};
use crate::runtime::parallel;

/// One language's words, with how common each is over all topics.
pub struct Relevance<'a> {
    model: &'a Model,
    words: Range<usize>,
    overall: Vec<f32>,
}

impl<'a> Relevance<'a> {
    pub fn new(model: &'a Model, language: usize) -> Self {
        let shares = model.compute_topic_shares(language..language + 1);
        let words = model.word_range(language);
        let mix = |word| {
            let row = model.word_topics.row(word).iter().zip(&shares);
            let overall: f64 =
                row.map(|(&probability, share)| f64::from(probability) * share).sum();
            (overall as f32).max(f32::MIN_POSITIVE)
        };
        let overall = parallel::map_range(words.clone(), 1024, || (), |word, ()| mix(word));
        Self { model, words, overall }
    }

    /// p(word): its probability in each topic, weighted by the topics' shares.
    pub fn overall_probability(&self, word: WordId) -> f32 {
        self.overall[word.index() - self.words.start]
    }

    /// For each topic, the words with the highest λ·log p(w|k) + (1 − λ)·log(p(w|k) / p(w)).
    pub fn find_top_words(&self, lambda: f32, count: usize) -> Vec<Vec<WordId>> {
        // The exponential of relevance ranks alike, and needs no logarithm for each cell.
        let weight = |word| self.overall_probability(WordId(word as u32)).powf(lambda - 1.0);
        find_top_weighted_words(&self.model.word_topics, self.words.clone(), count, weight)
    }
}
