//! The small-sample adjustment of CR2: a fit follows a cluster, so its residuals are too small.

use std::ops::Range;

use nalgebra::DMatrix;
use wide::f32x4;

use crate::math::{Matrix, add_scaled, dot, floats_mut, normalize, scale};
use crate::runtime::OutOfMemory;

/// Below this total leverage, a cluster is scaled by one factor, which is within 1% of the exact ones.
const MIN_DECOMPOSED_LEVERAGE: f32 = 0.02;
/// Above this leverage, the fit passes through the cluster, and leaves no residual.
const MAX_LEVERAGE: f64 = 1.0 - 1e-4;

/// Returns (I − H)^−½ · `basis`, where H is each cluster's block of the hat matrix; and the unit
/// vectors in the coordinates of `basis` along which that inverse does not exist.
#[inline(never)]
pub(super) fn adjust_basis(
    basis: &Matrix,
    clusters: &[Range<usize>],
) -> Result<(Matrix, Vec<Vec<f32x4>>), OutOfMemory> {
    let (mut adjusted, mut unidentified_directions) = (basis.try_clone()?, Vec::new());
    for rows in clusters {
        let cells = rows.start * basis.width()..rows.end * basis.width();
        let block = &basis.vectors()[cells.clone()];
        let (leverage, rank) = (dot(block, block), rows.len().min(basis.columns()));
        if leverage < MIN_DECOMPOSED_LEVERAGE {
            let factor = (1.0 - leverage / rank as f32).sqrt().recip();
            scale(&mut adjusted.vectors_mut()[cells], factor);
            continue;
        }
        for (leverage, direction) in decompose_cluster(basis, rows) {
            let factor =
                if leverage > MAX_LEVERAGE { 0.0 } else { (1.0 - leverage).sqrt().recip() };
            for index in rows.clone() {
                let change = (factor - 1.0) as f32 * dot(basis.padded_row(index), &direction);
                add_scaled(adjusted.padded_row_mut(index), &direction, change);
            }
            unidentified_directions.extend((leverage > MAX_LEVERAGE).then_some(direction));
        }
    }
    Ok((adjusted, unidentified_directions))
}

/// Returns the eigenvalues and unit eigenvectors of QᵀQ, where Q is some `rows` of `basis`. With
/// fewer rows than columns, they come from the smaller QQᵀ.
#[inline(never)]
fn decompose_cluster(basis: &Matrix, rows: &Range<usize>) -> Vec<(f64, Vec<f32x4>)> {
    let size = rows.len().min(basis.columns());
    let is_wide = size < basis.columns();
    let mut products = DMatrix::zeros(size, size);
    for (offset, index) in rows.clone().enumerate() {
        if is_wide {
            for (other, cell) in rows.clone().zip(&mut products.as_mut_slice()[offset * size..]) {
                *cell = f64::from(dot(basis.padded_row(index), basis.padded_row(other)));
            }
            continue;
        }
        let row = basis.row(index);
        for (column, &factor) in products.as_mut_slice().chunks_exact_mut(size).zip(row) {
            for (cell, &value) in column.iter_mut().zip(row) {
                *cell += f64::from(factor) * f64::from(value);
            }
        }
    }
    let eigen = products.symmetric_eigen();
    let create_pair = |(&value, vector): (&f64, &[f64])| {
        let mut direction = vec![f32x4::ZERO; basis.width()];
        for (offset, &factor) in vector.iter().enumerate() {
            match is_wide {
                true => {
                    add_scaled(&mut direction, basis.padded_row(rows.start + offset), factor as f32)
                }
                false => floats_mut(&mut direction)[offset] = factor as f32,
            }
        }
        normalize(&mut direction);
        (value, direction)
    };
    let vectors = eigen.eigenvectors.as_slice().chunks_exact(size);
    eigen.eigenvalues.iter().zip(vectors).map(create_pair).collect()
}
