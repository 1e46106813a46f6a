//! Splits a topic into parts that sum to it. Every other topic keeps its words and its counts.

use std::rc::Rc;
use std::sync::Arc;

use super::corrections::remap_corrections;
use super::directions::fit_directions;
use crate::corpus::{Corpus, CorpusSubset, DocumentTermMatrix, Passages, WordCount};
use crate::math::{Matrix, dot, scale, sum};
use crate::model::{Analysis, Correction, Model, Topic, TopicComponents, find_top_two, inference};
use crate::runtime::cooperative::end_step;
use crate::runtime::{OutOfMemory, ensure_available_for};
use crate::training::config::TrainingConfig;
use crate::training::context::TrainingContext;
use crate::training::error::TrainError;
use crate::training::progress::RunPosition;
use crate::training::tasks::fit::fit;

const RESTART_COUNT: usize = 4;
/// The parts are fitted to the passages that the topic leads, or has this share of.
const MIN_SHARE: f32 = 0.3;
const MIN_PASSAGES_PER_PART: usize = 2;

/// Splits the topic in `column`. Its largest part keeps that column, and the others come last.
pub async fn split_topic(
    analysis: Analysis,
    corrections: &mut [Correction],
    column: usize,
    part_count: usize,
) -> Result<Analysis, TrainError> {
    let (mut metadata, mut components) =
        (analysis.model.to_metadata(), analysis.model.to_components()?);
    let owners = &components.topic_columns;
    let mut parts = Vec::from_iter((0..owners.len()).filter(|&index| owners[index] == column));
    // A topic that was merged from as many components as it is to have parts comes apart into those.
    if parts.len() != part_count {
        (components, parts) = fit_parts(&analysis, components, column, part_count).await?;
    }
    let get_tokens = |part: usize| components.token_counts.iter().map(move |counts| counts[part]);
    let sizes = Vec::from_iter(parts.iter().map(|&part| get_tokens(part).sum::<f64>() as f32));
    parts.swap(0, find_top_two(&sizes)[0].unwrap_or_default().0);
    let (parent, mut columns) = (metadata.topics[column].clone(), vec![column]);
    let totals: Vec<f64> = (components.token_counts.iter())
        .map(|counts| parts.iter().map(|&part| counts[part]).sum::<f64>().max(1e-9))
        .collect();
    for (index, &part) in parts.iter().enumerate() {
        if index > 0 {
            columns.push(metadata.topics.len());
            metadata.add_topic(Topic { theme: parent.theme.clone(), ..Topic::default() });
        }
        let fractions = get_tokens(part).zip(&totals).map(|(tokens, total)| tokens / total);
        metadata.topics[columns[index]].tokens =
            fractions.zip(&parent.tokens).map(|(fraction, tokens)| fraction * tokens).collect();
        components.topic_columns[part] = columns[index];
    }
    let model = Model::from_components(metadata, components)?;
    let inferred = model.infer_in_steps(&analysis.passages()).await?;
    let terms = analysis.corpus.document_terms();
    remap_corrections(corrections, &mut |document, id| {
        let sum_counts = |&part: &usize| -> f32 {
            terms.passages_of(document).map(|passage| inferred.row(passage)[part]).sum()
        };
        let best = find_top_two(&Vec::from_iter(columns.iter().map(sum_counts)))[0];
        if id == parent.id { model.topics[columns[best.unwrap_or_default().0]].id } else { id }
    });
    let passage_topics = divide_counts(&analysis.passage_topics, inferred, &columns).into();
    Ok(Analysis { model, passage_topics, certainty: None, ..analysis })
}

/// Returns `old_counts`, with the first of `columns` divided among them as in `inferred`.
fn divide_counts(old_counts: &Matrix, mut inferred: Matrix, columns: &[usize]) -> Matrix {
    let mut weights = Vec::new();
    for passage in 0..inferred.rows() {
        let (old_row, row) = (old_counts.row(passage), inferred.row_mut(passage));
        weights.clear();
        weights.extend(columns.iter().map(|&column| row[column].max(1e-9)));
        let factor = old_row[columns[0]] / weights.iter().sum::<f32>();
        row[..old_row.len()].copy_from_slice(old_row);
        columns.iter().zip(&weights).for_each(|(&column, weight)| row[column] = weight * factor);
    }
    inferred
}

