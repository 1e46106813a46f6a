//! Reads a model's configuration files, and rejects what the network does not compute.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::files::{self, ModelFiles};
use super::format::{Config, Pooling};
use crate::error::{Error, Result};

/// The kernels have no remainder loops.
const SIZE_MULTIPLE: usize = 8;
const SUPPORTED_MODULES: [&str; 3] = ["Transformer", "Pooling", "Normalize"];

#[derive(Deserialize)]
pub struct BertConfig {
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    pub num_hidden_layers: usize,
    pub layer_norm_eps: Option<f32>,
}

#[derive(Default, Deserialize)]
struct SentenceConfig {
    max_seq_length: Option<usize>,
    do_lower_case: Option<bool>,
}

#[derive(Default, Deserialize)]
struct TokenizerConfig {
    /// 1e30 stands for no limit.
    model_max_length: Option<f64>,
}

#[derive(Deserialize)]
struct Module {
    #[serde(rename = "type")]
    class_path: String,
}

pub fn read_config(files: &ModelFiles) -> Result<(Config, BertConfig)> {
    check_architecture(files)?;
    let bert: BertConfig = files.parse_json(files::CONFIG)?;
    let (hidden_size, head_count) = (bert.hidden_size, bert.num_attention_heads);
    let head_size = hidden_size.checked_div(head_count).unwrap_or(0);
    let is_aligned = |size: usize| size > 0 && size.is_multiple_of(SIZE_MULTIPLE);
    if !is_aligned(head_size)
        || head_size * head_count != hidden_size
        || !is_aligned(bert.intermediate_size)
    {
        return Err(Error::unsupported(format!(
            "hidden_size = {hidden_size} divided by num_attention_heads = {head_count}, and \
             intermediate_size = {}, must be positive multiples of {SIZE_MULTIPLE}",
            bert.intermediate_size
        )));
    }
    let sentence: SentenceConfig = files.parse_optional_json(files::SENTENCE_CONFIG)?;
    let tokenizer: TokenizerConfig = files.parse_optional_json(files::TOKENIZER_CONFIG)?;
    let max_tokens = sentence
        .max_seq_length
        .or(tokenizer.model_max_length.map(|length| length as usize))
        .unwrap_or(usize::MAX)
        .min(bert.max_position_embeddings);
    let config = Config {
        hidden_size,
        intermediate_size: bert.intermediate_size,
        head_count,
        max_tokens,
        lowercase: sentence.do_lower_case.unwrap_or(false),
        pooling: read_pooling(files)?,
    };
    Ok((config, bert))
}

fn check_architecture(files: &ModelFiles) -> Result<()> {
    let config: Map<String, Value> = files.parse_json(files::CONFIG)?;
    for (key, expected) in
        [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")]
    {
        if let Some(actual) = config.get(key).filter(|actual| *actual != expected) {
            let cause = format!("{key} in config.json is {actual}; expected \"{expected}\"");
            return Err(Error::unsupported(cause));
        }
    }
    for Module { class_path } in files.parse_optional_json::<Vec<Module>>(files::MODULES)? {
        if !SUPPORTED_MODULES.contains(&class_path.rsplit('.').next().unwrap_or_default()) {
            let expected = SUPPORTED_MODULES.join(", ");
            let cause = format!("modules.json lists {class_path}; expected only {expected}");
            return Err(Error::unsupported(cause));
        }
    }
    Ok(())
}

/// A pooling configuration has either a flag for each mode, or the name of one.
fn read_pooling(files: &ModelFiles) -> Result<Pooling> {
    let config: Map<String, Value> = files.parse_optional_json(files::POOLING_CONFIG)?;
    let modes: Vec<&str> = config
        .iter()
        .filter_map(|(key, value)| match key.as_str() {
            "pooling_mode" => Some(value.as_str().unwrap_or("several modes")),
            key => key.strip_prefix("pooling_mode_").filter(|_| *value == true),
        })
        .collect();
    match modes[..] {
        [] | ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["cls" | "cls_token"] => Ok(Pooling::FirstToken),
        _ => Err(Error::unsupported(format!(
            "its pooling is {}; expected mean_tokens or cls_token",
            modes.join(" and ")
        ))),
    }
}
