//! The inputs of one optimizer run.

use std::sync::Arc;

use super::accelerations::Accelerations;
use super::convergence::PassLimit;
use crate::math::Matrix;
use crate::model::{Method, TopicParameters};
use crate::priors::{EmbeddingSpace, Priors};
use crate::runtime::OutOfMemory;

pub enum Initialization {
    /// Only the collapsed method starts without topics. Mean-field starts from a few of its passes.
    Fresh(Priors),
    Topics(Method, TopicParameters),
}

impl Initialization {
    pub fn topic_count(&self) -> usize {
        match self {
            Self::Fresh(priors) => priors.topic_count(),
            Self::Topics(_, topics) => topics.topic_count(),
        }
    }
}

#[derive(Clone)]
pub struct OptimizerConfig {
    /// Present exactly if the document prior uses embeddings, or if a fresh run is to give it them.
    pub embedding_space: Option<Arc<EmbeddingSpace>>,
    pub pass_limit: PassLimit,
    pub random_seed: u64,
    pub accelerations: Accelerations,
}

/// A row for each passage. It has spare capacity, since an aligned allocation does not fit a freed
/// block of its own size, and the result's table must fit in its place however full the memory is.
pub async fn create_passage_table(
    passage_count: usize,
    topic_count: usize,
) -> Result<Matrix, OutOfMemory> {
    Matrix::zeros_with_capacity(passage_count, passage_count + passage_count / 64 + 64, topic_count)
        .await
}
