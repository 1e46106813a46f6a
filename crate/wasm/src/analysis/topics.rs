//! Methods that describe the topics.

use js_sys::Uint8Array;
use polytopic_core::history::History;
use polytopic_core::model::compute_topic_correlations;
use polytopic_core::query;
use polytopic_core::storage::model_file;
use wasm_bindgen::prelude::*;

use super::files::load_file;
use super::{ModelHandle, ModelKind, parse_argument, to_float32_array};
use crate::convert::{Result, from_js, to_js};

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    pub fn load(file: &Uint8Array) -> Result<ModelHandle> {
        load_file(file, |bytes| {
            Ok(Self(
                ModelKind::Model(model_file::load(bytes)?),
                History::default(),
                Default::default(),
            ))
        })
    }

    /// A row for each topic.
    #[wasm_bindgen(js_name = topicCorrelations)]
    pub fn topic_correlations(&self) -> Result<Vec<f32>> {
        Ok(compute_topic_correlations(self.analysis()?)?)
    }

    pub fn save(
        &self,
        #[wasm_bindgen(unchecked_param_type = "RedactionOptions")] options: JsValue,
    ) -> Result<Vec<u8>> {
        let redacted = self.model().redact(&from_js(options)?)?;
        Ok(model_file::save(redacted.as_ref().unwrap_or(self.model()))?)
    }

    #[wasm_bindgen(js_name = rarestWords, unchecked_return_type = "RareWord[]")]
    pub fn rarest_words(&self, count: JsValue) -> Result<JsValue> {
        to_js(&query::find_rarest_words(&self.model().vocabulary, parse_argument("count", count)?))
    }

    #[wasm_bindgen(unchecked_return_type = "ModelSummary")]
    pub fn summary(&self) -> Result<JsValue> {
        to_js(&query::summarize(self.model()))
    }

    #[wasm_bindgen(unchecked_return_type = "TopicDescription[]")]
    pub fn topics(&self, options: JsValue) -> Result<JsValue> {
        to_js(&query::describe_topics(self.model(), &from_js(options)?)?)
    }

    #[wasm_bindgen(js_name = matchTopics, unchecked_return_type = "TopicMatch[]")]
    pub fn match_topics(&self, other: &ModelHandle) -> Result<JsValue> {
        to_js(&self.model().match_topics(other.model())?)
    }

    #[wasm_bindgen(js_name = setLabel)]
    pub fn set_label(&mut self, id: JsValue, label: JsValue) -> Result<()> {
        let label: Option<String> = parse_argument("label", label)?;
        Ok(self.model_mut().set_label(parse_argument("id", id)?, &label.unwrap_or_default())?)
    }

    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn vocabulary(&self, language: JsValue) -> Result<JsValue> {
        to_js(
            &self.model().vocabulary.words()
                [self.model().word_range(self.resolve_language(language)?)],
        )
    }

    #[wasm_bindgen(js_name = topicWords, unchecked_return_type = "Float32Array")]
    pub fn topic_words(&self, language: JsValue) -> Result<JsValue> {
        Ok(to_float32_array(&query::transpose_word_topics(
            self.model(),
            self.resolve_language(language)?,
        )?))
    }

    #[wasm_bindgen(js_name = topicMap, unchecked_return_type = "MapPoint[]")]
    pub fn topic_map(&self, language: JsValue) -> Result<JsValue> {
        let language: Option<String> = parse_argument("language", language)?;
        let languages = self.model().resolve_languages(language.as_deref())?;
        to_js(&query::compute_topic_map(self.model(), languages)?)
    }
}

impl ModelHandle {
    pub(super) fn resolve_language(&self, name: JsValue) -> Result<usize> {
        let name: Option<String> = parse_argument("language", name)?;
        Ok(self.model().resolve_language(name.as_deref())?)
    }
}
