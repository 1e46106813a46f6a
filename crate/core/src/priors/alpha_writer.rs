//! The α of single passages.

use wide::f32x4;

use super::document_prior::DocumentPrior;
use super::factor_scores::FactorSolver;
use super::structure::PriorStructure;
use crate::corpus::{Passages, count_tokens};
use crate::math::{Matrix, add_scaled};
use crate::runtime::{OutOfMemory, parallel};

const PASSAGES_PER_TASK: usize = 128;

/// Computes the α of one passage after another.
pub struct AlphaWriter<'a> {
    prior: &'a DocumentPrior,
    factor_solver: Option<FactorSolver<'a>>,
    vector: Vec<f32x4>,
    row: Vec<f32x4>,
    scratch: Vec<f32x4>,
}

impl<'a> AlphaWriter<'a> {
    pub fn new(prior: &'a DocumentPrior) -> Self {
        let vector = prior.embedding_prior().map(|prior| prior.centring.create_vector());
        let loadings = prior.structure().map(|structure| &structure.loadings);
        Self {
            prior,
            factor_solver: loadings.filter(|loadings| loadings.rows() > 0).map(FactorSolver::new),
            vector: vector.unwrap_or_default(),
            row: prior.padded_shared_alpha().to_vec(),
            scratch: prior.padded_shared_alpha().to_vec(),
        }
    }

    /// Returns α before the passage's words are seen. Without an embedding and covariates, that is
    /// the shared part alone.
    pub fn compute_row(&mut self, passages: &dyn Passages, index: usize) -> &[f32x4] {
        let shared = self.prior.padded_shared_alpha();
        if let Some(prior) = self.prior.embedding_prior()
            && let Some(embedding) = passages.embedding(index)
        {
            let token_count = count_tokens(passages.passage(index)) as f32;
            prior.write_row(embedding, token_count, &mut self.vector, &mut self.row);
            add_scaled(&mut self.row, shared, 1.0);
        } else if !matches!(self.prior, DocumentPrior::Shared { .. }) {
            self.row.copy_from_slice(shared);
        }
        if let Some(structure) = self.prior.structure().filter(|it| it.design.is_some())
            && let Some(covariates) = passages.covariates(index)
        {
            let coefficients = &structure.coefficients;
            PriorStructure::shift_alpha(coefficients, covariates, &mut self.row, &mut self.scratch);
        }
        &self.row
    }

    /// Shifts the last row towards the topics that correlate with the passage's `counts`. Returns
    /// whether the prior has correlations.
    pub fn condition_row(&mut self, counts: &[f32x4]) -> bool {
        self.factor_solver
            .as_mut()
            .map(|solver| solver.shift_alpha(counts, &mut self.row))
            .is_some()
    }

    pub fn row(&self) -> &[f32x4] {
        &self.row
    }
}

/// Returns a row of α for each passage, given any `counts`, or `None` if all have the shared one.
pub fn compute_alpha_table(
    prior: &DocumentPrior,
    passages: &dyn Passages,
    counts: Option<&Matrix>,
) -> Result<Option<Matrix>, OutOfMemory> {
    if matches!(prior, DocumentPrior::Shared { .. }) {
        return Ok(None);
    }
    let mut table = Matrix::zeros(passages.passage_count(), prior.topic_count())?;
    let width = table.width();
    let blocks = table.vectors_mut().chunks_mut(PASSAGES_PER_TASK * width);
    parallel::for_each(blocks.zip((0..).step_by(PASSAGES_PER_TASK)), |(rows, first_index)| {
        let mut writer = AlphaWriter::new(prior);
        for (row, index) in rows.chunks_exact_mut(width).zip(first_index..) {
            writer.compute_row(passages, index);
            if let Some(counts) = counts {
                writer.condition_row(counts.padded_row(index));
            }
            row.copy_from_slice(writer.row());
        }
    });
    Ok(Some(table))
}
