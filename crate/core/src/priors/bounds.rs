//! The limits of prior values.

/// For every prior, given or learned. Within it no weight leaves the range of `f32`.
pub const PRIOR_RANGE: std::ops::RangeInclusive<f32> = 1e-6..=1e6;
/// A lower learned value would keep an emptied topic from recovering.
pub const MIN_LEARNED_PRIOR: f64 = 1e-4;
/// Above this, the data shows no variation that the prior could fit.
pub const MAX_LEARNED_PRIOR: f64 = 100.0;

pub fn clamp_learned_prior(value: f64) -> f32 {
    value.clamp(MIN_LEARNED_PRIOR, MAX_LEARNED_PRIOR) as f32
}
