//! What a model makes of text that it has not seen.

use polytopic_core::coding::{adjust_counts, code_new_documents};
use polytopic_core::corpus::{
    CovariatePassages, DocumentTermMatrix, Encoded, count_incomplete_rows,
};
use polytopic_core::math::Matrix;
use polytopic_core::model::TopicProportions;
use polytopic_core::query::{self};
use wasm_bindgen::prelude::*;

use super::documents::to_proportion_matrix;
use super::{ModelHandle, create_object, parse_argument, to_uint32_array};
use crate::convert::{Error, Result, to_js};
use crate::input::TokenizedCorpusHandle;
use crate::variables::{JsVariables, read_variables};

#[wasm_bindgen(js_class = Model)]
impl ModelHandle {
    /// An empty draft, which splits documents by the rules of this model's corpus.
    #[wasm_bindgen(js_name = createTokenizedCorpus)]
    pub fn create_tokenized_corpus(&self) -> TokenizedCorpusHandle {
        self.model().vocabulary.create_tokenized_corpus().into()
    }

    pub fn infer(
        &self,
        tokenized: &mut TokenizedCorpusHandle,
        passages: JsValue,
        variables: Option<JsVariables>,
    ) -> Result<JsValue> {
        let by_passage = parse_argument("passages", passages)?;
        let Encoded { document_terms, unknown_words, .. } = self.encode(tokenized)?;
        let covariates = self.compute_covariates(variables, &document_terms)?;
        let counts =
            self.model().infer(&CovariatePassages::new(&document_terms, covariates.as_ref()))?;
        let counts = adjust_counts(self.model(), &document_terms, counts)?;
        let rows = TopicProportions::new(self.model(), &document_terms, &counts, by_passage);
        let shares = to_proportion_matrix(&rows, rows.all())?;
        Ok(create_object(&[
            ("shares", shares),
            ("unknown", to_uint32_array(&unknown_words)),
            ("meanPriorCount", covariates.as_ref().map(count_incomplete_rows).into()),
        ]))
    }

    #[wasm_bindgen(js_name = codeDocuments, unchecked_return_type = "CodedRow[]")]
    pub fn code_documents(
        &self,
        tokenized: &mut TokenizedCorpusHandle,
        variables: Option<JsVariables>,
    ) -> Result<JsValue> {
        let encoded = self.encode(tokenized)?;
        let covariates = self.compute_covariates(variables, &encoded.document_terms)?;
        let passages = CovariatePassages::new(&encoded.document_terms, covariates.as_ref());
        to_js(&code_new_documents(self.model(), &encoded, &self.model().infer(&passages)?)?)
    }

    #[wasm_bindgen(js_name = heldOut, unchecked_return_type = "HeldOut")]
    pub fn held_out(
        &self,
        tokenized: &mut TokenizedCorpusHandle,
        variables: Option<JsVariables>,
    ) -> Result<JsValue> {
        let document_terms = self.encode(tokenized)?.document_terms;
        let covariates = self.compute_covariates(variables, &document_terms)?;
        let score =
            self.model().held_out(&CovariatePassages::new(&document_terms, covariates.as_ref()))?;
        if score.tokens == 0.0 {
            let cause = "no held-out document has two words that the model knows; give more text";
            return Err(Error::new("empty-corpus", cause));
        }
        to_js(&score)
    }

    #[wasm_bindgen(js_name = tokenTopics, unchecked_return_type = "TokenTopic[]")]
    pub fn token_topics(&self, text: &str, language: JsValue, shares: JsValue) -> Result<JsValue> {
        let language: Option<String> = parse_argument("language", language)?;
        let shares: Option<Vec<f32>> = parse_argument("shares", shares)?;
        to_js(&query::assign_token_topics(
            self.model(),
            text,
            language.as_deref(),
            shares.as_deref(),
        )?)
    }

    pub fn search(
        &self,
        query: &mut TokenizedCorpusHandle,
        options: JsValue,
        among: Option<Vec<u32>>,
    ) -> Result<JsValue> {
        let query = query::SearchQuery::new(self.model(), query.take()?)?;
        let (found, literal_count) = self.create_ranker(options, among)?.rank_by_query(&query)?;
        Ok(create_object(&[
            ("hits", to_js(&found.hits)?),
            ("total", found.total.into()),
            ("withQueryWords", literal_count.into()),
            ("unknownWords", query.unknown_word_count.into()),
        ]))
    }
}

impl ModelHandle {
    fn compute_covariates(
        &self,
        variables: Option<JsVariables>,
        document_terms: &DocumentTermMatrix,
    ) -> Result<Option<Matrix>> {
        let Some(variables) = variables else { return Ok(None) };
        let variables = read_variables(&variables)?;
        variables.check_row_count(document_terms.document_count())?;
        Ok(self.model().compute_covariates(&variables)?)
    }

    fn encode(&self, tokenized: &mut TokenizedCorpusHandle) -> Result<Encoded> {
        Ok(self.model().encode(tokenized.take()?)?)
    }
}
