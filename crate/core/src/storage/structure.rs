//! Converts a prior's structure, and the documents' covariates, to and from their records.

use std::sync::Arc;

use super::error::{FileError, require};
use super::schema_v2::{CovariatesRecord, PredictorRecord, PrevalenceRecord, StructureRecord};
use crate::math::Matrix;
use crate::priors::{MAX_FACTORS, PrevalenceDesign, PriorStructure};
use crate::runtime::{OutOfMemory, try_with_capacity};
use crate::variables::{Encoding, Formula, MissingCount, Standardization};

/// Far above any learned value, and low enough that no sum of products overflows.
const MAX_MAGNITUDE: f32 = 1e6;
const PROBLEM: &str = "its prevalence or correlations are inconsistent";

pub(super) fn store_structure(structure: &PriorStructure) -> Result<StructureRecord, OutOfMemory> {
    Ok(StructureRecord {
        prevalence: structure.design.as_deref().map(store_design),
        is_correlated: structure.is_correlated,
        coefficients: flatten(&structure.coefficients)?,
        loadings: flatten(&structure.loadings)?,
    })
}

pub(super) fn restore_structure(
    record: StructureRecord,
    topic_count: usize,
) -> Result<PriorStructure, FileError> {
    let design = record.prevalence.map(restore_design);
    require(!matches!(design, Some(None)), PROBLEM)?;
    let design = design.flatten();
    let column_count = design.as_ref().map_or(0, |design| design.design.column_count());
    let factor_count = MAX_FACTORS.min(record.loadings.len() / topic_count);
    Ok(PriorStructure {
        design: design.map(Arc::new),
        is_correlated: record.is_correlated,
        coefficients: unflatten(&record.coefficients, column_count, topic_count)?,
        loadings: unflatten(&record.loadings, factor_count, topic_count)?,
    })
}

pub(super) fn store_covariates(covariates: &Matrix) -> Result<CovariatesRecord, OutOfMemory> {
    flatten(covariates).map(CovariatesRecord)
}

pub(super) fn restore_covariates(
    record: Option<CovariatesRecord>,
    design: &PrevalenceDesign,
    document_count: usize,
) -> Result<Arc<Matrix>, FileError> {
    let values = record.map(|record| record.0).unwrap_or_default();
    unflatten(&values, document_count, design.design.column_count()).map(Arc::new)
}

fn store_design(prevalence: &PrevalenceDesign) -> PrevalenceRecord {
    let store_predictor = |(index, encoding): (usize, &Encoding)| match encoding {
        Encoding::Numeric => {
            let Standardization { centre, scale } = prevalence.standardizations[index];
            PredictorRecord::Numeric { centre, scale }
        }
        Encoding::Levels(levels) => PredictorRecord::Levels {
            levels: levels.clone(),
            is_rare: prevalence.rare_levels[index].clone(),
        },
        Encoding::Spline(knots) => PredictorRecord::Spline { knots: knots.clone() },
    };
    PrevalenceRecord {
        formula: prevalence.design.formula().text().to_owned(),
        predictors: prevalence.design.encodings().iter().enumerate().map(store_predictor).collect(),
        documents_with_mean_prior: prevalence.documents_with_mean_prior,
        missing: prevalence.missing.iter().map(|it| (it.variable.clone(), it.count)).collect(),
    }
}

fn restore_design(record: PrevalenceRecord) -> Option<PrevalenceDesign> {
    let (mut encodings, mut standardizations, mut rare_levels) =
        (Vec::new(), Vec::new(), Vec::new());
    for predictor in record.predictors {
        let (mut standardization, mut rare) = (Standardization::IDENTITY, Vec::new());
        encodings.push(match predictor {
            PredictorRecord::Numeric { centre, scale } => {
                standardization =
                    (centre * scale).is_finite().then_some(Standardization { centre, scale })?;
                Encoding::Numeric
            }
            PredictorRecord::Levels { levels, is_rare } => {
                rare = (is_rare.len() == levels.len()).then_some(is_rare)?;
                Encoding::Levels(levels)
            }
            PredictorRecord::Spline { knots } => Encoding::Spline(knots),
        });
        standardizations.push(standardization);
        rare_levels.push(rare);
    }
    let missing = record.missing.into_iter();
    Some(PrevalenceDesign {
        design: PrevalenceDesign::restore_design(
            &Formula::parse(&record.formula).ok()?,
            encodings,
        )?,
        standardizations,
        rare_levels,
        documents_with_mean_prior: record.documents_with_mean_prior,
        missing: missing.map(|(variable, count)| MissingCount { variable, count }).collect(),
    })
}

fn flatten(matrix: &Matrix) -> Result<Vec<f32>, OutOfMemory> {
    let mut values = try_with_capacity(matrix.rows() * matrix.columns())?;
    (0..matrix.rows()).for_each(|row| values.extend_from_slice(matrix.row(row)));
    Ok(values)
}

fn unflatten(values: &[f32], row_count: usize, column_count: usize) -> Result<Matrix, FileError> {
    let is_valid = values.len() == row_count.saturating_mul(column_count)
        && values.iter().all(|value| value.abs() <= MAX_MAGNITUDE);
    require(is_valid, PROBLEM)?;
    let mut matrix = Matrix::zeros(row_count, column_count)?;
    for (row, values) in values.chunks_exact(column_count).enumerate() {
        matrix.row_mut(row).copy_from_slice(values);
    }
    Ok(matrix)
}
