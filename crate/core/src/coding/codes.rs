//! Turns a document's topic shares into its codes.

use serde::Serialize;
use wide::f32x4;

use super::adjustment::{adjust_counts, compute_scores};
use super::features::MIN_WORD_DOCUMENTS;
use super::learning::compute_offsets;
use super::typicality::{compute_min_known_fraction, compute_typicality};
use crate::corpus::Encoded;
use crate::math::{Matrix, TopK, floats};
use crate::model::{Analysis, Correction, Model, TopicProportions, find_correction, find_top_two};
use crate::runtime::{OutOfMemory, ensure_available_for};

const MAX_CANDIDATES: usize = 5;
const MAX_CODES: usize = 3;
/// A topic with this fraction of the top share competes for the document. Shares from embeddings
/// are sharper than those from words alone.
const RIVAL_RATIO_WITH_EMBEDDINGS: f32 = 0.35;
const RIVAL_RATIO_WITH_WORDS: f32 = 0.55;
/// Each of several codes needs this many tokens of words that are mostly its own.
const MIN_EVIDENCE: f32 = 0.7;
/// A topic that is no rival is still a code with this share, and this fraction of the tokens as evidence.
const MIN_SECONDARY_SHARE: f32 = 0.1;
const MIN_SECONDARY_EVIDENCE_FRACTION: f32 = 0.12;
/// A classifier's score above this shows that similar documents were corrected to the topic.
const MIN_VOUCHING_SCORE: f32 = 2.0;
const BYTES_PER_ROW: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum CodeStatus {
    Coded,
    Corrected,
    Unclear,
    Empty,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CodedRow {
    /// The ids of the topics that count the document, strongest first. An unclear row has none.
    pub topics: Vec<u32>,
    pub status: CodeStatus,
    /// Whether it was corrected to no topic, or is unclear because it is unlike every topic.
    pub fits_none: bool,
    /// Up to 5 topic ids, likeliest first.
    pub candidates: Vec<u32>,
}

pub fn code_analysis(analysis: &Analysis) -> Result<Vec<CodedRow>, OutOfMemory> {
    Coder::new(analysis.topic_proportions(false), analysis.get_uncorrected_topics())
        .code_rows(analysis.get_corrections(), &[])
}

/// `counts` are from [`Model::infer`].
pub fn code_new_documents(
    model: &Model,
    documents: &Encoded,
    counts: &Matrix,
) -> Result<Vec<CodedRow>, OutOfMemory> {
    let adjusted = adjust_counts(model, &documents.document_terms, counts.try_clone()?)?;
    let rows = TopicProportions::new(model, &documents.document_terms, &adjusted, false);
    Coder::new(rows, counts).code_rows(&[], &documents.unknown_words)
}

struct Coder<'a> {
    rows: TopicProportions<'a>,
    uncorrected_rows: TopicProportions<'a>,
    /// By language, each topic's training tokens.
    token_counts: Vec<Vec<f64>>,
    min_known_fraction: f32,
}

impl<'a> Coder<'a> {
    fn new(rows: TopicProportions<'a>, uncorrected_counts: &'a Matrix) -> Self {
        let uncorrected_rows =
            TopicProportions::new(rows.model, rows.document_terms, uncorrected_counts, false);
        let min_known_fraction = compute_min_known_fraction(&rows.model.vocabulary);
        Self {
            token_counts: rows.model.collect_token_counts(),
            min_known_fraction,
            rows,
            uncorrected_rows,
        }
    }

    fn code_rows(
        &self,
        corrections: &[Correction],
        unknown_counts: &[u32],
    ) -> Result<Vec<CodedRow>, OutOfMemory> {
        ensure_available_for(&[(self.rows.all().len(), BYTES_PER_ROW)])?;
        let mut scratch = self.rows.create_scratch();
        let code_row = |document: usize| {
            let unknown_count = unknown_counts.get(document).copied().unwrap_or_default();
            let row = self.code_row(document, unknown_count, &mut scratch);
            let Some(Correction { topics, .. }) = find_correction(corrections, document) else {
                return row;
            };
            let (topics, fits_none) = (topics.clone(), topics.is_empty());
            CodedRow { topics, status: CodeStatus::Corrected, fits_none, ..row }
        };
        Ok(self.rows.all().map(code_row).collect())
    }

