//! Samples the non-blank cells of each column evenly, from rows that come in batches.

use polytopic_core::table::{ColumnSample, Row};

/// A column's sample has up to twice this many values.
const MIN_SAMPLE_SIZE: usize = 500;
const MAX_VALUE_CHARACTERS: usize = 500;

#[derive(Default)]
pub struct ColumnSampler {
    columns: Vec<SampledColumn>,
    row_count: usize,
}

#[derive(Default)]
struct SampledColumn {
    values: Vec<String>,
    filled_count: usize,
    /// One in 2^`stride_exponent` filled cells is sampled.
    stride_exponent: u32,
}

impl ColumnSampler {
    pub fn push_rows(&mut self, rows: &[Row]) {
        self.row_count += rows.len();
        for row in rows {
            self.columns.resize_with(self.columns.len().max(row.cells.len()), Default::default);
            let cells = self.columns.iter_mut().zip(&row.cells);
            for (column, cell) in cells.filter(|(_, cell)| !cell.is_blank()) {
                if column.filled_count.trailing_zeros() >= column.stride_exponent {
                    column
                        .values
                        .push(cell.to_string().chars().take(MAX_VALUE_CHARACTERS).collect());
                }
                column.filled_count += 1;
                if column.values.len() == 2 * MIN_SAMPLE_SIZE {
                    column.values = column.values.drain(..).step_by(2).collect();
                    column.stride_exponent += 1;
                }
            }
        }
    }

    /// Whether each of the first `column_count` columns has enough values.
    pub fn is_full(&self, column_count: usize) -> bool {
        self.columns.len() == column_count
            && self.columns.iter().all(|column| column.filled_count >= MIN_SAMPLE_SIZE)
    }

    pub fn into_samples(mut self, names: &[String]) -> Vec<ColumnSample> {
        self.columns.resize_with(names.len(), Default::default);
        let create_sample = |(name, column): (&String, SampledColumn)| ColumnSample {
            name: name.clone(),
            values: column.values,
            blank_fraction: 1.0 - column.filled_count as f64 / self.row_count.max(1) as f64,
        };
        names.iter().zip(self.columns).map(create_sample).collect()
    }
}
