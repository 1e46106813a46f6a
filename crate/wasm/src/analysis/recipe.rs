//! Writes recipes, and checks a replay against one.

use polytopic_core::recipe::{Recipe, RecipeError, write_recipe};
use wasm_bindgen::prelude::*;

use super::ModelHandle;
use crate::convert::{Result, from_js};
use crate::input::TokenizedCorpusHandle;

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    /// Returns JSON.
    #[wasm_bindgen(js_name = writeRecipe)]
    pub fn write_recipe(&self) -> Result<String> {
        Ok(write_recipe(self.history(), self.model())?)
    }
}

/// A valid recipe. A method that returns a string says what differs from it.
#[wasm_bindgen]
pub struct RecipeChecker(Recipe);

#[wasm_bindgen]
impl RecipeChecker {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Recipe")] recipe: JsValue) -> Result<Self> {
        let recipe: Recipe = from_js(recipe).map_err(|error| {
            let problem = error.message.trim_start_matches("invalid option");
            RecipeError::Invalid(problem.trim_start_matches(['s', ':', ' ']).into())
        })?;
        recipe.validate()?;
        Ok(Self(recipe))
    }

    #[wasm_bindgen(js_name = compareRelease)]
    pub fn compare_release(&self) -> Option<String> {
        self.0.describe_release_difference()
    }

    #[wasm_bindgen(js_name = checkDocumentCount)]
    pub fn check_document_count(&self, count: usize) -> Result<()> {
        Ok(self.0.check_document_count(count)?)
    }

    #[wasm_bindgen(js_name = compareInput)]
    pub fn compare_input(
        &self,
        operation_index: usize,
        tokenized: &TokenizedCorpusHandle,
    ) -> Option<String> {
        self.0.describe_input_difference(operation_index, &tokenized.compute_checksum())
    }

    #[wasm_bindgen(js_name = finishReplay)]
    pub fn finish_replay(&self, result: &mut ModelHandle) -> Result<Option<String>> {
        Ok(self.0.finish_replay(result.model_mut())?)
    }
}
