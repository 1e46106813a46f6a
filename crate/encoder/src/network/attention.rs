//! Multi-head self-attention within one text.

use std::ops::Range;

use wide::f32x8;

use super::elementwise::{LANE_COUNT, compute_exp2};
use crate::package::Config;

/// The keys, or features of the values, that are multiplied together.
const PANEL_SIZE: usize = 4;

/// One head's operands for one text.
#[derive(Default)]
pub struct AttentionScratch {
    /// Shape: panel of tokens × feature.
    keys: Vec<[f32; PANEL_SIZE]>,
    /// Shape: panel of features × token.
    values: Vec<[f32; PANEL_SIZE]>,
    /// For each key, the weight that each query of a block gives it.
    weights: Vec<f32x8>,
}

impl AttentionScratch {
    /// Writes the lanes of `context` that belong to the text at `tokens`. A block of `projections`
    /// has the queries, keys and values.
    pub fn attend(
        &mut self,
        config: &Config,
        tokens: Range<usize>,
        projections: &[f32x8],
        context: &mut [f32x8],
    ) {
        let (hidden_size, head_size) = (config.hidden_size, config.hidden_size / config.head_count);
        for head_start in (0..hidden_size).step_by(head_size) {
            let get_head = |block_index: usize, projection_index: usize| {
                let start = (3 * block_index + projection_index) * hidden_size + head_start;
                &projections[start..][..head_size]
            };
            self.keys.resize(tokens.len().div_ceil(PANEL_SIZE) * head_size, [0.0; PANEL_SIZE]);
            self.values.resize(head_size / PANEL_SIZE * tokens.len(), [0.0; PANEL_SIZE]);
            for (position, token) in tokens.clone().enumerate() {
                let (block_index, lane) = (token / LANE_COUNT, token % LANE_COUNT);
                let key_panel = &mut self.keys[position / PANEL_SIZE * head_size..][..head_size];
                for (keys, feature) in key_panel.iter_mut().zip(get_head(block_index, 1)) {
                    keys[position % PANEL_SIZE] = feature.as_array()[lane];
                }
                let value_panels = get_head(block_index, 2).as_chunks::<PANEL_SIZE>().0;
                for (panel_index, features) in value_panels.iter().enumerate() {
                    self.values[panel_index * tokens.len() + position] =
                        features.each_ref().map(|feature| feature.as_array()[lane]);
                }
            }
            for block_index in tokens.start / LANE_COUNT..tokens.end.div_ceil(LANE_COUNT) {
                let lane_mask = f32x8::from_array(std::array::from_fn(|lane| {
                    let is_in_text = tokens.contains(&(block_index * LANE_COUNT + lane));
                    f32::from_bits(if is_in_text { u32::MAX } else { 0 })
                }));
                let outputs = &mut context[block_index * hidden_size + head_start..][..head_size];
                self.attend_block(tokens.len(), get_head(block_index, 0), lane_mask, outputs);
            }
        }
    }

    fn attend_block(
        &mut self,
        token_count: usize,
        queries: &[f32x8],
        lane_mask: f32x8,
        outputs: &mut [f32x8],
    ) {
        self.weights.clear();
        for key_panel in self.keys.chunks_exact(queries.len()) {
            self.weights.extend(multiply_panel(key_panel, queries));
        }
        self.weights.truncate(token_count);

        let max_scores =
            self.weights.iter().fold(self.weights[0], |max, &score| max.fast_max(score));
        let score_scale = std::f32::consts::LOG2_E / (queries.len() as f32).sqrt();
        let mut weight_sums = f32x8::ZERO;
        for weight in &mut self.weights {
            *weight = compute_exp2((*weight - max_scores) * score_scale);
            weight_sums += *weight;
        }

        let inverse_sums = 1.0 / weight_sums;
        let output_panels = outputs.as_chunks_mut::<PANEL_SIZE>().0;
        for (value_panel, outputs) in self.values.chunks_exact(token_count).zip(output_panels) {
            for (output, sum) in outputs.iter_mut().zip(multiply_panel(value_panel, &self.weights))
            {
                *output = lane_mask.bitselect(sum * inverse_sums, *output);
            }
        }
    }
}

#[inline(always)]
fn multiply_panel(panel: &[[f32; PANEL_SIZE]], inputs: &[f32x8]) -> [f32x8; PANEL_SIZE] {
    let mut sums = [f32x8::ZERO; PANEL_SIZE];
    for (factors, &input) in panel.iter().zip(inputs) {
        for (sum, &factor) in sums.iter_mut().zip(factors) {
            *sum += input * factor;
        }
    }
    sums
}
