//! The columns of a design, and their values in the rows of some variables.

use serde::Serialize;

use super::encoding::Encoding;
use super::error::{VariableError, format_list};
use super::formula::Formula;
use super::spline::SplineBasis;
use super::standardization::Standardization;
use super::table::Variables;
use super::variable::{Factor, MISSING_CODE, parse_number};
use crate::runtime::try_collect;

pub(super) const INTERCEPT_NAME: &str = "(Intercept)";
/// A knot more than `s()` may have degrees of freedom.
pub(super) const MAX_KNOT_COUNT: usize = 51;

/// One column of a model matrix: the product of its `parts`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DesignColumn {
    /// As R names it, such as `treated:partyRepublican`.
    pub name: String,
    /// The formula's term, such as `treated:party`.
    pub term: String,
    /// Empty for the intercept.
    pub parts: Vec<ColumnPart>,
}

/// A numeric variable, the indicator of a `level`, or the spline basis function of a `knot`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ColumnPart {
    pub variable: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    /// The level that `level` is compared with. A term without its main effect has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knot: Option<f64>,
}

/// The columns of one term: all combinations of its predictors' values, the first varying fastest.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TermLayout {
    /// For each predictor, its index, and whether its first value is left out as the reference.
    predictors: Vec<(usize, bool)>,
    /// Whether the first combination is left out, since all of them would sum to the intercept.
    omits_first_column: bool,
}

impl TermLayout {
    /// As in R, a factor has contrasts if the term without it is within an earlier term.
    pub fn new(term: u64, earlier_terms: &[u64], encodings: &[Encoding]) -> Self {
        let has_reference = |index: usize| match encodings[index] {
            Encoding::Numeric => false,
            Encoding::Spline(_) => true,
            Encoding::Levels(_) => {
                earlier_terms.iter().any(|earlier| term & !(1 << index) & !earlier == 0)
            }
        };
        let indices = (0..encodings.len()).filter(|index| term >> index & 1 == 1);
        let predictors: Vec<_> = indices.map(|index| (index, has_reference(index))).collect();
        let has_all_levels = |&(index, has_reference): &(usize, bool)| {
            !has_reference && encodings[index] != Encoding::Numeric
        };
        Self { omits_first_column: term != 0 && predictors.iter().all(has_all_levels), predictors }
    }

    /// The layout with a column for every level and knot. Its columns are collinear.
    pub fn without_contrasts(&self) -> Self {
        let predictors = self.predictors.iter().map(|&(index, _)| (index, false)).collect();
        Self { predictors, omits_first_column: false }
    }

    pub fn count_columns(&self, encodings: &[Encoding]) -> usize {
        let multiply = |count: usize, &(index, has_reference): &(usize, bool)| {
            count.saturating_mul(encodings[index].value_count() - usize::from(has_reference))
        };
        self.predictors.iter().fold(1, multiply) - usize::from(self.omits_first_column)
    }

    /// `column` counts from the term's first.
    pub fn describe_column(
        &self,
        column: usize,
        formula: &Formula,
        encodings: &[Encoding],
    ) -> DesignColumn {
        let (mut names, mut labels, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        let mut combination = column + usize::from(self.omits_first_column);
        for &(index, has_reference) in &self.predictors {
            let predictor = &formula.predictors()[index];
            let count = encodings[index].value_count() - usize::from(has_reference);
            let value = combination % count + usize::from(has_reference);
            combination /= count;
            let variable = predictor.variable.clone();
            let mut part = ColumnPart { variable, level: None, reference: None, knot: None };
            let mut name = predictor.format_label();
            labels.push(name.clone());
            match &encodings[index] {
                Encoding::Numeric => {}
                Encoding::Levels(levels) => {
                    name += &levels[value];
                    part.level = Some(levels[value].clone());
                    part.reference = has_reference.then(|| levels[0].clone());
                }
                Encoding::Spline(knots) => {
                    name += &value.to_string();
                    part.knot = Some(knots[value]);
                }
            }
            names.push(name);
            parts.push(part);
        }
        let join = |words: Vec<String>| match words.is_empty() {
            true => INTERCEPT_NAME.to_owned(),
            false => words.join(":"),
        };
        DesignColumn { name: join(names), term: join(labels), parts }
    }
}

enum BoundPredictor<'a> {
    Excluded,
    Numeric(&'a [f64], Standardization),
    Spline(&'a [f64], SplineBasis),
    /// `level_by_code` has the index in `levels` of each of the factor's levels, or `MISSING_CODE`.
    Levels {
        name: &'a str,
        factor: Factor,
        level_by_code: Vec<u32>,
        levels: &'a [String],
    },
}

/// A design applied to some variables. It computes a row when asked, and stores none.
pub struct ModelMatrix<'a> {
    predictors: Vec<BoundPredictor<'a>>,
    terms: &'a [TermLayout],
    encodings: &'a [Encoding],
}

impl<'a> ModelMatrix<'a> {
    pub(super) fn new(
        formula: &'a Formula,
        encodings: &'a [Encoding],
        terms: &'a [TermLayout],
        variables: &'a Variables,
        is_included: &dyn Fn(&str) -> bool,
    ) -> Result<Self, VariableError> {
        let mut predictors = Vec::new();
        for (predictor, encoding) in formula.predictors().iter().zip(encodings) {
            if !is_included(&predictor.variable) {
                predictors.push(BoundPredictor::Excluded);
                continue;
            }
            let variable = variables.get(&predictor.variable)?;
            predictors.push(match encoding {
                Encoding::Numeric => {
                    BoundPredictor::Numeric(variable.get_numbers()?, Standardization::IDENTITY)
                }
                Encoding::Spline(knots) => {
                    BoundPredictor::Spline(variable.get_numbers()?, SplineBasis::new(knots))
                }
                Encoding::Levels(levels) => {
                    let factor = variable.to_factor()?;
                    let numbers: Vec<_> = levels.iter().map(|level| parse_number(level)).collect();
                    let find_level = |label: &String| {
                        let index = levels.iter().position(|level| level == label).or_else(|| {
                            let number = Some(parse_number(label)?);
                            numbers.iter().position(|other| *other == number)
                        });
                        index.map_or(MISSING_CODE, |index| index as u32)
                    };
                    let level_by_code = try_collect(factor.levels.iter().map(find_level))?;
                    BoundPredictor::Levels { name: variable.name(), factor, level_by_code, levels }
                }
            });
        }
        Ok(Self { predictors, terms, encodings })
    }

