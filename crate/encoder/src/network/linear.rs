//! Linear layers as 16-bit dot products, the fastest exact multiplication in WebAssembly SIMD.

use std::array;

use bytemuck::cast;
use wide::{f32x8, i16x16, i32x8};

use super::elementwise::ROUNDING_OFFSET;
use crate::package::{LinearWeights, MAX_WEIGHT_CODE};

/// The outputs that are computed together. Their sums fill 8 of x86's 16 vector registers.
const PANEL_SIZE: usize = 4;

/// Two consecutive weights of each output in a panel, as the halves of an `i32`.
type WeightPairs = [i32; PANEL_SIZE];

pub struct Linear {
    /// Shape: panel × pair of inputs.
    weight_pairs: Vec<WeightPairs>,
    scales: Vec<[f32; PANEL_SIZE]>,
    biases: Vec<[f32; PANEL_SIZE]>,
    /// The largest input code at which no sum can overflow.
    max_input_code: f32,
}

impl Linear {
    pub fn new(LinearWeights { weights, biases }: &LinearWeights) -> Self {
        let input_size = weights.column_count();
        let mut weight_pairs =
            Vec::with_capacity(weights.row_count() / PANEL_SIZE * input_size / 2);
        let mut scales = Vec::new();
        for first_row in (0..weights.row_count()).step_by(PANEL_SIZE) {
            let rows: [_; PANEL_SIZE] =
                array::from_fn(|index| weights.get_codes(first_row + index));
            scales.push(rows.map(|(_, scale)| scale));
            weight_pairs.extend((0..input_size).step_by(2).map(|index| {
                rows.map(|(codes, _)| {
                    i32::from(codes[index] as i8) & 0xffff | i32::from(codes[index + 1] as i8) << 16
                })
            }));
        }
        let max_input_code = (i32::MAX / MAX_WEIGHT_CODE / input_size as i32).min(i16::MAX.into());
        let biases = biases.as_chunks().0.to_vec();
        Self { weight_pairs, scales, biases, max_input_code: max_input_code as f32 }
    }

    /// Multiplies the block `inputs`, and calls `store` with each of `outputs` and its result.
    /// `input_codes` is scratch space.
    #[inline(always)]
    pub fn apply(
        &self,
        inputs: &[f32x8],
        input_codes: &mut Vec<i16x16>,
        outputs: &mut [f32x8],
        store: impl Fn(&mut f32x8, f32x8),
    ) {
        let input_scales = self.quantize_inputs(inputs, input_codes);
        let panels = self.weight_pairs.chunks_exact(input_codes.len());
        let parameters = self.scales.iter().zip(&self.biases);
        let output_panels = outputs.as_chunks_mut::<PANEL_SIZE>().0;
        for ((panel, (scales, biases)), outputs) in panels.zip(parameters).zip(output_panels) {
            let sums = multiply_panel(panel, input_codes);
            for index in 0..PANEL_SIZE {
                let product = sums[index].round_float() * input_scales * scales[index];
                store(&mut outputs[index], product + biases[index]);
            }
        }
    }

    /// Interleaves pairs of features as 16-bit codes, and returns each token's scale.
    fn quantize_inputs(&self, inputs: &[f32x8], codes: &mut Vec<i16x16>) -> f32x8 {
        let max_magnitudes =
            inputs.iter().fold(f32x8::splat(1e-12), |max, x| max.fast_max(x.abs()));
        let inverse_scales = self.max_input_code / max_magnitudes;
        let round = |value: f32x8| cast::<_, i32x8>(value * inverse_scales + ROUNDING_OFFSET);
        codes.clear();
        codes.extend(inputs.as_chunks().0.iter().map(|&[low, high]| {
            cast::<_, i16x16>(round(low) & i32x8::splat(0xffff) | round(high) << 16_i32)
        }));
        max_magnitudes / self.max_input_code
    }
}

/// Nearly all of the encoder's time is spent here. Unrolling the loop makes V8 spill registers.
#[inline(never)]
fn multiply_panel(panel: &[WeightPairs], input_codes: &[i16x16]) -> [i32x8; PANEL_SIZE] {
    let mut sums = [i32x8::ZERO; PANEL_SIZE];
    for (weight_pairs, input_pair) in panel.iter().zip(input_codes) {
        for (sum, &weight_pair) in sums.iter_mut().zip(weight_pairs) {
            *sum += input_pair.dot(cast(i32x8::splat(weight_pair)));
        }
    }
    sums
}
