//! The record of how a model was trained.

use serde::{Deserialize, Serialize};

use super::topic::Topic;
use crate::priors::PriorLearning;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Zero-order collapsed variational Bayes: the faster method, with the better topics.
    #[default]
    Collapsed,
    /// Mean-field variational Bayes, as in the Mr. LDA paper.
    MeanField,
}

/// How a model was trained: enough for a methods section, and to refine it in the same way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrainingRecord {
    pub method: Method,
    pub random_seed: u32,
    pub starts: u32,
    /// Whether the data chose the number of topics.
    pub automatic_topics: bool,
    pub learn_alpha: PriorLearning,
    pub learn_eta: bool,
    pub seed_strength: f32,
    pub passes: u32,
    /// False if training was stopped, or reached `maxPasses`.
    pub converged: bool,
    /// For each token, in the last pass. It is NaN if training was stopped within its first.
    pub log_likelihood: f64,
    /// How many times the model has been refined.
    pub refinements: u32,
    /// The id that the next new topic would get.
    pub next_topic_id: u32,
    /// In the order given, with those that refinements added.
    #[serde(skip)]
    pub seed_categories: Vec<SeedCategoryRecord>,
}

/// What became of a seed category.
#[derive(Clone, Debug, PartialEq)]
pub struct SeedCategoryRecord {
    /// As it was given. The topic's own label may change.
    pub label: Option<String>,
    /// `None` if the corpus says too little about the category.
    pub topic_id: Option<u32>,
    /// Whether its topic holds only words that occur with its seeds. Merging with a free topic ends that.
    pub is_confined: bool,
}

impl SeedCategoryRecord {
    pub fn from_topic(topic: &Topic) -> Self {
        Self { label: topic.label.clone(), topic_id: Some(topic.id), is_confined: true }
    }
}

impl TrainingRecord {
    pub fn mark_unsupported(&mut self, topic: &Topic) {
        for category in &mut self.seed_categories {
            category.topic_id.take_if(|id| *id == topic.id);
        }
    }

    pub fn is_confined(&self, topic: &Topic) -> bool {
        (self.seed_categories.iter())
            .any(|category| category.is_confined && category.topic_id == Some(topic.id))
    }
}
