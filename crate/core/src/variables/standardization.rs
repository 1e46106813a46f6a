//! Puts a numeric variable on the scale of an indicator.

use super::error::VariableError;
use super::variable::Variable;
use crate::runtime::try_collect;

/// Maps x to (x − `centre`) · `scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standardization {
    pub centre: f64,
    pub scale: f64,
}

impl Standardization {
    pub const IDENTITY: Self = Self { centre: 0.0, scale: 1.0 };

    /// Gives `rows`, which have no missing value, a mean of 0 and a standard deviation of ½.
    pub fn fit(variable: &Variable, rows: &[u32]) -> Result<Self, VariableError> {
        let numbers = variable.get_numbers()?;
        let mut values = try_collect(rows.iter().map(|&row| numbers[row as usize]))?;
        // Sorted, so that the sums don't depend on the order of the rows.
        values.sort_unstable_by(f64::total_cmp);
        let count = values.len() as f64;
        let centre = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / count;
        Ok(Self { centre, scale: 0.5 / variance.sqrt() })
    }
}
