//! A loaded model, and the embeddings that it has computed.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use crate::container::Container;
use crate::error::{Error, Result};
use crate::network::Transformer;
use crate::package::{PACKAGE_CONTAINER, Package, QuantizedMatrix};
use crate::tokenizer::Tokenizer;

/// The names and checksums of the packages that the library's `fetch-encoders.js` writes.
pub const BUILT_IN_ENCODERS: [(&str, u32); 2] =
    [("english", 0x05fd_0fac), ("multilingual", 0x2bdb_8018)];

/// One thread encodes about this many tokens together, which fills nearly all of their blocks.
const BATCH_TOKENS: usize = 128;

/// It holds the package's checksum, and embeddings by their hashes. Raise its version whenever the
/// network's arithmetic changes.
const CACHE_CONTAINER: Container =
    Container { signature: b"PTCACHE\x01", description: "the cache of embeddings" };

/// A tokenized text. Texts with the same tokens have the same embedding.
pub struct Sequence {
    pub(crate) hash: u128,
    pub(crate) token_ids: Vec<u32>,
}

pub struct Encoder {
    tokenizer: Tokenizer,
    transformer: Transformer,
    checksum: u32,
    embeddings_by_hash: HashMap<u128, Vec<f32>>,
}

impl Encoder {
    /// Opens the bytes that `pack_model` returned.
    pub fn load(package_bytes: &[u8]) -> Result<Self> {
        let (package, checksum) = PACKAGE_CONTAINER.read_value::<Package>(package_bytes)?;
        Ok(Self {
            tokenizer: Tokenizer::new(&package)?,
            transformer: Transformer::new(package),
            checksum,
            embeddings_by_hash: HashMap::new(),
        })
    }

    /// Identifies the weights, the tokenizer and the configuration, wherever they came from.
    pub fn name(&self) -> String {
        match BUILT_IN_ENCODERS.iter().find(|(_, checksum)| *checksum == self.checksum) {
            Some((name, _)) => name.to_string(),
            None => format!("custom-{:08x}", self.checksum),
        }
    }

    /// The length of an embedding.
    pub fn column_count(&self) -> usize {
        self.transformer.config.hidden_size
    }

    /// The tokens that are read of a text, special tokens included.
    pub fn max_tokens(&self) -> usize {
        self.transformer.config.max_tokens
    }

    pub fn tokenize_texts(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Sequence>> {
        let tokenize = |text: &str| {
            let token_ids = self.tokenizer.tokenize_text(text)?;
            Ok(Sequence { hash: xxh3_128(bytemuck::cast_slice(&token_ids)), token_ids })
        };
        texts.par_iter().map(|text| tokenize(text.as_ref())).collect()
    }

    /// Returns the embeddings computed so far, or only those of `sequences`, for `load_cache`.
    pub fn save_cache(&self, sequences: Option<&[Sequence]>) -> Vec<u8> {
        let cache = &self.embeddings_by_hash;
        let entries: BTreeMap<_, _> = match sequences {
            Some(sequences) => sequences
                .iter()
                .filter_map(|sequence| cache.get_key_value(&sequence.hash))
                .collect(),
            None => cache.iter().collect(),
        };
        CACHE_CONTAINER.write_value(&(self.checksum, entries))
    }

    /// Adds the embeddings that `save_cache` returned for the same model.
    pub fn load_cache(&mut self, bytes: &[u8]) -> Result<()> {
        let ((checksum, entries), _) =
            CACHE_CONTAINER.read_value::<(u32, Vec<(u128, Vec<f32>)>)>(bytes)?;
        if checksum != self.checksum
            || entries.iter().any(|(_, embedding)| embedding.len() != self.column_count())
        {
            return Err(Error::CacheMismatch { name: self.name() });
        }
        self.embeddings_by_hash.extend(entries);
        Ok(())
    }

    pub(crate) fn token_embeddings(&self) -> &QuantizedMatrix {
        &self.transformer.token_embeddings
    }

    pub(crate) fn find_embedding(&self, sequence: &Sequence) -> Option<&[f32]> {
        self.embeddings_by_hash.get(&sequence.hash).map(Vec::as_slice)
    }

    /// Computes the embeddings that `find_embedding` lacks. `sequences` should be sorted longest
    /// first, so that the threads finish together.
    pub(crate) fn encode_sequences(&mut self, sequences: &[&Sequence]) {
        let missing: Vec<_> =
            sequences.iter().filter(|sequence| self.find_embedding(sequence).is_none()).collect();
        let mut batches: Vec<Vec<&Sequence>> = Vec::new();
        let mut batch_tokens = BATCH_TOKENS;
        for sequence in missing {
            if batch_tokens + sequence.token_ids.len() > BATCH_TOKENS {
                batches.push(Vec::new());
                batch_tokens = 0;
            }
            batch_tokens += sequence.token_ids.len();
            batches.last_mut().expect("a batch was pushed").push(sequence);
        }
        let embeddings: Vec<_> = (batches.par_iter().with_max_len(1))
            .flat_map_iter(|batch| {
                let token_ids: Vec<_> =
                    batch.iter().map(|sequence| &sequence.token_ids[..]).collect();
                let hashes = batch.iter().map(|sequence| sequence.hash);
                hashes.zip(self.transformer.embed_sequences(&token_ids))
            })
            .collect();
        self.embeddings_by_hash.extend(embeddings);
    }
}
