//! Version 1: one positional postcard record, followed by raw matrices. These types are frozen.
//! Version 2 reuses those that it did not change as the payloads of its sections.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::fallible_vec;

#[derive(Deserialize)]
pub(super) struct ModelDescription {
    pub vocabulary: VocabularyRecord,
    pub analyzer: AnalyzerRecord,
    pub parameters: ParameterRecord,
}

#[derive(Deserialize)]
pub(super) struct AnalysisDescription {
    pub vocabulary: VocabularyRecord,
    pub analyzer: AnalyzerRecord,
    pub documents: DocumentsRecord,
    pub pruning: PruningRecord,
    pub parameters: ParameterRecord,
    pub certainty: Option<CertaintyRecord>,
}

#[derive(Deserialize)]
pub(super) struct ParameterRecord {
    pub topics: Vec<TopicRecord>,
    pub alpha: Vec<f32>,
    pub eta: Vec<f32>,
    pub training: TrainingRecord,
}

#[derive(Serialize, Deserialize)]
pub(super) struct VocabularyRecord {
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub words: Vec<String>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub stems: Vec<Option<String>>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub counts: Vec<u64>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub document_frequencies: Vec<u32>,
    /// Each language's name and word ids.
    pub languages: Vec<(Option<String>, Range<usize>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AnalyzerRecord {
    pub language: Option<String>,
    pub detects_language: bool,
    pub has_text: bool,
    pub text_filter: TokenFilterRecord,
    pub token_filter: TokenFilterRecord,
    pub stop_lists: Vec<(Option<String>, Vec<String>)>,
    pub keep_words: Vec<String>,
    pub keep_phrases: Vec<String>,
    pub stem: bool,
    pub links: bool,
    /// The language's index, and the keys of the two words.
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub phrases: Vec<(u32, String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TokenFilterRecord {
    pub fold: bool,
    pub stop_words: bool,
    pub phrases: bool,
    pub numbers: NumbersTag,
    pub min_length: u32,
    pub passage_words: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum NumbersTag {
    None,
    Short,
    All,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DocumentsRecord {
    /// Word ids with their counts, passage after passage.
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub entries: Vec<(u32, u32)>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub passage_starts: Vec<usize>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub document_starts: Vec<usize>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub spans: Vec<Range<u32>>,
    /// Each named or detected language, with its number of texts.
    pub languages: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PruningRecord {
    pub min_documents: u32,
    pub min_passages: u32,
    pub max_document_share: Option<f64>,
    pub max_words: Option<u32>,
    pub extra_stop_words: Vec<String>,
    pub common_words: Vec<String>,
    pub removed_words: Vec<String>,
    /// The language's index, and the key.
    pub blocklist: Vec<(u32, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct CertaintyRecord(
    #[serde(deserialize_with = "fallible_vec::deserialize")] pub Vec<f32>,
);

#[derive(Serialize, Deserialize)]
pub(super) struct TopicRecord {
    pub id: u32,
    pub label: Option<String>,
    pub token_counts: Vec<f64>,
    pub seed_word_ids: Vec<u32>,
    pub stability: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TrainingRecord {
    pub method: MethodTag,
    pub random_seed: u32,
    pub restart_count: u32,
    pub automatic_topics: bool,
    pub learn_alpha: PriorLearningTag,
    pub learn_eta: bool,
    pub seed_strength: f32,
    pub passes: u32,
    pub converged: bool,
    pub log_likelihood: f64,
    pub refinements: u32,
    pub next_topic_id: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum MethodTag {
    Collapsed,
    MeanField,
}

#[derive(Serialize, Deserialize)]
pub(super) enum PriorLearningTag {
    Asymmetric,
    Symmetric,
    Fixed,
}
