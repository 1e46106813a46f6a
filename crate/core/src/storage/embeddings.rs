//! Conversions for the prior from embeddings, and for the documents' embeddings.

use std::sync::Arc;

use super::error::{FileError, require};
use super::schema_v2::{EmbeddingPriorRecord, EmbeddingsRecord};
use crate::corpus::{Corpus, EmbeddingRow, EmbeddingSummary, Embeddings};
use crate::math::Matrix;
use crate::model::Model;
use crate::priors::{EmbeddingCentring, EmbeddingPrior};
use crate::runtime::{OutOfMemory, ensure_available_for, try_collect};

/// Far above any mean or direction, and far below overflow.
const MAX_MAGNITUDE: f32 = 1e9;

pub(super) fn store_embedding_prior(prior: &EmbeddingPrior) -> EmbeddingPriorRecord {
    let list_values =
        |matrix: &Matrix| (0..matrix.rows()).flat_map(|index| matrix.row(index)).copied().collect();
    let EmbeddingSummary { columns, encoder, predicted_rows } = prior.centring.summary.clone();
    EmbeddingPriorRecord {
        columns,
        encoder,
        predicted_rows,
        language_means: list_values(&prior.centring.means),
        directions: list_values(&prior.directions),
    }
}

pub(super) fn restore_embedding_prior(
    record: EmbeddingPriorRecord,
    topic_count: usize,
) -> Result<EmbeddingPrior, FileError> {
    let EmbeddingPriorRecord { columns, encoder, predicted_rows, language_means, directions } =
        record;
    let summary = EmbeddingSummary { columns, encoder, predicted_rows };
    let dimension = summary.dimension();
    let restore_matrix = |values: &[f32]| {
        let is_valid = dimension > 0
            && !values.is_empty()
            && values.len().is_multiple_of(dimension)
            && values.iter().all(|value| value.abs() < MAX_MAGNITUDE);
        require(is_valid, "its prior from embeddings is out of range")?;
        let mut matrix = Matrix::zeros(values.len() / dimension, dimension)?;
        values
            .chunks_exact(dimension)
            .enumerate()
            .for_each(|(index, row)| matrix.row_mut(index).copy_from_slice(row));
        Ok::<_, FileError>(matrix)
    };
    let (means, directions) = (restore_matrix(&language_means)?, restore_matrix(&directions)?);
    require(directions.rows() == topic_count, "its directions do not match its topics")?;
    Ok(EmbeddingPrior {
        centring: Arc::new(EmbeddingCentring { summary, means }),
        directions: Arc::new(directions),
    })
}

pub(super) fn store_embeddings(corpus: &Corpus) -> Result<Option<EmbeddingsRecord>, OutOfMemory> {
    let Some(Embeddings { summary, values, rows }) = corpus.document_terms().embeddings() else {
        return Ok(None);
    };
    ensure_available_for(&[(rows.len(), 64)])?;
    Ok(Some(EmbeddingsRecord {
        columns: summary.columns,
        encoder: summary.encoder.clone(),
        values: try_collect(values.iter().copied())?,
        rows: try_collect(
            rows.iter().map(|row| (row.is_predicted, row.vocabulary_index, row.language.clone())),
        )?,
    }))
}

pub(super) fn restore_embeddings(
    record: Option<EmbeddingsRecord>,
    model: &Model,
) -> Result<Option<Arc<Embeddings>>, FileError> {
    let Some(EmbeddingsRecord { columns, encoder, values, rows }) = record else { return Ok(None) };
    require(
        model.embedding_summary().is_none_or(|summary| summary.columns == columns) && columns > 0,
        "its embeddings do not match its topics",
    )?;
    let restore_row = |(is_predicted, vocabulary_index, language)| EmbeddingRow {
        is_predicted,
        vocabulary_index,
        language,
    };
    let rows: Vec<EmbeddingRow> = try_collect(rows.into_iter().map(restore_row))?;
    let predicted_rows = rows.iter().filter(|row| row.is_predicted).count();
    Ok(Some(Arc::new(Embeddings {
        summary: EmbeddingSummary { columns, encoder, predicted_rows },
        values,
        rows,
    })))
}
