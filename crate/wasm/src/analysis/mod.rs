//! Bindings for describing, exploring and saving models.

mod coding;
mod documents;
mod effects;
mod exports;
mod files;
mod new_text;
mod recipe;
mod topics;
mod trends;

use std::cell::OnceCell;

use js_sys::{Object, Reflect};
use polytopic_core::effects::UnshrunkShares;
use polytopic_core::history::History;
use polytopic_core::model::{Analysis, Model};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::convert::{Error, Result, from_js};

/// A model, with its corpus if it came from training.
#[wasm_bindgen(js_name = Model)]
pub struct ModelHandle(ModelKind, History, OnceCell<UnshrunkShares>);

enum ModelKind {
    Model(Model),
    Analysis(Analysis),
}

impl ModelHandle {
    pub fn new(analysis: Analysis, history: History) -> Self {
        Self(ModelKind::Analysis(analysis), history, OnceCell::new())
    }

    pub fn history(&self) -> &History {
        &self.1
    }

    pub fn model(&self) -> &Model {
        let (ModelKind::Model(model) | ModelKind::Analysis(Analysis { model, .. })) = &self.0;
        model
    }

    fn model_mut(&mut self) -> &mut Model {
        let (ModelKind::Model(model) | ModelKind::Analysis(Analysis { model, .. })) = &mut self.0;
        model
    }

    pub fn analysis(&self) -> Result<&Analysis> {
        match &self.0 {
            ModelKind::Analysis(analysis) => Ok(analysis.complete()?),
            ModelKind::Model(_) => Err(Error::new(
                "invalid-option",
                "a loaded model holds no documents; use the result of train, or infer",
            )),
        }
    }
}

impl ModelHandle {
    /// They are computed on first use, and kept: a page asks for many effects of one analysis.
    fn get_unshrunk_shares(&self) -> Result<&UnshrunkShares> {
        if let Some(shares) = self.2.get() {
            return Ok(shares);
        }
        let shares = UnshrunkShares::new(self.model(), self.analysis()?.corpus.document_terms())?;
        Ok(self.2.get_or_init(|| shares))
    }
}

/// A plain object, for results that hold typed arrays, which serde would write number by number.
fn create_object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        drop(Reflect::set(&object, &JsValue::from_str(name), value));
    }
    object.into()
}

/// Copies floats out of the module's memory.
fn to_float32_array(values: &[f32]) -> JsValue {
    js_sys::Float32Array::from(values).into()
}

fn to_uint32_array(values: &[u32]) -> JsValue {
    js_sys::Uint32Array::from(values).into()
}

/// Reads one argument strictly: wasm-bindgen would take "3" or 2.5 for a whole number.
fn parse_argument<T: DeserializeOwned>(name: &str, value: JsValue) -> Result<T> {
    from_js(value).map_err(|error| {
        Error::new(error.code, error.message.replacen("options", &format!("`{name}`"), 1))
    })
}
