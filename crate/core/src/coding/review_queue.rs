//! Chooses the documents whose correction would teach the classifier most.
//!
//! Among the most uncertain documents, each choice is the one that is most like the others that no
//! correction or earlier choice is like (greedy facility location).

use foldhash::HashSet;

use super::features::{FeatureScales, Features, count_dense_features, order_documents};
use super::learning::{compute_offsets, compute_probabilities};
use crate::math::{Matrix, TopK, add_scaled, dot, padded};
use crate::model::{Analysis, TopicProportions, find_correction, find_top_two};
use crate::runtime::{OutOfMemory, ensure_available_for};

/// The candidates are the most uncertain quarter of the documents, or this many.
const MAX_CANDIDATES: usize = 400;
const MAX_COMPARED_CORRECTIONS: usize = 300;
/// Later entries of a queue are in order of uncertainty.
const MAX_GREEDY_CHOICES: usize = 100;

/// Returns up to `count` documents. None is corrected, in `excluded`, or a copy of such a document or
/// of another in the queue.
pub fn select_review_queue(
    analysis: &Analysis,
    count: usize,
    excluded: &[u32],
) -> Result<Vec<u32>, OutOfMemory> {
    let (rows, scales) =
        (analysis.topic_proportions(false), FeatureScales::for_similarity(&analysis.model));
    let terms = rows.document_terms;
    let mean_entry_count = terms.entries().len() / terms.document_count().max(1);
    ensure_available_for(&[
        (terms.document_count() + excluded.len(), 96),
        (
            MAX_CANDIDATES + MAX_COMPARED_CORRECTIONS,
            4 * count_dense_features(&analysis.model) + 64 * mean_entry_count,
        ),
    ])?;
    let excluded = HashSet::from_iter(excluded.iter().map(|&document| document as usize));
    let (mut open, mut corrected) = (Vec::new(), Vec::new());
    let is_corrected = |document| find_correction(analysis.get_corrections(), document).is_some();
    for copies in order_documents(terms)?.chunk_by(|a, b| a.0 == b.0) {
        if copies.iter().any(|copy| is_corrected(copy.1)) {
            corrected.push(copies[0].1);
        } else if !copies.iter().any(|copy| excluded.contains(&copy.1)) {
            open.push(copies[0].1);
        }
    }
    let candidate_count = open.len().div_ceil(4).min(MAX_CANDIDATES);
    let mut ranking = TopK::new(candidate_count.max(count).min(open.len()));
    for (index, &document) in open.iter().enumerate() {
        ranking.offer(compute_uncertainty(&rows, document), index);
    }
    let ranked: Vec<_> = ranking.into_sorted().collect();
    let extract = |document| Features::extract(&rows, document, scales);
    let candidates = &ranked[..candidate_count];
    let chosen = choose_representatives(
        &Vec::from_iter(candidates.iter().map(|&(_, index)| extract(open[index]))),
        &Vec::from_iter(candidates.iter().map(|(uncertainty, _)| uncertainty.powi(4))),
        &Vec::from_iter(corrected.into_iter().take(MAX_COMPARED_CORRECTIONS).map(extract)),
        count.min(MAX_GREEDY_CHOICES),
    )?;
    let others = (0..ranked.len()).filter(|rank| !chosen.contains(rank));
    let ranks = chosen.iter().copied().chain(others).take(count);
    Ok(ranks.map(|rank| open[ranked[rank].1] as u32).collect())
}

/// Returns 1 less the margin between the probabilities of the two likeliest classes.
#[inline(never)]
fn compute_uncertainty(rows: &TopicProportions, document: usize) -> f32 {
    let offsets = compute_offsets(rows.compute_row(document, &mut rows.create_scratch()));
    let top_two = find_top_two(&compute_probabilities(&offsets));
    let [first, second] = top_two.map(|top| top.unwrap_or_default().1);
    1.0 - (first - second)
}

/// Returns the indices of up to `count` of `candidates`.
#[inline(never)]
fn choose_representatives(
    candidates: &[Features],
    weights: &[f32],
    corrected: &[Features],
    count: usize,
) -> Result<Vec<usize>, OutOfMemory> {
    // The gain of each choice for each candidate: how much it raises its highest similarity to any.
    let mut gains = Matrix::zeros(candidates.len(), candidates.len())?;
    for (row, features) in candidates.iter().enumerate() {
        for (column, other) in candidates[..=row].iter().enumerate() {
            let similarity = features.multiply(other);
            (gains.row_mut(row)[column], gains.row_mut(column)[row]) = (similarity, similarity);
        }
    }
    let compute_coverage = |features: &Features| {
        corrected.iter().map(|other| features.multiply(other)).fold(0.0, f32::max)
    };
    let mut covered = padded(&Vec::from_iter(candidates.iter().map(compute_coverage)));
    let (weights, mut chosen) = (padded(weights), Vec::new());
    while chosen.len() < count.min(candidates.len()) {
        let mut best = (0, f32::MIN);
        for index in 0..candidates.len() {
            let row = gains.padded_row_mut(index);
            add_scaled(row, &covered, -1.0);
            row.iter_mut().for_each(|gain| *gain = gain.fast_max(Default::default()));
            let gain = dot(row, &weights);
            if gain > best.1 && !chosen.contains(&index) {
                best = (index, gain);
            }
        }
        covered.copy_from_slice(gains.padded_row(best.0));
        chosen.push(best.0);
    }
    Ok(chosen)
}
