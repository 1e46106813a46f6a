//! The paper's mapper: γ and φ for one passage after another, against frozen topics.

use std::ops::Range;

use statrs::function::gamma;
use wide::f32x4;

use crate::corpus::{Passages, WordCount, count_tokens};
use crate::math::{
    ColumnSums, Matrix, add_scaled, digamma, digamma_and_entropy, dot, exp_rescaled, floats,
    floats_mut, sum,
};
use crate::model::inference::PassageInference;
use crate::priors::AlphaRows;
use crate::runtime::{OutOfMemory, try_collect, try_with_capacity};

/// The stopping rule for γ.
#[derive(Clone, Copy, Debug)]
pub struct InnerLoop {
    pub max_iterations: usize,
    /// The fraction of a passage's tokens that may still move in an iteration.
    pub tolerance: f32,
}

impl Default for InnerLoop {
    fn default() -> Self {
        Self { max_iterations: 20, tolerance: 0.005 }
    }
}

/// What a mapper emits, combined over its passages.
///
/// φ is never stored: count · φ_dvk is `entry_scales[d, v]` · `passage_weights[d][k]` · β̃_vk.
pub struct MapperOutput {
    pub entry_scales: Vec<f32>,
    pub passage_weights: Vec<f32x4>,
    /// Σ_d E[ln θ_dk], for Newton-Raphson.
    pub log_proportion_sums: Vec<f64>,
    /// The passages' part of the bound, less the terms that hold a shared α.
    pub bound: f64,
}

pub struct Mapper<'a> {
    /// β̃, with each word's row scaled so that its largest value is 1.
    pub word_weights: &'a Matrix,
    pub word_log_scales: &'a [f32],
    pub alpha: AlphaRows<'a>,
    pub inner_loop: InnerLoop,
}

impl Mapper<'_> {
    /// Updates the row of `gammas` for each passage in `range`. A row of zeros is initialized first.
    pub fn map(
        &self,
        passages: &dyn Passages,
        range: Range<usize>,
        gammas: &mut [f32x4],
    ) -> Result<MapperOutput, OutOfMemory> {
        let (topic_count, width) = (self.word_weights.columns(), self.word_weights.width());
        let mut inference = PassageInference::new(self.word_weights);
        let (mut scratch, mut log_proportion_sums) =
            (vec![f32x4::ZERO; width], ColumnSums::new(topic_count));
        let mut entry_scales =
            try_with_capacity(range.clone().map(|index| passages.passage(index).len()).sum())?;
        let (mut passage_weights, mut bound) = (try_collect(gammas.iter().copied())?, 0.0);
        let rows = gammas.chunks_exact_mut(width).zip(passage_weights.chunks_exact_mut(width));
        for (index, (gamma, weights)) in range.zip(rows) {
            let (passage, alpha) = (passages.passage(index), self.alpha.row(index, width));
            if passage.is_empty() {
                continue;
            }
            if floats(gamma)[0] == 0.0 {
                inference.infer(passage, alpha, gamma)?;
                add_scaled(gamma, alpha, 1.0);
            }
            self.iterate_until_converged(passage, alpha, gamma, [weights, &mut scratch]);

            let total = f64::from(sum(gamma));
            let total_digamma = gamma::digamma(total);
            for ((weights, entropy), &gamma) in weights.iter_mut().zip(&mut scratch).zip(&*gamma) {
                (*weights, *entropy) = digamma_and_entropy(positive(gamma));
                *weights -= f32x4::splat(total_digamma as f32);
            }
            floats_mut(&mut scratch)[topic_count..].fill(0.0);
            bound +=
                f64::from(sum(&scratch)) - (gamma::ln_gamma(total) - total * total_digamma + total);
            log_proportion_sums.add(weights);
            if self.alpha.row_stride > 0 {
                let log_gammas =
                    floats(alpha)[..topic_count].iter().map(|&alpha| gamma::ln_gamma(alpha.into()));
                bound += f64::from(dot(alpha, weights)) + gamma::ln_gamma(sum(alpha).into())
                    - log_gammas.sum::<f64>();
            }
            let log_scale = exp_rescaled(weights, topic_count);
            for entry in passage {
                let (word, count) = (entry.word.index(), entry.count as f32);
                let norm = dot(self.word_weights.padded_row(word), weights);
                bound += f64::from(count)
                    * f64::from(norm.ln() + log_scale + self.word_log_scales[word]);
                entry_scales.push(count / norm);
            }
        }
        Ok(MapperOutput {
            entry_scales,
            passage_weights,
            log_proportion_sums: log_proportion_sums.finish(),
            bound,
        })
    }

    /// Alternates φ_vk ∝ β̃_vk · exp ψ(γ_k) and γ_k = α_k + Σ_v count · φ_vk.
    fn iterate_until_converged(
        &self,
        passage: &[WordCount],
        alpha: &[f32x4],
        gamma: &mut [f32x4],
        [weights, word_sums]: [&mut [f32x4]; 2],
    ) {
        let tolerance = 2.0 * self.inner_loop.tolerance * count_tokens(passage) as f32;
        for _ in 0..self.inner_loop.max_iterations {
            for (weights, &gamma) in weights.iter_mut().zip(&*gamma) {
                *weights = digamma(positive(gamma));
            }
            exp_rescaled(weights, self.word_weights.columns());
            word_sums.fill(f32x4::ZERO);
            for entry in passage {
                let word = self.word_weights.padded_row(entry.word.index());
                add_scaled(word_sums, word, entry.count as f32 / dot(word, weights));
            }
            let mut change = f32x4::ZERO;
            for index in 0..alpha.len() {
                let updated = alpha[index] + weights[index] * word_sums[index];
                change += (updated - gamma[index]).abs();
                gamma[index] = updated;
            }
            if change.reduce_add() < tolerance {
                break;
            }
        }
    }
}

/// Keeps the zeros of the padding out of the special functions.
#[inline(always)]
pub fn positive(values: f32x4) -> f32x4 {
    values.fast_max(f32x4::splat(1e-7))
}
