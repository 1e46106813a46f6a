//! The columns that are added to users' own rows, in CSV and in a workbook alike.

use wide::f32x4;

use crate::corpus::ExcludedWords;
use crate::model::{Analysis, Topic, TopicProportions, find_top_two};

const SUMMARY_NAMES: [&str; 8] = [
    "status",
    "tokens",
    "top_topic",
    "top_label",
    "top_share",
    "runner_up",
    "runner_up_label",
    "runner_up_share",
];

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Cell {
    Blank,
    Text(String),
    Count(u32),
    #[serde(serialize_with = "serialize_rounded")]
    Share(f32),
}

impl Cell {
    pub fn into_text(self) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Text(text) => text,
            Self::Count(count) => count.to_string(),
            Self::Share(share) => share.to_string(),
        }
    }
}

/// Rounds to 8 decimals, because widening to `f64` adds spurious digits.
fn serialize_rounded<S: serde::Serializer>(share: &f32, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f64((f64::from(*share) * 1e8).round() / 1e8)
}

/// The name of the column that holds a value of `topic`.
pub fn format_column_name(topic: &Topic, excluded: &ExcludedWords) -> String {
    match &topic.label {
        Some(label) => format!("Topic {}: {}", topic.number(), excluded.mask(label)),
        None => topic.display_label(),
    }
}

pub(super) fn format_label(topic: &Topic, excluded: &ExcludedWords) -> String {
    topic.label.as_ref().map_or_else(|| topic.display_label(), |label| excluded.mask(label))
}

/// Puts `model_` before `name` until it is none of `own_names`.
pub(super) fn avoid_names(mut name: String, own_names: &[String]) -> String {
    while own_names.contains(&name) {
        name.insert_str(0, "model_");
    }
    name
}

pub struct DocumentResults<'a> {
    pub rows: TopicProportions<'a>,
    certainty: Option<&'a [f32]>,
    excluded: ExcludedWords,
}

impl<'a> DocumentResults<'a> {
    pub fn new(analysis: &'a Analysis, by_passage: bool) -> Self {
        let certainty = analysis.certainty.as_deref();
        Self { certainty, ..Self::from_proportions(analysis.topic_proportions(by_passage)) }
    }

    /// For new documents, which have no certainty.
    pub fn from_proportions(rows: TopicProportions<'a>) -> Self {
        Self { rows, certainty: None, excluded: ExcludedWords::default() }
    }

    pub fn mask_labels(self, excluded: ExcludedWords) -> Self {
        Self { excluded, ..self }
    }

    /// Returns the column names, with the prefix `model_` on any that is in `own_names`.
    pub fn build_header(&self, own_names: &[String]) -> Vec<String> {
        let share_name = |topic| format_column_name(topic, &self.excluded);
        let summary = SUMMARY_NAMES.into_iter().chain(self.certainty.map(|_| "certainty"));
        let shares = self.rows.model.topics.iter().map(share_name);
        let embedding_names =
            self.rows.document_terms.embeddings().map(|_| ["language", "embedding"]);
        summary
            .chain(embedding_names.into_iter().flatten())
            .map(str::to_owned)
            .chain(shares)
            .map(|name| avoid_names(name, own_names))
            .collect()
    }

    /// The summary of a document or a passage, and the share of each topic.
    pub fn compute_row<'s>(&self, row: usize, scratch: &'s mut [f32x4]) -> (Vec<Cell>, &'s [f32]) {
        let (tokens, shares) = (self.rows.tokens(row), self.rows.compute_row(row, scratch));
        let is_empty = self.rows.is_empty(row);
        let status = if is_empty { "empty" } else { "modelled" };
        let mut cells = vec![Cell::Text(status.into()), Cell::Count(tokens)];
        for ranked_topic in find_top_two(shares) {
            cells.extend(match ranked_topic {
                Some((column, share)) if !is_empty => {
                    let topic = &self.rows.model.topics[column];
                    [
                        Cell::Count(topic.number()),
                        Cell::Text(format_label(topic, &self.excluded)),
                        Cell::Share(share),
                    ]
                }
                _ => [const { Cell::Blank }; 3],
            });
        }
        let certainty = |all: &[f32]| {
            if is_empty { Cell::Blank } else { Cell::Share(all[self.rows.document(row)]) }
        };
        cells.extend(self.certainty.map(certainty));
        if let Some(embeddings) = self.rows.document_terms.embeddings() {
            let source = &embeddings.rows()[self.rows.document(row)];
            let origin = if source.is_predicted {
                "predicted"
            } else if embeddings.summary().encoder.is_some() {
                "encoded"
            } else {
                "given"
            };
            cells.extend([
                source.language.clone().map_or(Cell::Blank, Cell::Text),
                Cell::Text(origin.into()),
            ]);
        }
        (cells, shares)
    }
}
