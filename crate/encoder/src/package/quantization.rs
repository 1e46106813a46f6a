//! Matrices with a scale for each row, and 8 or 4 bits for each value.

use serde::{Deserialize, Serialize};

/// The largest magnitude of an 8-bit code.
pub const MAX_WEIGHT_CODE: i32 = 127;
/// A 4-bit code c stands for c − 7.5, so that all 16 levels are symmetric.
const NIBBLE_MIDPOINT: f32 = 7.5;
/// Fractions of a row's largest magnitude that are tried as the largest 4-bit level.
const CLIPPING_FRACTIONS: [f32; 4] = [1.0, 0.85, 0.72, 0.6];
/// A normally distributed row has a relative error near 0.11. The rows of special tokens and
/// punctuation have outliers, reach 0.5, and occur in every text.
const MAX_RELATIVE_ERROR: f32 = 0.135;

/// The precision of the token embeddings, which are most of a multilingual model.
#[derive(Clone, Copy, PartialEq)]
pub enum TablePrecision {
    EightBits,
    /// Rows that 4 bits represent badly keep 8.
    FourBits,
}

#[derive(Serialize, Deserialize)]
pub struct QuantizedMatrix {
    column_count: usize,
    scales: Vec<f32>,
    /// The end of each row in `codes`. A row of fewer than `column_count` bytes has 4-bit codes.
    row_ends: Vec<u32>,
    #[serde(with = "serde_bytes")]
    codes: Vec<u8>,
}

impl QuantizedMatrix {
    /// `column_count` must be even.
    pub fn new(column_count: usize) -> Self {
        Self { column_count, scales: Vec::new(), row_ends: Vec::new(), codes: Vec::new() }
    }

    pub fn row_count(&self) -> usize {
        self.scales.len()
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    pub fn push_row(&mut self, row: &[f32], precision: TablePrecision) {
        let max_magnitude = row.iter().fold(1e-20, |max, value| value.abs().max(max));
        let nibble_scale = match precision {
            TablePrecision::FourBits => find_nibble_scale(row, max_magnitude),
            TablePrecision::EightBits => None,
        };
        let scale = nibble_scale.unwrap_or(max_magnitude / MAX_WEIGHT_CODE as f32);
        if nibble_scale.is_some() {
            let encode = |value: f32| round_to_nibble(value / scale) as u8;
            let (pairs, _) = row.as_chunks();
            self.codes.extend(pairs.iter().map(|&[low, high]| encode(low) | encode(high) << 4));
        } else {
            self.codes
                .extend(row.iter().map(|value| (value / scale).round_ties_even() as i8 as u8));
        }
        self.scales.push(scale);
        self.row_ends.push(self.codes.len() as u32);
    }

    /// Returns a row's codes and their scale.
    pub fn get_codes(&self, row_index: usize) -> (&[u8], f32) {
        let start = row_index.checked_sub(1).map_or(0, |previous| self.row_ends[previous]);
        (&self.codes[start as usize..self.row_ends[row_index] as usize], self.scales[row_index])
    }

    /// Adds `factor` times a row to `sums`.
    pub fn add_row(&self, row_index: usize, factor: f32, sums: &mut [f32]) {
        let (codes, scale) = self.get_codes(row_index);
        let scale = scale * factor;
        if codes.len() == self.column_count {
            for (sum, &code) in sums.iter_mut().zip(codes) {
                *sum += f32::from(code as i8) * scale;
            }
        } else {
            for ([low, high], &code) in sums.as_chunks_mut().0.iter_mut().zip(codes) {
                *low += (f32::from(code & 15) - NIBBLE_MIDPOINT) * scale;
                *high += (f32::from(code >> 4) - NIBBLE_MIDPOINT) * scale;
            }
        }
    }
}

fn round_to_nibble(scaled_value: f32) -> f32 {
    (scaled_value + NIBBLE_MIDPOINT).round_ties_even().clamp(0.0, 15.0)
}

/// Returns the 4-bit scale with the least squared error, unless that error is too large.
fn find_nibble_scale(row: &[f32], max_magnitude: f32) -> Option<f32> {
    let scales = CLIPPING_FRACTIONS.map(|fraction| fraction * max_magnitude / NIBBLE_MIDPOINT);
    let mut squared_errors = [0.0; CLIPPING_FRACTIONS.len()];
    let mut squared_norm = 0.0;
    for value in row {
        squared_norm += value * value;
        for (squared_error, scale) in squared_errors.iter_mut().zip(scales) {
            let error = (round_to_nibble(value / scale) - NIBBLE_MIDPOINT) * scale - value;
            *squared_error += error * error;
        }
    }
    let (squared_error, scale) =
        squared_errors.into_iter().zip(scales).min_by(|a, b| f32::total_cmp(&a.0, &b.0))?;
    (squared_error < MAX_RELATIVE_ERROR * MAX_RELATIVE_ERROR * squared_norm).then_some(scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_bit_table_keeps_eight_bits_for_a_row_with_an_outlier() {
        let uniform_row: Vec<f32> = (0..64).map(|index| (index as f32 - 31.5) / 100.0).collect();
        let mut outlier_row = uniform_row.clone();
        outlier_row[5] = 4.0;
        let mut matrix = QuantizedMatrix::new(64);
        let cases = [(uniform_row, 32, 0.022), (outlier_row, 64, 0.016), (vec![0.0; 64], 64, 0.0)];
        for (row_index, (row, expected_byte_count, tolerance)) in cases.into_iter().enumerate() {
            matrix.push_row(&row, TablePrecision::FourBits);
            assert_eq!(matrix.get_codes(row_index).0.len(), expected_byte_count);
            let mut errors = row;
            matrix.add_row(row_index, -1.0, &mut errors);
            assert!(errors.iter().all(|error| error.abs() <= tolerance), "{errors:?}");
        }
    }
}
