//! The operations on a block other than matrix products.

use bytemuck::cast;
use wide::{f32x8, i32x8};

use crate::package::LayerNorm;

/// The tokens in a block.
pub const LANE_COUNT: usize = 8;

/// Adding 1.5 × 2²³ rounds to an integer, and leaves it in the low bits of the mantissa. It takes
/// one instruction, where WebAssembly's saturating conversion takes several.
pub const ROUNDING_OFFSET: f32 = 12_582_912.0;

pub fn apply_layer_norm(block: &mut [f32x8], norm: &LayerNorm) {
    let inverse_size = 1.0 / block.len() as f32;
    let mean = block.iter().fold(f32x8::ZERO, |sum, &value| sum + value) * inverse_size;
    let variance =
        block.iter().fold(f32x8::ZERO, |sum, &value| sum + (value - mean) * (value - mean))
            * inverse_size;
    let inverse_deviation = 1.0 / (variance + norm.epsilon).sqrt();
    for (value, (&weight, &bias)) in block.iter_mut().zip(norm.weights.iter().zip(&norm.biases)) {
        *value = (*value - mean) * inverse_deviation * weight + bias;
    }
}

/// x Φ(x), with erfc(z) ≈ p(z)⁻¹⁶ (Abramowitz and Stegun, 7.1.28).
#[inline(always)]
pub fn compute_gelu(x: f32x8) -> f32x8 {
    const COEFFICIENTS: [f32; 7] =
        [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    // The limit keeps the 16th power finite, and its inverse normal.
    let z = (x.abs() * std::f32::consts::FRAC_1_SQRT_2).fast_min(f32x8::splat(5.0));
    let mut power = evaluate_polynomial(COEFFICIENTS, z);
    for _ in 0..4 {
        power *= power;
    }
    x.fast_max(f32x8::ZERO) - x.abs() * 0.5 / power
}

/// 2ˣ for x ≤ 0, with a relative error under 1e-5. It stops at 2⁻⁶⁰, far above the slow denormals.
#[inline(always)]
pub fn compute_exp2(x: f32x8) -> f32x8 {
    // The Taylor series of 2ᶠ, for |f| ≤ ½.
    const COEFFICIENTS: [f32; 6] =
        [1.3333558e-3, 9.618129e-3, 5.550411e-2, 0.2402265, std::f32::consts::LN_2, 1.0];
    let x = x.fast_max(f32x8::splat(-60.0));
    let rounded = x + ROUNDING_OFFSET;
    let mantissa = evaluate_polynomial(COEFFICIENTS, x - (rounded - ROUNDING_OFFSET));
    cast(cast::<_, i32x8>(mantissa) + (cast::<_, i32x8>(rounded) << 23_i32))
}

/// `coefficients` start at the highest power.
#[inline(always)]
fn evaluate_polynomial<const N: usize>(coefficients: [f32; N], x: f32x8) -> f32x8 {
    coefficients[1..].iter().fold(f32x8::splat(coefficients[0]), |sum, &next| sum * x + next)
}

#[cfg(test)]
mod tests {
    use special::Error;

    use super::*;

    #[test]
    fn gelu_and_exp2_match_double_precision() {
        for x in (-4000..=4000).map(|step| f64::from(step) / 100.0) {
            let gelu = f64::from(compute_gelu(f32x8::splat(x as f32)).to_array()[0]);
            let expected_gelu = x * (1.0 + (x / 2_f64.sqrt()).error()) / 2.0;
            assert!((gelu - expected_gelu).abs() < 1e-5, "gelu({x}) = {gelu}");
            let power = f64::from(compute_exp2(f32x8::splat(-x.abs() as f32)).to_array()[0]);
            assert!((power / (-x.abs()).exp2() - 1.0).abs() < 1e-5, "exp2(-|{x}|) = {power}");
        }
    }
}
