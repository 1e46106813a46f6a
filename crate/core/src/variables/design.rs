//! A formula with the levels and knots of the documents that it was fitted to.

use super::collinearity::check_columns;
use super::encoding::Encoding;
use super::error::VariableError;
use super::formula::Formula;
use super::model_matrix::{DesignColumn, MAX_KNOT_COUNT, ModelMatrix, TermLayout};
use super::table::Variables;

/// Work on a design grows with the cube of this.
const MAX_COLUMN_COUNT: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    formula: Formula,
    encodings: Vec<Encoding>,
    terms: Vec<TermLayout>,
    columns: Vec<DesignColumn>,
}

impl Design {
    /// Uses those of `rows` that have no missing value. Fails unless every column can be estimated.
    pub fn fit(
        formula: &Formula,
        variables: &Variables,
        rows: &[u32],
    ) -> Result<Self, VariableError> {
        let rows = variables.select_complete_rows(&formula.variable_names(), rows)?.rows;
        let row_count = rows.len();
        let max_column_count = MAX_COLUMN_COUNT.min(row_count.saturating_sub(1));
        let create_size_error = |column_count| VariableError::TooManyColumns {
            column_count,
            max_column_count,
            row_count,
        };
        if rows.is_empty() {
            return Err(create_size_error(formula.terms().len()));
        }
        let mut encodings = Vec::new();
        for predictor in formula.predictors() {
            encodings.push(Encoding::fit(predictor, variables.get(&predictor.variable)?, &rows)?);
        }
        let design = Self::new(formula, encodings, max_column_count).map_err(create_size_error)?;
        check_columns(&design.bind(variables)?, &design.columns, &rows)?;
        Ok(design)
    }

    /// Restores a stored design. Returns `None` if `encodings` are not valid for `formula`.
    pub fn from_encodings(formula: &Formula, encodings: Vec<Encoding>) -> Option<Self> {
        let is_valid = |encoding: &Encoding| {
            encoding.is_valid()
                && !matches!(encoding, Encoding::Spline(knots) if knots.len() > MAX_KNOT_COUNT)
        };
        (encodings.len() == formula.predictors().len() && encodings.iter().all(is_valid))
            .then(|| Self::new(formula, encodings, MAX_COLUMN_COUNT).ok())?
    }

    /// The error is the number of columns, if that exceeds `max_column_count`.
    fn new(
        formula: &Formula,
        encodings: Vec<Encoding>,
        max_column_count: usize,
    ) -> Result<Self, usize> {
        let create_layout = |(index, &term): (usize, &u64)| {
            TermLayout::new(term, &formula.terms()[..index], &encodings)
        };
        let terms = formula.terms().iter().enumerate().map(create_layout).collect();
        Self::from_terms(formula, encodings, terms, max_column_count)
    }

    /// Returns the design with a column for every level and knot, which only a penalized regression
    /// can fit. The error is the number of columns, if that exceeds `max_column_count`.
    pub fn without_contrasts(self, max_column_count: usize) -> Result<Self, usize> {
        let terms = self.terms.iter().map(TermLayout::without_contrasts).collect();
        Self::from_terms(&self.formula, self.encodings, terms, max_column_count)
    }

    fn from_terms(
        formula: &Formula,
        encodings: Vec<Encoding>,
        terms: Vec<TermLayout>,
        max_column_count: usize,
    ) -> Result<Self, usize> {
        let column_count =
            terms.iter().map(|term| term.count_columns(&encodings)).fold(0, usize::saturating_add);
        if column_count > max_column_count {
            return Err(column_count);
        }
        let mut columns = Vec::new();
        for term in &terms {
            let indices = 0..term.count_columns(&encodings);
            columns.extend(indices.map(|index| term.describe_column(index, formula, &encodings)));
        }
        Ok(Self { formula: formula.clone(), encodings, terms, columns })
    }

    pub fn formula(&self) -> &Formula {
        &self.formula
    }

    /// One for each of the formula's predictors.
    pub fn encodings(&self) -> &[Encoding] {
        &self.encodings
    }

    /// The first is the intercept.
    pub fn columns(&self) -> &[DesignColumn] {
        &self.columns
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// `variables` may be other documents' than those that the design was fitted to.
    pub fn bind<'a>(&'a self, variables: &'a Variables) -> Result<ModelMatrix<'a>, VariableError> {
        self.bind_only(variables, &|_| true)
    }

    /// Every value of a variable that is not included counts as 1, so a column is the product of the rest.
    pub fn bind_only<'a>(
        &'a self,
        variables: &'a Variables,
        is_included: &dyn Fn(&str) -> bool,
    ) -> Result<ModelMatrix<'a>, VariableError> {
        ModelMatrix::new(&self.formula, &self.encodings, &self.terms, variables, is_included)
    }
}
