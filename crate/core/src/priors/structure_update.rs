//! Learns a structured prior from the passages' topic counts.

use std::sync::Arc;

use super::alpha_writer::AlphaWriter;
use super::bounds::clamp_learned_prior;
use super::document_prior::{DocumentPrior, PriorLearning};
use super::draw_sample::DrawSample;
use super::fixed_point::{compute_denominator, select_rotating_sample, update_document_prior};
use super::loadings::estimate_loadings;
use super::regression::update_coefficients;
use crate::corpus::Passages;
use crate::math::{ColumnSums, Matrix, scale, sum};
use crate::runtime::OutOfMemory;

/// The vectors in a table of the sample, and the bounds on its rows.
const SAMPLE_VECTORS: usize = 1 << 17;
const MIN_SAMPLE_SIZE: usize = 1024;
const MAX_SAMPLE_SIZE: usize = 16_384;

/// The most bytes that [`update_structure`] holds at once.
pub fn estimate_update_bytes(passage_count: usize, row_bytes: u64, column_count: usize) -> u64 {
    let rows = passage_count.min(2 * MAX_SAMPLE_SIZE) as u64;
    let tables = (2 * rows * row_bytes).min(64 * SAMPLE_VECTORS as u64 + 4096 * row_bytes);
    tables + row_bytes * row_bytes / 2 + 16 * rows * column_count.min(32) as u64
}

/// Takes one step for the coefficients and the mean α, and estimates the loadings anew.
pub fn update_structure(
    prior: &mut DocumentPrior,
    passages: &dyn Passages,
    counts: &Matrix,
) -> Result<(), OutOfMemory> {
    let Some(mut structure) = prior.structure().cloned() else { return Ok(()) };
    let size = (SAMPLE_VECTORS / counts.width()).clamp(MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE);
    let indices = select_rotating_sample(0..counts.rows(), size, 0);
    let sample = DrawSample::new(prior, passages, counts, &indices)?;
    if structure.is_correlated {
        structure.loadings = estimate_loadings(&sample)?;
    }
    if structure.design.is_none() {
        update_document_prior(prior.base_mut(), counts, &indices);
        prior.set_structure(structure);
        return Ok(());
    }
    update_coefficients(&mut structure.coefficients, &sample)?;
    prior.set_structure(structure);
    let lengths: Vec<f32> = indices.iter().map(|&index| sum(counts.padded_row(index))).collect();
    let denominator = compute_denominator(&lengths, prior.concentration());
    let draw_count: f64 = sample.draws.column_sums(0..indices.len()).iter().sum();
    let ratios = compute_mean_ratios(prior, &sample);
    let DocumentPrior::Structured { base, structure } = prior else { return Ok(()) };
    // The intercept hands the mean shift to the base prior, which thus is the mean prior.
    let intercepts = Arc::make_mut(structure).coefficients.row_mut(0);
    intercepts
        .iter_mut()
        .zip(&ratios)
        .for_each(|(intercept, ratio)| *intercept -= ratio.ln() as f32);
    if let DocumentPrior::Shared { alpha, learning } = &mut **base
        && *learning != PriorLearning::Fixed
        && denominator > 0.0
    {
        let growth = draw_count / denominator / f64::from(sum(alpha.vectors()));
        for (alpha, ratio) in alpha.row_mut(0).iter_mut().zip(ratios) {
            let ratio = if *learning == PriorLearning::Asymmetric { ratio } else { 1.0 };
            *alpha = clamp_learned_prior(f64::from(*alpha) * ratio * growth);
        }
    }
    Ok(())
}

/// Returns each topic's mean α over its mean under the base prior. A passage without covariates
/// counts by its own draws.
#[inline(never)]
fn compute_mean_ratios(prior: &DocumentPrior, sample: &DrawSample) -> Vec<f64> {
    let [mut shifted, mut unshifted] = [0; 2].map(|_| ColumnSums::new(prior.topic_count()));
    let [mut writer, mut base_writer] = [prior, prior.base()].map(AlphaWriter::new);
    let mut draws = prior.padded_shared_alpha().to_vec();
    for (row, &index) in sample.indices.iter().enumerate() {
        unshifted.add(base_writer.compute_row(sample.passages, index));
        if sample.passages.covariates(index).is_some() {
            shifted.add(writer.compute_row(sample.passages, index));
        } else {
            draws.copy_from_slice(sample.draws.padded_row(row));
            scale(&mut draws, sample.sum_draws(row).1.max(f32::MIN_POSITIVE).recip());
            shifted.add(&draws);
        }
    }
    let ratios = shifted.finish().into_iter().zip(unshifted.finish());
    ratios.map(|(shifted, unshifted)| (shifted / unshifted).max(1e-3)).collect()
}
