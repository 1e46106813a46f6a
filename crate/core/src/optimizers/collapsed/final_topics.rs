//! Reads topics out of a run without changing it, so that it can always continue.

use wide::f32x4;

use super::calibration::calibrate_document_prior;
use super::driver::Collapsed;
use super::mapper::{BATCH, Scratch};
use super::tiles::{Shard, compute_slice_range};
use crate::math::Matrix;
use crate::model::TopicParameters;
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::{end_step, run_in_steps};
use crate::runtime::parallel::{self, in_pool};

impl Collapsed {
    /// Counts every entry by its whole distribution, without the discounts, and calibrates α.
    pub async fn compute_final_topics(&self) -> Result<TopicParameters, OutOfMemory> {
        let (partition, parameters, slice_count) =
            (&self.partition, self.get_round_parameters(), self.slice_count());
        let mut counts =
            Matrix::zeros_in_steps(self.words.counts.rows(), self.topic_count()).await?;
        let width = counts.width();
        for slice in 0..slice_count {
            let count_tile = |shard_index: usize, block: usize, counts: &mut [f32x4]| {
                let (Shard { language, rows }, tile) =
                    (&partition.shards[shard_index], &self.tiles[shard_index][block]);
                let first_passage = partition.blocks[block].start;
                let words = &self.words.weights.vectors()[rows.start * width..];
                let passages = &self.passages.vectors()[first_passage * width..];
                let (mapper, scratch) =
                    (parameters.create_mapper(*language, first_passage), &mut Scratch::default());
                for batch in tile[compute_slice_range(tile.len(), slice, slice_count)].chunks(BATCH)
                {
                    mapper.add_expected_counts(batch, [words, passages], counts, scratch);
                }
            };
            let step = &mut |blocks: std::ops::Range<usize>| {
                let shards = counts.split_mut(partition.shard_sizes()).into_iter().enumerate();
                parallel::for_each(shards, |(shard_index, counts)| {
                    blocks.clone().for_each(|block| count_tile(shard_index, block, counts));
                });
                Ok(())
            };
            run_in_steps(partition.group_count(), self.pass_cost() / slice_count as u64, step)
                .await?;
        }
        let mut topics = in_pool(|| self.create_topics(&counts))?;
        drop(counts);
        end_step().await;
        let sample =
            self.sample_passages((self.entry_count() / 64).min(500_000 / width).max(12_000));
        in_pool(|| calibrate_document_prior(&mut topics, &self.passages, &self.subset, &sample))?;
        Ok(topics)
    }
}
