//! Ranks documents and passages: by topic, by similarity, by a query and by a word.

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::duplicates::count_copies;
use super::search::SearchQuery;
use crate::corpus::{Corpus, Embedding, WordId};
use crate::math::{Matrix, TopK, compute_median, interpolate};
use crate::model::{Analysis, QueryError, TopicProportions, find_top_two};
use crate::runtime::{ensure_available, try_filled};

/// A longer query is matched literally on its rarest words alone, each a bit of a `u32`.
const MAX_LITERAL_WORDS: usize = u32::BITS as usize;
/// The weight of the query's words beside its embedding. It is small, so that other languages can rank high.
const LITERAL_WEIGHT: f32 = 0.15;
/// An allowance for a row's hash and score, which parallel tasks collect and then concatenate.
const BYTES_PER_ROW: usize = 32;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct FindOptions {
    /// How many to return. The default is 10.
    pub count: u32,
    /// How many of the best to pass over, for paging.
    pub skip: u32,
    /// Finds passages in place of whole documents.
    pub passages: bool,
    /// In an aligned corpus, finds only documents with a side in this language.
    pub language: Option<String>,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { count: 10, skip: 0, passages: false, language: None }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    /// The largest share of the topic first.
    #[default]
    Top,
    /// Of those that the topic leads, the nearest to their median share first.
    Typical,
    /// Those that the topic leads, shuffled.
    Random,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    /// The document's row, from 0.
    pub document: u32,
    /// Which of the document's passages, from 0. Where whole documents were asked for, it is the
    /// one that fits best.
    pub passage: u32,
    /// Where that passage starts in the document's text, in UTF-16 units (or among its tokens).
    pub start: u32,
    /// Where it ends. It is missing if the passage is the whole document.
    pub end: Option<u32>,
    /// The topic's share, a similarity from 0 to 1, or how often the word occurs.
    pub score: f32,
    /// The id of the largest topic.
    pub top_topic: u32,
    pub top_share: f32,
    pub tokens: u32,
    /// How many of the searched documents (or passages) have exactly these word counts, this one
    /// included. Only the first of them is a hit.
    pub copies: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Found {
    pub hits: Vec<Hit>,
    /// The length of the whole ranking, for paging. Identical documents count once.
    pub total: u32,
}

/// Ranks the rows that the options allow. An empty row is never ranked.
pub struct DocumentRanker<'a> {
    corpus: &'a Corpus,
    rows: TopicProportions<'a>,
    passages: TopicProportions<'a>,
    /// By row: the number of identical rows that it represents, or 0 if it is not ranked.
    copies: Vec<u32>,
    is_included: Vec<bool>,
    skip: usize,
    limit: usize,
}

/// Scores one row, given a scratch buffer. NaN leaves the row out.
type Score<'s> = dyn Fn(&TopicProportions, usize, &mut [f32x4]) -> f32 + Sync + 's;

impl<'a> DocumentRanker<'a> {
    /// `among` limits the search to some documents, such as those that pass a filter on metadata.
    pub fn new(
        analysis: &'a Analysis,
        options: &FindOptions,
        among: Option<&[u32]>,
    ) -> Result<Self, QueryError> {
        let (model, rows) = (&analysis.model, analysis.topic_proportions(options.passages));
        ensure_available(rows.all().end.saturating_mul(BYTES_PER_ROW))?;
        let mut is_included = try_filled(among.is_none(), rows.all().end)?;
        for &document in among.unwrap_or_default() {
            is_included[rows.of_document(check_document(&rows, "each of among", document)?)]
                .fill(true);
        }
        let languages = model.resolve_languages(options.language.as_deref())?;
        let words =
            model.word_range(languages.start).start..model.word_range(languages.end - 1).end;
        for (row, is_included) in is_included.iter_mut().enumerate() {
            *is_included &= rows.words(row).any(|entry| words.contains(&entry.word.index()))
                || (!model.vocabulary.is_aligned()
                    && rows
                        .embedding(row)
                        .is_some_and(|embedding| languages.contains(&embedding.vocabulary_index)));
        }
        let skip = options.skip as usize;
        let limit = skip.saturating_add(options.count as usize);
        Ok(Self {
            corpus: &analysis.corpus,
            copies: count_copies(&rows, &is_included)?,
            rows,
            passages: analysis.topic_proportions(true),
            is_included,
            skip,
            limit,
        })
    }

    pub fn rank_by_topic(
        &self,
        id: u32,
        order: Order,
        random_seed: u32,
    ) -> Result<Found, QueryError> {
        let column = self.rows.model.find_topic_column(id)?;
        let share: &Score = &|rows, row, scratch| rows.compute_row(row, scratch)[column];
        let share_if_leading: &Score = &|rows, row, scratch| {
            let [top, _] = find_top_two(rows.compute_row(row, scratch));
            top.filter(|top| top.0 == column).map_or(f32::NAN, |top| top.1)
        };
        let mut ranks =
            self.score_rows(if let Order::Top = order { share } else { share_if_leading });
        match order {
            Order::Top => {}
            Order::Typical => {
                let median = compute_median(&ranks);
                ranks.iter_mut().for_each(|share| *share = -(*share - median).abs());
            }
            Order::Random => {
                let mut random = fastrand::Rng::with_seed(u64::from(random_seed));
                let candidates = ranks.iter_mut().filter(|share| !share.is_nan());
                candidates.for_each(|rank| *rank = random.f32());
            }
        }
        Ok(self.select_top(&ranks, share))
    }

