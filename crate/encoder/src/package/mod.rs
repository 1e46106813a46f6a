//! The quantized model: its stored form, and its conversion from a sentence-transformers model.

mod config;
mod files;
mod format;
mod import;
mod quantization;

pub use files::ModelFiles;
pub(crate) use format::{
    Config, LayerNorm, LayerWeights, LinearWeights, PACKAGE_CONTAINER, Package, Pooling,
};
pub use import::pack_model;
pub use quantization::TablePrecision;
pub(crate) use quantization::{MAX_WEIGHT_CODE, QuantizedMatrix};
