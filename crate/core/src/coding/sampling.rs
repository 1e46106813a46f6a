//! Random samples of coded rows, and intervals for the fractions that are counted.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::math::random_stream;
use crate::model::QueryError;
use crate::runtime::{OutOfMemory, try_collect};

/// Draws up to `count` of the indices below `size`, without replacement. A larger sample starts
/// with the smaller one.
pub fn draw_sample(size: u32, count: u32, random_seed: u32) -> Result<Vec<u32>, OutOfMemory> {
    let mut indices = try_collect(0..size)?;
    random_stream(random_seed.into(), &[]).shuffle(&mut indices);
    indices.truncate(count as usize);
    Ok(indices)
}

/// Returns the ends of the Wilson score interval of `count` in `total`.
pub fn compute_wilson_interval(
    count: u32,
    total: u32,
    confidence: f64,
) -> Result<[f64; 2], QueryError> {
    if !(confidence > 0.0 && confidence < 1.0) {
        return Err(QueryError::invalid("confidence", "between 0 and 1", confidence));
    }
    let z = -Normal::standard().inverse_cdf((1.0 - confidence) / 2.0);
    let (successes, failures) = (f64::from(count), f64::from(total) - f64::from(count));
    let radius = z * (successes * failures / f64::from(total.max(1)) + z * z / 4.0).sqrt();
    let compute_end =
        |sign: f64| (successes + z * z / 2.0 + sign * radius) / (f64::from(total) + z * z);
    Ok([
        if count == 0 { 0.0 } else { compute_end(-1.0) },
        if count == total { 1.0 } else { compute_end(1.0) },
    ])
}
