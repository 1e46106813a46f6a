//! Softmax regression with offsets and a standard normal prior, by dual coordinate ascent.

use super::features::Features;
use crate::math::{add_scaled, exp_rescaled, floats, padded, sum};
use crate::model::LinearModel;
use crate::runtime::cooperative::{STEP_COST, end_step};

/// More examples need fewer epochs, so the number of updates is about constant.
const UPDATE_COUNT: usize = 12_000;
const EPOCH_RANGE: [usize; 2] = [10, 40];
const MIN_STEP: f32 = 1e-5;

pub struct Example {
    pub features: Features,
    /// By class: the part of its score that is not fitted.
    pub offsets: Vec<f32>,
    /// By class. They sum to 1.
    pub targets: Vec<f32>,
    pub weight: f32,
}

/// Fits `weights`, which must be 0. The result depends slightly on the order of `examples`.
pub async fn fit_softmax_regression(weights: &mut LinearModel, examples: &[Example]) {
    let epoch_count = (UPDATE_COUNT / examples.len().max(1)).clamp(EPOCH_RANGE[0], EPOCH_RANGE[1]);
    let mut duals = vec![vec![0.0; weights.class_count()]; examples.len()];
    let mut cost = 0;
    for _ in 0..epoch_count {
        for (example, duals) in examples.iter().zip(&mut duals) {
            update_example(weights, example, duals);
            let Features { dense, words } = &example.features;
            cost += (2 * duals.len() * (dense.len() + words.len())) as u64;
            if cost > STEP_COST {
                cost = 0;
                end_step().await;
            }
        }
    }
}

/// The weights are the sum of each example's features times its `duals`, which at the optimum are
/// its weighted residuals. The softmax's curvature is at most 1/2, which gives a safe step.
#[inline(never)]
fn update_example(weights: &mut LinearModel, example: &Example, duals: &mut [f32]) {
    let Example { features, offsets, targets, weight } = example;
    let offsets = padded(offsets);
    let mut scores = offsets.clone();
    features.write_scores(weights, &mut scores);
    add_scaled(&mut scores, &offsets, 1.0);
    exp_rescaled(&mut scores, duals.len());
    let (total, rate) = (sum(&scores), (1.0 + weight * features.multiply(features) / 2.0).recip());
    for (class, dual) in duals.iter_mut().enumerate() {
        let step = rate * (weight * (targets[class] - floats(&scores)[class] / total) - *dual);
        if step.abs() > MIN_STEP {
            *dual += step;
            features.add_to(weights, class, step);
        }
    }
}
