//! The special functions of the inner loops, four values at a time.

use wide::f32x4;

use super::kernels::floats_mut;

/// Two factors this small still multiply to a normal `f32`; denormals would be slow.
const LOG_FLOOR: f32 = -41.0;

/// An argument moved up by 4, to where Stirling's series holds to single precision.
struct Shifted {
    log: f32x4,
    inverse: f32x4,
    /// x(x+1)(x+2)(x+3), in two halves so that it cannot overflow.
    products: [f32x4; 2],
    /// 1/x + 1/(x+1) + 1/(x+2) + 1/(x+3).
    reciprocals: f32x4,
}

impl Shifted {
    #[inline(always)]
    fn new(x: f32x4) -> Self {
        let outer = x * (x + 3.0);
        let inner = outer + 2.0;
        let slope = x + x + 3.0;
        Self {
            log: (x + 4.0).ln(),
            inverse: 1.0 / (x + 4.0),
            products: [outer, inner],
            reciprocals: slope / outer + slope / inner,
        }
    }

    /// ψ(x + 4).
    #[inline(always)]
    fn digamma(&self) -> f32x4 {
        let square = self.inverse * self.inverse;
        let series = square * (1.0 / 12.0 - square * (1.0 / 120.0 - square * (1.0 / 252.0)));
        self.log - self.inverse * 0.5 - series
    }
}

/// ψ(x), for positive x.
#[inline]
pub fn digamma(x: f32x4) -> f32x4 {
    let shifted = Shifted::new(x);
    shifted.digamma() - shifted.reciprocals
}

/// ψ(x), and ln Γ(x) − x·ψ(x) + x, which is a cell's part in the entropy of a Dirichlet.
///
/// The three terms of the second are large and nearly cancel, so they are never formed.
#[inline]
pub fn digamma_and_entropy(x: f32x4) -> (f32x4, f32x4) {
    const HALF_LOG_TWO_PI_E: f32 = 1.418_938_5;
    let shifted = Shifted::new(x);
    let (digamma, square) = (shifted.digamma(), shifted.inverse * shifted.inverse);
    let series = shifted.inverse * (1.0 / 6.0 - square * (1.0 / 90.0 - square * (1.0 / 210.0)));
    let at_shifted = HALF_LOG_TWO_PI_E - shifted.log * 0.5 + series;
    let [outer, inner] = shifted.products.map(|product| product * square);
    let log_product = (outer * inner).ln() + shifted.log * 4.0;
    let shift_back = (digamma * 4.0 - log_product) + (x * shifted.reciprocals - 4.0);
    (digamma - shifted.reciprocals, at_shifted + shift_back)
}

/// Turns the first `topics` logarithms into weights whose largest is 1, and zeroes the padding.
/// Returns the logarithm that was divided out.
#[inline]
pub fn exp_rescaled(row: &mut [f32x4], topics: usize) -> f32 {
    floats_mut(row)[topics..].fill(f32::MIN);
    let largest = row.iter().fold(f32x4::splat(f32::MIN), |max, &vector| max.fast_max(vector));
    let largest = largest.to_array().into_iter().fold(f32::MIN, f32::max);
    for vector in row.iter_mut() {
        *vector = (*vector - largest).fast_max(f32x4::splat(LOG_FLOOR)).exp();
    }
    floats_mut(row)[topics..].fill(0.0);
    largest
}

#[cfg(test)]
mod tests {
    use statrs::function::gamma;

    use super::*;
    use crate::math::{floats, padded};

    fn arguments() -> impl Iterator<Item = f32> {
        (-600..=900).map(|step| 10f32.powf(step as f32 / 100.0))
    }

    #[test]
    fn digamma_agrees_with_statrs() {
        for x in arguments() {
            let (fast, exact) = (digamma(f32x4::splat(x)).to_array()[0], gamma::digamma(x.into()));
            assert!((f64::from(fast) - exact).abs() < 1e-6 * exact.abs().max(1.0), "ψ({x})");
        }
    }

    #[test]
    fn entropy_agrees_with_statrs() {
        for x in arguments().filter(|&x| x < 1e8) {
            let (fast, x) = (digamma_and_entropy(f32x4::splat(x)).1.to_array()[0], f64::from(x));
            let exact = gamma::ln_gamma(x) - x * gamma::digamma(x) + x;
            assert!((f64::from(fast) - exact).abs() < 1e-5, "at {x}: {fast} for {exact}");
        }
    }

    #[test]
    fn rescaled_weights_agree_with_plain_exponentials() {
        for topics in [1, 2, 3, 5, 1024] {
            let logs: Vec<f32> = (0..topics).map(|topic| -500.0 - (topic % 30) as f32).collect();
            let mut row = padded(&logs);
            assert_eq!(exp_rescaled(&mut row, topics), -500.0);
            for (weight, log) in floats(&row).iter().zip(&logs) {
                assert!((weight / (log + 500.0).exp() - 1.0).abs() < 1e-5);
            }
            assert!(floats(&row)[topics..].iter().all(|&weight| weight == 0.0));
        }
    }
}