/// Returns `old` with new components in place of those of the topic in `column`, and their indices.
async fn fit_parts(
    analysis: &Analysis,
    old: TopicComponents,
    column: usize,
    part_count: usize,
) -> Result<(TopicComponents, Vec<usize>), TrainError> {
    let (model, corpus) = (&analysis.model, Arc::new(extract_tokens(analysis, column)?));
    end_step().await;
    let subset = CorpusSubset::all(corpus.clone())?;
    if subset.passage_count() < MIN_PASSAGES_PER_PART * part_count {
        return Err(TrainError::InvalidOption {
            name: "split",
            expected: format!(
                "a topic with {MIN_PASSAGES_PER_PART} passages for each of {part_count} parts"
            ),
            given: format!("topic {}, with {}", model.topics[column].id, subset.passage_count()),
        });
    }
    let mut config = TrainingConfig::from_model(model, corpus, None);
    (config.named_topics, config.is_correlated) = (Vec::new(), false);
    // The parts are no result that the job could stop at, so they get a state of their own.
    let context = TrainingContext::with_subset(Rc::default(), config, subset.clone()).await?;
    let mut best = None;
    for index in 0..RESTART_COUNT {
        let position = RunPosition::in_series(index, RESTART_COUNT);
        let (topics, status) = fit(&context, part_count, index, position).await?;
        if best.as_ref().is_none_or(|(_, score)| status.log_likelihood > *score) {
            best = Some((topics, status.log_likelihood));
        }
    }
    let (fitted, _) = best.expect("there is a restart");

    let (mut components, parts) = replace_components(old, column, part_count)?;
    for (language, word_range) in subset.word_ranges().into_iter().enumerate() {
        // Each word's probability in the topic is divided by p(part | word).
        let (sizes, mut masses) = (&fitted.token_counts[language], vec![0.0; part_count]);
        for word in word_range.clone() {
            let weigh =
                |part: usize| fitted.word_topics.row(word)[part] * (sizes[part] as f32 + 1.0);
            let factor =
                model.word_topics.row(word)[column] / (0..part_count).map(weigh).sum::<f32>();
            for (index, &part) in parts.iter().enumerate() {
                components.word_topics.row_mut(word)[part] = weigh(index) * factor;
                masses[index] += weigh(index) * factor;
            }
        }
        let mut factors = vec![1.0; components.topic_columns.len()];
        for (&part, &mass) in parts.iter().zip(&masses) {
            factors[part] = mass.max(1e-12).recip();
            components.token_counts[language][part] =
                f64::from(mass) * model.topics[column].tokens[language];
        }
        components.word_topics.scale_columns(word_range, &factors);
    }
    let counts = inference::infer(&fitted.word_topics, &fitted.priors.document, &subset).await?;
    let terms = analysis.corpus.document_terms();
    let mut memberships = Matrix::zeros(terms.passage_count(), part_count)?;
    for index in 0..counts.rows() {
        let row = memberships.padded_row_mut(subset.source_index(index));
        row.copy_from_slice(counts.padded_row(index));
        scale(row, sum(row).max(1e-9).recip());
    }
    fit_directions(&mut components.document_prior, &parts, terms, &memberships).await?;
    Ok((components, parts))
}

/// Returns `old` with `part_count` components, whose words are not set, for the topic in `column`.
fn replace_components(
    old: TopicComponents,
    column: usize,
    part_count: usize,
) -> Result<(TopicComponents, Vec<usize>), OutOfMemory> {
    let first = old.topic_columns.iter().position(|&owner| owner == column).unwrap_or_default();
    let (mut new_indices, mut topic_columns) = (Vec::new(), Vec::new());
    for (index, &owner) in old.topic_columns.iter().enumerate() {
        let is_joined = owner == column && index != first;
        new_indices.push(if is_joined { first } else { topic_columns.len() });
        topic_columns.extend((!is_joined).then_some(owner));
    }
    let (joined_count, count) = (topic_columns.len(), topic_columns.len() + part_count - 1);
    topic_columns.resize(count, column);
    let joined_prior = old.document_prior.remap_topics(&new_indices, joined_count)?;
    let mut document_prior = joined_prior.extend_topics(count, &[])?;
    for part in joined_count..count {
        document_prior.apply_split_merge(part, part, first)?;
    }
    let mut token_counts = vec![vec![0.0; count]; old.token_counts.len()];
    for (counts, old_counts) in token_counts.iter_mut().zip(&old.token_counts) {
        new_indices.iter().zip(old_counts).for_each(|(&index, count)| counts[index] += count);
    }
    let word_topics = old.word_topics.sum_columns_into(&new_indices, count)?;
    let parts = [first].into_iter().chain(joined_count..count).collect();
    Ok((TopicComponents { word_topics, document_prior, token_counts, topic_columns }, parts))
}

/// Returns a corpus with the same passages, but only the expected tokens of the topic in `column`.
#[inline(never)]
fn extract_tokens(analysis: &Analysis, column: usize) -> Result<Corpus, OutOfMemory> {
    let (terms, rows) = (analysis.corpus.document_terms(), analysis.topic_proportions(true));
    ensure_available_for(&[(terms.entries().len(), 24), (terms.passage_count(), 64)])?;
    let mut extracted =
        DocumentTermMatrix { embeddings: terms.embeddings.clone(), ..Default::default() };
    let mut shares = rows.create_scratch();
    for document in 0..terms.document_count() {
        let mut passages = Vec::new();
        for passage in terms.passages_of(document) {
            let row = rows.compute_row(passage, &mut shares);
            let (share, top_share) = (row[column], find_top_two(row)[0].unwrap_or_default().1);
            let extract_entry = |entry: &WordCount| {
                let word = entry.word.index();
                let table = &analysis.model.word_topics;
                let fraction =
                    share * table.row(word)[column] / dot(table.padded_row(word), &shares);
                let count = (fraction * entry.count as f32).round() as u32;
                (count > 0 && share >= top_share.min(MIN_SHARE))
                    .then_some(WordCount { count, ..*entry })
            };
            passages.push(Vec::from_iter(terms.passage(passage).iter().filter_map(extract_entry)));
        }
        extracted.push_document(passages.iter().map(Vec::as_slice));
    }
    Ok(Corpus::from_subset(analysis.corpus.vocabulary().clone(), extracted))
}
