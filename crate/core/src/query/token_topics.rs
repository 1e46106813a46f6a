//! The most probable topic of each token, given its context.

use serde::Serialize;

use super::search::count_words;
use crate::corpus::{DocumentTermMatrix, Token, WordId};
use crate::model::{Model, QueryError, TopicProportions, find_top_two};

/// Topic proportions are inferred for windows of about this many tokens, like passages.
const WINDOW_LENGTH: usize = 300;

/// A word of the vocabulary in a text. Offsets are in UTF-16 units, as `String.slice` takes them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TokenTopic {
    /// As the vocabulary shows it.
    pub word: String,
    pub start: u32,
    pub end: u32,
    /// The id of the topic that most likely gave the word here.
    pub topic: u32,
    /// How likely that is.
    pub probability: f32,
}

/// Uses `shares` as the topic proportions, or else infers them from `text`.
pub fn assign_token_topics(
    model: &Model,
    text: &str,
    language: Option<&str>,
    shares: Option<&[f32]>,
) -> Result<Vec<TokenTopic>, QueryError> {
    let topics = model.topics.len();
    if shares.is_some_and(|all| {
        all.len() != topics || !all.iter().all(|share| (0.0..=1.0).contains(share))
    }) {
        return Err(QueryError::invalid(
            "shares",
            format!("{topics} numbers from 0 to 1"),
            "those given",
        ));
    }
    let tokens = model.vocabulary.tokenize(text, language)?;
    let windows =
        tokens.chunks(tokens.len().div_ceil((tokens.len() / WINDOW_LENGTH).max(1)).max(1));
    let mut document_terms = DocumentTermMatrix::default();
    windows.clone().for_each(|window| {
        document_terms
            .push_document([&count_words(window.iter().filter_map(|token| token.id).collect())[..]])
    });
    let counts = model.infer(&document_terms)?;
    let rows = TopicProportions::new(model, &document_terms, &counts, false);

    let (mut found, mut scratch) = (Vec::new(), rows.create_scratch());
    for (row, window) in windows.enumerate() {
        let shares = shares.unwrap_or_else(|| rows.compute_row(row, &mut scratch));
        for &Token { start, end, id, .. } in window {
            let Some(id) = id else { continue };
            let (topic, probability) = assign_token_topic(model, id, shares);
            let word = model.vocabulary.words()[id.index()].clone();
            found.push(TokenTopic { word, start, end, topic, probability });
        }
    }
    Ok(found)
}

/// The id of the topic that most likely gave `word` in a text with these shares, and its probability.
pub fn assign_token_topic(model: &Model, word: WordId, shares: &[f32]) -> (u32, f32) {
    let row = model.word_topics.row(word.index());
    let weights: Vec<f32> = row.iter().zip(shares).map(|(word, share)| word * share).collect();
    let (column, weight) = find_top_two(&weights)[0].unwrap_or_default();
    (model.topics[column].id, weight / weights.iter().sum::<f32>().max(f32::MIN_POSITIVE))
}
