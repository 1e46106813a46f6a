//! A recipe as users hold it, and the checks of a replay against it.

use serde::Deserialize;
use serde_json::Value;
use xxhash_rust::xxh64::xxh64;

use crate::history::{History, InputChecksum, Operation, OperationKind, RELEASE, format_hash};
use crate::model::{Model, Topic};
use crate::runtime::{ErrorCode, OutOfMemory};
use crate::storage::model_file;

const FORMAT: &str = "polytopic-recipe-1";

/// All that is needed to repeat an analysis, apart from its documents.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recipe {
    pub format: String,
    /// The version of Polytopic that made the analysis.
    pub release: String,
    pub operations: Vec<Operation>,
    /// The labels at the end. Every other topic has none.
    pub labels: Vec<TopicLabel>,
    /// The themes at the end, each as the `label` of one of its topics.
    #[serde(default)]
    pub themes: Vec<TopicLabel>,
    /// Of the resulting model. Remove it from a recipe that you edit.
    #[serde(default)]
    pub result_checksum: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct TopicLabel {
    /// The topic's id.
    pub topic: u32,
    pub label: String,
}

#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error(
        "this analysis has no recipe, because its file does not record how it was made; train it again"
    )]
    NoHistory,
    #[error("invalid recipe: {0}")]
    Invalid(String),
    #[error(
        "the input differs from the recipe's: expected {expected} documents{parts}, but found {actual}"
    )]
    DocumentCount { expected: u64, parts: String, actual: usize },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ErrorCode for RecipeError {
    fn code(&self) -> &'static str {
        match self {
            Self::NoHistory => "no-recipe",
            Self::Invalid(_) => "invalid-input",
            Self::DocumentCount { .. } => "recipe-mismatch",
            Self::OutOfMemory(error) => error.code(),
        }
    }
}

/// Returns the JSON of the [`Recipe`] for `model`, which `history` led to.
pub fn write_recipe(history: &History, model: &Model) -> Result<String, RecipeError> {
    if history.operations.is_empty() {
        return Err(RecipeError::NoHistory);
    }
    let list_names = |get_name: fn(&Topic) -> Option<&str>| {
        let entries = model.topics.iter().filter_map(|topic| {
            Some(format!(r#"{{"topic":{},"label":{}}}"#, topic.id, Value::from(get_name(topic)?)))
        });
        entries.collect::<Vec<_>>().join(",")
    };
    let themes = Some(list_names(|topic| topic.theme.as_deref())).filter(|list| !list.is_empty());
    Ok(format!(
        r#"{{"format":"{FORMAT}","release":{},"operations":[{}],"labels":[{}],{}"resultChecksum":"{}"}}"#,
        Value::from(history.release.as_str()),
        history.operations.join(","),
        list_names(|topic| topic.label.as_deref()),
        themes.map(|list| format!(r#""themes":[{list}],"#)).unwrap_or_default(),
        compute_result_checksum(model)?,
    ))
}

fn compute_result_checksum(model: &Model) -> Result<String, OutOfMemory> {
    Ok(format_hash(xxh64(&model_file::save(model)?, 0)))
}

impl Recipe {
    /// Checks the format, and that each operation has the corpus or analysis that it needs.
    pub fn validate(&self) -> Result<(), RecipeError> {
        use OperationKind::*;
        if self.format != FORMAT {
            let (format, release) = (&self.format, &self.release);
            return Err(RecipeError::Invalid(format!(
                "its `format` is \"{format}\", not \"{FORMAT}\"; replay it with release {release}"
            )));
        }
        let mut has_analysis = false;
        for (index, Operation { kind, input, .. }) in self.operations.iter().enumerate() {
            has_analysis |= *kind == Train;
            let problem = match kind {
                _ if (*kind == CreateCorpus) != (index == 0) => {
                    "only the first operation can be create-corpus, and it must be"
                }
                _ if matches!(kind, CreateCorpus | AddDocuments) != input.is_some() => {
                    "create-corpus and add-documents need an `input`, and no other has one"
                }
                Refine | CheckStability if !has_analysis => "it must follow a train operation",
                _ => continue,
            };
            return Err(RecipeError::Invalid(format!("`operations[{index}]`: {problem}")));
        }
        match self.operations.last().map(|operation| operation.kind) {
            Some(Train | Refine | CheckStability) => Ok(()),
            _ => Err(RecipeError::Invalid(
                "`operations` must end with train, refine or check-stability".into(),
            )),
        }
    }

    /// Fails unless the operations read `actual` documents in all.
    pub fn check_document_count(&self, actual: usize) -> Result<(), RecipeError> {
        let (mut expected, mut first) = (0_u64, 0);
        for input in self.operations.iter().rev().filter_map(|operation| operation.input.as_ref()) {
            first = input.documents as u64;
            expected = expected.saturating_add(first);
        }
        let parts = match expected - first {
            0 => String::new(),
            added => format!(" ({first}, followed by {added} that were added)"),
        };
        match expected == actual as u64 {
            true => Ok(()),
            false => Err(RecipeError::DocumentCount { expected, parts, actual }),
        }
    }

    /// Compares `actual` with the documents that the operation at `index` read.
    pub fn describe_input_difference(
        &self,
        index: usize,
        actual: &InputChecksum,
    ) -> Option<String> {
        let earlier =
            self.operations[..index].iter().filter_map(|operation| operation.input.as_ref());
        let first_index = earlier.map(|input| input.documents).sum();
        let difference =
            self.operations[index].input.as_ref()?.describe_difference(actual, first_index)?;
        Some(format!("the input differs from the recipe's: {difference}"))
    }

    pub fn describe_release_difference(&self) -> Option<String> {
        let later = self.operations.iter().filter_map(|operation| operation.release.as_ref());
        let other = std::iter::once(&self.release).chain(later).find(|name| *name != RELEASE)?;
        Some(format!(
            "the release differs: the recipe was made with Polytopic {other}, and this is {RELEASE}"
        ))
    }

    /// Gives `model`, the result of the operations, the recipe's labels and themes. Then says whether it
    /// differs from the recipe's result.
    pub fn finish_replay(&self, model: &mut Model) -> Result<Option<String>, RecipeError> {
        // Not `set_label`, which trims: a seed category's label is stored as it was given.
        for topic in &mut model.topics {
            [topic.label, topic.theme] = [&self.labels, &self.themes].map(|entries| {
                Some(entries.iter().find(|entry| entry.topic == topic.id)?.label.clone())
            });
        }
        let Some(expected) = &self.result_checksum else { return Ok(None) };
        let actual = compute_result_checksum(model)?;
        Ok((actual != *expected).then(|| {
            let hint = model.document_prior.prevalence_design().map_or("", |_| "; check the values of the `prevalence` variables");
            format!("the resulting model differs from the recipe's (`resultChecksum` {actual}, not {expected}){hint}")
        }))
    }
}
