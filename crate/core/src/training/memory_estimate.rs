//! The memory that a job will need, estimated before it starts.

use super::config::TrainingConfig;
use super::error::TrainError;
use crate::math::LANES;
use crate::priors::{EmbeddingSpace, estimate_update_bytes};

const MEGABYTE: u64 = 1 << 20;

/// The most bytes that training holds at once, beside the corpus.
fn estimate_bytes(config: &TrainingConfig, topic_count: usize) -> u64 {
    let document_terms = config.corpus.document_terms();
    let row_bytes = (topic_count.next_multiple_of(LANES) * size_of::<f32>()) as u64;
    let word_table = config.corpus.vocabulary().words().len() as u64 * row_bytes;
    let passage_table = document_terms.passage_count() as u64 * row_bytes;
    let restart_count = config.restart_count as u64;
    let restarts =
        if restart_count > 1 { (restart_count + 1) * word_table + passage_table } else { 0 };
    let assignments = 16 * document_terms.entries().len() as u64;
    let samples_and_scratch = 24_000 * row_bytes + 16 * MEGABYTE;
    let prior = document_terms.embeddings().map_or(0, |embeddings| {
        let dimension = embeddings.summary().dimension();
        let directions = 16 * dimension as u64 * row_bytes;
        2 * passage_table
            + directions
            + EmbeddingSpace::estimate_bytes(dimension, document_terms.passage_count())
    });
    let mut structure = 0;
    if config.prevalence.is_some() || config.is_correlated {
        let column_count = config.covariates.as_ref().map_or(0, |matrix| matrix.columns());
        structure = estimate_update_bytes(document_terms.passage_count(), row_bytes, column_count);
    }
    let last_seeded = config.named_topics.iter().rposition(|topic| !topic.seeds.is_empty());
    // The maximum shares, by word id and in the optimizer's order.
    let max_shares = last_seeded.map_or(0, |last| {
        2 * word_table * (last + LANES) as u64 / topic_count.next_multiple_of(LANES) as u64
    });
    assignments
        + max_shares
        + 5 * word_table
        + 2 * passage_table
        + prior.max(if structure > 0 { 2 * passage_table } else { 0 })
        + structure
        + restarts
        + samples_and_scratch
}

/// The most topics, up to `topic_count`, that fit in `available_bytes`.
pub fn find_max_topic_count(
    config: &TrainingConfig,
    topic_count: usize,
    available_bytes: u64,
) -> usize {
    (1..=topic_count)
        .rev()
        .find(|&count| estimate_bytes(config, count) <= available_bytes)
        .unwrap_or(0)
}

pub fn check_memory(
    config: &TrainingConfig,
    topic_count: usize,
    available_bytes: u64,
) -> Result<(), TrainError> {
    let max_topic_count = find_max_topic_count(config, topic_count, available_bytes);
    if max_topic_count == topic_count {
        return Ok(());
    }
    let needed = estimate_bytes(config, topic_count).div_ceil(MEGABYTE);
    Err(TrainError::TooLarge {
        topics: topic_count,
        needed,
        available: available_bytes / MEGABYTE,
        max_topic_count,
    })
}
