//! Tokenizes one partition of a batch into form ids, and splits its texts into passages.

use std::ops::Range;

use super::config::AnalyzerConfig;
use super::document_text::{Content, DocumentText};
use super::interner::{Interner, Key, VACANT};
use crate::runtime::{OutOfMemory, try_reserve, try_with_capacity};
use crate::text::{TokenBoundary, Tokenizer, Utf16Offsets, split_passages};

/// Set on a token that follows punctuation. No phrase may cross this boundary.
pub(crate) const PHRASE_BOUNDARY_FLAG: u32 = 1 << 31;
/// The span of a text that is not split into passages.
pub(crate) const WHOLE_TEXT: Range<u32> = 0..u32::MAX;
/// Set on a form id that is local to its block, until the block is merged.
const LOCAL_FORM_FLAG: u32 = 1 << 30;
/// The number of forms per batched lookup.
const BATCH_SIZE: usize = 128;

/// The state of a tokenized corpus that all of a wave's blocks read.
pub(crate) struct BlockInput<'a> {
    pub forms: &'a Interner,
    pub language_names: &'a Interner,
    pub registered_form_ids: &'a [u32],
    pub config: &'a AnalyzerConfig,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub tokens: Vec<u32>,
    pub passages: Vec<PassageSpan>,
}

/// One passage of a `DocumentText`.
#[derive(Clone, Debug)]
pub(crate) struct PassageSpan {
    pub document_index: u32,
    pub language_id: Option<u32>,
    pub is_text: bool,
    pub tokens: Range<usize>,
    /// The token count before filtering.
    pub word_count: usize,
    pub span: Range<u32>,
    /// Index into `TermTable::contexts`. It is set when languages are resolved.
    pub context_index: u32,
}

impl PassageSpan {
    pub fn starts_text(&self) -> bool {
        self.span.start == 0
    }
}

impl Block {
    /// Returns the block, and the forms that `input.forms` lacks. Only those need merging.
    pub fn tokenize(
        input: &BlockInput,
        texts: &[DocumentText],
    ) -> Result<(Self, Interner), OutOfMemory> {
        let mut state = BlockTokenizer {
            forms: input.forms,
            new_forms: Interner::with_capacity(1000),
            tokens: try_with_capacity(
                texts.iter().map(|text| text.content.max_token_count()).sum(),
            )?,
            boundaries: Vec::new(),
            starts: Vec::new(),
            pending_count: 0,
            error: None,
            batch: KeyBatch {
                keys: [Key::default(); BATCH_SIZE],
                boundaries: [TokenBoundary::Space; BATCH_SIZE],
                starts: [0; BATCH_SIZE],
            },
        };
        let (mut passages, mut tokenizer) = (try_with_capacity(texts.len())?, None);
        for text in texts {
            let first = state.tokens.len();
            state.boundaries.clear();
            state.starts.clear();
            match text.content {
                Content::Text(text) => state.tokenize(
                    tokenizer.get_or_insert_with(|| input.config.create_tokenizer()),
                    text,
                ),
                Content::Tokens(given) => {
                    for token in given {
                        let form = state.intern_form(&Key::new(0, token), token);
                        state.tokens.push(form);
                    }
                }
                Content::TokenIds(given) => {
                    let forms =
                        given.iter().map(|&token| input.registered_form_ids[token as usize]);
                    state.tokens.extend(forms);
                }
            }
            state.error.take().map_or(Ok(()), Err)?;
            state.push_passages(input, text, first, &mut passages)?;
        }
        state.tokens.shrink_to_fit();
        Ok((Self { tokens: state.tokens, passages }, state.new_forms))
    }

    /// Replaces each local form id with `ids[local_id]`.
    #[inline(never)]
    pub fn renumber(&mut self, ids: &[u32]) {
        for token in self.tokens.iter_mut().filter(|token| **token & LOCAL_FORM_FLAG != 0) {
            *token = (*token & PHRASE_BOUNDARY_FLAG)
                | ids[(*token & !(PHRASE_BOUNDARY_FLAG | LOCAL_FORM_FLAG)) as usize];
        }
    }
}

/// Iterates over the passages of `blocks`, each with its tokens.
pub(crate) fn iterate_passages(blocks: &[Block]) -> impl Iterator<Item = (&PassageSpan, &[u32])> {
    blocks.iter().flat_map(|block| {
        block.passages.iter().map(|span| (span, &block.tokens[span.tokens.clone()]))
    })
}

/// The state of a block while it is tokenized.
struct BlockTokenizer<'a> {
    forms: &'a Interner,
    new_forms: Interner,
    tokens: Vec<u32>,
    /// One per token of the current text.
    boundaries: Vec<TokenBoundary>,
    starts: Vec<usize>,
    /// The number of keys in `batch` that are not yet interned.
    pending_count: usize,
    batch: KeyBatch,
    /// The first refused allocation. The rest of the text is then skipped.
    error: Option<OutOfMemory>,
}

