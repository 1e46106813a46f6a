//! Sums of outer products.

use wide::f32x4;

use super::kernels::{add_scaled, floats};
use super::matrix::Matrix;
use crate::runtime::{OutOfMemory, parallel};

const COLUMNS_PER_TASK: usize = 8;

/// Returns `left`ᵀ · diag(weights) · `right`. Both have the same rows.
pub fn compute_cross_products(
    [left, right]: [&Matrix; 2],
    get_weight: &(dyn Fn(usize) -> f32 + Sync),
) -> Result<Matrix, OutOfMemory> {
    let mut products = Matrix::zeros(left.columns(), right.columns())?;
    let blocks = products.vectors_mut().chunks_mut(COLUMNS_PER_TASK * right.width());
    parallel::for_each(blocks.zip((0..).step_by(COLUMNS_PER_TASK)), |(sums, first_column)| {
        add_products([left, right], get_weight, first_column, sums);
    });
    Ok(products)
}

#[inline(never)]
fn add_products(
    [left, right]: [&Matrix; 2],
    get_weight: &dyn Fn(usize) -> f32,
    first_column: usize,
    sums: &mut [f32x4],
) {
    for index in 0..left.rows() {
        let (row, weight) = (right.padded_row(index), get_weight(index));
        let values = &floats(left.padded_row(index))[first_column..];
        for (sums, &value) in sums.chunks_exact_mut(row.len()).zip(values) {
            add_scaled(sums, row, weight * value);
        }
    }
}
