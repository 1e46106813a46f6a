//! Checks that every column of a model matrix can be estimated.

use super::encoding::MIN_LEVEL_ROW_COUNT;
use super::error::{VariableError, format_list};
use super::model_matrix::{DesignColumn, INTERCEPT_NAME, ModelMatrix};
use crate::runtime::try_filled;

/// The least fraction of a column's sum of squares that earlier columns must leave unexplained.
const MIN_RESIDUAL_FRACTION: f64 = 1e-11;
/// Below this, a column's part in a linear combination is rounding error.
const MIN_RELATIVE_COEFFICIENT: f64 = 1e-4;

pub(super) fn check_columns(
    matrix: &ModelMatrix,
    columns: &[DesignColumn],
    rows: &[u32],
) -> Result<(), VariableError> {
    let size = columns.len();
    let (mut gram, nonzero_counts) = compute_gram_matrix(matrix, columns, rows)?;
    let norms: Vec<f64> = (0..size).map(|index| gram[index * size + index].sqrt()).collect();
    // A Cholesky factorization in place and in order, so that the later of two terms is blamed.
    for (index, column) in columns.iter().enumerate() {
        let (earlier_rows, row) = gram.split_at_mut(index * size);
        for (other, other_row) in earlier_rows.chunks_exact(size).enumerate() {
            let explained: f64 = row.iter().zip(&other_row[..other]).map(|(a, b)| a * b).sum();
            row[other] = (row[other] - explained) / other_row[other];
        }
        let residual = row[index] - row[..index].iter().map(|value| value * value).sum::<f64>();
        let is_independent = residual > MIN_RESIDUAL_FRACTION * row[index];
        let is_sparse = nonzero_counts[index] < MIN_LEVEL_ROW_COUNT && index > 0;
        if is_sparse && column.parts.len() > 1 {
            return Err(VariableError::SparseColumn {
                column: column.name.clone(),
                term: column.term.clone(),
                row_count: nonzero_counts[index],
                min_row_count: MIN_LEVEL_ROW_COUNT,
            });
        }
        if !is_independent {
            let others = list_collinear_terms(earlier_rows, &mut row[..index], &norms, columns);
            let (term, column) = (column.term.clone(), column.name.clone());
            return Err(VariableError::Collinear { term, column, others });
        }
        row[index] = residual.sqrt();
    }
    Ok(())
}

/// Returns the lower triangle of XᵀX, and each column's number of nonzero values.
#[inline(never)]
fn compute_gram_matrix(
    matrix: &ModelMatrix,
    columns: &[DesignColumn],
    rows: &[u32],
) -> Result<(Vec<f64>, Vec<usize>), VariableError> {
    let size = columns.len();
    let (mut gram, mut nonzero_counts) = (try_filled(0.0, size * size)?, vec![0; size]);
    let (mut values, mut offsets) = (vec![0.0; size], vec![0.0; size]);
    // A number far from 0, such as a date, is shifted for precision. Indicators stay sparse.
    matrix.write_row(rows[0] as usize, &mut offsets)?;
    for (offset, column) in offsets.iter_mut().zip(columns) {
        if column.parts.is_empty() || column.parts.iter().any(|part| part.level.is_some()) {
            *offset = 0.0;
        }
    }
    for &row in rows {
        matrix.write_row(row as usize, &mut values)?;
        for index in 0..size {
            nonzero_counts[index] += usize::from(values[index] != 0.0);
            values[index] -= offsets[index];
            if values[index] != 0.0 {
                for (sum, other) in gram[index * size..].iter_mut().zip(&values[..=index]) {
                    *sum += values[index] * other;
                }
            }
        }
    }
    Ok((gram, nonzero_counts))
}

/// Solves for the dependent column's coefficients, given its row of the Cholesky `factor`.
fn list_collinear_terms(
    factor: &[f64],
    coefficients: &mut [f64],
    norms: &[f64],
    columns: &[DesignColumn],
) -> String {
    let (size, dependent) = (columns.len(), coefficients.len());
    let mut terms: Vec<&str> = Vec::new();
    for index in (1..dependent).rev() {
        let coefficient = coefficients[index] / factor[index * size + index];
        (0..index)
            .for_each(|other| coefficients[other] -= coefficient * factor[index * size + other]);
        let term = columns[index].term.as_str();
        let is_involved =
            (coefficient * norms[index]).abs() > MIN_RELATIVE_COEFFICIENT * norms[dependent];
        if is_involved && term != columns[dependent].term && terms.last() != Some(&term) {
            terms.push(term);
        }
    }
    terms.extend(terms.is_empty().then_some(INTERCEPT_NAME));
    format_list(&mut terms.iter().rev().map(|term| format!("`{term}`")))
}
