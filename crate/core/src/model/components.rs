//! The distributions that inference uses, where they differ from the topics that are shown.
//!
//! Merging topics, or adding or removing words, must not change what another text is about. Inference therefore runs
//! on the distributions as they were fitted, and sums the components of each topic afterwards.

use std::ops::Range;

use crate::math::{Matrix, floats_mut};
use crate::priors::DocumentPrior;
use crate::runtime::OutOfMemory;

#[derive(Debug)]
pub struct TopicComponents {
    /// p(word | component), a row for each word. After words were added or removed, a column does not sum to 1.
    pub word_topics: Matrix,
    pub document_prior: DocumentPrior,
    /// For each language, the tokens that each component was fitted to.
    pub token_counts: Vec<Vec<f64>>,
    /// For each component, the column of its topic.
    pub topic_columns: Vec<usize>,
}

impl TopicComponents {
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            word_topics: self.word_topics.try_clone()?,
            document_prior: self.document_prior.clone(),
            token_counts: self.token_counts.clone(),
            topic_columns: self.topic_columns.clone(),
        })
    }

    /// Returns a copy with `columns` of `word_topics` appended, each as a new topic without tokens.
    /// `directions` has a row for each of its columns, if the prior uses embeddings.
    pub fn append(
        &self,
        word_topics: &Matrix,
        directions: Option<&Matrix>,
        columns: &[usize],
    ) -> Result<Self, OutOfMemory> {
        let old_count = self.topic_columns.len();
        let count = old_count + columns.len();
        let mut extended =
            self.word_topics.sum_columns_into(&Vec::from_iter(0..old_count), count)?;
        extended.update_rows(|word, row| {
            for (cell, &column) in floats_mut(row)[old_count..].iter_mut().zip(columns) {
                *cell = word_topics.row(word)[column];
            }
        });
        let new_directions: Vec<_> =
            columns.iter().filter_map(|&column| Some(directions?.padded_row(column))).collect();
        let first_topic = self.topic_columns.iter().max().map_or(0, |column| column + 1);
        let mut token_counts = self.token_counts.clone();
        token_counts.iter_mut().for_each(|counts| counts.resize(count, 0.0));
        Ok(Self {
            word_topics: extended,
            document_prior: self.document_prior.extend_topics(count, &new_directions)?,
            token_counts,
            topic_columns: self
                .topic_columns
                .iter()
                .copied()
                .chain(first_topic..)
                .take(count)
                .collect(),
        })
    }

    /// Returns p(word | topic): the mixture of each topic's components, weighted by their tokens
    /// and normalized within each language's range of word ids.
    pub(super) fn mix_word_topics(
        &self,
        word_ranges: &[Range<usize>],
        topic_count: usize,
    ) -> Result<Matrix, OutOfMemory> {
        // The floor keeps a topic without tokens in a language a distribution.
        const MIN_WEIGHT: f64 = 1e-3;
        let mut weighted = self.word_topics.try_clone()?;
        for (word_range, token_counts) in word_ranges.iter().zip(&self.token_counts) {
            let weights: Vec<f32> =
                token_counts.iter().map(|count| count.max(MIN_WEIGHT) as f32).collect();
            weighted.scale_columns(word_range.clone(), &weights);
        }
        let mut word_topics = weighted.sum_columns_into(&self.topic_columns, topic_count)?;
        for word_range in word_ranges {
            let totals = word_topics.column_sums(word_range.clone());
            let factors: Vec<f32> =
                totals.iter().map(|total| total.max(1e-30).recip() as f32).collect();
            word_topics.scale_columns(word_range.clone(), &factors);
        }
        Ok(word_topics)
    }
}
