//! Passages together with their documents' covariates.

use super::document_term_matrix::DocumentTermMatrix;
use super::embeddings::Embedding;
use super::subset::{Passages, get_covariates};
use super::word_id::WordCount;
use crate::math::Matrix;

/// Returns how many documents have no covariates, and so the mean prior.
pub fn count_incomplete_rows(covariates: &Matrix) -> u32 {
    (0..covariates.rows()).filter(|&row| get_covariates(covariates, row).is_none()).count() as u32
}

pub struct CovariatePassages<'a> {
    document_terms: &'a DocumentTermMatrix,
    covariates: Option<&'a Matrix>,
}

impl<'a> CovariatePassages<'a> {
    /// `covariates` has a row for each document.
    pub fn new(document_terms: &'a DocumentTermMatrix, covariates: Option<&'a Matrix>) -> Self {
        Self { document_terms, covariates }
    }
}

impl Passages for CovariatePassages<'_> {
    fn passage_count(&self) -> usize {
        self.document_terms.passage_count()
    }

    fn passage(&self, passage_index: usize) -> &[WordCount] {
        self.document_terms.passage(passage_index)
    }

    fn entry_count(&self) -> usize {
        self.document_terms.entry_count()
    }

    fn embedding(&self, passage_index: usize) -> Option<Embedding<'_>> {
        self.document_terms.embedding(passage_index)
    }

    fn covariates(&self, passage_index: usize) -> Option<&[f32]> {
        get_covariates(self.covariates?, self.document_terms.document_of(passage_index))
    }
}
