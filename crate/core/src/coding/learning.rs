//! Fits the classifier of the corrections.
//!
//! A class's score is `SHARE_EXPONENT` · ln(θ + ε) plus a linear function of the document's features.
//! So the topic model decides wherever no correction is near. The last class is "no topic fits".

use std::sync::Arc;

use super::features::{FeatureScales, Features, count_dense_features, order_documents};
use super::regression::{Example, fit_softmax_regression};
use crate::math::{compute_median, exp_rescaled, floats, interpolate, padded, sum};
use crate::model::{Analysis, Correction, LinearModel, Model, find_correction};
use crate::runtime::{OutOfMemory, ensure_available_for};

/// Below 1, because inferred shares are overconfident as probabilities of a class.
pub(super) const SHARE_EXPONENT: f32 = 0.5;
/// The extra weight of a correction's first topic, which makes it the document's top topic.
const FIRST_TOPIC_BONUS: f32 = 0.1;
const ANCHOR_SAMPLE_SIZE: usize = 120;
const MAX_ANCHOR_SIMILARITY: f32 = 0.25;
/// The weight of an anchor that is like only one correction, which may be a mistake.
const WEAK_ANCHOR_WEIGHT: f32 = 0.15;
/// With this many corrections each has half its weight, so that the first ones move few documents.
const HALF_WEIGHT_CORRECTIONS: f32 = 8.0;

/// Returns ε, which bounds the evidence against a topic that has no share.
pub(super) fn compute_share_floor(topic_count: usize) -> f32 {
    (0.4 / topic_count as f32).min(0.02)
}

/// Returns each class's score before any correction, given a document's `shares`.
pub(super) fn compute_offsets(shares: &[f32]) -> Vec<f32> {
    let floor = compute_share_floor(shares.len());
    shares.iter().chain([&0.0]).map(|share| SHARE_EXPONENT * (share + floor).ln()).collect()
}

/// Returns the softmax of `scores`.
pub(super) fn compute_probabilities(scores: &[f32]) -> Vec<f32> {
    let mut weights = padded(scores);
    exp_rescaled(&mut weights, scores.len());
    let total = sum(&weights);
    floats(&weights)[..scores.len()].iter().map(|weight| weight / total).collect()
}

/// Returns the probability of each class that `correction` states.
pub(super) fn compute_targets(model: &Model, correction: &Correction) -> Vec<f32> {
    let mut targets = vec![0.0; model.topics.len() + 1];
    let total = correction.topics.len() as f32 + FIRST_TOPIC_BONUS;
    for (target, topic) in targets.iter_mut().zip(&model.topics) {
        *target = match correction.topics.iter().position(|&id| id == topic.id) {
            Some(0) => (1.0 + FIRST_TOPIC_BONUS) / total,
            Some(_) => total.recip(),
            None => 0.0,
        };
    }
    targets[model.topics.len()] = correction.topics.is_empty().into();
    targets
}

/// Returns the classifier of `corrections`, or `None` without any. `analysis` must have none itself.
pub async fn learn_corrections(
    analysis: &Analysis,
    corrections: &[Correction],
) -> Result<Option<Arc<LinearModel>>, OutOfMemory> {
    if corrections.is_empty() {
        return Ok(None);
    }
    let (model, rows) = (&analysis.model, analysis.topic_proportions(false));
    let (dense_count, documents) =
        (count_dense_features(model), order_documents(rows.document_terms)?);
    let mut weights =
        LinearModel::zeros(model.topics.len() + 1, dense_count, model.vocabulary.words().len())?;
    let (scales, mut scratch) = (FeatureScales::for_classifier(model), rows.create_scratch());
    let correction_weight = (1.0 + HALF_WEIGHT_CORRECTIONS / corrections.len() as f32).recip();
    let mut create_example = |document: usize, correction: Option<&Correction>| {
        let entry_count = rows.words(document).len();
        ensure_available_for(&[(dense_count, 16), (entry_count, 32)])?;
        let offsets = compute_offsets(rows.compute_row(document, &mut scratch));
        let (targets, weight) = match correction {
            Some(correction) => (compute_targets(model, correction), correction_weight),
            None => (compute_probabilities(&offsets), 1.0),
        };
        Ok(Example {
            features: Features::extract(&rows, document, scales),
            offsets,
            targets,
            weight,
        })
    };
    let mut examples = Vec::new();
    for &(_, document) in &documents {
        if let Some(correction) = find_correction(corrections, document) {
            examples.push(create_example(document, Some(correction))?);
        }
    }
    let mut anchors = Vec::new();
    for &(_, document) in documents.iter().take(ANCHOR_SAMPLE_SIZE) {
        if find_correction(corrections, document).is_none() {
            anchors.push(create_example(document, None)?);
        }
    }
    release_anchors(&mut anchors, &examples);
    examples.append(&mut anchors);
    fit_softmax_regression(&mut weights, &examples).await;
    Ok(Some(Arc::new(weights)))
}

/// A linear function that is raised at a correction changes everywhere: it falls at unlike documents,
/// and rises at all long ones, which share most words. Anchors are documents that keep their
/// probabilities, unless they are much more like some corrections than the median document is.
#[inline(never)]
fn release_anchors(anchors: &mut Vec<Example>, corrected: &[Example]) {
    for Example { features, .. } in corrected {
        let products = Vec::from_iter(anchors.iter().map(|it| it.features.multiply(features)));
        let range = [compute_median(&products), features.multiply(features)];
        let limit = interpolate(range, MAX_ANCHOR_SIMILARITY);
        for (anchor, _) in anchors.iter_mut().zip(products).filter(|(_, it)| *it >= limit) {
            anchor.weight =
                if anchor.weight > WEAK_ANCHOR_WEIGHT { WEAK_ANCHOR_WEIGHT } else { 0.0 };
        }
    }
    anchors.retain(|anchor| anchor.weight > 0.0);
}
