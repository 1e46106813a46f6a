//! The topic map of LDAvis: classical scaling of the Jensen-Shannon divergences between topics.

use std::ops::Range;

use nalgebra::DMatrix;
use serde::Serialize;
use wide::f32x4;

use crate::math::{Matrix, TopK, floats, padded};
use crate::model::Model;
use crate::runtime::{OutOfMemory, ensure_available, parallel};

/// The approximate maximum number of a topic's most probable words that are summed exactly.
const MAX_EXACT_WORDS: usize = 2000;
/// The approximate sample size for the other words. A smaller vocabulary gives exact divergences.
const SAMPLED_WORDS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct MapPoint {
    pub id: u32,
    pub x: f64,
    pub y: f64,
    /// The topic's part of the tokens, for the area of its circle.
    pub share: f64,
}

/// Returns a point for each topic. Each of `languages` is weighted by its token count.
pub fn compute_topic_map(
    model: &Model,
    languages: Range<usize>,
) -> Result<Vec<MapPoint>, OutOfMemory> {
    let topics = model.topics.len();
    // Each topic has a growing list of word ids, and a row in each of several square matrices.
    let list_length = model.vocabulary.words().len().min(2 * MAX_EXACT_WORDS + SAMPLED_WORDS);
    ensure_available(topics.saturating_mul(8 * list_length + 48 * topics))?;
    let tokens =
        |index: usize| model.topics.iter().map(|topic| topic.tokens[index]).sum::<f64>() + 1e-9;
    let total: f64 = languages.clone().map(tokens).sum();
    let mut distances = DMatrix::zeros(topics, topics);
    for language in languages.clone() {
        distances +=
            compute_divergences(model, model.word_range(language)) * (tokens(language) / total);
    }
    let [x, y] = compute_principal_coordinates(&distances);
    let shares = model.compute_topic_shares(languages);
    let point = |index: usize| MapPoint {
        id: model.topics[index].id,
        x: x[index],
        y: y[index],
        share: shares[index],
    };
    Ok((0..topics).map(point).collect())
}

/// For a pair of topics, the top words of either are summed exactly. The other terms are small and
/// similar, so they are estimated from a systematic sample, which saves most of the logarithms.
#[inline(never)]
fn compute_divergences(model: &Model, words: Range<usize>) -> DMatrix<f64> {
    let table = &model.word_topics;
    let step = words.len().div_ceil(SAMPLED_WORDS).max(1);
    let thresholds = estimate_top_word_thresholds(table, words.clone(), step);
    let mut visits = vec![Vec::new(); table.columns()];
    for (index, word) in words.enumerate() {
        let is_sampled = index % step == step / 2;
        for ((visits, p), threshold) in
            visits.iter_mut().zip(table.row(word)).zip(floats(&thresholds))
        {
            if p > threshold || is_sampled {
                visits.push(word as u32);
            }
        }
    }

    let sum_visits = |(topic, visits): (usize, &Vec<u32>)| {
        let mut sums = vec![f32x4::ZERO; table.width()];
        for &word in visits {
            let own = table.row(word as usize)[topic];
            // A word that is a top word of both topics, or of neither, is visited twice.
            let weights = if own > floats(&thresholds)[topic] {
                [0.5, 1.0]
            } else {
                [0.0, 0.5 * step as f32]
            };
            let ([if_top_word, otherwise], own) = (weights.map(f32x4::splat), f32x4::splat(own));
            let others = table.padded_row(word as usize).iter().zip(&thresholds);
            for (sum, (&other, &threshold)) in sums.iter_mut().zip(others) {
                *sum += other.simd_gt(threshold).select(if_top_word, otherwise)
                    * compute_divergence_term(own, other);
            }
        }
        sums
    };
    let sums = parallel::map(visits.iter().enumerate(), sum_visits);
    DMatrix::from_fn(table.columns(), table.columns(), |a, b| {
        if a == b { 0.0 } else { f64::from(floats(&sums[a])[b] + floats(&sums[b])[a]).max(0.0) }
    })
}

/// Estimates, from every `step`th word, the probability above which a word is a topic's top word.
fn estimate_top_word_thresholds(table: &Matrix, words: Range<usize>, step: usize) -> Vec<f32x4> {
    let threshold = |topic: usize| {
        let mut top_words = TopK::new(MAX_EXACT_WORDS / step + 1);
        words.clone().step_by(step).for_each(|word| top_words.offer(table.row(word)[topic], word));
        // The factor excludes the many words whose probability is the prior alone.
        top_words.into_sorted().last().map_or(0.0, |(probability, _)| 1.25 * probability)
    };
    padded(&(0..table.columns()).map(threshold).collect::<Vec<_>>())
}

/// One word's part of the Jensen-Shannon divergence.
#[inline]
fn compute_divergence_term(p: f32x4, q: f32x4) -> f32x4 {
    let min_probability = f32x4::splat(1e-20);
    let (p, q) = (p.fast_max(min_probability), q.fast_max(min_probability));
    let inverse_mean = f32x4::splat(2.0) / (p + q);
    (p * (p * inverse_mean).ln() + q * (q * inverse_mean).ln()) * 0.5
}

/// The two axes that keep the distances best. An axis that isn't needed is all zeros.
fn compute_principal_coordinates(distances: &DMatrix<f64>) -> [Vec<f64>; 2] {
    let (points, squares) = (distances.nrows(), distances.map(|distance| distance * distance));
    let (means, mean) = (squares.column_mean(), squares.mean());
    let centred = |a, b| -0.5 * (squares[(a, b)] - means[a] - means[b] + mean);
    let mut eigen = DMatrix::from_fn(points, points, centred).symmetric_eigen();
    [(); 2].map(|()| {
        let (largest, value) = eigen.eigenvalues.argmax();
        eigen.eigenvalues[largest] = 0.0;
        let axis = eigen.eigenvectors.column(largest);
        // An eigenvector's sign is arbitrary; fixing it keeps the map from flipping over.
        let scale = value.max(0.0).sqrt().copysign(axis[axis.iamax()]);
        axis.iter()
            .map(|&coordinate| if value > 1e-12 { coordinate * scale } else { 0.0 })
            .collect()
    })
}
