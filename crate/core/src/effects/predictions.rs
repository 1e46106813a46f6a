//! Each topic's expected share at chosen values of a formula's variables.

use super::coefficients::{EffectOptions, FittedFormula};
use super::error::EffectError;
use super::intervals::{IntervalEstimator, MeanShares};
use super::regression::add_multiple;
use super::unshrunk_shares::UnshrunkShares;
use crate::runtime::parallel;
use crate::variables::Variables;

/// Bounds the memory of the contrasts that are held at once.
const RECORDS_PER_BATCH: usize = 256;

/// Returns a row for each of `records`. A variable that they lack is averaged over the documents.
pub fn predict_shares(
    shares: &UnshrunkShares,
    variables: &Variables,
    options: &EffectOptions,
    records: &Variables,
) -> Result<MeanShares, EffectError> {
    let FittedFormula { sample, design, regression } =
        FittedFormula::fit(shares, variables, options)?;
    let names = design.formula().variable_names();
    for column in records.columns() {
        let missing_row = (0..records.row_count()).find(|&row| column.is_missing(row));
        let problem = match missing_row {
            _ if !names.contains(&column.name()) => {
                "is in `covariates`, but not in the formula".into()
            }
            Some(row) => {
                format!("is missing in `covariates[{row}]`; give it in every record or in none")
            }
            None => continue,
        };
        return Err(EffectError::invalid_variable(column.name(), problem));
    }

    // A column is a product, so its mean is the given variables' part times the mean of the others'.
    let is_given = |name: &str| records.columns().iter().any(|column| column.name() == name);
    let averaged = design.bind_only(variables, &|name| !is_given(name))?;
    let (mut values, mut totals) =
        (vec![0.0; design.column_count()], vec![0.0; design.column_count()]);
    for &row in &sample.rows {
        averaged.write_row(row as usize, &mut values)?;
        add_multiple(&mut totals, &values, sample.get_weight(row));
    }
    let given = design.bind_only(records, &is_given)?;
    let mut estimator = IntervalEstimator::new(shares, options.sample.confidence);
    let mut means = MeanShares::with_capacity(records.row_count(), shares.rows.columns())?;
    for batch in parallel::split_range(0..records.row_count(), RECORDS_PER_BATCH) {
        let contrasts = parallel::try_map(batch, |record| {
            let mut factors = values.clone();
            given.write_row(record, &mut factors)?;
            factors
                .iter_mut()
                .zip(&totals)
                .for_each(|(factor, total)| *factor *= total / totals[0]);
            Ok::<_, EffectError>(regression.estimate_contrast(&factors))
        })?;
        contrasts
            .iter()
            .for_each(|contrast| means.push_row(&estimator.compute_intervals(contrast, true)));
    }
    Ok(means)
}
