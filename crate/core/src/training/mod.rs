//! Jobs that turn a corpus and options into an analysis.

mod config;
mod context;
mod error;
mod job;
mod job_state;
mod memory_estimate;
mod options;
mod progress;
mod seed_audit;
mod seed_contexts;
mod seed_prior;
mod seed_words;
#[cfg(test)]
mod step_tests;
mod streamed;
mod tasks;
mod trainer;

pub use error::TrainError;
pub use job::{Job, Step};
pub use options::{
    AddedSeeds, CombineStarts, DictionaryExpansion, DocumentAssignment, ExampleTopic, Refinement,
    StabilityCheck, TopicCounts, TopicSplit, TopicsOption, TrainOptions,
};
pub use progress::{Phase, TrainProgress};
pub use seed_audit::{PatternAudit, SeedAudit, SeedFlag, SeedMatch, SeedOverlap, audit_seeds};
pub use seed_words::{SeedCategory, SeedLists, join_seed_phrases};
pub use streamed::StreamedTraining;
pub use tasks::dictionary_expansion::{ExpandedCategory, LearnedWord};
pub use tasks::refine::Reassignment;
pub use tasks::topic_count_selection::CountScore;
pub use trainer::{Trainer, compare_topic_counts, expand_dictionary, train};
