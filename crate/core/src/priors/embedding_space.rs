//! What training learns about a corpus's embeddings before it has topics, and how topics get directions.
//!
//! Smoothing over neighbours brings out clusters, but it needs all documents and costs the square of
//! their number. So a sample is smoothed, and a linear map P is fitted to imitate that. A topic's
//! direction is then a mean of embeddings under the metric P·Pᵀ, and applies to any document.

use std::sync::Arc;

use fastrand::Rng;
use foldhash::HashSet;
use nalgebra::{Cholesky, DMatrix, DVectorViewMut};
use wide::f32x4;

use super::embedding_prior::{EmbeddingCentring, EmbeddingPrior};
use super::k_means::cluster_points;
use super::neighbour_graph::smooth_vectors;
use crate::corpus::{CorpusSubset, Passages, WordId};
use crate::math::{Matrix, add_scaled, dot, floats, floats_mut, multiply_rows, scale};
use crate::runtime::cooperative::end_step;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel};

const MAX_SAMPLE_SIZE: usize = 3000;
const RIDGE_PENALTY: f32 = 0.3;
/// Pseudo-documents that shrink a language's mean towards that of all documents.
const MEAN_SHRINKAGE: f32 = 3.0;
/// Seeds' passages whose mean is shorter than this are scattered, and attract less.
const COMPACT_MEAN_LENGTH: f32 = 0.6;
/// The multiply-adds that the starts of k-means may take in each round.
const CLUSTERING_BUDGET: usize = 150_000_000;
const MAX_CLUSTERING_STARTS: usize = 12;
const PASSAGES_PER_TASK: usize = 2048;

pub struct EmbeddingSpace {
    pub centring: Arc<EmbeddingCentring>,
    /// Distinct documents: their centred embeddings, and those after smoothing.
    sample_vectors: Matrix,
    smoothed_vectors: Matrix,
    /// P, and P·Pᵀ. They are scaled so that the mean squared length of x·P is 1.
    projection: Matrix,
    metric: Matrix,
    /// The mean embedding of the passages with a topic's seeds, after the topic's column.
    seed_means: Vec<(usize, Vec<f32x4>)>,
}

impl EmbeddingSpace {
    /// The most bytes that [`Self::fit`] holds at once.
    pub fn estimate_bytes(dimension: usize, passage_count: usize) -> u64 {
        let sample_size = passage_count.min(MAX_SAMPLE_SIZE);
        4 * (sample_size * (sample_size + 4 * dimension) + 6 * dimension * dimension) as u64
    }

    /// Returns `None` if no passage has an embedding. The topics of `seeds` keep the direction of their seeds.
    pub async fn fit(
        subset: &CorpusSubset,
        seeds: &[(usize, &[WordId])],
    ) -> Result<Option<Self>, OutOfMemory> {
        if subset.corpus().document_terms().embeddings().is_none() {
            return Ok(None);
        }
        let sample = select_distinct_documents(subset)?;
        if sample.passage_count() == 0 {
            return Ok(None);
        }
        let centring = Arc::new(measure_means(subset)?);
        end_step().await;
        let mut sample_vectors =
            Matrix::zeros(sample.passage_count(), centring.summary.dimension())?;
        sample_vectors.update_rows(|index, row| {
            sample
                .embedding(index)
                .into_iter()
                .for_each(|embedding| centring.write_centred_vector(embedding, row));
        });
        let smoothed_vectors = smooth_vectors(&sample, &sample_vectors).await?;
        let projection = fit_projection(&sample_vectors, &smoothed_vectors).await?;
        let metric = projection.multiply_transposed(&projection).await?;
        let mut seed_means = Vec::new();
        for &(column, words) in seeds {
            let has_seed = |&index: &usize| {
                subset.passage(index).iter().any(|entry| words.binary_search(&entry.word).is_ok())
            };
            let indices: Vec<_> = (0..subset.passage_count()).filter(has_seed).collect();
            let mut sums =
                centring.sum_vectors(subset, &mut indices.iter().copied(), 1, &|_, weights| {
                    weights[0] = 1.0
                })?;
            scale(sums.vectors_mut(), (indices.len().max(1) as f32).recip());
            seed_means.push((column, sums.vectors().to_vec()));
            end_step().await;
        }
        Ok(Some(Self {
            centring,
            sample_vectors,
            smoothed_vectors,
            projection,
            metric,
            seed_means,
        }))
    }

