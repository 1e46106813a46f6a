//! Topics side by side across languages, as a table for a paper: in Word, LaTeX or CSV.

use serde::Deserialize;

use super::paper_table::{PaperTable, create_run};
use crate::model::{Model, QueryError};
use crate::query::{TopicOptions, describe_topics};
use crate::runtime::ensure_available_for;
use crate::text::Language;

pub const TITLE: &str = "Topics in each language, from Polytopic.";
const SEED_NOTE: &str = "Seed words are in bold.";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct LanguageTableOptions {
    /// The ids of the rows' topics, in order. By default, all of them.
    pub topics: Option<Vec<u32>>,
    /// The languages of the columns, in order. By default, all of them.
    pub languages: Option<Vec<String>>,
    pub words: u32,
    pub relevance: f32,
    /// Words to skip, so that the next ones move up.
    pub skip_words: Vec<String>,
}

impl Default for LanguageTableOptions {
    fn default() -> Self {
        let TopicOptions { words, relevance, .. } = TopicOptions::default();
        Self { topics: None, languages: None, words, relevance, skip_words: Vec::new() }
    }
}

/// The first column names the topics, and each other one is a language's.
pub fn create_language_table(
    model: &Model,
    options: &LanguageTableOptions,
) -> Result<PaperTable, QueryError> {
    let mut languages = Vec::new();
    match &options.languages {
        None => languages.extend(model.resolve_languages(None)?),
        Some(names) => {
            for name in names {
                languages.extend(model.resolve_languages(Some(name))?);
            }
        }
    }
    let ids =
        options.topics.clone().unwrap_or_else(|| model.topics.iter().map(|it| it.id).collect());
    for (name, count) in
        [("topics", ids.len()), ("languages", languages.len()), ("words", options.words as usize)]
    {
        if count == 0 {
            return Err(QueryError::invalid(name, "at least one", "none"));
        }
    }
    let names: Vec<_> =
        languages.iter().map(|&index| &model.vocabulary.languages()[index].name).collect();
    let mut header = vec![vec![create_run("Topic", true)]];
    for name in &names {
        let name = name.as_deref().map_or("Words".into(), format_language_name);
        header.push(vec![create_run(&name, true)]);
    }
    let words = options.words.saturating_add(options.skip_words.len() as u32);
    let topic_options =
        TopicOptions { words, relevance: options.relevance, ..TopicOptions::default() };
    // The cells, and the copies of them in a file's markup.
    let word_count = (words as usize).min(model.vocabulary.words().len());
    ensure_available_for(&[(ids.len().saturating_mul(word_count), names.len() * 1000)])?;
    let (topics, mut rows) = (describe_topics(model, &topic_options)?, vec![header]);
    for id in ids {
        let topic = &topics[model.find_topic_column(id)?];
        let label = if topic.labelled {
            format!("{}. {}", topic.number, topic.label)
        } else {
            topic.label.clone()
        };
        let row = rows.push_mut(vec![vec![create_run(&label, false)]]);
        for &name in &names {
            let words = topic
                .words
                .iter()
                .filter(|it| it.language == *name && !options.skip_words.contains(&it.word));
            row.push(
                words
                    .take(options.words as usize)
                    .map(|it| create_run(&it.word, it.seed))
                    .collect(),
            );
        }
    }
    let has_seeds = rows[1..].iter().flatten().flatten().any(|run| run.is_bold);
    let topic_percent = (80 / (names.len() + 1)).clamp(1, 20);
    let mut column_percents = vec![((100 - topic_percent) / names.len()).max(1); names.len() + 1];
    column_percents[0] = topic_percent;
    let note = if has_seeds { vec![create_run(SEED_NOTE, false)] } else { Vec::new() };
    Ok(PaperTable { title: TITLE, rows, column_percents, is_landscape: names.len() > 3, note })
}

/// Returns "German" for "de". Any other name, such as "pt-BR" or "source", is the user's own.
fn format_language_name(name: &str) -> String {
    match Language::from_name(name).filter(|language| language.code() == name) {
        Some(language) => language.english_name(),
        None => name.into(),
    }
}
