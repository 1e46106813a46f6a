use std::ops::Range;
use std::sync::Arc;

use js_sys::{Array, Uint32Array};
use polytopic_core::corpus::{Corpus, WordId};
use polytopic_core::history::{History, Operation, OperationKind};
use polytopic_core::runtime::try_collect;
use wasm_bindgen::prelude::*;

use super::TokenizedCorpusHandle;
use crate::convert::{Result, from_js, to_js};

/// The most that building a corpus, or recording its history, makes of its word lists.
const OPTION_COPIES: usize = 4;

#[wasm_bindgen(js_name = Corpus)]
pub struct CorpusHandle(Arc<Corpus>, History);

impl CorpusHandle {
    pub fn new(corpus: impl Into<Arc<Corpus>>, history: History) -> Self {
        Self(corpus.into(), history)
    }

    pub fn history(&self) -> &History {
        &self.1
    }

    pub fn corpus(&self) -> &Arc<Corpus> {
        &self.0
    }

    fn get_word_range(&self, language: JsValue) -> Result<Range<usize>> {
        Ok(self.0.vocabulary().word_range(from_js::<Option<String>>(language)?.as_deref())?)
    }
}

#[wasm_bindgen(js_class = Corpus)]
impl CorpusHandle {
    /// Selects the vocabulary of `tokenized`, and consumes it.
    pub fn build(
        tokenized: &mut TokenizedCorpusHandle,
        #[wasm_bindgen(unchecked_param_type = "Encoding | undefined")] encoding: JsValue,
    ) -> Result<Self> {
        let builder = tokenized.take_builder()?;
        builder.options().ensure_memory_for_copies(OPTION_COPIES)?;
        let (options, corpus) = (builder.options().clone(), builder.finish()?);
        options.ensure_memory_for_copies(OPTION_COPIES)?;
        let history =
            History::new(&corpus, &options, tokenized.compute_checksum(), from_js(encoding)?);
        Ok(Self::new(corpus, history))
    }

    #[wasm_bindgen(unchecked_return_type = "CorpusSummary")]
    pub fn summary(&self) -> Result<JsValue> {
        to_js(&self.0.summary())
    }

    #[wasm_bindgen(unchecked_return_type = "CorpusSettings")]
    pub fn settings(&self) -> Result<JsValue> {
        to_js(&self.0.settings())
    }

    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn vocabulary(&self, language: JsValue) -> Result<Array> {
        let words = &self.0.vocabulary().words()[self.get_word_range(language)?];
        Ok(words.iter().map(JsValue::from).collect())
    }

    pub fn counts(&self, language: JsValue) -> Result<Vec<f64>> {
        let counts = &self.0.vocabulary().counts()[self.get_word_range(language)?];
        Ok(try_collect(counts.iter().map(|&count| count as f64))?)
    }

    #[wasm_bindgen(js_name = documentFrequencies)]
    pub fn document_frequencies(&self, language: JsValue) -> Result<Uint32Array> {
        Ok(self.0.vocabulary().document_frequencies()[self.get_word_range(language)?].into())
    }

    #[wasm_bindgen(js_name = wordForms, unchecked_return_type = "WordForm[][]")]
    pub fn describe_forms(&self, language: JsValue) -> Result<JsValue> {
        let vocabulary = self.0.vocabulary();
        vocabulary.ensure_memory_for_copies(1)?;
        let words = self.get_word_range(language)?.map(|word| WordId(word as u32));
        to_js(&words.map(|word| vocabulary.describe_forms(word)).collect::<Vec<_>>())
    }

    #[wasm_bindgen(unchecked_return_type = "Token[]")]
    pub fn tokenize(&self, text: &str, language: JsValue) -> Result<JsValue> {
        to_js(&self.0.vocabulary().tokenize(text, from_js::<Option<String>>(language)?.as_deref())?)
    }

    /// Creates an empty tokenized corpus for `withDocuments`.
    #[wasm_bindgen(js_name = createTokenizedCorpus)]
    pub fn create_tokenized_corpus(&self) -> TokenizedCorpusHandle {
        self.0.vocabulary().create_tokenized_corpus().into()
    }

    #[wasm_bindgen(js_name = withDocuments)]
    pub fn with_documents(&self, tokenized: &mut TokenizedCorpusHandle) -> Result<Self> {
        let input = Some(tokenized.compute_checksum());
        let operation = Operation { input, ..Operation::new(OperationKind::AddDocuments, &()) };
        Ok(Self::new(self.0.with_documents(tokenized.take()?)?, self.1.with_operation(operation)))
    }

    #[wasm_bindgen(js_name = withoutWords)]
    pub fn without_words(&self, words: JsValue, language: JsValue) -> Result<Self> {
        let (words, language): (Vec<String>, Option<String>) =
            (from_js(words)?, from_js(language)?);
        let corpus = self.0.without_patterns(&words, language.as_deref())?;
        let options = serde_json::json!({ "words": words, "language": language });
        Ok(Self::new(
            corpus,
            self.1.with_operation(Operation::new(OperationKind::RemoveWords, &options)),
        ))
    }
}
