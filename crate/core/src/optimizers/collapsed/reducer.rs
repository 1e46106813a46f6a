//! The word-topic table, and its update between passes.

use wide::f32x4;

use super::tiles::TilePartition;
use crate::math::{ColumnSums, Matrix, floats_mut, padded, sum};
use crate::priors::{WordPriorBoost, compute_excess_count};
use crate::runtime::{OutOfMemory, parallel};

/// Rounds to 1024ths, so that adding the value to a count and taking it off again is exact.
#[inline(always)]
fn quantize(value: f32x4) -> f32x4 {
    (value * 1024.0).round_ties_even() * (1.0 / 1024.0)
}

/// Tables with a row for each word, in the partition's order.
pub struct WordTable {
    /// What mappers read and update: the counts, plus `extra`.
    pub weights: Matrix,
    /// The prior and the momentum in each cell.
    extra: Matrix,
    /// The counts at the end of the last pass.
    pub counts: Matrix,
    /// See [`WordPrior::max_shares`](crate::priors::WordPrior::max_shares).
    max_shares: Option<Matrix>,
}

impl WordTable {
    /// `max_shares` has a row for each word id.
    pub async fn new(
        weights: Matrix,
        max_shares: Option<&Matrix>,
        partition: &TilePartition,
    ) -> Result<Self, OutOfMemory> {
        let reorder = |by_word_id: &Matrix| {
            let mut by_row = Matrix::zeros(by_word_id.rows(), by_word_id.columns())?;
            for word in 0..by_word_id.rows() {
                by_row
                    .padded_row_mut(partition.row(word))
                    .copy_from_slice(by_word_id.padded_row(word));
            }
            Ok(by_row)
        };
        let max_shares = max_shares.map(reorder).transpose()?;
        let zeros = || Matrix::zeros_in_steps(weights.rows(), weights.columns());
        Ok(Self { extra: zeros().await?, counts: zeros().await?, weights, max_shares })
    }

    /// Takes the counts out of the mapped table and builds the next pass's: the counts, the priors,
    /// and `momentum` times the last pass's change. Returns each shard's total weight for each topic.
    #[inline(never)]
    pub fn reduce(
        &mut self,
        partition: &TilePartition,
        eta: &[f32],
        boosts: &[WordPriorBoost],
        momentum: f32,
    ) -> Vec<Vec<f64>> {
        let (topics, width) = (self.counts.columns(), self.counts.width());
        let [weights, extra, counts] = [&mut self.weights, &mut self.extra, &mut self.counts]
            .map(|table| table.split_mut(partition.shard_sizes()));
        let max_shares = self.max_shares.as_ref();
        let shards = partition.shards.iter().zip(weights).zip(extra).zip(counts);
        let mut totals = parallel::map(shards, |(((shard, weights), extra), counts)| {
            let eta = padded(&vec![eta[shard.language]; topics]);
            let mut totals = ColumnSums::new(topics);
            let rows = weights.chunks_exact_mut(width).zip(extra.chunks_exact_mut(width));
            for (((weights, extra), counts), row) in
                rows.zip(counts.chunks_exact_mut(width)).zip(shard.rows.clone())
            {
                for index in 0..width {
                    let count = (weights[index] - extra[index]).fast_max(f32x4::ZERO);
                    let momentum_term = ((count - counts[index]) * momentum).fast_max(-count);
                    extra[index] = quantize(eta[index] + momentum_term);
                    weights[index] = count + extra[index];
                    counts[index] = count;
                }
                totals.add(weights);
                // The excess stays in the totals, so a topic gains nothing by holding it.
                if let Some(max_shares) = max_shares {
                    let total = sum(counts);
                    for (index, &max_share) in max_shares.padded_row(row).iter().enumerate() {
                        let excess =
                            quantize(compute_excess_count(counts[index], total, max_share));
                        weights[index] -= excess;
                        extra[index] -= excess;
                    }
                }
            }
            totals.finish()
        });
        for cell in boosts {
            let (row, boost) =
                (partition.row(cell.word), quantize(f32x4::splat(cell.boost)).to_array()[0]);
            floats_mut(self.weights.padded_row_mut(row))[cell.topic] += boost;
            floats_mut(self.extra.padded_row_mut(row))[cell.topic] += boost;
            totals[partition.locate(cell.word).0][cell.topic] += f64::from(boost);
        }
        totals
    }
}