    /// Returns the prior whose directions come from a clustering of the sample.
    pub async fn initialize_prior(
        &self,
        topic_count: usize,
        random: &mut Rng,
    ) -> Result<EmbeddingPrior, OutOfMemory> {
        let mut centres = Matrix::zeros(topic_count, self.metric.columns())?;
        for (column, mean) in &self.seed_means {
            let centre = centres.padded_row_mut(*column);
            for (index, &value) in floats(mean)[..self.metric.rows()].iter().enumerate() {
                add_scaled(centre, self.projection.padded_row(index), value);
            }
            scale(centre, dot(centre, centre).sqrt().max(COMPACT_MEAN_LENGTH).recip());
        }
        let round_cost =
            self.smoothed_vectors.rows() * self.smoothed_vectors.columns() * topic_count;
        let start_count = (CLUSTERING_BUDGET / round_cost).clamp(2, MAX_CLUSTERING_STARTS);
        let clusters =
            cluster_points(&self.smoothed_vectors, &centres, start_count, random).await?;
        let mut sums = Matrix::zeros(topic_count, self.metric.columns())?;
        for (index, cluster) in clusters.into_iter().enumerate() {
            add_scaled(sums.padded_row_mut(cluster), self.sample_vectors.padded_row(index), 1.0);
        }
        self.create_prior(sums)
    }

    /// Returns the prior whose directions follow the passages' squared proportions. Those are
    /// their `counts` plus their `alpha`, normalized.
    pub fn update_prior(
        &self,
        subset: &CorpusSubset,
        counts: &Matrix,
        alpha: &Matrix,
    ) -> Result<EmbeddingPrior, OutOfMemory> {
        const MAX_TASKS: usize = 8;
        let write_weights = |index: usize, weights: &mut [f32]| {
            let cells = counts.row(index).iter().zip(alpha.row(index));
            let total: f32 = cells.clone().map(|(count, alpha)| count + alpha).sum();
            weights
                .iter_mut()
                .zip(cells)
                .for_each(|(weight, (count, alpha))| *weight = ((count + alpha) / total).powi(2));
        };
        let task_length =
            PASSAGES_PER_TASK.min(counts.rows().div_ceil(2)).max(counts.rows().div_ceil(MAX_TASKS));
        let parts = parallel::try_map(
            parallel::split_range(0..counts.rows(), task_length),
            |mut indices| {
                self.centring.sum_vectors(subset, &mut indices, counts.columns(), &write_weights)
            },
        )?;
        let mut sums = Matrix::zeros(counts.columns(), self.metric.columns())?;
        parts.iter().for_each(|part| add_scaled(sums.vectors_mut(), part.vectors(), 1.0));
        self.create_prior(sums)
    }

    /// Returns `prior` with the directions of the seeded topics set.
    pub fn orient_seeded_topics(
        &self,
        prior: &EmbeddingPrior,
    ) -> Result<EmbeddingPrior, OutOfMemory> {
        let mut directions = prior.directions.try_clone()?;
        for (column, mean) in &self.seed_means {
            self.write_direction(mean, COMPACT_MEAN_LENGTH, directions.padded_row_mut(*column));
        }
        Ok(EmbeddingPrior { centring: self.centring.clone(), directions: Arc::new(directions) })
    }

