//! How topic shares vary with the variables of documents.

mod cluster_adjustment;
mod coefficients;
mod error;
mod intervals;
mod predictions;
mod regression;
#[cfg(test)]
mod regression_tests;
mod sample;
mod trends;
mod unshrunk_shares;
mod word_comparison;

pub use coefficients::{Effect, EffectOptions, Effects, estimate_effects};
pub use error::EffectError;
pub use intervals::MeanShares;
pub use predictions::predict_shares;
pub use sample::{EffectSample, SampleOptions};
pub use trends::{NO_GROUP, TrendCell, TrendVariables, Trends, compute_trends};
pub use unshrunk_shares::UnshrunkShares;
pub use word_comparison::{ComparedWord, GroupWords, compare_topic_words};
