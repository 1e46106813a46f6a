//! The steps that `infer` and `code` take for each batch of documents.

use anyhow::Result;
use polytopic_core::corpus::{CovariatePassages, Encoded, count_incomplete_rows};
use polytopic_core::math::Matrix;
use polytopic_core::model::Model;
use polytopic_core::variables::Variables;
use polytopic_encoder::Sample;

use crate::input::{Document, DocumentEncoder, push_with_embeddings};

pub fn encode_batch(
    model: &Model,
    batch: &[Document],
    encoder: Option<&mut DocumentEncoder>,
) -> Result<Encoded> {
    let mut tokenized = model.vocabulary.create_tokenized_corpus();
    push_with_embeddings(&mut tokenized, batch, encoder, Sample::ALL)?;
    Ok(model.encode(tokenized)?)
}

/// A document without an id gets its row, counted from `first_row`.
pub fn list_ids(batch: &[Document], first_row: usize) -> Vec<String> {
    let rows = batch.iter().zip(first_row..);
    rows.map(|(document, row)| document.id.clone().unwrap_or_else(|| row.to_string())).collect()
}

/// Returns the uncorrected counts, and the number of documents that lack a prevalence variable.
pub fn infer_batch(
    model: &Model,
    encoded: &Encoded,
    variables: &Variables,
) -> Result<(Matrix, u32)> {
    let covariates = model.compute_covariates(variables)?;
    let passages = CovariatePassages::new(&encoded.document_terms, covariates.as_ref());
    Ok((model.infer(&passages)?, covariates.as_ref().map_or(0, count_incomplete_rows)))
}
