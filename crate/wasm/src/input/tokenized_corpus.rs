use polytopic_core::corpus::{Content, CorpusBuilder, DocumentText, Embeddings, TokenizedCorpus};
use polytopic_core::history::{InputChecksum, InputHasher};
use polytopic_core::text::segmenter;
use polytopic_wasm_runtime::reserve_heap;
use wasm_bindgen::prelude::*;

use crate::convert::{Error, Result, from_js};

/// A tokenized corpus grows in small blocks, each of which would otherwise grow the memory.
const HEAP_STEP: usize = 16 << 20;

/// The documents for a new corpus, or for an existing vocabulary.
#[wasm_bindgen(js_name = TokenizedCorpus)]
pub struct TokenizedCorpusHandle(Option<Target>, InputHasher);

enum Target {
    Corpus(Box<CorpusBuilder>),
    Vocabulary(Box<TokenizedCorpus>),
}

impl From<TokenizedCorpus> for TokenizedCorpusHandle {
    fn from(tokenized: TokenizedCorpus) -> Self {
        Self(Some(Target::Vocabulary(Box::new(tokenized))), InputHasher::default())
    }
}

fn create_consumed_error() -> Error {
    Error::new("internal", "the tokenized corpus was already consumed")
}

impl TokenizedCorpusHandle {
    /// The documents that were sent, for `Vocabulary::encode` or `Corpus::with_documents`.
    pub fn take(&mut self) -> Result<TokenizedCorpus> {
        match self.0.take() {
            Some(Target::Vocabulary(tokenized)) => Ok(*tokenized),
            _ => Err(create_consumed_error()),
        }
    }

    pub(super) fn take_builder(&mut self) -> Result<CorpusBuilder> {
        match self.0.take() {
            Some(Target::Corpus(builder)) => Ok(*builder),
            _ => Err(create_consumed_error()),
        }
    }

    /// Of the documents that were sent.
    pub fn compute_checksum(&self) -> InputChecksum {
        self.1.compute_checksum()
    }

    fn documents_mut(&mut self) -> Result<&mut TokenizedCorpus> {
        match self.0.as_mut().ok_or_else(create_consumed_error)? {
            Target::Corpus(builder) => Ok(builder.documents_mut()),
            Target::Vocabulary(tokenized) => Ok(tokenized),
        }
    }
}

#[wasm_bindgen(js_class = TokenizedCorpus)]
impl TokenizedCorpusHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "CorpusOptions")] options: JsValue,
    ) -> Result<Self> {
        Ok(Self(
            Some(Target::Corpus(Box::new(CorpusBuilder::new(from_js(options)?)?))),
            InputHasher::default(),
        ))
    }

    /// `joined` has one character after each token, and `lengths` are in UTF-16 units.
    #[wasm_bindgen(js_name = registerTokens)]
    pub fn register_tokens(&mut self, joined: &str, lengths: &[u32]) -> Result<()> {
        let mut rest = joined;
        let tokens = lengths.iter().map(move |&length| {
            let mut units = 0;
            let end = rest.find(|character: char| {
                units += character.len_utf16();
                units > length as usize
            });
            let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
            rest = after.get(1..).unwrap_or_default();
            token
        });
        self.1.register_tokens(tokens.clone())?;
        Ok(self.documents_mut()?.register_tokens(tokens)?)
    }

    /// Adds a batch, laid out as in batch.ts. If it returns the names of dictionaries, nothing was
    /// added, and they must be installed first.
    pub fn push(
        &mut self,
        texts: &[u32],
        text: &[u8],
        tokens: &[u32],
        languages: Vec<String>,
    ) -> Result<Vec<String>> {
        let text =
            str::from_utf8(text).map_err(|cause| Error::new("internal", cause.to_string()))?;
        let unpack_text = |&[document, language, is_text, start, end]: &[u32; 5]| {
            let range = start as usize..end as usize;
            DocumentText {
                document_index: document as usize,
                language: language.checked_sub(1).map(|index| languages[index as usize].as_str()),
                content: if is_text == 1 {
                    Content::Text(&text[range])
                } else {
                    Content::TokenIds(&tokens[range])
                },
            }
        };
        let texts: Vec<DocumentText> = texts.as_chunks().0.iter().map(unpack_text).collect();
        let missing = segmenter::find_missing_dictionaries(
            texts.iter().filter_map(|text| text.content.text()),
        );
        if missing.is_empty() {
            reserve_heap(HEAP_STEP);
            self.documents_mut()?.push(&texts)?;
            self.1.push(&texts)?;
        }
        Ok(missing.into_iter().map(String::from).collect())
    }

    /// Call it after the last batch. `values` has `columns` numbers for each document.
    #[wasm_bindgen(js_name = setEmbeddings)]
    pub fn set_embeddings(
        &mut self,
        values: &[f32],
        columns: usize,
        predicted: &[u8],
        encoder_name: Option<String>,
    ) -> Result<()> {
        let is_predicted: Vec<bool> = predicted.iter().map(|&flag| flag != 0).collect();
        if encoder_name.is_none() {
            self.1.set_embeddings(values);
        }
        let embeddings = Embeddings::new(values, columns, &is_predicted, encoder_name)?;
        Ok(self.documents_mut()?.set_embeddings(embeddings)?)
    }

    /// Declares that documents are records of texts by language, whose key order is meaningful.
    #[wasm_bindgen(js_name = markAligned)]
    pub fn mark_aligned(&mut self) -> Result<()> {
        self.documents_mut()?.mark_aligned();
        self.documents_mut().map(TokenizedCorpus::mark_language_order)
    }
}
