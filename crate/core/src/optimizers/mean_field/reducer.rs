//! Sums what the mappers emit.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::mapper::MapperOutput;
use crate::corpus::{Passages, count_tokens};
use crate::math::{ColumnSums, Matrix, add_scaled};
use crate::runtime::{OutOfMemory, parallel};

/// All that the driver needs from a pass over some documents. Its size does not grow with them.
#[derive(Serialize, Deserialize)]
pub struct Statistics {
    /// Σ_d count · φ_dvk, over β̃_vk, a row for each word.
    pub(super) word_topics: Matrix,
    pub(super) log_proportion_sums: Vec<f64>,
    pub(super) bound: f64,
    /// Those that are not empty.
    pub(super) passages: f64,
    pub(super) tokens: f64,
}

impl Statistics {
    pub(super) fn zeros(words: usize, topics: usize) -> Result<Self, OutOfMemory> {
        let word_topics = Matrix::zeros(words, topics)?;
        Ok(Self {
            word_topics,
            log_proportion_sums: vec![0.0; topics],
            bound: 0.0,
            passages: 0.0,
            tokens: 0.0,
        })
    }

    /// Adds the statistics of other documents, mapped against the same topics.
    pub fn merge(&mut self, other: &Self) {
        add_scaled(self.word_topics.vectors_mut(), other.word_topics.vectors(), 1.0);
        self.log_proportion_sums = ColumnSums::total(
            self.log_proportion_sums.len(),
            [&self.log_proportion_sums, &other.log_proportion_sums],
        );
        self.bound += other.bound;
        self.passages += other.passages;
        self.tokens += other.tokens;
    }

    /// Each thread takes a range of words through all the passages, in their order. So a cell's sum
    /// is the same wherever the ranges are cut, and no thread needs a table of its own.
    pub(super) fn reduce(
        &mut self,
        source: &dyn Passages,
        mapped: &[(Range<usize>, MapperOutput)],
    ) {
        let width = self.word_topics.width();
        let cuts = find_word_boundaries(source, self.word_topics.rows());
        let tables = self.word_topics.split_mut(cuts.windows(2).map(|cut| cut[1] - cut[0]));
        parallel::for_each(tables.into_iter().zip(cuts.windows(2)), |(table, cut)| {
            for (passages, output) in mapped {
                let mut scales = &output.entry_scales[..];
                for (passage, weights) in
                    passages.clone().zip(output.passage_weights.chunks_exact(width))
                {
                    let passage = source.passage(passage);
                    let first = passage.partition_point(|entry| entry.word.index() < cut[0]);
                    let entries = passage.iter().zip(scales).skip(first);
                    for (entry, &scale) in
                        entries.take_while(|(entry, _)| entry.word.index() < cut[1])
                    {
                        add_scaled(
                            &mut table[(entry.word.index() - cut[0]) * width..][..width],
                            weights,
                            scale,
                        );
                    }
                    scales = &scales[passage.len()..];
                }
            }
        });
        for (passages, output) in mapped {
            self.log_proportion_sums = ColumnSums::total(
                self.log_proportion_sums.len(),
                [&self.log_proportion_sums, &output.log_proportion_sums],
            );
            self.bound += output.bound;
            for passage in passages.clone().map(|passage| source.passage(passage)) {
                self.passages += f64::from(!passage.is_empty());
                self.tokens += count_tokens(passage) as f64;
            }
        }
    }
}

/// Returns word ids that split the entries into about equal parts, one for each thread.
fn find_word_boundaries(source: &dyn Passages, word_count: usize) -> Vec<usize> {
    const SAMPLE_ENTRIES: usize = 4096;
    let indices = (0..source.passage_count()).step_by(source.entry_count() / SAMPLE_ENTRIES + 1);
    let mut sample: Vec<_> =
        indices.flat_map(|index| source.passage(index)).map(|entry| entry.word.index()).collect();
    sample.sort_unstable();
    let part_count = rayon::current_num_threads();
    let inner =
        (1..part_count).filter_map(|part| sample.get(part * sample.len() / part_count).copied());
    [0].into_iter().chain(inner).chain([word_count]).collect()
}
