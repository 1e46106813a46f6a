//! Estimates the covariance of ln α between topics, as a few factors.
//!
//! If ln α is normal with covariance Σ, two topics' draws co-occur exp(Σ_jk) times as often as under
//! a fixed α. The logarithms of those ratios are factored by iterated principal axes.

use super::draw_sample::DrawSample;
use super::factor_scores::MAX_FACTORS;
use crate::math::{
    Matrix, add_scaled, compute_cross_products, dot, floats_mut, multiply_rows, normalize, padded,
    random_stream,
};
use crate::runtime::OutOfMemory;

/// Co-occurrences that are added to both sides of a ratio, which shrinks those of rare topics.
const PSEUDO_COUNT: f32 = 2.0;
const ITERATIONS: usize = 40;
/// The largest variance of a topic's ln α.
const MAX_VARIANCE: f32 = 4.0;

/// Returns a row for each factor that exceeds the sampling noise, which may be none.
#[inline(never)]
pub(super) fn estimate_loadings(sample: &DrawSample) -> Result<Matrix, OutOfMemory> {
    let topic_count = sample.draws.columns();
    let [mut covariance, expected] = count_cooccurrences(sample)?;
    let margins = expected.column_sums(0..topic_count);
    let pair_count = margins.iter().sum::<f64>().max(1.0);
    // Weighting by the roots of the topics' sizes gives all cells about the same noise.
    let roots: Vec<f32> = margins.iter().map(|sum| (sum / pair_count).sqrt() as f32).collect();
    let padded_roots = padded(&roots);
    for (topic, &root) in roots.iter().enumerate() {
        let cells = covariance.padded_row_mut(topic).iter_mut().zip(expected.padded_row(topic));
        for ((cell, &expected), &other_root) in cells.zip(&padded_roots) {
            *cell = ((*cell + PSEUDO_COUNT) / (expected + PSEUDO_COUNT)).ln() * other_root * root;
        }
        covariance.row_mut(topic)[topic] = 0.0;
    }
    let (axes, variances) = find_principal_axes(&mut covariance, &roots)?;
    // The largest eigenvalue of a symmetric matrix of noise.
    let noise = 2.0 * (topic_count as f64 / pair_count).sqrt() as f32;
    let factors: Vec<_> = (0..axes.rows()).filter(|&factor| variances[factor] > noise).collect();
    let mut loadings = Matrix::zeros(factors.len(), topic_count)?;
    for (topic, &root) in roots.iter().enumerate() {
        let mut variance = 0.0;
        for (row, &factor) in factors.iter().enumerate() {
            let loading = axes.row(factor)[topic] * (variances[factor] - noise).sqrt();
            loadings.row_mut(row)[topic] = loading / root.max(1e-4);
            variance += loadings.row(row)[topic].powi(2);
        }
        let factor = (MAX_VARIANCE / variance.max(MAX_VARIANCE)).sqrt();
        (0..factors.len()).for_each(|row| loadings.row_mut(row)[topic] *= factor);
    }
    Ok(loadings)
}

/// Returns the products of the topics' draws summed over passages, and their expectation under α.
fn count_cooccurrences(sample: &DrawSample) -> Result<[Matrix; 2], OutOfMemory> {
    let topic_count = sample.draws.columns();
    // Scales a passage's products of α to as many pairs of different topics as its draws have.
    let compute_scale = |row: usize| {
        let (alpha, draws) = (sample.alphas.padded_row(row), sample.draws.padded_row(row));
        let (total, ratio) = sample.sum_draws(row);
        let alpha_pairs = (total / ratio).powi(2) - dot(alpha, alpha);
        if alpha_pairs > 0.0 {
            (total * total - dot(draws, draws)).max(0.0) / alpha_pairs
        } else {
            0.0
        }
    };
    let scales: Vec<f32> = (0..sample.indices.len()).map(compute_scale).collect();
    let observed = compute_cross_products([&sample.draws; 2], &|_| 1.0)?;
    let mut expected = compute_cross_products([&sample.alphas; 2], &|row| scales[row])?;
    (0..topic_count).for_each(|topic| expected.row_mut(topic)[topic] = 0.0);
    Ok([observed, expected])
}

/// Subspace iteration for the largest eigenvalues, orthogonal to `roots`, along which the softmax is
/// constant. Draws don't show the diagonal of `covariance`, so it is imputed from the factors.
fn find_principal_axes(
    covariance: &mut Matrix,
    roots: &[f32],
) -> Result<(Matrix, Vec<f32>), OutOfMemory> {
    let topic_count = roots.len();
    // More factors than this are not identified.
    let factor_count = MAX_FACTORS.min((topic_count - 1) / 2);
    let (mut axes, mut variances) =
        (Matrix::zeros(factor_count, topic_count)?, vec![0.0; factor_count]);
    let mut random = random_stream(0, &[]);
    (0..factor_count).for_each(|factor| axes.row_mut(factor).fill_with(|| random.f32() - 0.5));
    // Lifts the spectrum, so that negative eigenvalues are not the largest in magnitude.
    let rows = covariance.vectors().chunks_exact(covariance.width());
    let shift = rows.map(|row| dot(row, row).sqrt()).fold(1e-6, f32::max);
    let (padded_roots, mut product) = (padded(roots), padded(roots));
    for iteration in 0..ITERATIONS {
        for (factor, variance) in variances.iter_mut().enumerate() {
            let axis = axes.padded_row(factor);
            multiply_rows(covariance.vectors(), axis, &mut floats_mut(&mut product)[..topic_count]);
            *variance = if iteration == 0 { 0.0 } else { dot(&product, axis).max(0.0) };
            add_scaled(&mut product, axis, shift);
            for other in (0..factor).map(|other| axes.padded_row(other)).chain([&padded_roots[..]])
            {
                let overlap = dot(&product, other);
                add_scaled(&mut product, other, -overlap);
            }
            normalize(&mut product);
            axes.padded_row_mut(factor).copy_from_slice(&product);
        }
        for (topic, root) in roots.iter().enumerate() {
            let parts = variances.iter().enumerate();
            let communality: f32 =
                parts.map(|(factor, variance)| variance * axes.row(factor)[topic].powi(2)).sum();
            covariance.row_mut(topic)[topic] = communality.min(MAX_VARIANCE * root * root);
        }
    }
    Ok((axes, variances))
}
