//! An entry's total weight, over its passage's other tokens plus Σα, is its probability given the
//! rest of the corpus. The mappers sum the numerators' logarithms, and this has the denominators.

use super::assignment::TopicAssignment;
use crate::corpus::{WordCount, count_tokens};
use crate::priors::{DocumentPrior, EmbeddingPrior};

/// Passages of fewer tokens are tallied in a plain array.
const DENSE_LENGTH_LIMIT: u64 = 4096;

/// How many tokens have each number of other tokens in their passage.
#[derive(Clone, Default)]
pub struct ContextLengthHistogram {
    short: Vec<u64>,
    long: Vec<(u64, u64)>,
}

impl ContextLengthHistogram {
    pub fn add(&mut self, passage: &[WordCount]) {
        let length: u64 = count_tokens(passage);
        let add_entries = |tokens: &mut [u64], shift: u64| {
            for entry in passage {
                let context_length =
                    length - u64::from(entry.count.min(TopicAssignment::MAX_COUNT));
                tokens[(context_length - shift) as usize] += u64::from(entry.count);
            }
        };
        if length < DENSE_LENGTH_LIMIT {
            self.short.resize(self.short.len().max(length as usize + 1), 0);
            add_entries(&mut self.short, 0);
        } else {
            let (mut tokens, min_length) = (
                [0; TopicAssignment::MAX_COUNT as usize + 1],
                length - u64::from(TopicAssignment::MAX_COUNT),
            );
            add_entries(&mut tokens, min_length);
            self.long.extend((min_length..).zip(tokens).filter(|&(_, tokens)| tokens > 0));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.short.resize(self.short.len().max(other.short.len()), 0);
        self.short.iter_mut().zip(other.short).for_each(|(tokens, other)| *tokens += other);
        self.long.extend(other.long);
    }
}

pub struct LikelihoodNormalizer {
    /// Numbers of other tokens, each with the tokens that have it. They rise, up to the long passages.
    context_lengths: Vec<(f64, f64)>,
    pub token_count: f64,
}

impl LikelihoodNormalizer {
    pub fn new(ContextLengthHistogram { short, long }: ContextLengthHistogram) -> Self {
        let bins = (0..).zip(short).chain(long).filter(|&(_, tokens)| tokens > 0);
        let context_lengths: Vec<_> =
            bins.map(|(context_length, tokens)| (context_length as f64, tokens as f64)).collect();
        Self {
            token_count: context_lengths.iter().map(|(_, tokens)| tokens).sum(),
            context_lengths,
        }
    }

    /// Returns the log-likelihood per token.
    pub fn normalize(&self, log_weight: f64, prior: &DocumentPrior) -> f64 {
        let shared = prior.concentration();
        let compute_concentration = |context_length: f64| match prior.embedding_prior() {
            None => shared,
            Some(_) => {
                shared
                    + f64::from(EmbeddingPrior::compute_concentration(context_length as f32 + 1.0))
            }
        };
        let log_norm: f64 = (self.context_lengths.iter())
            .map(|&(length, tokens)| tokens * (length + compute_concentration(length)).ln())
            .sum();
        (log_weight - log_norm) / self.token_count
    }

    /// The median, over tokens, of the other tokens in the passage; for very long passages it is approximate.
    pub fn find_median_context_length(&self) -> f32 {
        let mut seen = 0.0;
        let median = self.context_lengths.iter().find(|(_, tokens)| {
            seen += tokens;
            seen >= self.token_count / 2.0
        });
        median.map_or(0.0, |&(context_length, _)| context_length as f32)
    }
}
