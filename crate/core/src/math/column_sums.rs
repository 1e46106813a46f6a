use wide::f32x4;

use super::{LANES, floats};

/// Rows that are added in single precision before their sum moves to double.
const ROWS_PER_CARRY: usize = 32;

/// Adds up rows at the speed of `f32` and nearly the precision of `f64`.
pub struct ColumnSums {
    recent: Vec<f32x4>,
    recent_rows: usize,
    totals: Vec<f64>,
}

impl ColumnSums {
    pub fn new(columns: usize) -> Self {
        Self {
            recent: vec![f32x4::ZERO; columns.div_ceil(LANES)],
            recent_rows: 0,
            totals: vec![0.0; columns],
        }
    }

    #[inline]
    pub fn add(&mut self, row: &[f32x4]) {
        for (sum, &vector) in self.recent.iter_mut().zip(row) {
            *sum += vector;
        }
        self.recent_rows += 1;
        if self.recent_rows == ROWS_PER_CARRY {
            self.carry();
        }
    }

    pub fn finish(mut self) -> Vec<f64> {
        self.carry();
        self.totals
    }

    /// Adds finished sums in the order given.
    pub fn total(columns: usize, parts: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Vec<f64> {
        let mut totals = vec![0.0; columns];
        for part in parts {
            totals.iter_mut().zip(part.as_ref()).for_each(|(total, value)| *total += value);
        }
        totals
    }

    fn carry(&mut self) {
        for (total, &value) in self.totals.iter_mut().zip(floats(&self.recent)) {
            *total += f64::from(value);
        }
        self.recent.fill(f32x4::ZERO);
        self.recent_rows = 0;
    }
}
