//! Bindings for the jobs whose result is a plain record, not an analysis.

use polytopic_core::training::{self, Job, TrainOptions};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::memory;
use super::progress::convert_step;
use crate::analysis::ModelHandle;
use crate::convert::{Result, from_js, to_js};
use crate::input::CorpusHandle;
use crate::variables::{JsVariables, read_optional_variables};

/// Runs a step and returns its progress. The last one leaves the result in its argument.
type RunStep = Box<dyn FnMut(&mut Option<JsValue>) -> Result<JsValue>>;

#[wasm_bindgen(js_name = ReportJob)]
pub struct ReportJobHandle {
    run_step: RunStep,
    result: Option<JsValue>,
}

impl<Report: Serialize + 'static> From<Job<Report>> for ReportJobHandle {
    fn from(mut job: Job<Report>) -> Self {
        let run_step = move |result: &mut Option<JsValue>| {
            let mut report = None;
            let progress = convert_step(job.step()?, &mut report);
            *result = report.as_ref().map(to_js).transpose()?;
            progress
        };
        Self { run_step: Box::new(run_step), result: None }
    }
}

#[wasm_bindgen(js_class = ReportJob)]
impl ReportJobHandle {
    /// Its result is a `CountScore[]`.
    #[wasm_bindgen(js_name = compareTopicCounts)]
    pub fn compare_topic_counts(
        corpus: &CorpusHandle,
        #[wasm_bindgen(unchecked_param_type = "TopicCounts")] counts: JsValue,
        #[wasm_bindgen(unchecked_param_type = "TrainOptions")] options: JsValue,
        variables: Option<JsVariables>,
        memory_limit: f64,
    ) -> Result<Self> {
        let options =
            TrainOptions { variables: read_optional_variables(variables)?, ..from_js(options)? };
        let (corpus, memory) = (corpus.corpus().clone(), memory::available(memory_limit));
        Ok(training::compare_topic_counts(corpus, &from_js(counts)?, &options, memory)?.into())
    }

    /// Its result is an `ExpandedCategory[]`.
    #[wasm_bindgen(js_name = expandDictionary)]
    pub fn expand_dictionary(
        analysis: &ModelHandle,
        #[wasm_bindgen(unchecked_param_type = "DictionaryExpansion")] options: JsValue,
        memory_limit: f64,
    ) -> Result<Self> {
        let memory = memory::available(memory_limit);
        Ok(training::expand_dictionary(analysis.analysis()?, &from_js(options)?, memory)?.into())
    }

    #[wasm_bindgen(unchecked_return_type = "TrainProgress | undefined")]
    pub fn step(&mut self) -> Result<JsValue> {
        (self.run_step)(&mut self.result)
    }

    #[wasm_bindgen(getter)]
    pub fn finished(&self) -> bool {
        self.result.is_some()
    }

    #[wasm_bindgen(getter, unchecked_return_type = "unknown")]
    pub fn result(&self) -> JsValue {
        self.result.clone().unwrap_or_default()
    }
}
