//! Documents' variables, as the library sends them.

use std::sync::Arc;

use js_sys::{Array, Float64Array, Uint32Array};
use polytopic_core::runtime::{ensure_available_for, try_filled, try_with_capacity};
use polytopic_core::variables::{Formula, Variable, Variables};
use wasm_bindgen::prelude::*;

use crate::convert::Result;

#[wasm_bindgen]
extern "C" {
    /// The library's `EncodedVariables`.
    #[wasm_bindgen(typescript_type = "object")]
    pub type JsVariables;
    #[wasm_bindgen(method, getter, js_name = rowCount)]
    fn row_count(this: &JsVariables) -> usize;
    #[wasm_bindgen(method, getter)]
    fn columns(this: &JsVariables) -> Array;
    #[wasm_bindgen(method, getter, js_name = availableNames)]
    fn available_names(this: &JsVariables) -> Array;

    type JsVariable;
    #[wasm_bindgen(method, getter)]
    fn name(this: &JsVariable) -> String;
    #[wasm_bindgen(method, getter)]
    fn numbers(this: &JsVariable) -> Float64Array;
    #[wasm_bindgen(method, getter, js_name = textIndices)]
    fn text_indices(this: &JsVariable) -> Uint32Array;
    #[wasm_bindgen(method, getter)]
    fn texts(this: &JsVariable) -> Array;
}

pub fn read_variables(variables: &JsVariables) -> Result<Variables> {
    let mut columns = Vec::new();
    for column in variables.columns().iter() {
        let column: JsVariable = column.unchecked_into();
        let row_count = column.numbers().length() as usize;
        let (mut numbers, mut text_indices) =
            (try_filled(0.0, row_count)?, try_filled(0, row_count)?);
        column.numbers().copy_to(&mut numbers);
        column.text_indices().copy_to(&mut text_indices);
        let texts = read_strings(&column.texts())?;
        columns.push(Variable::new(&column.name(), numbers, text_indices, texts)?);
    }
    Ok(Variables::new(variables.row_count(), columns, read_strings(&variables.available_names())?)?)
}

pub fn read_optional_variables(variables: Option<JsVariables>) -> Result<Arc<Variables>> {
    Ok(variables.as_ref().map(read_variables).transpose()?.unwrap_or_default().into())
}

fn read_strings(array: &Array) -> Result<Vec<String>> {
    const BYTES_PER_UTF16_UNIT: usize = 4;
    const BYTES_PER_ALLOCATION: usize = 32;
    let mut strings = try_with_capacity(array.length() as usize)?;
    let lengths = array.iter().map(|text| text.unchecked_ref::<js_sys::JsString>().length());
    let unit_count = lengths.fold(0, u32::saturating_add) as usize;
    ensure_available_for(&[
        (unit_count, BYTES_PER_UTF16_UNIT),
        (strings.capacity(), BYTES_PER_ALLOCATION),
    ])?;
    strings.extend(array.iter().map(|text| text.as_string().unwrap_or_default()));
    Ok(strings)
}

#[wasm_bindgen(js_name = listFormulaVariables)]
pub fn list_formula_variables(formula: &str) -> Result<Vec<String>> {
    Ok(Formula::parse(formula)?.variable_names().into_iter().map(str::to_owned).collect())
}
