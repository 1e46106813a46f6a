//! Sentence embeddings from BERT models, with 8-bit weights and 16-bit activations.
//!
//! [`pack_model`] quantizes a sentence-transformers model into a package, [`Encoder::load`] opens
//! one, and an [`EncodingJob`] embeds texts in short steps. A text's embedding depends on neither
//! the other texts nor the number of threads.

mod container;
mod encoder;
mod error;
mod job;
mod network;
mod normalizer;
mod package;
mod prediction;
mod tokenizer;
mod vectors;

pub use encoder::{BUILT_IN_ENCODERS, Encoder, Sequence};
pub use error::{Error, Result};
pub use job::{EncodingJob, Progress, Sample};
pub use package::{ModelFiles, TablePrecision, pack_model};
