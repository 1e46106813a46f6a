//! The topic shares of documents and passages.

use std::ops::Range;

use serde::Deserialize;
use wide::f32x4;

use super::error::QueryError;
use super::topic_model::Model;
use crate::corpus::{DocumentTermMatrix, Embedding, WordCount};
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, parallel, try_filled};

/// Fewer rows than this are not worth handing to another thread.
const ROWS_PER_TASK: usize = 256;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct RowOptions {
    /// The first row, from 0.
    pub start: u32,
    /// The row after the last. By default, and at most, the number of rows.
    pub end: Option<u32>,
    /// Gives a row for each passage in place of each document.
    pub passages: bool,
}

/// A row of topic shares for each document, or for each passage. They are computed on demand.
pub struct TopicProportions<'a> {
    pub model: &'a Model,
    pub document_terms: &'a DocumentTermMatrix,
    passage_topics: &'a Matrix,
    by_passage: bool,
    padded_prior: Vec<f32x4>,
}

/// Rows of shares, each of which sums to 1.
#[derive(Debug, PartialEq)]
pub struct ProportionMatrix {
    pub values: Vec<f32>,
    /// The rows that have neither words nor an embedding, and so hold the normalised prior.
    pub empty: Vec<u32>,
}

/// The two largest topics of each row. An id is −1, and its share 0, where there is none.
#[derive(Debug, Default, PartialEq)]
pub struct TopTopics {
    pub top: Vec<i32>,
    pub top_share: Vec<f32>,
    pub runner_up: Vec<i32>,
    pub runner_up_share: Vec<f32>,
    pub tokens: Vec<u32>,
}

impl<'a> TopicProportions<'a> {
    /// `passage_topics` holds the expected counts for `document_terms`, from training or from inference.
    pub fn new(
        model: &'a Model,
        document_terms: &'a DocumentTermMatrix,
        passage_topics: &'a Matrix,
        by_passage: bool,
    ) -> Self {
        let padded_prior = model.document_prior.compute_common_alpha();
        Self { model, document_terms, passage_topics, by_passage, padded_prior }
    }

