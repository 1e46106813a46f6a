//! The files of a sentence-transformers model.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const MODULES: &str = "modules.json";
pub const POOLING_CONFIG: &str = "1_Pooling/config.json";
pub const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";

/// File contents, by their path in the model's directory.
#[derive(Default)]
pub struct ModelFiles(BTreeMap<String, Vec<u8>>);

impl ModelFiles {
    /// The paths that are read. The first three are required.
    pub const PATHS: [&str; 7] =
        [CONFIG, TOKENIZER, WEIGHTS, MODULES, POOLING_CONFIG, SENTENCE_CONFIG, TOKENIZER_CONFIG];

    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.insert(path.to_owned(), bytes);
    }

    pub(super) fn get_bytes(&self, file: &'static str) -> Result<&[u8]> {
        self.0.get(file).map(Vec::as_slice).ok_or(Error::MissingFile { file })
    }

    pub(super) fn parse_json<T: DeserializeOwned>(&self, file: &'static str) -> Result<T> {
        serde_json::from_slice(self.get_bytes(file)?).map_err(|error| Error::damaged(file, error))
    }

    pub(super) fn parse_optional_json<T: DeserializeOwned + Default>(
        &self,
        file: &'static str,
    ) -> Result<T> {
        if self.0.contains_key(file) { self.parse_json(file) } else { Ok(T::default()) }
    }
}
