//! Codes, the review queue and themes.

use polytopic_core::coding;
use wasm_bindgen::prelude::*;

use super::{ModelHandle, parse_argument};
use crate::convert::{Result, to_js};

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    #[wasm_bindgen(js_name = getCodes, unchecked_return_type = "CodedRow[]")]
    pub fn get_codes(&self) -> Result<JsValue> {
        to_js(&coding::code_analysis(self.analysis()?)?)
    }

    #[wasm_bindgen(js_name = getReviewQueue)]
    pub fn get_review_queue(&self, count: JsValue, excluded: &[u32]) -> Result<Vec<u32>> {
        let count: u32 = parse_argument("count", count)?;
        Ok(coding::select_review_queue(self.analysis()?, count as usize, excluded)?)
    }

    #[wasm_bindgen(js_name = setTheme)]
    pub fn set_theme(&mut self, name: JsValue, topics: JsValue) -> Result<()> {
        let name: String = parse_argument("name", name)?;
        let ids: Vec<u32> = parse_argument("topics", topics)?;
        Ok(self.model_mut().set_theme(&name, &ids)?)
    }
}

#[wasm_bindgen(js_name = drawSample)]
pub fn draw_sample(size: u32, count: JsValue, random_seed: JsValue) -> Result<Vec<u32>> {
    let (count, random_seed) =
        (parse_argument("count", count)?, parse_argument("randomSeed", random_seed)?);
    Ok(coding::draw_sample(size, count, random_seed)?)
}

#[wasm_bindgen(js_name = computeWilsonIntervals)]
pub fn compute_wilson_intervals(
    counts: &[u32],
    totals: &[u32],
    confidence: JsValue,
) -> Result<Vec<f64>> {
    let (confidence, mut ends) = (parse_argument("confidence", confidence)?, Vec::new());
    for (&count, &total) in counts.iter().zip(totals) {
        ends.extend(coding::compute_wilson_interval(count, total, confidence)?);
    }
    Ok(ends)
}