    pub fn passage_topics(&self) -> &'a Matrix {
        self.passage_topics
    }

    pub fn by_passage(&self) -> bool {
        self.by_passage
    }

    pub fn all(&self) -> Range<usize> {
        0..if self.by_passage {
            self.document_terms.passage_count()
        } else {
            self.document_terms.document_count()
        }
    }

    pub fn range(&self, options: &RowOptions) -> Result<Range<usize>, QueryError> {
        let rows = self.all().end;
        let (start, end) = (options.start as usize, options.end.map_or(rows, |end| end as usize));
        let end = end.min(rows);
        if start > end {
            return Err(QueryError::invalid("start", format!("at most the end, {end}"), start));
        }
        Ok(start..end)
    }

    pub fn passages(&self, row: usize) -> Range<usize> {
        if self.by_passage { row..row + 1 } else { self.document_terms.passages_of(row) }
    }

    pub fn document(&self, row: usize) -> usize {
        if self.by_passage { self.document_terms.document_of(row) } else { row }
    }

    /// The rows that make up a document.
    pub fn of_document(&self, document: usize) -> Range<usize> {
        if self.by_passage {
            self.document_terms.passages_of(document)
        } else {
            document..document + 1
        }
    }

    /// A word comes once for each passage that holds it.
    pub fn words(&self, row: usize) -> std::slice::Iter<'a, WordCount> {
        if self.by_passage {
            self.document_terms.passage(row)
        } else {
            self.document_terms.document(row)
        }
        .iter()
    }

    pub fn is_empty(&self, row: usize) -> bool {
        self.words(row).next().is_none() && self.embedding(row).is_none()
    }

    pub fn embedding(&self, row: usize) -> Option<Embedding<'a>> {
        self.document_terms.embeddings()?.get(self.document(row))
    }

    pub fn tokens(&self, row: usize) -> u32 {
        self.words(row).fold(0, |tokens, entry| tokens.saturating_add(entry.count))
    }

    /// Returns a reusable buffer for `compute_row`.
    pub fn create_scratch(&self) -> Vec<f32x4> {
        self.padded_prior.clone()
    }

    /// The row's expected counts plus α, normalised. `scratch` keeps them, padded with zeros.
    #[inline]
    pub fn compute_row<'s>(&self, row: usize, scratch: &'s mut [f32x4]) -> &'s [f32] {
        scratch.copy_from_slice(&self.padded_prior);
        for passage in self.passages(row) {
            for (sum, counts) in scratch.iter_mut().zip(self.passage_topics.padded_row(passage)) {
                *sum += *counts;
            }
        }
        let [a, b, c, d] = scratch.iter().fold(f32x4::ZERO, |sum, &part| sum + part).to_array();
        let total = f32x4::splat((a + b) + (c + d));
        scratch.iter_mut().for_each(|share| *share /= total);
        &bytemuck::cast_slice(scratch)[..self.model.topics.len()]
    }

    /// One value for each row, computed in parallel with a scratch buffer.
    pub fn map<T: Send>(
        &self,
        rows: Range<usize>,
        value: impl Fn(usize, &mut [f32x4]) -> T + Sync,
    ) -> Vec<T> {
        parallel::map_range(
            rows,
            ROWS_PER_TASK,
            || self.create_scratch(),
            |row, scratch| value(row, scratch),
        )
    }

    #[inline(never)]
    pub fn to_matrix(&self, rows: Range<usize>) -> Result<ProportionMatrix, OutOfMemory> {
        let topics = self.model.topics.len();
        let mut values = try_filled(0.0, rows.len().saturating_mul(topics))?;
        parallel::for_each(
            values.chunks_mut(ROWS_PER_TASK * topics).enumerate(),
            |(task, values)| {
                let mut scratch = self.create_scratch();
                for (values, row) in
                    values.chunks_mut(topics).zip(rows.start + task * ROWS_PER_TASK..)
                {
                    values.copy_from_slice(self.compute_row(row, &mut scratch));
                }
            },
        );
        let empty = rows.filter(|&row| self.is_empty(row)).map(|row| row as u32).collect();
        Ok(ProportionMatrix { values, empty })
    }

    pub fn find_top_topics(&self, rows: Range<usize>) -> TopTopics {
        let top_two = self.map(rows, |row, scratch| {
            let tokens = self.tokens(row);
            (
                if self.is_empty(row) {
                    [None; 2]
                } else {
                    find_top_two(self.compute_row(row, scratch))
                },
                tokens,
            )
        });
        let id =
            |entry: Option<(usize, f32)>| entry.map_or(-1, |(column, _)| self.id(column) as i32);
        let share = |entry: Option<(usize, f32)>| entry.map_or(0.0, |(_, share)| share);
        let mut columns = TopTopics::default();
        for ([top, runner_up], tokens) in top_two {
            columns.top.push(id(top));
            columns.top_share.push(share(top));
            columns.runner_up.push(id(runner_up));
            columns.runner_up_share.push(share(runner_up));
            columns.tokens.push(tokens);
        }
        columns
    }

    pub fn id(&self, column: usize) -> u32 {
        self.model.topics[column].id
    }
}

/// The columns and values of the largest and the next. The earlier wins a tie.
pub fn find_top_two(values: &[f32]) -> [Option<(usize, f32)>; 2] {
    let mut top_two = [(0, f32::NEG_INFINITY); 2];
    for (column, &value) in values.iter().enumerate() {
        if value > top_two[1].1 {
            top_two[1] = (column, value);
            if value > top_two[0].1 {
                top_two.swap(0, 1);
            }
        }
    }
    top_two.map(|entry| (entry.1 > f32::NEG_INFINITY).then_some(entry))
}
