//! A trained model, and inference on new documents.

mod analysis;
mod components;
mod corrections;
mod correlations;
mod error;
mod held_out;
pub mod inference;
mod linear_model;
mod parameters;
mod redaction;
mod top_words;
mod topic;
mod topic_forms;
pub mod topic_matching;
mod topic_model;
mod topic_proportions;
mod training_record;

pub use analysis::{Analysis, PassageTopics};
pub use components::TopicComponents;
pub use corrections::{Correction, Corrections, find_correction};
pub use correlations::compute_topic_correlations;
pub use error::QueryError;
pub use held_out::{HeldOut, score_held_out};
pub use linear_model::LinearModel;
pub use parameters::{TopicParameters, compute_inverse_topic_totals};
pub use redaction::RedactionOptions;
pub use top_words::{find_top_weighted_words, find_top_words};
pub use topic::Topic;
pub use topic_model::{Model, ModelMetadata};
pub use topic_proportions::{
    ProportionMatrix, RowOptions, TopTopics, TopicProportions, find_top_two,
};
pub use training_record::{Method, SeedCategoryRecord, TrainingRecord};
