//! The correlations of the topics' shares across documents.
//!
//! Estimated shares are noisy, which weakens their correlations. The noise in two halves of a
//! document's tokens is independent, so the covariance between the halves is free of it.

use wide::f32x4;

use super::analysis::Analysis;
use super::held_out::split_tokens;
use super::inference::{PASSAGES_PER_TASK, PassageInference};
use crate::corpus::{count_tokens, hash_passage};
use crate::math::{Matrix, add_scaled, compute_cross_products, scale, sum};
use crate::priors::AlphaWriter;
use crate::runtime::{OutOfMemory, parallel, try_with_capacity};

/// Bounds on the sample of documents: on the cost of its products, and of its inference.
const MAX_PRODUCT_VECTORS: usize = 1 << 29;
const MAX_ENTRY_VECTORS: usize = 1 << 24;
const MAX_DOCUMENTS: usize = 100_000;
/// The least fraction of a half's variance that is taken to be the documents' own.
const MIN_RELIABILITY: f32 = 0.1;

/// Returns the K × K matrix, row by row. A topic whose share never varies has correlations of 0.
pub fn compute_topic_correlations(analysis: &Analysis) -> Result<Vec<f32>, OutOfMemory> {
    let [first, second] = infer_centred_halves(analysis, &sample_documents(analysis)?)?;
    let topic_count = first.columns();
    let products = compute_cross_products([&first, &second], &|_| 1.0)?;
    let mut squares = vec![0.0; topic_count];
    for row in (0..first.rows()).flat_map(|row| [first.row(row), second.row(row)]) {
        squares.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value / 2.0);
    }
    let compute_deviation =
        |topic: usize| products.row(topic)[topic].max(MIN_RELIABILITY * squares[topic]).sqrt();
    let mut correlations = try_with_capacity(topic_count * topic_count)?;
    for (row, column) in (0..topic_count).flat_map(|row| (0..topic_count).map(move |it| (row, it)))
    {
        let covariance = (products.row(row)[column] + products.row(column)[row]) / 2.0;
        let ratio = covariance / (compute_deviation(row) * compute_deviation(column)).max(1e-12);
        correlations.push(if row == column { 1.0 } else { ratio.clamp(-1.0, 1.0) });
    }
    Ok(correlations)
}

/// Returns documents of two tokens or more, in an order that depends on their content alone.
fn sample_documents(analysis: &Analysis) -> Result<Vec<(u64, usize)>, OutOfMemory> {
    let terms = analysis.corpus.document_terms();
    let mut documents = try_with_capacity(terms.document_count())?;
    for document in (0..terms.document_count()).filter(|&it| count_tokens(terms.document(it)) >= 2)
    {
        let hashes = terms.passages_of(document).map(|passage| hash_passage(terms, passage));
        documents.push((hashes.fold(0, u64::wrapping_add), document));
    }
    documents.sort_unstable();
    let word_topics = analysis.model.inference_parameters().0;
    let width = word_topics.width();
    let mean_entries = terms.entries().len().div_ceil(terms.document_count().max(1)).max(1);
    let max_count = (MAX_PRODUCT_VECTORS / (word_topics.columns() * width))
        .min((MAX_ENTRY_VECTORS / (width + 8) / mean_entries).max(1000));
    documents.truncate(max_count.min(MAX_DOCUMENTS));
    Ok(documents)
}

/// Returns the shares of each half of `documents`, less their means. They are inferred under the
/// mean prior, so that variables and learned correlations are no evidence for themselves.
fn infer_centred_halves(
    analysis: &Analysis,
    documents: &[(u64, usize)],
) -> Result<[Matrix; 2], OutOfMemory> {
    let (model, terms) = (&analysis.model, analysis.corpus.document_terms());
    let (word_topics, prior) = model.inference_parameters();
    let mut first = Matrix::zeros(documents.len(), word_topics.columns())?;
    let mut second = first.try_clone()?;
    let (width, size) = (first.width(), PASSAGES_PER_TASK * first.width());
    let blocks = first.vectors_mut().chunks_mut(size).zip(second.vectors_mut().chunks_mut(size));
    parallel::try_map(
        blocks.zip(documents.chunks(PASSAGES_PER_TASK)),
        |((first, second), task)| {
            let (mut inference, mut writer) =
                (PassageInference::new(word_topics), AlphaWriter::new(prior.base()));
            let (mut halves, mut counts) = ([Vec::new(), Vec::new()], vec![f32x4::ZERO; width]);
            let rows = first.chunks_exact_mut(width).zip(second.chunks_exact_mut(width));
            for ((first, second), &(_, document)) in rows.zip(task) {
                for passage in terms.passages_of(document) {
                    split_tokens(terms.passage(passage), &mut halves);
                    let alpha = writer.compute_row(terms, passage);
                    for (half, shares) in halves.iter().zip([&mut *first, &mut *second]) {
                        inference.infer(half, alpha, &mut counts)?;
                        add_scaled(shares, &counts, 1.0);
                        add_scaled(shares, alpha, 1.0);
                    }
                }
                [first, second].into_iter().for_each(|shares| scale(shares, sum(shares).recip()));
            }
            Ok(())
        },
    )?;
    for half in [&mut first, &mut second] {
        if let Some(components) = &model.components {
            *half = half.sum_columns_into(&components.topic_columns, model.topics.len())?;
        }
        let sums = half.column_sums(0..half.rows());
        for row in 0..documents.len() {
            for (share, sum) in half.row_mut(row).iter_mut().zip(&sums) {
                *share -= (sum / documents.len() as f64) as f32;
            }
        }
    }
    Ok([first, second])
}
