//! Intervals and p-values that allow for the topics having been estimated too.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::regression::Contrast;
use super::unshrunk_shares::UnshrunkShares;
use crate::runtime::{OutOfMemory, try_with_capacity};

/// An interval of the scale must stay clear of 0, or that of the effect would be unbounded.
const MAX_SCALE_MARGIN: f64 = 0.7;

/// All but `estimate` are NaN where the variance can't be estimated.
pub(super) struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
    /// Under the hypothesis of no effect, where the scale does not matter.
    pub standard_error: f64,
}

pub(super) struct IntervalEstimator<'a> {
    shares: &'a UnshrunkShares,
    /// The probability below an interval's upper end.
    probability: f64,
    normal_quantile: f64,
    /// A quantile is slow to find, and the cells of a trend repeat their degrees of freedom.
    t_quantiles: foldhash::HashMap<u32, f64>,
}

impl<'a> IntervalEstimator<'a> {
    pub fn new(shares: &'a UnshrunkShares, confidence: f64) -> Self {
        let probability = 0.5 + confidence / 2.0;
        let normal_quantile = Normal::standard().inverse_cdf(probability);
        Self { shares, probability, normal_quantile, t_quantiles: Default::default() }
    }

    /// Returns an interval for each topic. `is_level` is true for a share, and false for a difference.
    ///
    /// Errors in a topic's words scale its deviations from its overall share, and leak into other
    /// topics. The interval holds the deviations d for which (estimate − d)² is at most
    /// t² · variance + (z · scale error · d)², as Fieller's does for a ratio.
    pub fn compute_intervals(&mut self, contrast: &Contrast, is_level: bool) -> Vec<Interval> {
        let UnshrunkShares { overall_shares, scale_errors, .. } = self.shares;
        let degrees = contrast.degrees_of_freedom as f32;
        let quantile = *self.t_quantiles.entry(degrees.to_bits()).or_insert_with(|| {
            create_t_distribution(degrees.into())
                .map_or(f64::NAN, |t| t.inverse_cdf(self.probability))
        });
        let get_origin = |topic: usize| if is_level { overall_shares[topic] } else { 0.0 };
        let get_deviation = |topic: usize| contrast.estimates[topic] - get_origin(topic);
        let get_leakage = |topic: usize| (scale_errors[topic] * get_deviation(topic)).powi(2);
        let total_leakage: f64 = (0..scale_errors.len()).map(get_leakage).sum();
        let create_interval = |topic: usize| {
            let leakage = overall_shares[topic] * (total_leakage - get_leakage(topic)).max(0.0);
            let standard_error = (contrast.variances[topic] + leakage).sqrt();
            let scale_margin = (self.normal_quantile * scale_errors[topic]).min(MAX_SCALE_MARGIN);
            let (deviation, remainder) = (get_deviation(topic), 1.0 - scale_margin.powi(2));
            let margin = (remainder * (quantile * standard_error).powi(2)
                + (scale_margin * deviation).powi(2))
            .sqrt();
            let [low, high] = [-margin, margin]
                .map(|margin| get_origin(topic) + (deviation + margin) / remainder);
            Interval { estimate: contrast.estimates[topic], low, high, standard_error }
        };
        (0..scale_errors.len()).map(create_interval).collect()
    }
}

/// `statrs` loses digits at many degrees of freedom, where the quantiles no longer change.
fn create_t_distribution(degrees: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, degrees.clamp(1.0, 1e4)).ok()
}

/// Returns the two-sided p-value of the hypothesis that the true value is 0.
pub(super) fn compute_p_value(interval: &Interval, degrees_of_freedom: f64) -> f64 {
    let statistic = (interval.estimate / interval.standard_error).abs();
    let distribution = create_t_distribution(degrees_of_freedom).filter(|_| !statistic.is_nan());
    distribution.map_or(f64::NAN, |t| 2.0 * t.cdf(-statistic.min(1e100)))
}

/// Benjamini and Hochberg's adjustment. NaN stays NaN, and is not counted.
pub(super) fn adjust_p_values(p_values: &[f64]) -> Vec<f64> {
    let count_up_to = |limit: f64| p_values.iter().filter(|&&other| other <= limit).count() as f64;
    let test_count = count_up_to(1.0);
    let scaled: Vec<_> = p_values.iter().map(|&p| p * test_count / count_up_to(p)).collect();
    let find_minimum = |&p: &f64| {
        let larger = p_values.iter().zip(&scaled).filter(|(other, _)| **other >= p);
        larger.fold(f64::NAN, |minimum, (_, &value)| minimum.min(value))
    };
    p_values.iter().map(find_minimum).collect()
}

/// Expected shares, as row-major matrices with a column for each topic, from 0 to 1.
#[derive(Debug, PartialEq)]
pub struct MeanShares {
    pub mean: Vec<f32>,
    /// The bounds of the confidence interval; NaN for a mean of one document or cluster.
    pub low: Vec<f32>,
    pub high: Vec<f32>,
}

impl MeanShares {
    pub(super) fn with_capacity(row_count: usize, topic_count: usize) -> Result<Self, OutOfMemory> {
        let allocate = || try_with_capacity(row_count.saturating_mul(topic_count));
        Ok(Self { mean: allocate()?, low: allocate()?, high: allocate()? })
    }

    pub(super) fn push_row(&mut self, intervals: &[Interval]) {
        for interval in intervals {
            self.mean.push(interval.estimate.clamp(0.0, 1.0) as f32);
            self.low.push(interval.low.clamp(0.0, 1.0) as f32);
            self.high.push(interval.high.clamp(0.0, 1.0) as f32);
        }
    }
}
