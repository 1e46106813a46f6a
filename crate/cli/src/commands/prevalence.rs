//! The notes on documents that lack a variable of the prevalence formula.

use polytopic_core::model::Model;

use crate::terminal::notes;

/// For the training documents of `model`.
pub fn add_training_note(model: &Model) {
    let Some(prevalence) = model.document_prior.prevalence_design() else { return };
    let counts = prevalence
        .missing
        .iter()
        .map(|it| format!("; `{}` is missing in {}", it.variable, it.count));
    add_note(prevalence.documents_with_mean_prior, &counts.collect::<String>());
}

/// For `document_count` new documents.
pub fn add_inference_note(model: &Model, document_count: u32) {
    let Some(prevalence) = model.document_prior.prevalence_design() else { return };
    let formula = prevalence.design.formula().text();
    add_note(document_count, &format!(", since they lack a variable or level of \"{formula}\""));
}

fn add_note(document_count: u32, cause: &str) {
    if document_count > 0 {
        notes::add(&format!("{document_count} of the documents got the mean prior{cause}"));
    }
}
