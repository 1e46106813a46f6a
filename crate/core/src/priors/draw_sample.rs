//! The evidence that a sample of passages gives about their priors.
//!
//! A passage's tokens are partly repetitions, and partly fresh draws from its prior: the tables of a
//! Chinese restaurant process. Only the draws are multinomial with probabilities α / Σα.

use wide::f32x4;

use super::alpha_writer::AlphaWriter;
use super::document_prior::DocumentPrior;
use super::fixed_point::write_prior_draws;
use crate::corpus::Passages;
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, parallel};

const PASSAGES_PER_TASK: usize = 128;

/// A row for each passage of `indices`. The factors are left out of α.
pub(super) struct DrawSample<'a> {
    pub passages: &'a dyn Passages,
    pub indices: &'a [usize],
    pub alphas: Matrix,
    /// Each topic's expected draws.
    pub draws: Matrix,
}

impl<'a> DrawSample<'a> {
    pub fn new(
        prior: &DocumentPrior,
        passages: &'a dyn Passages,
        counts: &Matrix,
        indices: &'a [usize],
    ) -> Result<Self, OutOfMemory> {
        let mut alphas = Matrix::zeros(indices.len(), counts.columns())?;
        let mut draws = Matrix::zeros(indices.len(), counts.columns())?;
        let (width, size) = (counts.width(), PASSAGES_PER_TASK * counts.width());
        let blocks =
            alphas.vectors_mut().chunks_mut(size).zip(draws.vectors_mut().chunks_mut(size));
        parallel::for_each(
            blocks.zip(indices.chunks(PASSAGES_PER_TASK)),
            |((alphas, draws), task)| {
                let mut writer = AlphaWriter::new(prior);
                let rows = alphas.chunks_exact_mut(width).zip(draws.chunks_exact_mut(width));
                for ((alpha, draws), &index) in rows.zip(task) {
                    alpha.copy_from_slice(writer.compute_row(passages, index));
                    write_prior_draws(alpha, counts.padded_row(index), draws);
                }
            },
        );
        Ok(Self { passages, indices, alphas, draws })
    }

    /// Returns the sum of the row's draws, and that over the sum of its α.
    #[inline(always)]
    pub fn sum_draws(&self, row: usize) -> (f32, f32) {
        let sum_row = |matrix: &Matrix| matrix.padded_row(row).iter().sum::<f32x4>().reduce_add();
        let total = sum_row(&self.draws);
        (total, total / sum_row(&self.alphas))
    }
}