struct KeyBatch {
    keys: [Key; BATCH_SIZE],
    boundaries: [TokenBoundary; BATCH_SIZE],
    starts: [usize; BATCH_SIZE],
}

impl BlockTokenizer<'_> {
    #[inline(never)]
    fn tokenize(&mut self, tokenizer: &mut Tokenizer, text: &str) {
        tokenizer.tokenize(
            text,
            #[inline(always)]
            |word| {
                let (key, index) = (
                    Key::with_lookahead(0, word.text, word.lookahead),
                    self.pending_count % BATCH_SIZE,
                );
                let KeyBatch { keys, boundaries, starts } = &mut self.batch;
                (keys[index], boundaries[index], starts[index]) =
                    (key, word.boundary, word.span.start);
                self.pending_count = index + 1;
                if self.pending_count == BATCH_SIZE || !key.is_inline() {
                    self.intern_batch(word.text);
                }
            },
        );
        self.intern_batch("");
    }

    /// Only the last key of a batch may be non-inline; `last_form` is then its text.
    #[inline(never)]
    fn intern_batch(&mut self, last_form: &str) {
        let (count, first) = (std::mem::take(&mut self.pending_count), self.tokens.len());
        if self.error.is_none() {
            self.error = (try_reserve(&mut self.tokens, count))
                .and_then(|()| try_reserve(&mut self.boundaries, count))
                .and_then(|()| try_reserve(&mut self.starts, count))
                .err();
        }
        if self.error.is_some() {
            return;
        }
        self.tokens.resize(first + count, VACANT);
        self.forms.probe_first_slots(&self.batch.keys[..count], &mut self.tokens[first..]);
        let mut index = 0;
        while let Some(skipped) = self.tokens[first + index..].iter().position(|&id| id == VACANT) {
            index += skipped;
            self.tokens[first + index] =
                self.intern_form(&self.batch.keys[index].clone(), last_form);
        }
        for (token, &boundary) in self.tokens[first..].iter_mut().zip(&self.batch.boundaries) {
            *token |= PHRASE_BOUNDARY_FLAG * u32::from(boundary > TokenBoundary::Space);
        }
        self.boundaries.extend_from_slice(&self.batch.boundaries[..count]);
        self.starts.extend_from_slice(&self.batch.starts[..count]);
    }

    /// `long_form` is the text of `key`, if the key is not inline.
    #[inline(never)]
    fn intern_form(&mut self, key: &Key, long_form: &str) -> u32 {
        self.forms.find_key(key, long_form).unwrap_or_else(|| {
            let buffer = &mut Default::default();
            let form = if key.is_inline() { key.text(buffer) } else { long_form };
            if self.error.is_none() {
                self.error = self.new_forms.try_reserve(1, form.len()).err();
            }
            if self.error.is_some() {
                0
            } else {
                LOCAL_FORM_FLAG | self.new_forms.intern_key(key, form)
            }
        })
    }

    /// Appends the passages of `text`, whose tokens start at index `first`.
    fn push_passages(
        &mut self,
        input: &BlockInput,
        text: &DocumentText,
        first: usize,
        passages: &mut Vec<PassageSpan>,
    ) -> Result<(), OutOfMemory> {
        let (source, tokens) = (text.content.text(), first..self.tokens.len());
        let passage_words = input.config.get_filter(source.is_some()).passage_words as usize;
        if let Some(split_count) = tokens.len().checked_div(passage_words) {
            let missing_count = tokens.len() - self.boundaries.len();
            try_reserve(&mut self.boundaries, missing_count)?;
            try_reserve(passages, split_count + 1)?;
            self.boundaries.resize(tokens.len(), TokenBoundary::Space);
        }
        let mut span = PassageSpan {
            document_index: text.document_index as u32,
            language_id: text.language.and_then(|name| input.language_names.find(0, name)),
            is_text: source.is_some(),
            tokens: tokens.clone(),
            word_count: 0,
            span: WHOLE_TEXT,
            context_index: 0,
        };
        let mut offsets = source.map(Utf16Offsets::new);
        for word in split_passages(&self.boundaries, passage_words).skip(1) {
            let offset =
                offsets.as_mut().map_or(word as u32, |offsets| offsets.convert(self.starts[word]));
            let previous = (span.tokens.start..tokens.start + word, span.span.start..offset);
            (span.tokens.start, span.span.start) = (previous.0.end, offset);
            passages.push(PassageSpan {
                word_count: previous.0.len(),
                tokens: previous.0,
                span: previous.1,
                ..span
            });
        }
        if !span.starts_text() {
            let end = offsets.zip(source).map(|(mut offsets, text)| offsets.convert(text.len()));
            span.span.end = end.unwrap_or(tokens.len() as u32);
        }
        passages.push(PassageSpan { word_count: span.tokens.len(), ..span });
        Ok(())
    }
}
