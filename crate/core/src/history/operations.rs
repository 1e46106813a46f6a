//! The operations that led to a corpus or an analysis.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::input_checksum::InputChecksum;
use crate::corpus::{Corpus, CorpusOptions};
use crate::text::{Language, get_stop_words};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The first three change the current corpus. The others make an analysis, whose corpus is then
/// the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum OperationKind {
    CreateCorpus,
    AddDocuments,
    RemoveWords,
    Train,
    Refine,
    CheckStability,
}

/// One step of a recipe.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Operation {
    #[serde(rename = "type")]
    pub kind: OperationKind,
    /// Given if it is not the release of the recipe's first operation.
    #[serde(default)]
    pub release: Option<String>,
    /// The documents that it read.
    #[serde(default)]
    pub input: Option<InputChecksum>,
    /// Given if an encoder embedded the corpus's documents.
    #[serde(default)]
    pub encoding: Option<Encoding>,
    /// The options of the library's call, with their word lists.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, unknown>"))]
    pub options: Value,
    /// What the corpus's defaults resolved to, and its built-in stop words. It is for reading.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, unknown>"))]
    pub resolved: Value,
    /// Given if the job was stopped. Steps are cut by the data, so they end alike in every run.
    #[serde(default)]
    pub stopped_after_steps: Option<u32>,
}

/// How a corpus got its embeddings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Encoding {
    /// The encoder's name.
    pub encoder: String,
    /// The most distinct texts that were encoded, unless the sample was automatic.
    #[serde(default)]
    pub sample_size: Option<u32>,
}

impl Operation {
    pub fn new(kind: OperationKind, options: &impl Serialize) -> Self {
        let options = to_json(options);
        let resolved = Value::Null;
        Self {
            kind,
            release: None,
            input: None,
            encoding: None,
            options,
            resolved,
            stopped_after_steps: None,
        }
    }
}

/// It is empty if the origin is unknown, as for a version 1 file, and then stays empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// The release of the first operation.
    pub release: String,
    /// Each [`Operation`] as JSON. Parsing could round a number, so stored ones remain text.
    pub operations: Vec<String>,
}

impl History {
    /// The history of `corpus`, which was just built from `options` and `input`.
    pub fn new(
        corpus: &Corpus,
        options: &CorpusOptions,
        input: InputChecksum,
        encoding: Option<Encoding>,
    ) -> Self {
        let operation = Operation {
            input: Some(input),
            encoding,
            resolved: describe_corpus(corpus),
            ..Operation::new(OperationKind::CreateCorpus, options)
        };
        Self { release: RELEASE.into(), operations: vec![to_json(&operation).to_string()] }
    }

    pub fn with_operation(&self, operation: Operation) -> Self {
        let mut history = self.clone();
        if !history.operations.is_empty() {
            let release = (self.release != RELEASE).then(|| RELEASE.into());
            history.operations.push(to_json(&Operation { release, ..operation }).to_string());
        }
        history
    }
}

fn describe_corpus(corpus: &Corpus) -> Value {
    let settings = corpus.settings();
    let mut resolved = to_json(&settings);
    // Its lists either repeat the options or hold words of the documents.
    if let Some(fields) = resolved.as_object_mut() {
        fields.retain(|_, value| !value.is_array() && !value.is_object());
    }
    let mut stop_lists = Map::new();
    let config = &corpus.vocabulary().config;
    for (name, _) in corpus.languages.iter().filter(|_| settings.stop_words) {
        let Some(language) = Language::from_name(name) else { continue };
        if config.find_stop_list(Some(name), language).is_none() {
            let words: Vec<_> = get_stop_words(language).collect();
            stop_lists.insert(language.code().into(), words.join(" ").into());
        }
    }
    resolved["languages"] = corpus.summary().languages.into();
    resolved["builtInStopWords"] = stop_lists.into();
    resolved
}

/// Omits the fields of `record` that are null.
fn to_json(record: &impl Serialize) -> Value {
    let mut json = serde_json::to_value(record).expect("the keys of every record are strings");
    remove_nulls(&mut json);
    json
}

fn remove_nulls(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        Value::Object(fields) => fields.retain(|_, value| {
            remove_nulls(value);
            !value.is_null()
        }),
        _ => {}
    }
}
