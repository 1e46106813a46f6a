//! What shifts a passage's α between topics: its document's variables, and the topics' correlations.
//!
//! With a the base prior's α, x the covariates and z standard normal factors, the passage's α is
//! proportional to a_k · exp(x · λ_k + z · w_k), and has the same sum as a.

use std::sync::Arc;

use wide::f32x4;

use super::prevalence_design::PrevalenceDesign;
use crate::corpus::ExcludedWords;
use crate::math::{Matrix, add_scaled, exp_rescaled, scale, sum};
use crate::runtime::OutOfMemory;

/// A topic keeps at least this fraction of its α, so that a passage's words can overrule the prior.
const MIN_ALPHA_FRACTION: f32 = 1e-3;

#[derive(Clone, Debug, PartialEq)]
pub struct PriorStructure {
    pub design: Option<Arc<PrevalenceDesign>>,
    pub is_correlated: bool,
    /// λ: a row for each column of `design`.
    pub coefficients: Matrix,
    /// w: a row for each factor. The covariance of ln α is `loadingsᵀ · loadings`.
    pub loadings: Matrix,
}

/// A column of some structure, with its weight in a new topic.
pub(super) type WeightedColumn<'a> = (&'a PriorStructure, usize, f32);

impl PriorStructure {
    /// A structure that shifts nothing until it is updated.
    pub fn new(
        design: Option<Arc<PrevalenceDesign>>,
        is_correlated: bool,
        topic_count: usize,
    ) -> Result<Self, OutOfMemory> {
        let column_count = design.as_ref().map_or(0, |design| design.design.column_count());
        Ok(Self {
            design,
            is_correlated,
            coefficients: Matrix::zeros(column_count, topic_count)?,
            loadings: Matrix::zeros(0, topic_count)?,
        })
    }

    /// Returns the structure in which each topic is the weighted mean of a group of columns. An empty
    /// group gives a topic that nothing shifts. Factors stay only if all columns are this one's.
    pub(super) fn combine(&self, groups: &[Vec<WeightedColumn>]) -> Result<Self, OutOfMemory> {
        let average = |row_count, select: &dyn Fn(&Self) -> &Matrix| {
            let mut means = Matrix::zeros(row_count, groups.len())?;
            for (topic, group) in groups.iter().enumerate() {
                let total: f32 = group.iter().map(|(_, _, weight)| weight).sum();
                for &(structure, column, weight) in group {
                    for row in 0..row_count {
                        means.row_mut(row)[topic] +=
                            weight / total * select(structure).row(row)[column];
                    }
                }
            }
            Ok(means)
        };
        let has_own_columns = groups.iter().flatten().all(|(other, ..)| std::ptr::eq(*other, self));
        let factor_count = if has_own_columns { self.loadings.rows() } else { 0 };
        Ok(Self {
            design: self.design.clone(),
            is_correlated: self.is_correlated,
            coefficients: average(self.coefficients.rows(), &|structure| &structure.coefficients)?,
            loadings: average(factor_count, &|structure| &structure.loadings)?,
        })
    }

    /// Applies [`PrevalenceDesign::redact`], and clears the coefficients of the blanked levels.
    pub(super) fn redact(
        &self,
        excluded: &ExcludedWords,
        omits_rare_levels: bool,
    ) -> Result<Self, OutOfMemory> {
        let design = self.design.as_ref().and_then(|it| it.redact(excluded, omits_rare_levels));
        let mut redacted = Self::new(design.map(Arc::new), self.is_correlated, self.topic_count())?;
        redacted.loadings = self.loadings.try_clone()?;
        for (row, column) in redacted.design.iter().flat_map(|it| it.design.columns()).enumerate() {
            if column.parts.iter().all(|part| part.level.as_deref() != Some("")) {
                redacted.coefficients.row_mut(row).copy_from_slice(self.coefficients.row(row));
            }
        }
        Ok(redacted)
    }

    pub fn topic_count(&self) -> usize {
        self.coefficients.columns()
    }

    /// Multiplies `alpha` by exp(`weights` · `rows`), and restores its sum. `scratch` is as wide.
    #[inline(never)]
    pub(super) fn shift_alpha(
        rows: &Matrix,
        weights: &[f32],
        alpha: &mut [f32x4],
        scratch: &mut [f32x4],
    ) {
        scratch.fill(f32x4::ZERO);
        for (row, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            add_scaled(scratch, rows.padded_row(row), weight);
        }
        exp_rescaled(scratch, rows.columns());
        scratch.iter_mut().zip(&*alpha).for_each(|(shifted, alpha)| *shifted *= *alpha);
        let factor = (1.0 - MIN_ALPHA_FRACTION) * sum(alpha) / sum(scratch);
        scale(alpha, MIN_ALPHA_FRACTION);
        add_scaled(alpha, scratch, factor);
    }
}
