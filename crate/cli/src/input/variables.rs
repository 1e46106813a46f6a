//! Documents in a model's vocabulary, together with their variables.

use anyhow::Result;
use polytopic_core::corpus::DocumentTermMatrix;
use polytopic_core::model::Model;
use polytopic_core::variables::Variables;

use super::document::push_documents;
use super::source::Source;

/// The documents have no embeddings, so no encoder is needed.
pub fn read_with_variables(
    source: &Source,
    model: &Model,
    names: &[&str],
) -> Result<(DocumentTermMatrix, Variables)> {
    let variables = source.read_variables(names)?;
    let mut tokenized = model.vocabulary.create_tokenized_corpus();
    source.for_each_batch("Reading", |batch| push_documents(&mut tokenized, batch))?;
    Ok((model.encode(tokenized)?.document_terms, variables))
}
