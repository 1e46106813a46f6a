//! The steps of a job, as JavaScript sees them.

use polytopic_core::training::Step;
use wasm_bindgen::JsValue;

use crate::convert::{Result, to_js};

/// A step's progress for JavaScript. The last step leaves its value in `result`.
pub fn convert_step<T>(step: Step<T>, result: &mut Option<T>) -> Result<JsValue> {
    match step {
        Step::Working(progress) => to_js(&progress),
        Step::Finished(value) => {
            *result = Some(value);
            Ok(JsValue::UNDEFINED)
        }
    }
}