    /// The top rows of every topic, in one sweep.
    pub fn rank_by_each_topic(&self) -> Vec<Vec<Hit>> {
        let mut top_k = vec![TopK::new(self.limit); self.rows.model.topics.len()];
        let mut scratch = self.rows.create_scratch();
        for row in self.rows.all().filter(|&row| self.copies[row] > 0) {
            for (top_k, &share) in top_k.iter_mut().zip(self.rows.compute_row(row, &mut scratch)) {
                top_k.offer(share, row);
            }
        }
        let hits = |(column, top_k): (usize, TopK)| {
            self.create_hits(top_k, &move |rows, row, scratch| {
                rows.compute_row(row, scratch)[column]
            })
        };
        top_k.into_iter().enumerate().map(hits).collect()
    }

    /// Other documents' rows, by the similarity of their shares to a document's or one passage's.
    pub fn rank_by_similarity(
        mut self,
        document: u32,
        passage: Option<u32>,
    ) -> Result<Found, QueryError> {
        let document = check_document(&self.rows, "document", document)?;
        let mut source = self.rows.document_terms.passages_of(document);
        if let Some(passage) = passage.map(|passage| passage as usize) {
            if passage >= source.len() {
                return Err(QueryError::invalid(
                    "passage",
                    format!("below {}", source.len()),
                    passage,
                ));
            }
            source = source.start + passage..source.start + passage + 1;
        }
        self.is_included[self.rows.of_document(document)].fill(false);
        self.copies = count_copies(&self.rows, &self.is_included)?;
        let Some(sqrt_proportions) = compute_sqrt_proportions(self.rows.passage_topics(), source)
        else {
            return Ok(Found { hits: Vec::new(), total: 0 });
        };
        Ok(self
            .rank(&|rows, row, scratch| compute_similarity(&sqrt_proportions, rows, row, scratch)))
    }

    /// Ranks by the mean of two scores: the similarity of topics, which crosses languages, and the
    /// fraction of the query's terms that a row contains, with rare terms weighing more. With
    /// embeddings, their cosine takes the place of the first. Also returns the number of ranked rows that contain any, or `None` if no term is known.
    pub fn rank_by_query(&self, query: &SearchQuery) -> Result<(Found, Option<u32>), QueryError> {
        let embedding =
            query.embedding.as_deref().map(|values| Embedding { values, vocabulary_index: 0 });
        if query.terms.is_empty() && embedding.is_none() {
            return Ok((Found { hits: Vec::new(), total: 0 }, None));
        }
        let sqrt_proportions =
            compute_sqrt_proportions(&query.topic_counts, 0..1).unwrap_or_default();
        let weights = self.compute_literal_weights(&query.terms);
        let mut bits = try_filled(0_u32, self.rows.model.vocabulary.words().len())?;
        for (bit, &(term, _)) in weights.iter().enumerate() {
            query.terms[term].iter().for_each(|word| bits[word.index()] |= 1 << bit);
        }
        let match_terms = |rows: &TopicProportions, row| {
            rows.words(row).fold(0, |matched, entry| matched | bits[entry.word.index()])
        };
        let found = self.rank(&|rows, row, scratch| {
            let matched = match_terms(rows, row);
            let weights = weights.iter().enumerate().filter(|(bit, _)| matched >> bit & 1 == 1);
            let literal: f32 = weights.map(|(_, (_, weight))| weight).sum();
            let Some(embedding) = embedding else {
                return (compute_similarity(&sqrt_proportions, rows, row, scratch)
                    + literal.min(1.0))
                    / 2.0;
            };
            let cosine = rows.embedding(row).map_or(0.0, |other| embedding.compute_cosine(&other));
            interpolate([cosine.clamp(0.0, 1.0), literal.min(1.0)], LITERAL_WEIGHT)
        });
        let has_term = |&row: &usize| self.copies[row] > 0 && match_terms(&self.rows, row) != 0;
        Ok((found, Some(self.rows.all().filter(has_term).count() as u32)))
    }

