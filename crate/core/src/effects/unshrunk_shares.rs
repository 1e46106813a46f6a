//! Each document's topic shares as a linear function of its word frequencies.
//!
//! No prior pulls them toward the mean or toward the document's group, so their mean over any
//! documents is unbiased given the topics. A row sums to 1, but a value may be below 0 or above 1.

use nalgebra::DMatrix;

use crate::corpus::DocumentTermMatrix;
use crate::math::{Matrix, add_scaled, floats, floats_mut, padded, scale, sum};
use crate::model::{Model, Topic};
use crate::runtime::{OutOfMemory, parallel, try_collect};

/// A word with this many tokens counts half as itself, and half as one of the pooled rare words.
/// A rare word's topics were learned from the very documents that it would be evidence about.
const HALF_WEIGHT_TOKENS: f32 = 20.0;
/// Keeps topics that are nearly copies of each other from getting unbounded shares.
const RIDGE_PENALTY: f64 = 0.003;
/// Keeps a topic without tokens in a language from dividing by zero.
const MIN_TOKENS: f64 = 1e-3;

#[derive(Debug)]
pub struct UnshrunkShares {
    /// A row for each document; zeros for one without words.
    pub(super) rows: Matrix,
    pub(super) has_words: Vec<bool>,
    /// Each topic's part of the training tokens.
    pub(super) overall_shares: Vec<f64>,
    /// For each topic, the relative standard error that its estimated words give its differences.
    pub(super) scale_errors: Vec<f64>,
}

impl UnshrunkShares {
    #[inline(never)]
    pub fn new(model: &Model, documents: &DocumentTermMatrix) -> Result<Self, OutOfMemory> {
        let (word_shares, parameter_counts) = compute_word_shares(model)?;
        let mut rows = Matrix::zeros(documents.document_count(), model.topics.len())?;
        rows.update_rows(|document, row| {
            let mut token_count = 0.0;
            for entry in documents.document(document) {
                add_scaled(row, word_shares.padded_row(entry.word.index()), entry.count as f32);
                token_count += entry.count as f32;
            }
            scale(row, f32::max(token_count, 1.0).recip());
        });
        let has_words = (0..rows.rows()).map(|row| !documents.document(row).is_empty());
        let has_words = try_collect(has_words)?;
        // Few tokens for each word make a topic too sharp, and short texts blend it with others.
        let blending = compute_mean_length(documents).recip();
        let compute_scale_error = |(topic, parameter_count): (&Topic, f64)| {
            let token_count = topic.tokens.iter().sum::<f64>().max(MIN_TOKENS);
            ((0.5 * (parameter_count / token_count).min(1.0)).powi(2) + blending.powi(2)).sqrt()
        };
        Ok(Self {
            rows,
            has_words,
            overall_shares: model.compute_topic_shares(0..model.word_priors.len()),
            scale_errors: model
                .topics
                .iter()
                .zip(parameter_counts)
                .map(compute_scale_error)
                .collect(),
        })
    }

    /// Returns `None` for a document without words.
    pub fn get_row(&self, document: usize) -> Option<&[f32]> {
        self.has_words[document].then(|| self.rows.row(document))
    }
}

/// Returns the mean, over tokens, of the length of their document.
#[inline(never)]
fn compute_mean_length(documents: &DocumentTermMatrix) -> f64 {
    let (mut total, mut squares) = (1.0, 1.0);
    for document in 0..documents.document_count() {
        let length =
            documents.document(document).iter().map(|entry| u64::from(entry.count)).sum::<u64>()
                as f64;
        (total, squares) = (total + length, squares + length * length);
    }
    squares / total
}

/// Returns the shares of a document of one word, for each word; and each topic's effective number
/// of words. It works on components, so that a merged topic's share is the sum of its parts'.
fn compute_word_shares(model: &Model) -> Result<(Matrix, Vec<f64>), OutOfMemory> {
    let components = model.to_components()?;
    let (mut table, columns) = (components.word_topics, components.topic_columns);
    let mut parameter_counts = vec![0.0; model.topics.len()];
    for (language, fitted_tokens) in components.token_counts.iter().enumerate() {
        let mut fitted_totals = vec![0.0; model.topics.len()];
        for (&column, tokens) in columns.iter().zip(fitted_tokens) {
            fitted_totals[column] += tokens + MIN_TOKENS;
        }
        let split_tokens = |(&column, tokens): (&usize, &f64)| {
            let topic_tokens = model.topics[column].tokens[language] + MIN_TOKENS;
            topic_tokens * (tokens + MIN_TOKENS) / fitted_totals[column]
        };
        let tokens: Vec<_> = columns.iter().zip(fitted_tokens).map(split_tokens).collect();
        let words = model.word_range(language);
        let word_counts = &model.vocabulary.counts()[words.clone()];
        let counts = invert_topics(&mut table, words.start, word_counts, &tokens)?;
        columns.iter().zip(counts).for_each(|(&column, count)| parameter_counts[column] += count);
    }
    Ok((table.sum_columns_into(&columns, model.topics.len())?, parameter_counts))
}