    /// `sums` has a row for each topic: a weighted sum of centred embeddings.
    fn create_prior(&self, sums: Matrix) -> Result<EmbeddingPrior, OutOfMemory> {
        let mut directions = Matrix::zeros(sums.rows(), sums.columns())?;
        let rows = directions.vectors_mut().chunks_exact_mut(sums.width());
        parallel::for_each(rows.enumerate(), |(topic, row)| {
            self.write_direction(sums.padded_row(topic), 1e-6, row)
        });
        self.orient_seeded_topics(&EmbeddingPrior {
            centring: self.centring.clone(),
            directions: Arc::new(directions),
        })
    }

    /// Writes the w for which x · w is the product of x·P and `sum`·P, with the latter at length 1
    /// if it has at least `min_length`.
    fn write_direction(&self, sum: &[f32x4], min_length: f32, direction: &mut [f32x4]) {
        multiply_rows(self.metric.vectors(), sum, &mut floats_mut(direction)[..self.metric.rows()]);
        scale(direction, dot(direction, sum).max(0.0).sqrt().max(min_length).recip());
    }
}

/// Returns one passage for each of the first distinct embeddings. A subset is in random order.
fn select_distinct_documents(subset: &CorpusSubset) -> Result<CorpusSubset, OutOfMemory> {
    let mut seen = HashSet::default();
    subset.select(|index| {
        seen.len() < MAX_SAMPLE_SIZE
            && subset.embedding(index).is_some_and(|embedding| seen.insert(embedding.values))
    })
}

fn measure_means(subset: &CorpusSubset) -> Result<EmbeddingCentring, OutOfMemory> {
    let embeddings =
        subset.corpus().document_terms().embeddings().expect("a passage has an embedding");
    let (summary, language_count) = (embeddings.summary().clone(), subset.word_ranges().len());
    let mut means = Matrix::zeros(language_count + 1, summary.dimension())?;
    let (mut vector, mut counts) =
        (means.padded_row(0).to_vec(), vec![0.0_f32; language_count + 1]);
    for embedding in (0..subset.passage_count()).filter_map(|index| subset.embedding(index)) {
        embedding.write_unit_vector(&mut vector);
        for row in [embedding.vocabulary_index.min(language_count - 1), language_count] {
            add_scaled(means.padded_row_mut(row), &vector, 1.0);
            counts[row] += 1.0;
        }
    }
    vector.copy_from_slice(means.padded_row(language_count));
    means.update_rows(|language, mean| {
        add_scaled(mean, &vector, MEAN_SHRINKAGE / counts[language_count]);
        scale(mean, (counts[language] + MEAN_SHRINKAGE).recip());
    });
    Ok(EmbeddingCentring { summary, means })
}

/// Ridge regression of `targets` on `inputs`. The result has a row for each input dimension.
async fn fit_projection(inputs: &Matrix, targets: &Matrix) -> Result<Matrix, OutOfMemory> {
    let (dimension, input_columns) = (inputs.columns(), inputs.transpose()?);
    let gram = input_columns.multiply_transposed(&input_columns).await?;
    let moments = targets.transpose()?.multiply_transposed(&input_columns).await?;
    ensure_available_for(&[(dimension * dimension, size_of::<f32>())])?;
    let penalize = |row: usize, column: usize| {
        gram.row(row)[column] + if row == column { RIDGE_PENALTY } else { 0.0 }
    };
    let cholesky = Cholesky::new_unchecked(DMatrix::from_fn(dimension, dimension, penalize));
    let mut solutions = moments.try_clone()?;
    solutions
        .update_rows_in_steps((dimension * dimension) as u64, &|_, row| {
            cholesky.solve_mut(&mut DVectorViewMut::from_slice(floats_mut(row), dimension));
        })
        .await?;
    // The sum of the predictions' squared lengths is the trace of Pᵀ·XᵀX·P.
    let square_sum = dot(solutions.vectors(), moments.vectors())
        - RIDGE_PENALTY * dot(solutions.vectors(), solutions.vectors());
    scale(solutions.vectors_mut(), (inputs.rows() as f32 / square_sum.max(1e-6)).sqrt());
    solutions.transpose()
}