    /// The rows that hold any of `words`: most often first, or by their share of a topic.
    pub fn rank_by_terms(&self, words: &[WordId], topic: Option<u32>) -> Result<Found, QueryError> {
        let column = topic.map(|id| self.rows.model.find_topic_column(id)).transpose()?;
        let mut is_query_term = vec![false; self.rows.model.vocabulary.words().len()];
        words.iter().for_each(|word| is_query_term[word.index()] = true);
        let count: &Score = &|rows, row, _| {
            let entries = rows.words(row).filter(|entry| is_query_term[entry.word.index()]);
            let count: u64 = entries.map(|entry| u64::from(entry.count)).sum();
            if count == 0 { f32::NAN } else { count as f32 }
        };
        let ranks =
            self.score_rows(&|rows, row, scratch| match (count(rows, row, scratch), column) {
                (count, Some(column)) if !count.is_nan() => rows.compute_row(row, scratch)[column],
                (count, _) => count,
            });
        Ok(self.select_top(&ranks, count))
    }

    /// Returns the indices of the rarest of `terms`, with weights that sum to 1.
    fn compute_literal_weights(&self, terms: &[Vec<WordId>]) -> Vec<(usize, f32)> {
        let model = self.rows.model;
        let mut rarest = TopK::new(MAX_LITERAL_WORDS);
        for (index, ids) in terms.iter().enumerate() {
            let sum: f32 = ids.iter().flat_map(|id| model.word_topics.row(id.index())).sum();
            let mean = sum / model.topics.len() as f32;
            rarest.offer((1.0 / mean.max(1e-12)).ln_1p(), index);
        }
        let rarest: Vec<_> = rarest.into_sorted().collect();
        let total: f32 = rarest.iter().map(|(weight, _)| weight).sum();
        rarest.iter().map(|&(weight, index)| (index, weight / total)).collect()
    }

    fn score_rows(&self, score: &Score) -> Vec<f32> {
        self.rows.map(self.rows.all(), |row, scratch| {
            if self.copies[row] > 0 { score(&self.rows, row, scratch) } else { f32::NAN }
        })
    }

    fn rank(&self, score: &Score) -> Found {
        self.select_top(&self.score_rows(score), score)
    }

    /// The rows with the highest ranks, each reported with its score.
    fn select_top(&self, ranks: &[f32], score: &Score) -> Found {
        let mut top_k = TopK::new(self.limit);
        ranks.iter().enumerate().for_each(|(row, &rank)| top_k.offer(rank, row));
        let total = ranks.iter().filter(|rank| !rank.is_nan()).count() as u32;
        Found { hits: self.create_hits(top_k, score), total }
    }

    fn create_hits(&self, top_k: TopK, score: &Score) -> Vec<Hit> {
        let mut scratch = self.rows.create_scratch();
        let hit = |(_, row)| {
            let document = self.rows.document(row);
            let mut best_passage = TopK::new(1);
            for passage in
                self.rows.passages(row).filter(|&passage| !self.passages.is_empty(passage))
            {
                best_passage.offer(score(&self.passages, passage, &mut scratch), passage);
            }
            let first = self.rows.document_terms.passages_of(document).start;
            let passage =
                best_passage.into_sorted().next().map_or(0, |(_, passage)| passage - first);
            let [top, _] = find_top_two(self.rows.compute_row(row, &mut scratch));
            let (column, top_share) = top.unwrap_or_default();
            let span = self.corpus.passage_span(first + passage);
            Hit {
                document: document as u32,
                passage: passage as u32,
                start: span.as_ref().map_or(0, |span| span.start),
                end: span.map(|span| span.end),
                score: score(&self.rows, row, &mut scratch),
                top_topic: self.rows.id(column),
                top_share,
                tokens: self.rows.tokens(row),
                copies: self.copies[row],
            }
        };
        top_k.into_sorted().skip(self.skip).map(hit).collect()
    }
}

fn check_document(
    rows: &TopicProportions,
    name: &'static str,
    document: u32,
) -> Result<usize, QueryError> {
    let documents = rows.document_terms.document_count();
    if document as usize >= documents {
        return Err(QueryError::invalid(name, format!("a row below {documents}"), document));
    }
    Ok(document as usize)
}

/// The square roots of some passages' shares. α is left out, since it would dominate a short query.
fn compute_sqrt_proportions(
    counts: &Matrix,
    passages: std::ops::Range<usize>,
) -> Option<Vec<f32x4>> {
    let mut sums = vec![f32x4::ZERO; counts.width()];
    for passage in passages {
        sums.iter_mut().zip(counts.padded_row(passage)).for_each(|(sum, &part)| *sum += part);
    }
    let total: f32 = sums.iter().flat_map(f32x4::as_array).sum();
    (total > 0.0).then(|| sums.iter().map(|&sum| (sum / total).sqrt()).collect())
}

/// The Bhattacharyya coefficient: 1 for equal shares, 0 for no topic in common.
fn compute_similarity(
    sqrt_proportions: &[f32x4],
    rows: &TopicProportions,
    row: usize,
    scratch: &mut [f32x4],
) -> f32 {
    rows.compute_row(row, scratch);
    let products = scratch
        .iter()
        .zip(sqrt_proportions)
        .map(|(shares, &sqrt_proportions)| shares.sqrt() * sqrt_proportions);
    products.fold(f32x4::ZERO, |sum, part| sum + part).as_array().iter().sum::<f32>().min(1.0)
}