/// Replaces p(word | topic) in one language's rows of `table` with (W Bᵀ)⁻¹ W, where B holds the
/// topics and W the instruments, p(topic | word). Returns each topic's effective number of words.
#[inline(never)]
fn invert_topics(
    table: &mut Matrix,
    first_word: usize,
    word_counts: &[u64],
    topic_tokens: &[f64],
) -> Result<Vec<f64>, OutOfMemory> {
    let (topic_count, words) = (table.columns(), first_word..first_word + word_counts.len());
    let total_tokens: f64 = topic_tokens.iter().sum();
    let shares: Vec<_> = topic_tokens.iter().map(|tokens| (tokens / total_tokens) as f32).collect();
    table.scale_columns(words.clone(), &shares);
    let get_weight =
        |index: usize| word_counts[index] as f32 / (word_counts[index] as f32 + HALF_WEIGHT_TOKENS);

    // `pooled` is the joint probability of each topic and the pool of rare words.
    let (mut pooled, mut parameter_counts) =
        (padded(&vec![0.0; topic_count]), vec![0.0; topic_count]);
    let mut instruments = Matrix::zeros(words.len(), topic_count)?;
    for (index, word) in words.clone().enumerate() {
        let (joint, row) = (table.padded_row(word), instruments.padded_row_mut(index));
        add_scaled(&mut pooled, joint, 1.0 - get_weight(index));
        add_scaled(row, joint, sum(joint).max(1e-30).recip());
        for (count, posterior) in parameter_counts.iter_mut().zip(floats(row)) {
            *count += f64::from(posterior * word_counts[index] as f32).min(1.0);
        }
    }
    let pooled_probability = sum(&pooled).max(1e-30);
    instruments.update_rows(|index, row| {
        scale(row, get_weight(index));
        add_scaled(row, &pooled, (1.0 - get_weight(index)) / pooled_probability);
    });

    let gram = parallel::map(0..topic_count, |topic| {
        let get_factor = |index: usize| table.row(first_word + index)[topic];
        instruments.sum_scaled_rows(&get_factor)
    });
    let inverse = invert_gram(&gram, &table.column_sums(words.clone()))?;
    // Centring on the training words makes the corpus's own mean the topics' shares.
    let token_count = word_counts.iter().sum::<u64>().max(1) as f32;
    let mean = instruments.sum_scaled_rows(&|index| word_counts[index] as f32 / token_count);
    let padded_shares = padded(&shares);
    table.update_rows(|word, row| {
        if words.contains(&word) {
            row.copy_from_slice(&padded_shares);
            for (topic, (&value, &mean)) in
                instruments.row(word - first_word).iter().zip(&mean).enumerate()
            {
                add_scaled(row, inverse.padded_row(topic), value - mean as f32);
            }
        }
    });
    Ok(parameter_counts)
}

/// Returns the transposed inverse of `gram` · diag(`shares`)⁻¹, by a ridge that is applied twice:
/// that leaves next to no bias where the topics can be told apart.
fn invert_gram(gram: &[Vec<f64>], shares: &[f64]) -> Result<Matrix, OutOfMemory> {
    let size = shares.len();
    let roots: Vec<_> = shares.iter().map(|share| share.max(1e-30).sqrt()).collect();
    let normalize = |row: usize, column: usize| {
        let penalty = if row == column { RIDGE_PENALTY } else { 0.0 };
        gram[row][column] / (roots[row] * roots[column]) + penalty
    };
    let mut inverse = Matrix::zeros(size, size)?;
    let cholesky = nalgebra::Cholesky::new_unchecked(DMatrix::from_fn(size, size, normalize));
    inverse.update_rows(|index, row| {
        let mut solution = DMatrix::zeros(size, 1);
        for factor in [1.0, RIDGE_PENALTY] {
            solution.iter_mut().for_each(|value| *value *= factor);
            solution[index] += 1.0;
            cholesky.solve_mut(&mut solution);
        }
        for ((cell, value), root) in floats_mut(row).iter_mut().zip(solution.iter()).zip(&roots) {
            *cell = (value * root / roots[index]) as f32;
        }
    });
    Ok(inverse)
}