    #[inline(never)]
    fn code_row(&self, document: usize, unknown_count: u32, scratch: &mut [f32x4]) -> CodedRow {
        let (mut columns, mut candidates) = (Vec::new(), Vec::new());
        let mut fits_none = unknown_count > 0;
        let is_empty = self.rows.is_empty(document);
        if !is_empty {
            fits_none = self.fits_none(document, unknown_count, scratch);
            let mut ranking = TopK::new(MAX_CANDIDATES);
            for (column, &share) in self.rows.compute_row(document, scratch).iter().enumerate() {
                ranking.offer(share, column);
            }
            let ranked: Vec<_> = ranking.into_sorted().collect();
            candidates.extend(ranked.iter().map(|&(_, column)| self.rows.id(column)));
            if !fits_none {
                columns = self.select_columns(document, &ranked);
            }
        }
        let status = match columns.len() {
            0 if is_empty && !fits_none => CodeStatus::Empty,
            0 => CodeStatus::Unclear,
            _ => CodeStatus::Coded,
        };
        let topics = columns.into_iter().map(|column| self.rows.id(column)).collect();
        CodedRow { topics, status, fits_none, candidates }
    }

    /// Several large shares mean several subjects only if each has words of its own. Otherwise the
    /// model can't decide, and no column is returned. `ranked` has shares, each with its column.
    fn select_columns(&self, document: usize, ranked: &[(f32, usize)]) -> Vec<usize> {
        let has_embedding = self.rows.embedding(document).is_some();
        let ratio =
            if has_embedding { RIVAL_RATIO_WITH_EMBEDDINGS } else { RIVAL_RATIO_WITH_WORDS };
        let (top_share, top_column) = ranked[0];
        let mut columns = vec![top_column];
        let min_share = MIN_SECONDARY_SHARE.min(ratio * top_share);
        let others = &ranked[1..ranked.partition_point(|&(share, _)| share >= min_share)];
        if others.is_empty() {
            return columns;
        }
        let evidence = self.count_evidence(document);
        let min_secondary = MIN_SECONDARY_EVIDENCE_FRACTION * self.rows.tokens(document) as f32;
        for &(share, column) in others {
            let is_supported = evidence[column].min(evidence[top_column]) >= MIN_EVIDENCE
                && columns.len() < MAX_CODES;
            match (share >= ratio * top_share, is_supported) {
                (true, false) => return Vec::new(),
                (false, _) if evidence[column] < min_secondary => {}
                _ => columns.extend(is_supported.then_some(column)),
            }
        }
        columns
    }

    /// Returns, for each topic, the document's tokens of common words that mostly belong to it,
    /// each weighted by p(topic | word).
    #[inline(never)]
    fn count_evidence(&self, document: usize) -> Vec<f32> {
        let Model { vocabulary, word_topics, topics, .. } = self.rows.model;
        let (mut evidence, mut weights) = (vec![0.0; topics.len()], Vec::new());
        for entry in self.rows.words(document) {
            if vocabulary.document_frequencies()[entry.word.index()] < MIN_WORD_DOCUMENTS {
                continue;
            }
            let sizes = &self.token_counts[vocabulary.language_of(entry.word)];
            let probabilities = word_topics.row(entry.word.index()).iter();
            weights.clear();
            weights.extend(probabilities.zip(sizes).map(|(value, &size)| value * size as f32));
            let (column, weight) = find_top_two(&weights)[0].unwrap_or_default();
            let probability = weight / weights.iter().sum::<f32>();
            if probability > 0.5 {
                evidence[column] += probability * entry.count as f32;
            }
        }
        evidence
    }

    fn fits_none(&self, document: usize, unknown_count: u32, scratch: &mut [f32x4]) -> bool {
        let model = self.rows.model;
        if let Some(classifier) = &model.classifier {
            let scores = compute_scores(classifier, &self.uncorrected_rows, document);
            let mut totals = compute_offsets(self.uncorrected_rows.compute_row(document, scratch));
            totals.iter_mut().zip(floats(&scores)).for_each(|(total, score)| *total += score);
            let (class, _) = find_top_two(&totals)[0].unwrap_or_default();
            if class == model.topics.len() || floats(&scores)[class] > MIN_VOUCHING_SCORE {
                return class == model.topics.len();
            }
        }
        let typicality = self.rows.embedding(document).and_then(|it| compute_typicality(model, it));
        if let Some((typicality, min_typicality)) = typicality.zip(model.min_typicality) {
            return typicality < min_typicality;
        }
        let known_count = self.rows.tokens(document) as f32;
        known_count < self.min_known_fraction * (known_count + unknown_count as f32)
    }
}
