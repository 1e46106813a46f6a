//! The contents of a package.

use serde::{Deserialize, Serialize};

use super::quantization::QuantizedMatrix;
use crate::container::Container;

pub const PACKAGE_CONTAINER: Container =
    Container { signature: b"PTENCOD\x01", description: "the encoder's weights file" };

#[derive(Serialize, Deserialize)]
pub struct Package {
    pub config: Config,
    /// A `tokenizer.json`, without white space.
    pub tokenizer_json: String,
    /// Shape: token id × `hidden_size`.
    pub token_embeddings: QuantizedMatrix,
    /// Shape: `max_tokens` × `hidden_size`. It includes the embedding of token type 0.
    pub position_embeddings: Vec<f32>,
    pub embedding_norm: LayerNorm,
    pub layers: Vec<LayerWeights>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub head_count: usize,
    /// Texts are truncated to this many tokens, special tokens included.
    pub max_tokens: usize,
    pub lowercase: bool,
    pub pooling: Pooling,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Pooling {
    Mean,
    FirstToken,
}

#[derive(Serialize, Deserialize)]
pub struct LayerWeights {
    /// The outputs are the queries, then the keys, then the values.
    pub projections: LinearWeights,
    pub attention_output: LinearWeights,
    pub attention_norm: LayerNorm,
    pub intermediate: LinearWeights,
    pub output: LinearWeights,
    pub output_norm: LayerNorm,
}

#[derive(Serialize, Deserialize)]
pub struct LinearWeights {
    /// Shape: outputs × inputs.
    pub weights: QuantizedMatrix,
    pub biases: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct LayerNorm {
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    pub epsilon: f32,
}
