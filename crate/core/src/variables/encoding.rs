//! How one predictor becomes numbers, and the checks of its values.

use super::error::{VariableError, format_list};
use super::formula::{Predictor, Transform};
use super::spline::choose_knots;
use super::variable::Variable;
use crate::runtime::try_collect;

/// With fewer, a level's mean has no usable variance, and its name may identify someone.
pub(super) const MIN_LEVEL_ROW_COUNT: usize = 3;
const DEFAULT_SPLINE_DEGREES: usize = 10;
const ROWS_PER_SPLINE_DEGREE: usize = 10;
/// Among fewer rows, values may all differ by chance.
const MIN_IDENTIFIER_ROW_COUNT: usize = 10;
/// A categorical variable with more levels that are numbers has probably a stray text.
const MAX_NUMERIC_LEVEL_COUNT: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Encoding {
    Numeric,
    /// In sorted order. The first is the reference level.
    Levels(Vec<String>),
    /// The knots of a natural cubic spline, the outer ones included.
    Spline(Vec<f64>),
}

impl Encoding {
    /// `rows` are not empty, and have no missing value.
    pub(super) fn fit(
        predictor: &Predictor,
        variable: &Variable,
        rows: &[u32],
    ) -> Result<Self, VariableError> {
        match predictor.transform {
            Transform::Factor => fit_levels(variable, rows),
            Transform::Identity if !variable.is_numeric() => {
                check_stray_text(variable, rows)?;
                fit_levels(variable, rows)
            }
            Transform::Identity => {
                let (_, distinct_values) = sort_values(variable, rows)?;
                let is_unique = distinct_values.len() == rows.len();
                if is_unique && rows.len() >= MIN_IDENTIFIER_ROW_COUNT && has_id_name(variable) {
                    return Err(create_identifier_error(variable, rows.len(), rows));
                }
                Ok(Self::Numeric)
            }
            Transform::Spline(degrees) => {
                let (values, distinct_values) = sort_values(variable, rows)?;
                let value_count = distinct_values.len();
                let max_degrees = (value_count - 1).min(rows.len() / ROWS_PER_SPLINE_DEGREE);
                let degrees = degrees.unwrap_or(max_degrees.clamp(1, DEFAULT_SPLINE_DEGREES));
                if degrees >= value_count {
                    let name = variable.name().to_owned();
                    return Err(VariableError::TooFewSplineValues { name, degrees, value_count });
                }
                Ok(Self::Spline(choose_knots(&values, &distinct_values, degrees)))
            }
        }
    }

    /// The number of values that the predictor has for a row, a reference level or knot included.
    pub(super) fn value_count(&self) -> usize {
        match self {
            Self::Numeric => 1,
            Self::Levels(levels) => levels.len(),
            Self::Spline(knots) => knots.len(),
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self {
            Self::Numeric => true,
            Self::Levels(levels) => levels.len() >= 2,
            Self::Spline(knots) => {
                knots.len() >= 2 && knots.is_sorted_by(|a, b| a < b && (b - a).is_finite())
            }
        }
    }
}

/// Returns the values of `rows` in order, with and without repetitions.
fn sort_values(variable: &Variable, rows: &[u32]) -> Result<(Vec<f64>, Vec<f64>), VariableError> {
    let numbers = variable.get_numbers()?;
    let mut values = try_collect(rows.iter().map(|&row| numbers[row as usize]))?;
    values.sort_unstable_by(f64::total_cmp);
    let mut distinct_values = try_collect(values.iter().copied())?;
    distinct_values.dedup();
    match distinct_values.len() {
        1 => Err(create_constant_error(variable, rows)),
        _ => Ok((values, distinct_values)),
    }
}

fn fit_levels(variable: &Variable, rows: &[u32]) -> Result<Encoding, VariableError> {
    let factor = variable.to_factor()?;
    let counts = factor.count_levels(rows)?;
    let level_count = counts.iter().filter(|&&count| count > 0).count();
    if level_count == 1 {
        return Err(create_constant_error(variable, rows));
    }
    if rows.len() >= MIN_IDENTIFIER_ROW_COUNT && level_count > rows.len() / 2 {
        return Err(create_identifier_error(variable, level_count, rows));
    }
    let is_rare = |(_, count): &(&String, &u32)| (1..MIN_LEVEL_ROW_COUNT as u32).contains(count);
    let rare_levels = factor.levels.iter().zip(&counts).filter(is_rare);
    let levels =
        format_list(&mut rare_levels.map(|(level, count)| format!("\"{level}\" ({count})")));
    if !levels.is_empty() {
        let name = variable.name().to_owned();
        return Err(VariableError::RareLevels { name, levels, min_row_count: MIN_LEVEL_ROW_COUNT });
    }
    let (mut levels, mut counts) = (factor.levels, counts.into_iter());
    levels.retain(|_| counts.next() != Some(0));
    Ok(Encoding::Levels(levels))
}

/// An answer such as "refused", or a decimal comma, must not silently turn ages into a level each.
fn check_stray_text(variable: &Variable, rows: &[u32]) -> Result<(), VariableError> {
    let (mut numbers, mut text_count, mut text_row) = (Vec::new(), 0, None);
    for row in rows.iter().map(|&row| row as usize) {
        if !variable.resembles_number(row) {
            (text_count, text_row) = (text_count + 1, text_row.or(Some(row)));
        } else if numbers.len() <= MAX_NUMERIC_LEVEL_COUNT {
            let value = variable.format_value(row);
            numbers.extend((!numbers.contains(&value)).then_some(value));
        }
    }
    if numbers.len() <= MAX_NUMERIC_LEVEL_COUNT || text_count > rows.len() / 2 {
        return Ok(());
    }
    let value = match (text_row, variable.get_numbers()) {
        (None, Err(VariableError::NotNumeric { value, .. })) => value,
        _ => variable.format_value(text_row.unwrap_or_default()),
    };
    Err(VariableError::MostlyNumeric { name: variable.name().to_owned(), value })
}

/// A number that differs in every row may be a measurement, so only its name marks it as an id.
fn has_id_name(variable: &Variable) -> bool {
    let name = variable.name();
    let last_word = name.rsplit([' ', '_', '.', '-']).next().unwrap_or_default();
    last_word.eq_ignore_ascii_case("id") || name.ends_with("Id") || name.ends_with("ID")
}

fn create_identifier_error(variable: &Variable, value_count: usize, rows: &[u32]) -> VariableError {
    let name = variable.name().to_owned();
    VariableError::Identifier { name, value_count, row_count: rows.len() }
}

fn create_constant_error(variable: &Variable, rows: &[u32]) -> VariableError {
    let (name, value) = (variable.name().to_owned(), variable.format_value(rows[0] as usize));
    VariableError::Constant { name, value, row_count: rows.len() }
}
