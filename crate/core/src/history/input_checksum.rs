//! Identifies documents without holding their text, and locates a difference between two inputs.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::corpus::{Content, DocumentText};
use crate::runtime::{OutOfMemory, try_reserve};

const MAX_BLOCK_COUNT: usize = 32;
const MAX_LISTED_RANGES: usize = 4;
/// The 64-bit FNV prime. It is odd, so a change of one token always changes the product.
const TOKEN_MULTIPLIER: u64 = 0x100_0000_01b3;

/// The checksums of the documents that one operation read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct InputChecksum {
    pub documents: usize,
    /// Of the texts or tokens, in order. Ids and metadata have no part in it.
    pub checksum: String,
    /// The same for any order of the documents.
    pub unordered_checksum: String,
    /// Of the languages that the documents name.
    pub language_checksum: String,
    /// 16 bits for each of up to 32 equal runs of documents: too few to identify a text.
    pub block_checksums: String,
    /// Of the embeddings, if the documents brought their own.
    #[serde(default)]
    pub embedding_checksum: Option<String>,
}

/// Accumulates an [`InputChecksum`] from the batches that a tokenized corpus receives.
#[derive(Default)]
pub struct InputHasher {
    document_hashes: Vec<u64>,
    /// By the ids of [`Content::TokenIds`].
    token_hashes: Vec<u64>,
    language_sum: u64,
    embedding_hash: Option<u64>,
}

impl InputHasher {
    pub fn register_tokens<'a>(
        &mut self,
        tokens: impl ExactSizeIterator<Item = &'a str>,
    ) -> Result<(), OutOfMemory> {
        try_reserve(&mut self.token_hashes, tokens.len())?;
        self.token_hashes.extend(tokens.map(hash_text));
        Ok(())
    }

    #[inline(never)]
    pub fn push(&mut self, texts: &[DocumentText]) -> Result<(), OutOfMemory> {
        try_reserve(&mut self.document_hashes, texts.len())?;
        for text in texts {
            let length = self.document_hashes.len().max(text.document_index + 1);
            self.document_hashes.resize(length, 0);
            let Some(hash) = self.hash_content(text.content) else { continue };
            let sum = &mut self.document_hashes[text.document_index];
            *sum = sum.wrapping_add(hash);
            if let Some(language) = text.language {
                // The library and the command line spell a region differently.
                let primary_tag = language.split(['-', '_']).next().unwrap_or_default();
                let language_hash = xxh64(primary_tag.to_ascii_lowercase().as_bytes(), hash);
                self.language_sum = self.language_sum.wrapping_add(language_hash);
            }
        }
        Ok(())
    }

    /// An encoder's embeddings follow from the texts, so only the documents' own are hashed.
    pub fn set_embeddings(&mut self, values: &[f32]) {
        self.embedding_hash = Some(xxh64(bytemuck::cast_slice(values), 0));
    }

    /// Returns `None` for blank content, which one reader omits and another keeps.
    fn hash_content(&self, content: Content) -> Option<u64> {
        let combine = |hash: u64, token: u64| hash.wrapping_mul(TOKEN_MULTIPLIER) ^ token;
        match content {
            Content::Text(text) => (!text.trim_start().is_empty()).then(|| hash_text(text)),
            Content::Tokens(tokens) => tokens.iter().copied().map(hash_text).reduce(combine),
            Content::TokenIds(ids) => {
                ids.iter().map(|&id| self.token_hashes[id as usize]).reduce(combine)
            }
        }
    }

    pub fn compute_checksum(&self) -> InputChecksum {
        let hashes = &self.document_hashes;
        let hash_sequence = |hashes: &[u64]| xxh64(bytemuck::cast_slice(hashes), 0);
        let mut block_checksums = String::new();
        for block in hashes.chunks(get_block_length(hashes.len())) {
            block_checksums += &format_hash(hash_sequence(block))[..4];
        }
        InputChecksum {
            documents: hashes.len(),
            checksum: format_hash(hash_sequence(hashes)),
            unordered_checksum: format_hash(
                hashes.iter().fold(0, |sum, hash| hash.wrapping_add(sum)),
            ),
            language_checksum: format_hash(self.language_sum),
            block_checksums,
            embedding_checksum: self.embedding_hash.map(format_hash),
        }
    }
}

impl InputChecksum {
    /// Says how `actual` differs from this input. Both have the same number of documents, and
    /// `first_index` documents precede them.
    pub fn describe_difference(&self, actual: &Self, first_index: usize) -> Option<String> {
        let (first, last) = (first_index + 1, first_index + self.documents);
        if self.checksum == actual.checksum {
            let difference = if self.language_checksum != actual.language_checksum {
                "name other languages"
            } else if self.embedding_checksum != actual.embedding_checksum {
                "not the same embeddings"
            } else {
                return None;
            };
            return Some(format!(
                "documents {first} to {last} have the same texts, but {difference}"
            ));
        }
        if self.unordered_checksum == actual.unordered_checksum {
            return Some(format!(
                "documents {first} to {last} have the same texts, but in another order"
            ));
        }
        let block_length = get_block_length(self.documents);
        let mut ranges: Vec<(usize, usize)> = Vec::new();
        for (index, start) in (first..=last).step_by(block_length).enumerate() {
            let [expected, found] =
                [self, actual].map(|input| input.block_checksums.get(4 * index..4 * index + 4));
            let end = last.min(start + block_length - 1);
            match ranges.last_mut() {
                _ if expected == found => {}
                Some(range) if range.1 + 1 == start => range.1 = end,
                _ => ranges.push((start, end)),
            }
        }
        if ranges.is_empty() || ranges.len() > MAX_LISTED_RANGES {
            ranges = vec![(ranges.first().map_or(first, |range| range.0), last)];
        }
        let mut message = String::from("the text differs");
        for (index, (start, end)) in ranges.into_iter().enumerate() {
            message += if index > 0 { ", and" } else { "" };
            message += &match start == end {
                true => format!(" in document {start}"),
                false => format!(" within documents {start} to {end}"),
            };
        }
        Some(message + &format!(" (checksum {}, not {})", actual.checksum, self.checksum))
    }
}

fn get_block_length(document_count: usize) -> usize {
    document_count.div_ceil(MAX_BLOCK_COUNT).max(1)
}

fn hash_text(text: &str) -> u64 {
    xxh64(text.as_bytes(), 0)
}

pub fn format_hash(hash: u64) -> String {
    format!("{hash:016x}")
}
