//! Dirichlet-multinomial regression (after Mimno and McCallum 2008), with Σα held constant.

use wide::f32x4;

use super::draw_sample::DrawSample;
use crate::math::Matrix;
use crate::runtime::{
    OutOfMemory, parallel, try_collect, try_filled, try_reserve, try_with_capacity,
};

/// 1 / σ² of the Gaussian prior on each coefficient.
const PENALTY: f32 = 0.5;
/// Keeps the factorization stable in `f32`, since indicators sum to the intercept.
const DAMPING: f32 = 1e-3;
/// The most that one step changes a coefficient.
const MAX_STEP: f32 = 1.0;

/// A passage's nonzero covariates, by ascending column, and its expected draws per unit of α.
struct SparseRow {
    entries: std::ops::Range<usize>,
    draws_per_alpha: f32,
}

/// Takes a Newton step for each topic's `coefficients`, as a Poisson regression of its draws.
#[inline(never)]
pub(super) fn update_coefficients(
    coefficients: &mut Matrix,
    sample: &DrawSample,
) -> Result<(), OutOfMemory> {
    let (mut entries, mut rows) = (Vec::new(), try_with_capacity(sample.indices.len())?);
    for (row, &index) in sample.indices.iter().enumerate() {
        let (start, covariates) = (entries.len(), sample.passages.covariates(index).unwrap_or(&[]));
        try_reserve(&mut entries, covariates.len())?;
        entries.extend(covariates.iter().copied().enumerate().filter(|&(_, value)| value != 0.0));
        rows.push(SparseRow {
            entries: start..entries.len(),
            draws_per_alpha: sample.sum_draws(row).1,
        });
    }
    let size = coefficients.rows();
    // A task solves the systems of four topics, one in each lane.
    let steps = parallel::try_map(0..coefficients.width(), |vector| {
        let penalize = |row| coefficients.padded_row(row)[vector] * -PENALTY;
        let mut gradient = try_collect((0..size).map(penalize))?;
        let mut hessian = try_filled(f32x4::ZERO, size * size)?;
        add_derivatives(sample, vector, &rows, &entries, &mut gradient, &mut hessian);
        solve_penalized(&mut hessian, &mut gradient);
        Ok(gradient)
    })?;
    for (vector, step) in steps.into_iter().enumerate() {
        let largest =
            step.iter().fold(f32x4::splat(MAX_STEP), |max, value| max.fast_max(value.abs()));
        for (row, value) in step.into_iter().enumerate() {
            coefficients.padded_row_mut(row)[vector] += value * MAX_STEP / largest;
        }
    }
    Ok(())
}

/// Fills the lower triangle of `hessian`.
#[inline(never)]
fn add_derivatives(
    sample: &DrawSample,
    vector: usize,
    rows: &[SparseRow],
    entries: &[(usize, f32)],
    gradient: &mut [f32x4],
    hessian: &mut [f32x4],
) {
    let size = gradient.len();
    for (index, row) in rows.iter().enumerate() {
        let expected = sample.alphas.padded_row(index)[vector] * row.draws_per_alpha;
        let residual = sample.draws.padded_row(index)[vector] - expected;
        let entries = &entries[row.entries.clone()];
        for (position, &(column, value)) in entries.iter().enumerate() {
            gradient[column] += residual * value;
            let (weight, sums) = (expected * value, &mut hessian[column * size..]);
            for &(other_column, other_value) in &entries[..=position] {
                sums[other_column] += weight * other_value;
            }
        }
    }
}

/// Replaces `gradient` by the solution of (`hessian` + penalty) · step = `gradient`, by Cholesky.
#[inline(never)]
fn solve_penalized(hessian: &mut [f32x4], gradient: &mut [f32x4]) {
    let size = gradient.len();
    let multiply = |left: &[f32x4], right: &[f32x4]| -> f32x4 {
        left.iter().zip(right).fold(f32x4::ZERO, |sum, (&left, &right)| sum + left * right)
    };
    for index in 0..size {
        let (earlier_rows, row) = hessian.split_at_mut(index * size);
        for (other, other_row) in earlier_rows.chunks_exact(size).enumerate() {
            row[other] = (row[other] - multiply(&row[..other], other_row)) / other_row[other];
        }
        let added = row[index] * DAMPING + PENALTY;
        row[index] = (row[index] + added - multiply(&row[..index], row)).fast_max(added).sqrt();
        gradient[index] = (gradient[index] - multiply(&row[..index], gradient)) / row[index];
    }
    for index in (0..size).rev() {
        let value = gradient[index] / hessian[index * size + index];
        gradient[index] = value;
        for other in 0..index {
            gradient[other] -= hessian[index * size + other] * value;
        }
    }
}
