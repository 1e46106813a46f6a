//! Figures for each topic that help to tell good ones from junk.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::coherence::{MAX_WORDS, coherence};
use crate::math::{LANES, Matrix, compute_median};
use crate::model::{Analysis, Model, QueryError, TopTopics, Topic, find_top_words};
use crate::runtime::{ensure_available, parallel};

/// Rows that one task sums. It is fixed, so that sums don't depend on the number of threads.
const ROWS_PER_TASK: usize = 1024;
/// A clear topic has this fraction of the median topic's dominance, which depends on the texts' length.
const MIN_RELATIVE_DOMINANCE: f32 = 0.9;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct DiagnosticOptions {
    /// How many top words to score, from 2 to 32. The default is 10.
    pub words: u32,
}

impl Default for DiagnosticOptions {
    fn default() -> Self {
        Self { words: 10 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum JunkReason {
    /// It has next to no tokens.
    Tiny,
    /// Its top words seldom meet in a document.
    Incoherent,
    /// It holds the common words that most documents use a little of.
    Background,
    /// It describes a few documents, not a theme.
    FewDocuments,
}

/// A topic's quality in plain words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Clear,
    /// Other topics have an unusually large part of the passages that it leads.
    Mixed,
    #[serde(rename = "likely junk")]
    LikelyJunk,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicDiagnostics {
    pub id: u32,
    /// Coherence as normalised pointwise mutual information, from −1 to 1. Higher is better.
    pub npmi: f64,
    /// UMass coherence, at most 0. Higher is better.
    pub umass: f64,
    /// From 0 to 1, how far the top words belong to this topic alone.
    pub exclusivity: f64,
    /// The topic's part of all tokens.
    pub share: f64,
    /// Of the topic's words, in nats. Higher is more diffuse.
    pub entropy: f64,
    /// Over how many documents the topic is spread, if it were spread evenly.
    pub effective_documents: f64,
    /// How many documents have it as their largest topic.
    pub leading_documents: u32,
    /// Whether the topic is likely to be junk. It is a hint: read the topic before acting on it.
    pub junk: bool,
    pub junk_reasons: Vec<JunkReason>,
    pub verdict: Verdict,
}

pub fn diagnose(
    analysis: &Analysis,
    options: &DiagnosticOptions,
) -> Result<Vec<TopicDiagnostics>, QueryError> {
    let (model, words) = (&analysis.model, options.words as usize);
    if !(2..=MAX_WORDS).contains(&words) {
        return Err(QueryError::invalid("words", format!("from 2 to {MAX_WORDS}"), words));
    }
    // Allowances for the lists by word and by document, and for each task's co-occurrence table.
    let table_count = 2 * rayon::current_num_threads() + 2;
    ensure_available(
        (model.vocabulary.words().len() * 32)
            .saturating_add(analysis.corpus.document_terms().passage_count().saturating_mul(128))
            .saturating_add(table_count * model.topics.len() * (words * words + 128) * 4),
    )?;
    let coherences = coherence(model, analysis.corpus.document_terms(), words)?;
    let shares = model.compute_topic_shares(model.resolve_languages(None)?);
    let (exclusivities, entropies) = compute_word_scores(model, words);
    let effective_counts = effective_documents(analysis);
    let rows = analysis.topic_proportions(false);
    let top_topic_ids = rows.find_top_topics(rows.all()).top;
    let dominances = compute_dominances(analysis);
    let min_dominance = MIN_RELATIVE_DOMINANCE * compute_median(&dominances);
    let statistics = CorpusStatistics {
        has_embeddings: model.embedding_summary().is_some(),
        topics: model.topics.len() as f64,
        documents: top_topic_ids.iter().filter(|&&id| id >= 0).count() as f64,
        median_npmi: compute_median(
            &coherences.iter().map(|it| it.npmi as f32).collect::<Vec<_>>(),
        )
        .into(),
    };
    let diagnose_topic = |(index, topic): (usize, &Topic)| {
        let mut diagnostics = TopicDiagnostics {
            id: topic.id,
            npmi: coherences[index].npmi,
            umass: coherences[index].umass,
            exclusivity: exclusivities[index],
            share: shares[index],
            entropy: entropies[index],
            effective_documents: effective_counts[index],
            leading_documents: top_topic_ids.iter().filter(|&&id| id == topic.id as i32).count()
                as u32,
            junk: false,
            junk_reasons: Vec::new(),
            verdict: Verdict::LikelyJunk,
        };
        diagnostics.junk_reasons = junk_reasons(&diagnostics, &statistics);
        diagnostics.junk = !diagnostics.junk_reasons.is_empty();
        if !diagnostics.junk {
            let is_clear = dominances[index] >= min_dominance;
            diagnostics.verdict = if is_clear { Verdict::Clear } else { Verdict::Mixed };
        }
        diagnostics
    };
    Ok(model.topics.iter().enumerate().map(diagnose_topic).collect())
}

/// Returns each topic's mean share of the passages that it leads, or NaN if it leads none.
fn compute_dominances(analysis: &Analysis) -> Vec<f32> {
    let rows = analysis.topic_proportions(true);
    let TopTopics { top, top_share, .. } = rows.find_top_topics(rows.all());
    let compute_dominance = |topic: &Topic| {
        let led = top.iter().zip(&top_share).filter(|(id, _)| **id == topic.id as i32);
        (led.clone().map(|(_, &share)| f64::from(share)).sum::<f64>() / led.count() as f64) as f32
    };
    analysis.model.topics.iter().map(compute_dominance).collect()
}

/// What a topic is judged against.
struct CorpusStatistics {
    topics: f64,
    documents: f64,
    /// NPMI is low for every topic of a small corpus of short texts, where most words never meet.
    median_npmi: f64,
    /// A topic by meaning has synonyms among its words, and those seldom share a text.
    has_embeddings: bool,
}

/// The limits come from reading topics of news, forum posts, speeches, encyclopaedias and tweets.
fn junk_reasons(topic: &TopicDiagnostics, statistics: &CorpusStatistics) -> Vec<JunkReason> {
    let size = topic.share * statistics.topics;
    // How many documents the topic would fill, if each had one topic.
    let filled = topic.share * statistics.documents;
    let is_common = (size > 2.0 && topic.exclusivity < 0.3)
        || (topic.effective_documents > 0.5 * statistics.documents && topic.npmi < 0.05);
    let is_incoherent = topic.npmi < f64::min(-0.025, statistics.median_npmi - 0.08);
    let few_documents = if statistics.documents > 10.0 * statistics.topics { 3.0 } else { 0.0 };
    let tests = [
        (JunkReason::Tiny, size < 0.02),
        (JunkReason::Incoherent, is_incoherent && !statistics.has_embeddings),
        (JunkReason::Background, is_common && f64::from(topic.leading_documents) < 0.7 * filled),
        (
            JunkReason::FewDocuments,
            topic.effective_documents < f64::max(few_documents, 0.15 * filled),
        ),
    ];
    tests.into_iter().filter(|(_, is_met)| *is_met).map(|(reason, _)| reason).collect()
}

/// Each topic's exclusivity and entropy, as means over its languages.
#[inline(never)]
fn compute_word_scores(model: &Model, words: usize) -> (Vec<f64>, Vec<f64>) {
    let table = &model.word_topics;
    let (mut exclusivities, mut entropies) =
        (vec![0.0; table.columns()], vec![0.0; table.columns()]);
    for language in 0..model.vocabulary.languages().len() {
        let top = find_top_words(table, model.word_range(language), words);
        let entropy =
            compute_column_entropies(table, model.word_range(language), &|word| word..word + 1);
        for (column, topic) in model.topics.iter().enumerate() {
            let weight = topic.language_weight(language);
            entropies[column] += weight * entropy[column];
            for row in top[column].iter().map(|word| table.row(word.index())) {
                let part = row[column] / row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
                exclusivities[column] += weight * f64::from(part) / top[column].len() as f64;
            }
        }
    }
    (exclusivities, entropies)
}

#[inline(never)]
fn effective_documents(analysis: &Analysis) -> Vec<f64> {
    let (document_terms, counts) = (analysis.corpus.document_terms(), &analysis.passage_topics);
    let entropies =
        compute_column_entropies(counts, 0..document_terms.document_count(), &|index| {
            document_terms.passages_of(index)
        });
    entropies.into_iter().map(f64::exp).collect()
}

/// The entropy of each column over `items`, where an item is the sum of some of the table's rows.
fn compute_column_entropies(
    table: &Matrix,
    items: Range<usize>,
    rows_of: &(dyn Fn(usize) -> Range<usize> + Sync),
) -> Vec<f64> {
    let sum_task = |task: usize| {
        let mut sums = vec![[f32x4::ZERO; 2]; table.width()];
        for item in items.clone().skip(task * ROWS_PER_TASK).take(ROWS_PER_TASK) {
            let rows = rows_of(item);
            for (vector, [masses, logs]) in sums.iter_mut().enumerate() {
                let add = |sum, row| sum + table.padded_row(row)[vector];
                let mass = rows.clone().fold(f32x4::ZERO, add).fast_max(f32x4::splat(1e-20));
                *masses += mass;
                *logs += mass * mass.ln();
            }
        }
        sums
    };
    let tasks = 0..items.len().div_ceil(ROWS_PER_TASK);
    let parts = parallel::map(tasks, sum_task);
    let entropy = |column: usize| {
        let [mass, logs] = [0, 1].map(|sum| {
            parts
                .iter()
                .map(|part| f64::from(part[column / LANES][sum].as_array()[column % LANES]))
                .sum::<f64>()
        });
        if mass > 1e-6 { (mass.ln() - logs / mass).max(0.0) } else { 0.0 }
    };
    (0..table.columns()).map(entropy).collect()
}
