//! The sections on themes, corrections and what was learned from them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{FileError, require};
use super::fallible_vec;
use crate::coding::{apply_corrections, count_dense_features};
use crate::model::{Analysis, Correction, LinearModel, Model};
use crate::runtime::cooperative::block_on;
use crate::runtime::{OutOfMemory, try_reserve};

/// Far above any weight, and far below overflow.
const MAX_WEIGHT: f32 = 1e9;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct CodingRecord {
    /// Topic ids, each with its theme.
    themes: Vec<(u32, String)>,
    min_typicality: Option<f32>,
    /// The words that have weights.
    weighted_words: Vec<u32>,
    /// Empty without a classifier. A row of dense weights for each class, and then a row of the
    /// classes' weights for each of `weighted_words`.
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    weights: Vec<f32>,
}

/// Documents in ascending order, each with its topic ids.
pub(super) type CorrectionsRecord = Vec<(u32, Vec<u32>)>;

pub(super) fn store_coding(model: &Model) -> Result<Option<CodingRecord>, OutOfMemory> {
    let themes = model.topics.iter().filter_map(|topic| Some((topic.id, topic.theme.clone()?)));
    let mut record = CodingRecord {
        themes: themes.collect(),
        min_typicality: model.min_typicality,
        ..CodingRecord::default()
    };
    if let Some(LinearModel { dense_weights, word_weights }) = model.classifier.as_deref() {
        let has_weight = |&word: &u32| word_weights.row(word as usize).iter().any(|&it| it != 0.0);
        record.weighted_words.extend((0..word_weights.rows() as u32).filter(has_weight));
        let class_length = dense_weights.columns() + record.weighted_words.len();
        try_reserve(&mut record.weights, dense_weights.rows() * class_length)?;
        for class in 0..dense_weights.rows() {
            record.weights.extend_from_slice(dense_weights.row(class));
        }
        for &word in &record.weighted_words {
            record.weights.extend_from_slice(word_weights.row(word as usize));
        }
    }
    Ok((record != CodingRecord::default()).then_some(record))
}

pub(super) fn restore_coding(
    mut model: Model,
    record: Option<CodingRecord>,
) -> Result<Model, FileError> {
    let CodingRecord { themes, min_typicality, weighted_words, weights } =
        record.unwrap_or_default();
    for (id, theme) in themes {
        let column = model.find_topic_column(id);
        let cause = "a theme's topic is missing";
        model.topics[column.map_err(|_| FileError::Damaged { cause })?].theme = Some(theme);
    }
    model.min_typicality = min_typicality;
    if weights.is_empty() {
        return Ok(model);
    }
    let (class_count, dense_count) = (model.topics.len() + 1, count_dense_features(&model));
    let word_count = model.vocabulary.words().len();
    let is_valid = weights.len() == class_count.saturating_mul(dense_count + weighted_words.len())
        && weights.iter().all(|weight| weight.abs() < MAX_WEIGHT)
        && weighted_words.iter().all(|&word| (word as usize) < word_count);
    require(is_valid, "its classifier does not match its topics")?;
    let mut classifier = LinearModel::zeros(class_count, dense_count, word_count)?;
    let (dense_weights, word_weights) = weights.split_at(class_count * dense_count);
    for (class, row) in dense_weights.chunks_exact(dense_count).enumerate() {
        classifier.dense_weights.row_mut(class).copy_from_slice(row);
    }
    for (&word, row) in weighted_words.iter().zip(word_weights.chunks_exact(class_count)) {
        classifier.word_weights.row_mut(word as usize).copy_from_slice(row);
    }
    model.classifier = Some(Arc::new(classifier));
    Ok(model)
}

pub(super) fn store_corrections(analysis: &Analysis) -> CorrectionsRecord {
    let store = |entry: &Correction| (entry.document as u32, entry.topics.clone());
    analysis.get_corrections().iter().map(store).collect()
}

/// `analysis` has the stored counts, which are the uncorrected ones.
pub(super) fn restore_corrections(
    analysis: Analysis,
    record: CorrectionsRecord,
) -> Result<Analysis, FileError> {
    let (model, document_count) =
        (&analysis.model, analysis.corpus.document_terms().document_count());
    let is_valid = |(document, topics): &(u32, Vec<u32>)| {
        (*document as usize) < document_count
            && topics.iter().all(|&id| model.find_topic_column(id).is_ok())
    };
    require(
        record.is_empty() == model.classifier.is_none()
            && record.is_sorted_by(|a, b| a.0 < b.0)
            && record.iter().all(is_valid),
        "its corrections do not match its documents",
    )?;
    let restore = |(document, topics)| Correction { document: document as usize, topics };
    Ok(block_on(apply_corrections(analysis, record.into_iter().map(restore).collect()))?)
}
