//! The token sequences that a corpus was built from, so that it can be built again with more phrases.

use std::sync::Arc;

use super::analyzer::block::{Block, PassageSpan};
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::options::CorpusOptions;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_collect, try_with_capacity};

/// Set on the first unit of a token that takes two.
const LONG_TOKEN_FLAG: u16 = 1 << 15;

/// The operations that gave a corpus. They are held in memory only, and never stored.
#[derive(Debug)]
pub(crate) enum CorpusSource {
    Built {
        options: Box<CorpusOptions>,

        documents: PackedCorpus,
    },
    /// `words` has the vocabulary index and key of each removed word.
    WithoutWords {
        parent: Arc<Self>,
        words: Vec<(u32, String)>,
    },
    WithDocuments {
        parent: Arc<Self>,
        documents: PackedCorpus,
    },
}

/// A tokenized corpus in about two bytes per token.
#[derive(Debug)]
pub(crate) struct PackedCorpus {
    /// It has no blocks.
    header: TokenizedCorpus,
    blocks: Vec<PackedBlock>,
}

#[derive(Debug)]
pub(crate) struct PackedBlock {
    units: Vec<u16>,
    passages: Vec<PassageSpan>,
}

/// Copies the tokens of `tokenized`. Call it before `TermTable::resolve` rewrites them.
pub(crate) fn pack_blocks(tokenized: &TokenizedCorpus) -> Result<Vec<PackedBlock>, OutOfMemory> {
    parallel::try_map(&tokenized.blocks, |block| {
        // The rotation moves the phrase boundary flag to the lowest bit. Frequent forms have low ids.
        let values = block.tokens.iter().map(|token| token.rotate_left(1));
        let is_long = |value: &u32| *value >= u32::from(LONG_TOKEN_FLAG);
        let mut units = try_with_capacity(values.len() + values.clone().filter(is_long).count())?;
        for value in values {
            if is_long(&value) {
                units.push((value >> 16) as u16 | LONG_TOKEN_FLAG);
            }
            units.push(value as u16);
        }
        Ok(PackedBlock { units, passages: try_collect(block.passages.iter().cloned())? })
    })
}

impl PackedCorpus {
    /// `blocks` are those that `pack_blocks` returned for `tokenized`.
    pub fn new(tokenized: TokenizedCorpus, blocks: Vec<PackedBlock>) -> Self {
        Self { header: TokenizedCorpus { blocks: Vec::new(), ..tokenized }, blocks }
    }

    pub fn unpack(&self) -> Result<TokenizedCorpus, OutOfMemory> {
        let mut blocks = Vec::new();
        for PackedBlock { units, passages } in &self.blocks {
            let mut tokens = try_with_capacity(units.len())?;
            let mut units = units.iter();
            while let Some(&unit) = units.next() {
                let mut value = u32::from(unit & !LONG_TOKEN_FLAG);
                if unit & LONG_TOKEN_FLAG != 0 {
                    value = value << 16 | units.next().map_or(0, |&low| u32::from(low));
                }
                tokens.push(value.rotate_right(1));
            }
            blocks.push(Block { tokens, passages: try_collect(passages.iter().cloned())? });
        }
        let forms = &self.header.forms;
        ensure_available_for(&[(forms.len(), 64), (forms.byte_count(), 1)])?;
        Ok(TokenizedCorpus { blocks, ..self.header.clone() })
    }
}
