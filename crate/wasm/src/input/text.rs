use polytopic_core::corpus;
use polytopic_core::text::{Language, get_stop_words, segmenter};
use wasm_bindgen::prelude::*;

use crate::convert::{Error, Result, from_js, to_js};

#[wasm_bindgen(unchecked_return_type = "Token[]")]
pub fn tokenize(
    text: &str,
    #[wasm_bindgen(unchecked_param_type = "CorpusOptions")] options: JsValue,
) -> Result<JsValue> {
    to_js(&corpus::tokenize(text, &from_js(options)?)?)
}

#[wasm_bindgen(js_name = knownLanguages)]
pub fn known_languages() -> Vec<String> {
    Language::all().map(|language| language.code().into()).collect()
}

#[wasm_bindgen(js_name = stopWords)]
pub fn stop_words(language: &str) -> Vec<String> {
    Language::from_name(language).into_iter().flat_map(get_stop_words).map(String::from).collect()
}

#[wasm_bindgen(js_name = missingDictionaries)]
pub fn find_missing_dictionaries(text: &str) -> Vec<String> {
    segmenter::find_missing_dictionaries([text]).into_iter().map(String::from).collect()
}

#[wasm_bindgen(js_name = installDictionary)]
pub fn install_dictionary(name: &str, bytes: Vec<u8>) -> Result<()> {
    segmenter::install_dictionary(name, bytes.leak()).map_err(|cause| {
        let message = format!("the word list {name} is damaged ({cause}); deploy it again");
        Error::new("asset-unavailable", message)
    })
}
