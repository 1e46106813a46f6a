//! Text to token ids.

use serde_json::Value;
use tokenizers::{EncodeOptions, TruncationParams};

use crate::error::{Error, Result};
use crate::normalizer::Normalizer;
use crate::package::Package;

/// About twice the usual length of a token, so that one prefix of a long text is nearly always enough.
const PREFIX_BYTES_PER_TOKEN: usize = 8;

pub struct Tokenizer {
    normalizer: Option<Normalizer>,
    pipeline: tokenizers::Tokenizer,
    options: EncodeOptions,
    lowercase: bool,
    max_tokens: usize,
    embedding_count: usize,
}

impl Tokenizer {
    pub fn new(package: &Package) -> Result<Self> {
        let (normalizer, pipeline) = parse_tokenizer(&package.tokenizer_json)
            .map_err(|error| Error::unsupported(format!("cannot use tokenizer.json: {error}")))?;
        let max_tokens = package.config.max_tokens;
        let special_count = pipeline.get_post_processor().single().n_special();
        if !(1..max_tokens).contains(&special_count) {
            return Err(Error::unsupported(format!(
                "tokenizer.json adds {special_count} special tokens to a text; expected at least 1, \
                 and fewer than max_seq_length = {max_tokens}"
            )));
        }
        Ok(Self {
            normalizer,
            pipeline,
            options: EncodeOptions::default()
                .without_padding()
                .with_truncation(TruncationParams::new(max_tokens)),
            lowercase: package.config.lowercase,
            max_tokens,
            embedding_count: package.token_embeddings.row_count(),
        })
    }

    /// Returns from 1 to `max_tokens` ids. No token spans a space, so a prefix that ends at one and
    /// fills `max_tokens` gives the same ids as the whole text.
    pub fn tokenize_text(&self, text: &str) -> Result<Vec<u32>> {
        let mut min_length = self.max_tokens * PREFIX_BYTES_PER_TOKEN;
        loop {
            let rest = text.as_bytes().get(min_length..).unwrap_or_default();
            let space_offset = rest.iter().position(|&byte| byte == b' ');
            let end = space_offset.map_or(text.len(), |offset| min_length + offset);
            let token_ids = self.tokenize_prefix(&text[..end])?;
            if end == text.len() || token_ids.len() == self.max_tokens {
                return Ok(token_ids);
            }
            min_length = end.saturating_mul(4);
        }
    }

    fn tokenize_prefix(&self, text: &str) -> Result<Vec<u32>> {
        let mut text = if self.lowercase { text.to_lowercase() } else { text.to_owned() };
        if let Some(normalizer) = &self.normalizer {
            text = normalizer.normalize_text(&text);
        }
        let encodings = (self.pipeline.encode(text, &self.options).wait())
            .map_err(|error| Error::Tokenization { cause: error.to_string() })?;
        let token_ids = encodings[0].ids();
        match token_ids.iter().find(|&&token_id| token_id as usize >= self.embedding_count) {
            Some(token_id) => Err(Error::Tokenization {
                cause: format!(
                    "it gave the id {token_id}, but the model has {} token embeddings",
                    self.embedding_count
                ),
            }),
            None => Ok(token_ids.to_vec()),
        }
    }
}

fn parse_tokenizer(json: &str) -> tokenizers::Result<(Option<Normalizer>, tokenizers::Tokenizer)> {
    let mut definition: Value = serde_json::from_str(json)?;
    let normalizer = definition.get_mut("normalizer").map_or(Ok(None), Normalizer::extract)?;
    tokenizers::canonicalize_value(&mut definition)?;
    let canonical_json = definition.to_string();
    drop(definition);
    Ok((normalizer, tokenizers::from_json(&canonical_json)?))
}
