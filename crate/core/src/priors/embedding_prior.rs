//! The part of α that follows from a document's embedding.
//!
//! With x the embedding, less its language's mean and at length 1, and w_k a topic's direction, a
//! passage of n tokens gets max(10, n / 4) · softmax_k(15 · x · w_k).

use std::sync::Arc;

use wide::f32x4;

use crate::corpus::{Embedding, EmbeddingSummary, Passages};
use crate::math::{
    LANES, Matrix, add_scaled, dot, exp_rescaled, floats_mut, multiply_rows, normalize, scale, sum,
};
use crate::runtime::OutOfMemory;

pub const SHARPNESS: f32 = 15.0;
const MIN_CONCENTRATION: f32 = 10.0;
const CONCENTRATION_PER_TOKEN: f32 = 0.25;
/// The usual x · w_k of a topic's own documents.
const MEMBER_SIMILARITY: f32 = 0.8;

/// Removes what embeddings say of their language. Otherwise topics would follow the languages.
#[derive(Clone, Debug, PartialEq)]
pub struct EmbeddingCentring {
    pub summary: EmbeddingSummary,
    /// A row for each vocabulary, and a last one for all documents, which later languages use.
    pub means: Matrix,
}

impl EmbeddingCentring {
    pub fn create_vector(&self) -> Vec<f32x4> {
        vec![f32x4::ZERO; self.summary.dimension().div_ceil(LANES)]
    }

    /// The mean of the embeddings in the language of `embedding`.
    pub fn get_mean(&self, embedding: Embedding) -> &[f32x4] {
        self.means.padded_row(embedding.vocabulary_index.min(self.means.rows() - 1))
    }

    pub fn write_centred_vector(&self, embedding: Embedding, vector: &mut [f32x4]) {
        embedding.write_unit_vector(vector);
        add_scaled(vector, self.get_mean(embedding), -1.0);
        normalize(vector);
    }

    /// Returns, for each of `topic_count` topics, the weighted sum of the centred embeddings of the
    /// passages in `indices`. `write_weights` gives a passage's weights.
    #[inline(never)]
    pub fn sum_vectors(
        &self,
        passages: &dyn Passages,
        indices: &mut dyn Iterator<Item = usize>,
        topic_count: usize,
        write_weights: &dyn Fn(usize, &mut [f32]),
    ) -> Result<Matrix, OutOfMemory> {
        const MIN_WEIGHT: f32 = 1e-3;
        let mut sums = Matrix::zeros(topic_count, self.summary.dimension())?;
        let (mut vector, mut weights) = (self.create_vector(), vec![0.0; topic_count]);
        for index in indices {
            let Some(embedding) = passages.embedding(index) else { continue };
            write_weights(index, &mut weights);
            self.write_centred_vector(embedding, &mut vector);
            for (topic, &weight) in
                weights.iter().enumerate().filter(|(_, weight)| **weight > MIN_WEIGHT)
            {
                add_scaled(sums.padded_row_mut(topic), &vector, weight);
            }
        }
        Ok(sums)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EmbeddingPrior {
    pub centring: Arc<EmbeddingCentring>,
    /// A row for each topic.
    pub directions: Arc<Matrix>,
}

impl EmbeddingPrior {
    pub fn compute_concentration(token_count: f32) -> f32 {
        MIN_CONCENTRATION.max(CONCENTRATION_PER_TOKEN * token_count)
    }

    /// Writes a passage's α to `row`. `vector` is scratch space from [`EmbeddingCentring::create_vector`].
    #[inline(never)]
    pub fn write_row(
        &self,
        embedding: Embedding,
        token_count: f32,
        vector: &mut [f32x4],
        row: &mut [f32x4],
    ) {
        let topic_count = self.directions.rows();
        self.centring.write_centred_vector(embedding, vector);
        multiply_rows(self.directions.vectors(), vector, &mut floats_mut(row)[..topic_count]);
        scale(row, SHARPNESS);
        exp_rescaled(row, topic_count);
        scale(row, Self::compute_concentration(token_count) / sum(row));
    }

    /// Returns the prior in which each topic's direction is the mean of a group of rows, at their
    /// mean length. An empty group gives no direction.
    pub fn combine(&self, groups: &[Vec<&[f32x4]>]) -> Result<Self, OutOfMemory> {
        let mut directions = Matrix::zeros(groups.len(), self.directions.columns())?;
        for (topic, group) in groups.iter().enumerate().filter(|(_, group)| !group.is_empty()) {
            let direction = directions.padded_row_mut(topic);
            group.iter().for_each(|row| add_scaled(direction, row, 1.0));
            if group.len() > 1 {
                normalize(direction);
                scale(
                    direction,
                    group.iter().map(|row| dot(row, row).sqrt()).sum::<f32>() / group.len() as f32,
                );
            }
        }
        Ok(Self { centring: self.centring.clone(), directions: Arc::new(directions) })
    }

    /// Returns directions for topics that were fitted apart from this prior, from their expected
    /// `counts` in `passages`.
    pub fn estimate_directions(
        &self,
        passages: &dyn Passages,
        counts: &Matrix,
    ) -> Result<Matrix, OutOfMemory> {
        let write_shares = |index: usize, shares: &mut [f32]| {
            let total = sum(counts.padded_row(index)).max(f32::MIN_POSITIVE);
            shares
                .iter_mut()
                .zip(counts.row(index))
                .for_each(|(share, count)| *share = count / total);
        };
        let mut sums = self.centring.sum_vectors(
            passages,
            &mut (0..counts.rows()),
            counts.columns(),
            &write_shares,
        )?;
        let (mut sizes, mut shares) = (vec![0.0; counts.columns()], vec![0.0; counts.columns()]);
        for index in 0..counts.rows() {
            write_shares(index, &mut shares);
            sizes.iter_mut().zip(&shares).for_each(|(size, share)| *size += share);
        }
        sums.update_rows(|topic, row| {
            scale(row, MEMBER_SIMILARITY * sizes[topic] / dot(row, row).max(1e-9))
        });
        Ok(sums)
    }
}
