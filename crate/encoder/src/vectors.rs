//! Arithmetic on single embeddings.

use crate::error::{Error, Result};

pub fn compute_dot_product(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Leaves a zero vector as it is.
pub fn scale_to_unit_length(vector: &mut [f32]) {
    let length = compute_dot_product(vector, vector).sqrt();
    if length > 0.0 {
        vector.iter_mut().for_each(|value| *value /= length);
    }
}

/// Returns a matrix of zeros, or an error if it does not fit in memory.
pub fn allocate_matrix(row_count: usize, column_count: usize) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    let value_count = row_count.saturating_mul(column_count);
    values.try_reserve_exact(value_count).map_err(|_| Error::OutOfMemory { row_count })?;
    values.resize(value_count, 0.0);
    Ok(values)
}
