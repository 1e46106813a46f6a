//! Documents as sequences of surface form ids, before a vocabulary exists.

use std::sync::Arc;

use super::block::{Block, BlockInput, PassageSpan, iterate_passages};
use super::config::AnalyzerConfig;
use super::document_text::{Content, DocumentText};
use super::interner::Interner;
use crate::corpus::embeddings::Embeddings;
use crate::corpus::error::CorpusError;
use crate::runtime::{OutOfMemory, parallel, try_reserve, try_with_capacity};

/// The bytes or tokens per parallel task.
const BLOCK_SIZE: usize = 1 << 16;
/// The number of blocks that are tokenized between two merges of their new forms.
const BLOCKS_PER_WAVE: usize = 32;
const MAX_LANGUAGES: usize = 250;

/// Accepts documents in batches. It stores four bytes per token, and no text.
#[derive(Clone, Debug)]
pub struct TokenizedCorpus {
    /// The distinct surface forms.
    pub(crate) forms: Interner,
    /// The languages that documents name.
    pub(crate) language_names: Interner,
    pub(crate) blocks: Vec<Block>,
    pub(crate) document_count: usize,
    pub(crate) is_aligned: bool,
    /// Whether the order of each document's texts is the user's order of languages.
    pub(crate) has_language_order: bool,
    /// Whether filtered tokens stay in place, so that tokens can be paired with their offsets, or
    /// joined into compounds.
    pub(crate) preserves_positions: bool,
    pub(crate) registered_form_ids: Vec<u32>,
    pub(crate) config: AnalyzerConfig,
    pub(crate) embeddings: Option<Arc<Embeddings>>,
}

impl TokenizedCorpus {
    pub(crate) fn new(config: &AnalyzerConfig) -> Self {
        Self {
            forms: Interner::default(),
            language_names: Interner::default(),
            blocks: Vec::new(),
            document_count: 0,
            is_aligned: false,
            has_language_order: false,
            preserves_positions: false,
            registered_form_ids: Vec::new(),
            config: config.clone(),
            embeddings: None,
        }
    }

    pub fn document_count(&self) -> usize {
        self.document_count
    }

    /// Call it after the last document. In a new corpus, each common language then gets its own vocabulary.
    pub fn set_embeddings(&mut self, embeddings: Embeddings) -> Result<(), CorpusError> {
        if embeddings.rows().len() != self.document_count {
            return Err(CorpusError::InvalidEmbeddings {
                expected: format!("an embedding for each of {} documents", self.document_count),
                given: embeddings.rows().len().to_string(),
            });
        }
        self.embeddings = Some(Arc::new(embeddings));
        Ok(())
    }

    pub fn embeddings(&self) -> Option<&Embeddings> {
        self.embeddings.as_deref()
    }

    /// Declares that the documents are aligned, even if each has only one text.
    pub fn mark_aligned(&mut self) {
        self.is_aligned = true;
    }

    /// Declares that each document lists its texts in the user's order of languages, as the
    /// columns of a table do. Texts that were joined from separate rows have no such order.
    pub fn mark_language_order(&mut self) {
        self.has_language_order = true;
    }

    /// Assigns the next ids to `tokens`, for [`Content::TokenIds`].
    pub fn register_tokens<'a>(
        &mut self,
        tokens: impl ExactSizeIterator<Item = &'a str>,
    ) -> Result<(), OutOfMemory> {
        try_reserve(&mut self.registered_form_ids, tokens.len())?;
        self.forms.try_reserve(tokens.len(), 0)?;
        for token in tokens {
            self.registered_form_ids.push(self.forms.try_intern(0, token)?);
        }
        Ok(())
    }

    /// Adds a document for each text.
    pub fn push_texts(&mut self, texts: &[impl AsRef<str>]) -> Result<(), CorpusError> {
        let texts = texts.iter().zip(self.document_count..).map(|(text, document_index)| {
            DocumentText { document_index, language: None, content: Content::Text(text.as_ref()) }
        });
        self.push(&texts.collect::<Vec<_>>())
    }

    /// Tokenizes a batch in parallel.
    pub fn push(&mut self, texts: &[DocumentText]) -> Result<(), CorpusError> {
        for text in texts {
            self.document_count = self.document_count.max(text.document_index + 1);
            text.language.map(|name| self.language_names.intern(0, name));
        }
        if self.language_names.len() > MAX_LANGUAGES {
            return Err(CorpusError::TooManyLanguages { limit: MAX_LANGUAGES });
        }
        let blocks = split_blocks(texts);
        let mut rest = blocks.as_slice();
        // Early waves are small: most forms are still new, and every block would intern them again.
        while let Some(wave) = rest
            .split_off(..rest.len().min(BLOCKS_PER_WAVE).min(2 + self.blocks.len()))
            .filter(|wave| !wave.is_empty())
        {
            let Self { forms, language_names, registered_form_ids, config, .. } = &*self;
            let input = BlockInput { forms, language_names, registered_form_ids, config };
            self.merge(parallel::try_map(wave, |texts| Block::tokenize(&input, texts))?)?;
        }
        Ok(())
    }

    /// Interns the new forms of each block of `wave`, and rewrites its local ids.
    fn merge(&mut self, wave: Vec<(Block, Interner)>) -> Result<(), OutOfMemory> {
        let (first, mut ids) = (self.blocks.len(), Vec::new());
        for (block, new_forms) in wave {
            self.forms.try_reserve(new_forms.len(), new_forms.byte_count())?;
            self.forms
                .intern_all(new_forms.strings(), ids.push_mut(try_with_capacity(new_forms.len())?));
            self.blocks.push(block);
        }
        let changed = self.blocks[first..].iter_mut().zip(&ids).filter(|(_, ids)| !ids.is_empty());
        parallel::for_each(changed, |(block, ids)| block.renumber(ids));
        Ok(())
    }

    /// Iterates over all passages and their tokens, in insertion order.
    pub(crate) fn passages(&self) -> impl Iterator<Item = (&PassageSpan, &[u32])> {
        iterate_passages(&self.blocks)
    }

    pub(crate) fn passage_count(&self) -> usize {
        self.blocks.iter().map(|block| block.passages.len()).sum()
    }

    /// Returns one partition of the blocks per thread, or fewer if the token count does not justify
    /// that many tables of `table_length`. Results must not depend on the partitioning.
    pub(crate) fn partition_blocks(&self, table_length: usize) -> std::slice::Chunks<'_, Block> {
        let tokens: usize = self.passages().map(|(_, tokens)| tokens.len()).sum();
        let partition_count =
            (tokens / (2 * table_length + BLOCK_SIZE)).clamp(1, rayon::current_num_threads());
        self.blocks.chunks(self.blocks.len().div_ceil(partition_count).max(1))
    }
}

fn split_blocks<'a, 'b>(texts: &'a [DocumentText<'b>]) -> Vec<&'a [DocumentText<'b>]> {
    let mut size = 0;
    let ends_block = |text: &DocumentText| {
        size = if size >= BLOCK_SIZE { 0 } else { size } + text.content.size() + 1;
        size >= BLOCK_SIZE
    };
    texts.split_inclusive(ends_block).collect()
}
