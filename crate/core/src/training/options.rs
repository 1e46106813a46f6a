//! Training options as users give them, and their checks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::TrainError;
use super::seed_words::{SeedCategory, SeedLists};
use crate::model::Method;
use crate::optimizers::{Accelerations, MAX_TOPICS};
use crate::priors::PriorLearning;
use crate::variables::Variables;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TrainOptions {
    /// From 1 to 1,024, or "auto" to let the data choose. The default is 20.
    #[cfg_attr(feature = "typescript", tsify(type = "number | \"auto\""))]
    pub topics: TopicsOption,
    pub method: Method,
    /// A whole number. The default is 1, so runs repeat.
    pub random_seed: f64,
    /// A cap. Training stops by itself when it has converged. The default is 1,000.
    pub max_passes: f64,
    /// How many times to train, from different starts. More than 1 gives each topic a stability.
    pub starts: f64,
    pub combine_starts: CombineStarts,
    /// Words to grow topics from. These topics come first.
    pub seed_words: Vec<SeedCategory>,
    /// How strongly seed words are held in their topics. The default of 1 suits any corpus size.
    pub seed_strength: f64,
    /// Each topic's α at the start, or throughout if it is fixed. The default is 3 / topics.
    pub alpha: Option<f64>,
    pub learn_alpha: PriorLearning,
    /// Each word's η at the start, or throughout if it is not learned. The default is 0.02.
    pub eta: f64,
    pub learn_eta: bool,
    /// An R formula over the documents' variables, such as "party + s(year)", which sets each one's prior.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prevalence: Option<String>,
    /// Learns which topics occur together, and uses that in each document's prior.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub correlated: bool,
    /// What `prevalence` refers to, with a row for each document. The library takes them from `meta`.
    #[serde(skip)]
    pub variables: Arc<Variables>,
    /// For comparisons with the reference preset. It is no option of the library.
    #[serde(skip)]
    pub accelerations: Accelerations,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            topics: TopicsOption::Number(20.0),
            method: Method::default(),
            random_seed: 1.0,
            max_passes: 1000.0,
            starts: 1.0,
            combine_starts: CombineStarts::default(),
            seed_words: Vec::new(),
            seed_strength: 1.0,
            alpha: None,
            learn_alpha: PriorLearning::default(),
            eta: 0.02,
            learn_eta: true,
            prevalence: None,
            correlated: false,
            variables: Arc::default(),
            accelerations: Accelerations::TUNED,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number or \"auto\"")]
pub enum TopicsOption {
    Number(f64),
    Named(String),
}

/// What several starts return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum CombineStarts {
    /// The topics that most starts found, trained on together.
    #[default]
    Consensus,
    /// The start with the highest likelihood.
    Best,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct StabilityCheck {
    /// How many starts to compare, the analysis's own among them. The default is 5.
    pub starts: f64,
}

impl Default for StabilityCheck {
    fn default() -> Self {
        Self { starts: 5.0 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct DictionaryExpansion {
    /// How many words to list for each category and language. The default is 20.
    pub words: f64,
    /// How many starts to compare, the analysis's own among them. The default is 5.
    pub starts: f64,
}

impl Default for DictionaryExpansion {
    fn default() -> Self {
        Self { words: 20.0, starts: 5.0 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct TopicCounts {
    /// The numbers of topics to compare. The default is 5, 10, 20, 40 and 80.
    pub counts: Vec<f64>,
}

impl Default for TopicCounts {
    fn default() -> Self {
        Self { counts: vec![5.0, 10.0, 20.0, 40.0, 80.0] }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Refinement {
    /// Words, or patterns with `*`, to take out of the vocabulary.
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | Record<string, string[]>"))]
    pub remove_words: SeedLists,
    /// New seeds re-fit the topics.
    pub seed_words: Vec<AddedSeeds>,
    /// Lists of topic ids. Each list becomes one topic, with the first's id and all their labels.
    pub merge: Vec<Vec<u32>>,
    /// Trains on after the changes, so that topics and old rows may move.
    pub refit: bool,
    /// Re-fits for this many passes, in place of the default of 6.
    pub passes: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assign: Vec<DocumentAssignment>,
    /// A topic's largest part keeps its id and label. The other topics stay as they are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub split: Vec<TopicSplit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add_topics: Vec<ExampleTopic>,
    /// The variables of the added documents, if the model has a prevalence formula.
    #[serde(skip)]
    pub variables: Arc<Variables>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct DocumentAssignment {
    pub document: u32,
    /// The ids of its topics, if any. Without the list, its correction is withdrawn.
    #[serde(default)]
    pub topic: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct TopicSplit {
    pub topic: u32,
    /// The number of parts. The default is 2.
    #[serde(rename = "into", default = "get_default_part_count")]
    pub part_count: u32,
}

fn get_default_part_count() -> u32 {
    2
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct ExampleTopic {
    pub label: Option<String>,
    /// Rows that the topic starts from, and that are corrected to it.
    pub documents: Vec<u32>,
    /// Rows that it only starts from.
    pub matches: Vec<u32>,
}

/// Seed words for a topic of the model or, without `topic`, for a new one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct AddedSeeds {
    #[serde(default)]
    pub topic: Option<u32>,
    #[serde(default)]
    pub label: Option<String>,
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | Record<string, string[]>"))]
    pub words: SeedLists,
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | Record<string, string[]>"))]
    pub exclude: SeedLists,
}

#[derive(Clone, Copy, Debug)]
pub enum TopicCount {
    Exactly(usize),
    Automatic,
}

impl TrainOptions {
    /// The defaults, with that many topics.
    pub fn topics(count: usize) -> Self {
        Self { topics: TopicsOption::Number(count as f64), ..Self::default() }
    }

    pub(super) fn parse_topic_count(&self) -> Result<TopicCount, TrainError> {
        match &self.topics {
            TopicsOption::Number(count) => {
                parse_integer("topics", *count, 1..=MAX_TOPICS).map(TopicCount::Exactly)
            }
            TopicsOption::Named(name) if name == "auto" => Ok(TopicCount::Automatic),
            TopicsOption::Named(name) => Err(TrainError::InvalidOption {
                name: "topics",
                expected: "a number or \"auto\"".into(),
                given: format!("{name:?}"),
            }),
        }
    }
}

pub(super) const MAX_PASSES: usize = 1_000_000;
pub(super) const MAX_RESTARTS: usize = 50;

pub(super) fn parse_integer(
    name: &'static str,
    value: f64,
    range: RangeInclusive<usize>,
) -> Result<usize, TrainError> {
    let (min, max) = range.into_inner();
    if value.fract() == 0.0 && (min as f64..=max as f64).contains(&value) {
        return Ok(value as usize);
    }
    Err(TrainError::InvalidOption {
        name,
        expected: format!("a whole number from {min} to {max}"),
        given: value.to_string(),
    })
}

pub(super) fn parse_float(
    name: &'static str,
    value: f64,
    range: RangeInclusive<f32>,
) -> Result<f32, TrainError> {
    if range.contains(&(value as f32)) {
        return Ok(value as f32);
    }
    let expected = format!("a number from {} to {}", range.start(), range.end());
    Err(TrainError::InvalidOption { name, expected, given: value.to_string() })
}
