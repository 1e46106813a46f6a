//! The covariates of a prevalence formula, on the scale that the regression's penalty assumes.

use serde::Serialize;

use crate::corpus::{DocumentTermMatrix, ExcludedWords, count_incomplete_rows};
use crate::math::Matrix;
use crate::runtime::try_with_capacity;
use crate::variables::{
    Design, Encoding, Formula, MissingCount, Standardization, VariableError, Variables,
};

/// Each update solves a system of this size for each topic.
const MAX_COLUMN_COUNT: usize = 300;
/// A shared model file does not name a level that fewer documents have.
const MIN_SHARED_LEVEL_DOCUMENTS: u32 = 5;
/// In units of two standard deviations. It keeps an outlier from overflowing the prior.
const MAX_COVARIATE: f64 = 100.0;

/// How a model's prior depends on the documents' variables.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PrevalenceSummary {
    pub formula: String,
    /// How many documents have the mean prior, because of a missing value or a level that only
    /// added documents have.
    pub documents_with_mean_prior: u32,
    /// How many documents lack each variable that some lack.
    pub missing: Vec<MissingCount>,
}

/// What to do with a level that the training documents did not have.
#[derive(Clone, Copy, PartialEq)]
pub enum UnknownLevels {
    Refuse,
    UseMeanPrior,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrevalenceDesign {
    /// Without contrasts, so that the penalty favours no reference level. A redacted level is "".
    pub design: Design,
    /// One for each predictor.
    pub standardizations: Vec<Standardization>,
    /// For each predictor, whether each of its levels is too rare to share.
    pub rare_levels: Vec<Vec<bool>>,
    pub documents_with_mean_prior: u32,
    pub missing: Vec<MissingCount>,
}

impl PrevalenceDesign {
    /// Returns the design, and the covariates of each of `document_terms`' documents.
    pub fn fit(
        formula: &Formula,
        variables: &Variables,
        document_terms: &DocumentTermMatrix,
    ) -> Result<(Self, Matrix), VariableError> {
        let document_count = document_terms.document_count();
        variables.check_row_count(document_count)?;
        let mut candidates = try_with_capacity(document_count)?;
        let has_words = |row: &u32| !document_terms.document(*row as usize).is_empty();
        candidates.extend((0..document_count as u32).filter(has_words));
        let rows = variables.select_complete_rows(&formula.variable_names(), &candidates)?.rows;
        let design = Design::fit(formula, variables, &rows)?.without_contrasts(MAX_COLUMN_COUNT);
        let design = design.map_err(|column_count| VariableError::TooManyColumns {
            column_count,
            max_column_count: MAX_COLUMN_COUNT,
            row_count: rows.len(),
        })?;
        let (mut standardizations, mut rare_levels) = (Vec::new(), Vec::new());
        for (predictor, encoding) in formula.predictors().iter().zip(design.encodings()) {
            let variable = variables.get(&predictor.variable)?;
            standardizations.push(match encoding {
                Encoding::Numeric => Standardization::fit(variable, &rows)?,
                _ => Standardization::IDENTITY,
            });
            let mut counts = Vec::new();
            if let Encoding::Levels(_) = encoding {
                counts = variable.to_factor()?.count_levels(&rows)?;
            }
            let counts = counts.into_iter().filter(|&count| count > 0);
            rare_levels.push(counts.map(|count| count < MIN_SHARED_LEVEL_DOCUMENTS).collect());
        }
        let mut fitted = Self {
            design,
            standardizations,
            rare_levels,
            documents_with_mean_prior: 0,
            missing: Vec::new(),
        };
        let covariates = fitted.add_documents(variables)?;
        Ok((fitted, covariates))
    }

    /// Returns the covariates of further training documents, and counts their missing values.
    pub fn add_documents(&mut self, variables: &Variables) -> Result<Matrix, VariableError> {
        let covariates = self.compute_covariates(variables, UnknownLevels::UseMeanPrior)?;
        let rows = 0..covariates.rows();
        self.documents_with_mean_prior += count_incomplete_rows(&covariates);
        for name in self.design.formula().variable_names() {
            let variable = variables.get(name).ok();
            let is_missing = |row: &usize| variable.is_none_or(|column| column.is_missing(*row));
            let count = rows.clone().filter(is_missing).count() as u32;
            match self.missing.iter_mut().find(|missing| missing.variable == name) {
                Some(missing) => missing.count += count,
                None if count > 0 => {
                    self.missing.push(MissingCount { variable: name.into(), count })
                }
                None => {}
            }
        }
        Ok(covariates)
    }

    /// Returns a row for each document. It is all zeros, the intercept too, if a value is missing.
    pub fn compute_covariates(
        &self,
        variables: &Variables,
        unknown_levels: UnknownLevels,
    ) -> Result<Matrix, VariableError> {
        let mut covariates = Matrix::zeros(variables.row_count(), self.design.column_count())?;
        if self.design.formula().variable_names().iter().any(|name| variables.get(name).is_err()) {
            return Ok(covariates);
        }
        let matrix = self.design.bind(variables)?.standardize(&self.standardizations);
        let mut values = vec![0.0; covariates.columns()];
        // A level that was redacted can't be told from one that never occurred.
        let is_lenient = unknown_levels == UnknownLevels::UseMeanPrior || self.is_redacted();
        for row in 0..covariates.rows() {
            let is_complete = match matrix.write_row(row, &mut values) {
                Err(VariableError::UnknownLevel { .. }) if is_lenient => false,
                written => written?,
            };
            if is_complete {
                for (cell, value) in covariates.row_mut(row).iter_mut().zip(&values) {
                    *cell = value.clamp(-MAX_COVARIATE, MAX_COVARIATE) as f32;
                }
            }
        }
        Ok(covariates)
    }

    fn is_redacted(&self) -> bool {
        self.design.encodings().iter().any(|encoding| match encoding {
            Encoding::Levels(levels) => levels.iter().any(String::is_empty),
            _ => false,
        })
    }

    /// Blanks the levels that are rare or hold an `excluded` word. Returns `None` if the formula
    /// itself holds one.
    pub fn redact(&self, excluded: &ExcludedWords, omits_rare_levels: bool) -> Option<Self> {
        let formula = Some(self.design.formula()).filter(|it| !excluded.occur_in(it.text()))?;
        let mut encodings = self.design.encodings().to_vec();
        for (encoding, rare_levels) in encodings.iter_mut().zip(&self.rare_levels) {
            let Encoding::Levels(levels) = encoding else { continue };
            for (level, &is_rare) in levels.iter_mut().zip(rare_levels) {
                if (is_rare && omits_rare_levels) || excluded.occur_in(level) {
                    level.clear();
                }
            }
        }
        Some(Self { design: Self::restore_design(formula, encodings)?, ..self.clone() })
    }

    /// Returns `None` if `encodings` are not valid for `formula`.
    pub fn restore_design(formula: &Formula, encodings: Vec<Encoding>) -> Option<Design> {
        Design::from_encodings(formula, encodings)?.without_contrasts(MAX_COLUMN_COUNT).ok()
    }

    pub fn summarize(&self) -> PrevalenceSummary {
        PrevalenceSummary {
            formula: self.design.formula().text().to_owned(),
            documents_with_mean_prior: self.documents_with_mean_prior,
            missing: self.missing.clone(),
        }
    }
}