    /// Applies each predictor's entry of `standardizations`, if it is numeric, before any product.
    pub fn standardize(mut self, standardizations: &[Standardization]) -> Self {
        for (predictor, given) in self.predictors.iter_mut().zip(standardizations) {
            if let BoundPredictor::Numeric(_, standardization) = predictor {
                *standardization = *given;
            }
        }
        self
    }

    /// Writes the value of each column in `row`. Returns false if a variable is missing there.
    #[inline(never)]
    pub fn write_row(&self, row: usize, values: &mut [f64]) -> Result<bool, VariableError> {
        for predictor in &self.predictors {
            if !predictor.check_value(row)? {
                return Ok(false);
            }
        }
        values.fill(0.0);
        let mut start = 0;
        for term in self.terms {
            let end = start + term.count_columns(self.encodings);
            self.write_products(term, &term.predictors, row, (0, 1.0), &mut values[start..end]);
            start = end;
        }
        Ok(true)
    }

    /// Writes the nonzero products of `product` with the values of the `remaining` predictors.
    fn write_products(
        &self,
        term: &TermLayout,
        remaining: &[(usize, bool)],
        row: usize,
        (combination, product): (usize, f64),
        values: &mut [f64],
    ) {
        let Some((&(index, has_reference), remaining)) = remaining.split_last() else {
            if let Some(column) = combination.checked_sub(usize::from(term.omits_first_column)) {
                values[column] = product;
            }
            return;
        };
        let count = self.encodings[index].value_count() - usize::from(has_reference);
        let mut multiply = |value_index: usize, value: f64| {
            if let Some(offset) = value_index.checked_sub(usize::from(has_reference)) {
                let partial = (combination * count + offset, product * value);
                self.write_products(term, remaining, row, partial, values);
            }
        };
        match &self.predictors[index] {
            BoundPredictor::Excluded => {
                (0..self.encodings[index].value_count()).for_each(|value| multiply(value, 1.0))
            }
            BoundPredictor::Numeric(numbers, Standardization { centre, scale }) => {
                multiply(0, (numbers[row] - centre) * scale);
            }
            BoundPredictor::Levels { factor, level_by_code, .. } => {
                multiply(level_by_code[factor.codes[row] as usize] as usize, 1.0);
            }
            BoundPredictor::Spline(numbers, basis) => {
                let mut basis_values = [0.0; MAX_KNOT_COUNT];
                basis.write_values(numbers[row], &mut basis_values);
                (0..count + usize::from(has_reference))
                    .for_each(|knot| multiply(knot, basis_values[knot]));
            }
        }
    }
}

impl BoundPredictor<'_> {
    /// Returns whether `row` has a value. Fails if that is an unknown level.
    fn check_value(&self, row: usize) -> Result<bool, VariableError> {
        match self {
            Self::Excluded => Ok(true),
            Self::Numeric(numbers, _) | Self::Spline(numbers, _) => Ok(!numbers[row].is_nan()),
            Self::Levels { name, factor, level_by_code, levels } => {
                match level_by_code.get(factor.codes[row] as usize) {
                    Some(&MISSING_CODE) => Err(VariableError::UnknownLevel {
                        name: (*name).to_owned(),
                        level: factor.levels[factor.codes[row] as usize].clone(),
                        levels: format_list(&mut levels.iter().map(|level| format!("\"{level}\""))),
                    }),
                    level => Ok(level.is_some()),
                }
            }
        }
    }
}
