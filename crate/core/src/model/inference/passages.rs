//! Infers many passages in parallel, each with the solver that suits its length.

use std::ops::Range;

use wide::f32x4;

use super::sequential::SequentialSolver;
use super::sparse::SparseSolver;
use crate::corpus::{Passages, WordCount};
use crate::math::Matrix;
use crate::priors::{AlphaWriter, DocumentPrior};
use crate::runtime::cooperative::run_in_steps;
use crate::runtime::{OutOfMemory, parallel};

pub const PASSAGES_PER_TASK: usize = 32;

/// Returns each passage's expected tokens in each topic, plus the part of its α that is its own.
/// Its proportions are then that row plus [`DocumentPrior::compute_common_alpha`], normalized.
pub async fn infer(
    word_topics: &Matrix,
    prior: &DocumentPrior,
    passages: &dyn Passages,
) -> Result<Matrix, OutOfMemory> {
    infer_rows(word_topics, prior, passages, !matches!(prior, DocumentPrior::Shared { .. })).await
}

/// As [`infer`], without any part of α.
pub async fn infer_counts(
    word_topics: &Matrix,
    prior: &DocumentPrior,
    passages: &dyn Passages,
) -> Result<Matrix, OutOfMemory> {
    infer_rows(word_topics, prior, passages, false).await
}

async fn infer_rows(
    word_topics: &Matrix,
    prior: &DocumentPrior,
    passages: &dyn Passages,
    adds_own_alpha: bool,
) -> Result<Matrix, OutOfMemory> {
    let mut counts =
        Matrix::zeros_in_steps(passages.passage_count(), word_topics.columns()).await?;
    let width = counts.width();
    let embedding_cost =
        prior.embedding_prior().map_or(0, |prior| prior.directions.vectors().len() as u64);
    let cost = passages.entry_count() as u64 * (8 * width as u64 + 60)
        + passages.passage_count() as u64 * embedding_cost;
    let common_alpha = prior.compute_common_alpha();
    let step = &mut |range: Range<usize>| {
        let rows = &mut counts.vectors_mut()[range.start * width..range.end * width];
        let tasks =
            rows.chunks_mut(PASSAGES_PER_TASK * width).zip(range.step_by(PASSAGES_PER_TASK));
        parallel::try_map(tasks, |(rows, first_index)| {
            let (mut inference, mut writer) =
                (PassageInference::new(word_topics), AlphaWriter::new(prior));
            rows.chunks_mut(width).zip(first_index..).try_for_each(|(counts, index)| {
                writer.compute_row(passages, index);
                inference.infer_with_factors(passages.passage(index), &mut writer, counts)?;
                if adds_own_alpha {
                    counts
                        .iter_mut()
                        .zip(writer.row())
                        .zip(&common_alpha)
                        .for_each(|((count, &alpha), &common)| *count += alpha - common);
                }
                Ok(())
            })
        })
        .map(drop)
    };
    run_in_steps(passages.passage_count(), cost, step).await?;
    Ok(counts)
}

/// Scratch space for one passage after another.
pub struct PassageInference<'a> {
    word_topics: &'a Matrix,
    sequential: SequentialSolver,
    sparse: SparseSolver,
}

impl<'a> PassageInference<'a> {
    pub fn new(word_topics: &'a Matrix) -> Self {
        Self {
            word_topics,
            sequential: SequentialSolver::default(),
            sparse: SparseSolver::default(),
        }
    }

    /// As [`Self::infer`], under the last row of `writer`. If topics correlate, the counts shift that
    /// row, and are inferred again.
    pub fn infer_with_factors(
        &mut self,
        passage: &[WordCount],
        writer: &mut AlphaWriter,
        counts: &mut [f32x4],
    ) -> Result<(), OutOfMemory> {
        self.infer(passage, writer.row(), counts)?;
        if writer.condition_row(counts) {
            self.infer(passage, writer.row(), counts)?;
        }
        Ok(())
    }

    /// Writes the passage's expected tokens in each topic to `counts`.
    #[inline(never)]
    pub fn infer(
        &mut self,
        passage: &[WordCount],
        alpha: &[f32x4],
        counts: &mut [f32x4],
    ) -> Result<(), OutOfMemory> {
        if passage.len() < SparseSolver::get_min_entry_count(self.word_topics.columns()) {
            self.sequential.solve(self.word_topics, alpha, passage, counts)
        } else {
            self.sparse.solve(self.word_topics, alpha, passage, counts)
        }
    }
}
