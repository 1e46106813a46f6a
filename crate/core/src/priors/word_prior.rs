//! The Dirichlet prior on each topic's word distribution (η).

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::math::Matrix;

/// A cell of the word-topic table whose prior exceeds its language's η.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordPriorBoost {
    pub word: usize,
    pub topic: usize,
    /// 1 for a seed word. For another word, from 0 to 1, how strongly it co-occurs with the seeds.
    pub seed_association: f32,
    pub boost: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WordPrior {
    /// For each language.
    pub eta: Vec<f32>,
    pub boosts: Vec<WordPriorBoost>,
    /// The largest fraction of a word's tokens that a topic may learn from, with a row for each word id
    /// and a column for each topic up to the last seeded one.
    pub max_shares: Option<Arc<Matrix>>,
    /// The seeded topics whose subjects have only a few passages.
    pub rare_topics: Vec<usize>,
    pub is_learned: bool,
}

impl WordPrior {
    pub fn is_seeded(&self, topic: usize) -> bool {
        self.boosts.iter().any(|cell| cell.topic == topic)
    }

    pub fn scale_boosts(&mut self, factor: f32) {
        self.boosts.iter_mut().for_each(|cell| cell.boost *= factor);
    }

    pub fn boosts_within(
        &self,
        word_range: &Range<usize>,
    ) -> impl Iterator<Item = &WordPriorBoost> {
        self.boosts.iter().filter(|cell| word_range.contains(&cell.word))
    }

    /// Returns, for each topic, the sum of its boosts within `word_range`.
    pub fn sum_boosts(&self, word_range: &Range<usize>, topic_count: usize) -> Vec<f64> {
        let mut sums = vec![0.0; topic_count];
        self.boosts_within(word_range).for_each(|cell| sums[cell.topic] += f64::from(cell.boost));
        sums
    }
}

/// Returns how far `count` exceeds `max_share` of its word's `total`.
#[inline]
pub fn compute_excess_count(count: f32x4, total: f32, max_share: f32x4) -> f32x4 {
    (count - max_share * total).fast_max(f32x4::ZERO)
}
