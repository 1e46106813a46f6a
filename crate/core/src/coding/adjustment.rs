//! Moves the passages' counts between topics, as the corrections and their classifier say.

use std::ops::Range;
use std::sync::Arc;

use wide::f32x4;

use super::features::{FeatureScales, Features};
use super::learning::{SHARE_EXPONENT, compute_share_floor, compute_targets};
use crate::corpus::DocumentTermMatrix;
use crate::math::{LANES, Matrix, add_scaled, exp_rescaled, padded, scale, sum};
use crate::model::{
    Analysis, Correction, Corrections, LinearModel, Model, TopicProportions, find_correction,
};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::{block_on, run_in_steps};

/// Returns the classifier's score of each class, padded. `rows` are the uncorrected shares.
pub(super) fn compute_scores(
    classifier: &LinearModel,
    rows: &TopicProportions,
    document: usize,
) -> Vec<f32x4> {
    let mut scores = vec![f32x4::ZERO; classifier.class_count().div_ceil(LANES)];
    Features::extract(rows, document, FeatureScales::for_classifier(rows.model))
        .write_scores(classifier, &mut scores);
    scores
}

/// Returns the inferred `counts` of new documents, with what the model learned from corrections.
pub fn adjust_counts(
    model: &Model,
    terms: &DocumentTermMatrix,
    counts: Matrix,
) -> Result<Matrix, OutOfMemory> {
    let Some(classifier) = &model.classifier else { return Ok(counts) };
    block_on(adjust_rows(classifier, &TopicProportions::new(model, terms, &counts, false), &[]))
}

/// Returns `analysis`, which has no corrections, with `entries`. Its model has their classifier.
pub async fn apply_corrections(
    mut analysis: Analysis,
    entries: Vec<Correction>,
) -> Result<Analysis, OutOfMemory> {
    let Some(classifier) = &analysis.model.classifier else { return Ok(analysis) };
    let adjusted = adjust_rows(classifier, &analysis.topic_proportions(false), &entries).await?;
    let uncorrected_topics = analysis.passage_topics.try_clone()?;
    analysis.passage_topics = adjusted.into();
    analysis.corrections = Some(Arc::new(Corrections { entries, uncorrected_topics }));
    Ok(analysis)
}

/// Undoes [`apply_corrections`], and returns the corrections.
pub fn remove_corrections(analysis: &mut Analysis) -> Result<Vec<Correction>, OutOfMemory> {
    let Some(corrections) = analysis.corrections.take() else { return Ok(Vec::new()) };
    analysis.passage_topics = corrections.uncorrected_topics.try_clone()?.into();
    analysis.model.classifier = None;
    Ok(corrections.entries.clone())
}

async fn adjust_rows(
    classifier: &LinearModel,
    rows: &TopicProportions<'_>,
    corrections: &[Correction],
) -> Result<Matrix, OutOfMemory> {
    let mut counts = rows.passage_topics().try_clone()?;
    let cost = rows.all().len() * classifier.dense_weights.vectors().len()
        + rows.document_terms.entries().len() * (counts.width() + 40);
    let step = &mut |documents: Range<usize>| {
        for document in documents {
            let correction = find_correction(corrections, document);
            adjust_document(classifier, rows, document, correction, &mut counts);
        }
        Ok(())
    };
    run_in_steps(rows.all().len(), cost as u64, step).await?;
    Ok(counts)
}

/// Scores of 0 leave the shares as they are, and the class with the highest score gets the top share.
#[inline(never)]
fn adjust_document(
    classifier: &LinearModel,
    rows: &TopicProportions,
    document: usize,
    correction: Option<&Correction>,
    counts: &mut Matrix,
) {
    let topic_count = counts.columns();
    let targets = correction
        .filter(|correction| !correction.topics.is_empty())
        .map(|correction| padded(&compute_targets(rows.model, correction)[..topic_count]));
    if targets.is_none() && rows.is_empty(document) {
        return;
    }
    let mut factors = compute_scores(classifier, rows, document);
    factors.truncate(counts.width());
    scale(&mut factors, SHARE_EXPONENT.recip());
    exp_rescaled(&mut factors, topic_count);
    let (passages, floor) = (rows.passages(document), compute_share_floor(topic_count));
    let mut alpha = rows.create_scratch();
    scale(&mut alpha, (passages.len() as f32).recip());
    for passage in passages {
        let row = counts.padded_row_mut(passage);
        add_scaled(row, &alpha, 1.0);
        let total = sum(row);
        if let Some(targets) = &targets {
            row.copy_from_slice(targets);
        } else {
            for (cell, &factor) in row.iter_mut().zip(&factors) {
                *cell = (*cell + total * floor) * factor;
            }
            scale(row, (1.0 + floor * topic_count as f32) / sum(row).max(1e-30));
            row.iter_mut().for_each(|cell| *cell = (*cell - floor).fast_max(f32x4::ZERO));
        }
        scale(row, total / sum(row).max(1e-30));
        for (cell, &alpha) in row.iter_mut().zip(&alpha) {
            *cell = (*cell - alpha).fast_max(f32x4::ZERO);
        }
    }
}
