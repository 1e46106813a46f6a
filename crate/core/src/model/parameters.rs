//! Topics as numbers alone: the result of either optimizer, and a start for either.

use std::ops::Range;

use wide::f32x4;

use crate::math::{Matrix, padded};
use crate::priors::Priors;
use crate::runtime::{OutOfMemory, parallel};

pub struct TopicParameters {
    /// p(word | topic), a row for each word id.
    pub word_topics: Matrix,
    /// For each language, each topic's expected tokens.
    pub token_counts: Vec<Vec<f64>>,
    pub priors: Priors,
}

impl TopicParameters {
    /// Adds η to expected `counts`, a row for each word id, and normalizes them. Boosts are left out:
    /// they guide tokens to topics, but a word is no likelier for having been a seed.
    #[inline(never)]
    pub fn from_counts(mut counts: Matrix, word_ranges: &[Range<usize>], priors: Priors) -> Self {
        const ROWS_PER_TASK: usize = 512;
        let token_counts: Vec<_> =
            word_ranges.iter().map(|range| counts.column_sums(range.clone())).collect();
        let width = counts.width();
        let blocks = counts.split_mut(word_ranges.iter().map(Range::len));
        for (language, rows) in blocks.into_iter().enumerate() {
            let eta = priors.word.eta[language];
            let scales = compute_inverse_topic_totals(
                &token_counts[language],
                eta,
                word_ranges[language].len(),
            );
            parallel::for_each(rows.chunks_mut(ROWS_PER_TASK * width), |rows| {
                for row in rows.chunks_exact_mut(width) {
                    row.iter_mut()
                        .zip(&scales)
                        .for_each(|(cell, &scale)| *cell = (*cell + eta) * scale);
                }
            });
        }
        Self { word_topics: counts, token_counts, priors }
    }

    /// Returns expected counts for `scale` times as many tokens.
    pub fn into_counts(mut self, word_ranges: &[Range<usize>], scale: f64) -> Matrix {
        for (word_range, token_counts) in word_ranges.iter().zip(&self.token_counts) {
            let factors: Vec<f32> =
                token_counts.iter().map(|count| (count * scale) as f32).collect();
            self.word_topics.scale_columns(word_range.clone(), &factors);
        }
        self.word_topics
    }

    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            word_topics: self.word_topics.try_clone()?,
            token_counts: self.token_counts.clone(),
            priors: self.priors.clone(),
        })
    }

    pub fn topic_count(&self) -> usize {
        self.priors.topic_count()
    }
}

/// Returns 1 / (N_k + V·η) for each topic: what one token adds to a word's probability.
pub fn compute_inverse_topic_totals(
    topic_token_counts: &[f64],
    eta: f32,
    vocabulary_size: usize,
) -> Vec<f32x4> {
    let smoothing = f64::from(eta) * vocabulary_size.max(1) as f64;
    padded(
        &topic_token_counts
            .iter()
            .map(|count| (count + smoothing).recip() as f32)
            .collect::<Vec<_>>(),
    )
}
