//! Model and analysis files. docs/model-file.md gives their layout.
//!
//! The schemas have types of their own, so that a change to a live struct can't alter a format.

mod coding;
mod container;
mod conversion;
mod embeddings;
mod error;
mod fallible_vec;
pub mod model_file;
mod schema_v1;
mod schema_v2;
mod sections;
mod structure;
mod validation;
mod word_forms;
