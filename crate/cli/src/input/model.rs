//! Opens a model file.

use std::path::Path;

use anyhow::{Context, Result};
use polytopic_core::model::Model;
use polytopic_core::storage::model_file;

/// Returns the variables of the model's prevalence formula, if it has one.
pub fn list_prevalence_variables(model: &Model) -> Vec<&str> {
    let prevalence = model.document_prior.prevalence_design();
    prevalence.map(|prevalence| prevalence.design.formula().variable_names()).unwrap_or_default()
}

pub fn load_model(path: &Path) -> Result<Model> {
    let load = || Ok::<_, anyhow::Error>(model_file::load(&std::fs::read(path)?)?);
    load().with_context(|| format!("can't open the model {}", path.display()))
}

/// `number` is a topic's number as it is shown, given with `flag`.
pub fn find_topic_column(model: &Model, flag: &str, number: u32) -> Result<usize> {
    let column = model.topics.iter().position(|topic| topic.number() == number);
    column.with_context(|| format!("{flag}: the model has no topic {number}"))
}
