//! Methods that need the training documents.

use std::ops::Range;

use js_sys::{Int32Array, Uint8Array};
use polytopic_core::evaluation;
use polytopic_core::model::{RowOptions, TopicProportions};
use polytopic_core::query::{DocumentRanker, FindOptions, find_word_ids};
use polytopic_core::storage::model_file;
use wasm_bindgen::prelude::*;

use super::files::load_file;
use super::{
    ModelHandle, ModelKind, create_object, parse_argument, to_float32_array, to_uint32_array,
};
use crate::convert::{Result, from_js, to_js};
use crate::input::CorpusHandle;

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    #[wasm_bindgen(js_name = loadAnalysis)]
    pub fn load_analysis(file: &Uint8Array) -> Result<ModelHandle> {
        load_file(file, |bytes| {
            let (analysis, history) = model_file::load_analysis_with_history(bytes)?;
            Ok(Self::new(analysis, history))
        })
    }

    #[wasm_bindgen(js_name = saveAnalysis)]
    pub fn save_analysis(&self) -> Result<Vec<u8>> {
        Ok(model_file::save_analysis_with_history(self.analysis()?, self.history())?)
    }

    pub fn corpus(&self) -> Result<CorpusHandle> {
        Ok(CorpusHandle::new(self.analysis()?.corpus.clone(), self.history().clone()))
    }

    /// 0 for a loaded model.
    pub fn documents(&self) -> usize {
        if let ModelKind::Analysis(analysis) = &self.0 {
            analysis.corpus.document_terms().document_count()
        } else {
            0
        }
    }

    #[wasm_bindgen(js_name = documentTopics)]
    pub fn document_topics(&self, options: JsValue) -> Result<JsValue> {
        let options: RowOptions = from_js(options)?;
        let rows = self.analysis()?.topic_proportions(options.passages);
        to_proportion_matrix(&rows, rows.range(&options)?)
    }

    #[wasm_bindgen(js_name = topTopics)]
    pub fn top_topics(&self, options: JsValue) -> Result<JsValue> {
        let (analysis, options): (_, RowOptions) = (self.analysis()?, from_js(options)?);
        let rows = analysis.topic_proportions(options.passages);
        let range = rows.range(&options)?;
        let top = rows.find_top_topics(range.clone());
        let certainty = analysis.certainty.as_ref().map(|all| {
            to_float32_array(&range.map(|row| all[rows.document(row)]).collect::<Vec<_>>())
        });
        Ok(create_object(&[
            ("top", Int32Array::from(&top.top[..]).into()),
            ("topShare", to_float32_array(&top.top_share)),
            ("runnerUp", Int32Array::from(&top.runner_up[..]).into()),
            ("runnerUpShare", to_float32_array(&top.runner_up_share)),
            ("tokens", to_uint32_array(&top.tokens)),
            ("certainty", certainty.unwrap_or_default()),
        ]))
    }

    #[wasm_bindgen(unchecked_return_type = "TopicDiagnostics[]")]
    pub fn diagnostics(&self, options: JsValue) -> Result<JsValue> {
        to_js(&evaluation::diagnose(self.analysis()?, &from_js(options)?)?)
    }

    #[wasm_bindgen(js_name = topicDocuments, unchecked_return_type = "Found")]
    pub fn topic_documents(
        &self,
        id: JsValue,
        order: JsValue,
        random_seed: JsValue,
        options: JsValue,
        among: Option<Vec<u32>>,
    ) -> Result<JsValue> {
        let (order, random_seed) =
            (parse_argument("order", order)?, parse_argument("randomSeed", random_seed)?);
        to_js(&self.create_ranker(options, among)?.rank_by_topic(
            parse_argument("id", id)?,
            order,
            random_seed,
        )?)
    }

    #[wasm_bindgen(unchecked_return_type = "Hit[][]")]
    pub fn examples(&self, options: JsValue, among: Option<Vec<u32>>) -> Result<JsValue> {
        to_js(&self.create_ranker(options, among)?.rank_by_each_topic())
    }

    #[wasm_bindgen(js_name = similarDocuments, unchecked_return_type = "Found")]
    pub fn similar_documents(
        &self,
        document: JsValue,
        passage: JsValue,
        options: JsValue,
        among: Option<Vec<u32>>,
    ) -> Result<JsValue> {
        let (document, passage) =
            (parse_argument("document", document)?, parse_argument("passage", passage)?);
        to_js(&self.create_ranker(options, among)?.rank_by_similarity(document, passage)?)
    }

    #[wasm_bindgen(js_name = documentsWithWord, unchecked_return_type = "Found")]
    pub fn documents_with_word(
        &self,
        word: JsValue,
        topic: JsValue,
        options: JsValue,
        among: Option<Vec<u32>>,
    ) -> Result<JsValue> {
        let language = from_js::<FindOptions>(options.clone())?.language;
        let word: String = parse_argument("word", word)?;
        let words = find_word_ids(self.model(), &word, language.as_deref())?;
        to_js(
            &self
                .create_ranker(options, among)?
                .rank_by_terms(&words, parse_argument("topic", topic)?)?,
        )
    }
}

impl ModelHandle {
    pub(super) fn create_ranker(
        &self,
        options: JsValue,
        among: Option<Vec<u32>>,
    ) -> Result<DocumentRanker<'_>> {
        Ok(DocumentRanker::new(self.analysis()?, &from_js(options)?, among.as_deref())?)
    }
}

pub(super) fn to_proportion_matrix(
    rows: &TopicProportions,
    range: Range<usize>,
) -> Result<JsValue> {
    let table = rows.to_matrix(range.clone())?;
    let document_indices =
        || range.clone().map(|row| rows.document(row) as u32).collect::<Vec<_>>();
    Ok(create_object(&[
        ("values", to_float32_array(&table.values)),
        ("rows", range.len().into()),
        ("columns", rows.model.topics.len().into()),
        ("empty", to_js(&table.empty)?),
        (
            "documents",
            if rows.by_passage() {
                to_uint32_array(&document_indices())
            } else {
                JsValue::UNDEFINED
            },
        ),
    ]))
}
