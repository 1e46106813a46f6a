//! Effects of variables on topics' shares and words.

use js_sys::Uint32Array;
use polytopic_core::effects::{self, EffectOptions, Effects, SampleOptions};
use polytopic_core::runtime::try_filled;
use wasm_bindgen::prelude::*;

use super::{ModelHandle, create_object, parse_argument, to_float32_array};
use crate::convert::{Result, to_js};
use crate::variables::{JsVariables, read_variables};

#[wasm_bindgen]
extern "C" {
    /// The library's `SampleQuery`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type SampleQuery;
    #[wasm_bindgen(method, getter)]
    pub fn variables(this: &SampleQuery) -> JsVariables;
    #[wasm_bindgen(method, getter)]
    fn cluster(this: &SampleQuery) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn weights(this: &SampleQuery) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn confidence(this: &SampleQuery) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn among(this: &SampleQuery) -> Option<Uint32Array>;

    /// The library's `EffectQuery`.
    #[wasm_bindgen(extends = SampleQuery, typescript_type = "object")]
    pub type EffectQuery;
    #[wasm_bindgen(method, getter)]
    fn formula(this: &EffectQuery) -> String;
    /// Each variable, followed by its reference level.
    #[wasm_bindgen(method, getter)]
    fn references(this: &EffectQuery) -> Vec<String>;
}

impl SampleQuery {
    pub(super) fn read_sample(&self) -> Result<SampleOptions> {
        Ok(SampleOptions {
            cluster: self.cluster(),
            weights: self.weights(),
            confidence: parse_argument("confidence", self.confidence())?,
            among: self.among().map(copy_indices).transpose()?,
        })
    }
}

impl EffectQuery {
    fn read_options(&self) -> Result<EffectOptions> {
        let mut names = self.references().into_iter();
        let references = std::iter::from_fn(|| names.next().zip(names.next())).collect();
        Ok(EffectOptions { formula: self.formula(), references, sample: self.read_sample()? })
    }
}

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    #[wasm_bindgen(
        js_name = estimateEffects,
        unchecked_return_type = "{ effects: Effect[]; terms: DesignColumn[]; sample: EffectSample }"
    )]
    pub fn estimate_effects(&self, query: &EffectQuery) -> Result<JsValue> {
        to_js(&self.compute_effects(query)?.0)
    }

    #[wasm_bindgen(js_name = predictTopicShares, unchecked_return_type = "Record<'mean' | 'low' | 'high', Float32Array>")]
    pub fn predict_topic_shares(
        &self,
        query: &EffectQuery,
        records: &JsVariables,
    ) -> Result<JsValue> {
        let (variables, records) = (read_variables(&query.variables())?, read_variables(records)?);
        let means = effects::predict_shares(
            self.get_unshrunk_shares()?,
            &variables,
            &query.read_options()?,
            &records,
        )?;
        Ok(create_object(&[
            ("mean", to_float32_array(&means.mean)),
            ("low", to_float32_array(&means.low)),
            ("high", to_float32_array(&means.high)),
        ]))
    }

    #[wasm_bindgen(js_name = compareTopicWords, unchecked_return_type = "GroupWords[]")]
    pub fn compare_topic_words(
        &self,
        topic: JsValue,
        query: &SampleQuery,
        by: &str,
        words: JsValue,
    ) -> Result<JsValue> {
        let (variables, among) = (read_variables(&query.variables())?, query.read_sample()?.among);
        let (topic, words): (u32, u32) =
            (parse_argument("topic", topic)?, parse_argument("words", words)?);
        to_js(&effects::compare_topic_words(
            self.analysis()?,
            topic,
            (&variables, by),
            words as usize,
            among,
        )?)
    }
}

impl ModelHandle {
    pub(super) fn compute_effects(&self, query: &EffectQuery) -> Result<(Effects, EffectOptions)> {
        let (variables, options) = (read_variables(&query.variables())?, query.read_options()?);
        let effects = effects::estimate_effects(
            self.model(),
            self.get_unshrunk_shares()?,
            &variables,
            &options,
        )?;
        Ok((effects, options))
    }
}

pub(super) fn copy_indices(array: Uint32Array) -> Result<Vec<u32>> {
    let mut indices = try_filled(0, array.length() as usize)?;
    array.copy_to(&mut indices);
    Ok(indices)
}
