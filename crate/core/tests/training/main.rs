//! Training, checked against planted answers and outside references.

mod accelerations;
mod added_documents;
mod edges;
mod embeddings;
mod languages;
mod mean_field;
mod planted;
mod progress;
mod recovery;
mod refining;
mod repeatability;
mod restarts;
mod seed_support;
mod seeds;
mod topic_count;
