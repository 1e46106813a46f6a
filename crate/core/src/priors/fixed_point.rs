//! Minka's fixed point for a Dirichlet prior, from expected counts.
//!
//! An expected count x that is present with chance u is taken to be of size x / u when it is.

use statrs::function::gamma;
use wide::f32x4;

use super::bounds::clamp_learned_prior;
use super::document_prior::{DocumentPrior, PriorLearning};
use crate::math::{ColumnSums, Matrix, digamma, padded, sum};
use crate::runtime::parallel;

/// Rows in one parallel task.
const ROWS_PER_TASK: usize = 128;

/// Takes one fixed-point step for α, on the rows of `passage_topics` that `sample` lists.
pub fn update_document_prior(prior: &mut DocumentPrior, passage_topics: &Matrix, sample: &[usize]) {
    let lengths: Vec<f32> = sample.iter().map(|&row| sum(passage_topics.padded_row(row))).collect();
    let denominator = compute_denominator(&lengths, prior.concentration());
    let DocumentPrior::Shared { alpha, learning } = prior else { return };
    if *learning == PriorLearning::Fixed || denominator <= 0.0 {
        return;
    }
    let draws = sum_prior_draws(passage_topics, sample, alpha.row(0));
    let mean = draws.iter().sum::<f64>() / draws.len() as f64;
    for (alpha, draws) in alpha.row_mut(0).iter_mut().zip(draws) {
        *alpha = clamp_learned_prior(
            if *learning == PriorLearning::Symmetric { mean } else { draws } / denominator,
        );
    }
}

/// Learns a language's η from some of its `words` rows of counts, and each topic's total weight.
pub fn estimate_eta(
    eta: f32,
    counts: &Matrix,
    sample: &[usize],
    words: usize,
    tokens: &[f64],
) -> f32 {
    let total = f64::from(eta) * words as f64;
    let denominator: f64 = tokens
        .iter()
        .map(|tokens| gamma::digamma(tokens.max(0.0) + total) - gamma::digamma(total))
        .sum();
    if sample.is_empty() || denominator <= 0.0 {
        return eta;
    }
    let draws: f64 = sum_prior_draws(counts, sample, &vec![eta; counts.columns()]).iter().sum();
    clamp_learned_prior(draws / sample.len() as f64 / denominator)
}

/// How many of a count's tokens its prior `a` accounts for: a·(ψ(n + a) − ψ(a)), in expectation.
pub struct PriorDraws {
    prior: Vec<f32x4>,
    /// ψ(a + 1). Since a·(ψ(a + 1) − ψ(a)) = 1, the large terms of a small prior never appear.
    after_one: Vec<f32x4>,
}

impl PriorDraws {
    pub fn new(prior: &[f32]) -> Self {
        let prior = padded(prior);
        Self { after_one: prior.iter().map(|&a| digamma(a + 1.0)).collect(), prior }
    }

    /// For the vector of topics at `index`, given their counts and their chances of being present.
    #[inline]
    pub fn estimate(&self, index: usize, count: f32x4, current: f32x4) -> f32x4 {
        estimate_draws(self.prior[index], self.after_one[index], count, current)
    }
}

#[inline(always)]
fn estimate_draws(prior: f32x4, after_one: f32x4, count: f32x4, presence: f32x4) -> f32x4 {
    let size = (count / presence.fast_max(f32x4::splat(1e-4))).fast_max(f32x4::ONE);
    presence * (1.0 + prior * (digamma(size + prior) - after_one))
}

/// Takes an expected count x to be present with chance 1 − e⁻ˣ.
#[inline(always)]
fn estimate_presence(count: f32x4) -> f32x4 {
    1.0 - (-count.fast_min(f32x4::splat(30.0))).exp()
}

/// Writes the draws of one passage that has an `alpha` of its own.
#[inline(never)]
pub(super) fn write_prior_draws(alpha: &[f32x4], counts: &[f32x4], draws: &mut [f32x4]) {
    for ((draws, &alpha), count) in draws.iter_mut().zip(alpha).zip(counts) {
        let count = count.fast_max(f32x4::ZERO);
        *draws = estimate_draws(alpha, digamma(alpha + 1.0), count, estimate_presence(count));
    }
}

/// Each column's draws over some rows.
fn sum_prior_draws(counts: &Matrix, rows: &[usize], prior: &[f32]) -> Vec<f64> {
    let prior = PriorDraws::new(prior);
    let parts = parallel::map(rows.chunks(ROWS_PER_TASK), |rows| {
        let (mut sums, mut draws) =
            (ColumnSums::new(counts.columns()), vec![f32x4::ZERO; counts.width()]);
        for &row in rows {
            for (index, &count) in counts.padded_row(row).iter().enumerate() {
                let count = count.fast_max(f32x4::ZERO);
                draws[index] = prior.estimate(index, count, estimate_presence(count));
            }
            sums.add(&draws);
        }
        sums.finish()
    });
    ColumnSums::total(counts.columns(), parts)
}

/// The denominator of the fixed point α_k = draws_k / denominator: Σ ψ(length + Σα) − ψ(Σα).
pub fn compute_denominator(lengths: &[f32], alpha_sum: f64) -> f64 {
    let total = f32x4::splat(alpha_sum as f32);
    let costs =
        padded(lengths).into_iter().map(|lengths| digamma(lengths + total) - digamma(total));
    costs.map(|costs| f64::from(costs.reduce_add())).sum()
}

/// Returns about `size` evenly spaced `rows`. Each `rotation` selects other ones.
pub fn select_rotating_sample(
    rows: std::ops::Range<usize>,
    size: usize,
    rotation: usize,
) -> Vec<usize> {
    let stride = (rows.len() / size.max(1)).max(1);
    rows.skip(rotation % stride).step_by(stride).collect()
}
