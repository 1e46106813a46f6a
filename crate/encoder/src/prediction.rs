//! Predicts embeddings from tokens alone, by ridge regression on an encoded sample.
//!
//! A text's features are its tf-idf vector over token ids, and its static embedding: the
//! tf-idf-weighted sum of the model's token embeddings. The regression is solved by coordinate
//! ascent on the dual. The features have a fixed norm, so the number of epochs that this needs does
//! not grow with the sample, and the cost is linear.
//!
//! Residual connections carry token embeddings through to the output, so the penalty pulls the
//! static embedding's weights towards a multiple of the identity, and not towards zero.

use rayon::prelude::*;
use wide::f32x16;

use crate::encoder::Sequence;
use crate::package::QuantizedMatrix;
use crate::vectors::{compute_dot_product, scale_to_unit_length};

pub const EPOCH_COUNT: usize = 16;
const RIDGE_PENALTY: f32 = 0.5;
/// The output columns of one `ColumnRegression`.
const GROUP_SIZE: usize = 16;

/// Pairs of a feature's index and its value: the static embedding, then the terms.
type Features = Vec<(u32, f32)>;

/// The statistics of a corpus that define its features.
struct FeatureExtractor {
    /// By token id, the square root of the usual value. That gives too much weight to rare tokens,
    /// of which the sample says little.
    inverse_document_frequencies: Vec<f32>,
    /// By token id. Tokens that the sample lacks have no weights, and so no feature.
    feature_indices: Vec<Option<u32>>,
    feature_count: usize,
    static_mean: Vec<f32>,
}

impl FeatureExtractor {
    /// The first `sample_count` of `sequences` are the sample.
    fn new(table: &QuantizedMatrix, sequences: &[Sequence], sample_count: usize) -> Self {
        let mut document_frequencies = vec![0_u32; table.row_count()];
        let mut last_documents = vec![usize::MAX; table.row_count()];
        let mut feature_indices = vec![None; table.row_count()];
        let mut feature_count = table.column_count();
        for (document_index, sequence) in sequences.iter().enumerate() {
            for token_id in sequence.token_ids.iter().map(|&token_id| token_id as usize) {
                let last_document =
                    std::mem::replace(&mut last_documents[token_id], document_index);
                document_frequencies[token_id] += u32::from(last_document != document_index);
                if document_index < sample_count && feature_indices[token_id].is_none() {
                    feature_indices[token_id] = Some(feature_count as u32);
                    feature_count += 1;
                }
            }
        }
        let inverse_document_frequencies = (document_frequencies.iter())
            .map(|&frequency| ((1 + sequences.len()) as f32 / (1 + frequency) as f32).ln().sqrt())
            .collect();
        let static_mean = vec![0.0; table.column_count()];
        let mut extractor =
            Self { inverse_document_frequencies, feature_indices, feature_count, static_mean };
        let static_embeddings: Vec<_> = (sequences[..sample_count].par_iter())
            .map(|sequence| {
                compute_static_embedding(table, &extractor.compute_term_weights(sequence))
            })
            .collect();
        extractor.static_mean =
            compute_mean(static_embeddings.iter().map(Vec::as_slice), table.column_count());
        extractor
    }

    /// Returns each distinct token id with its sublinear tf-idf weight, at norm 1.
    fn compute_term_weights(&self, sequence: &Sequence) -> Vec<(u32, f32)> {
        let mut token_ids = sequence.token_ids.clone();
        token_ids.sort_unstable();
        let (terms, mut weights): (Vec<_>, Vec<_>) = (token_ids.chunk_by(PartialEq::eq))
            .map(|run| {
                let term_frequency = 1.0 + (run.len() as f32).ln();
                (run[0], term_frequency * self.inverse_document_frequencies[run[0] as usize])
            })
            .unzip();
        scale_to_unit_length(&mut weights);
        terms.into_iter().zip(weights).collect()
    }

    fn compute_features(&self, table: &QuantizedMatrix, sequence: &Sequence) -> Features {
        let term_weights = self.compute_term_weights(sequence);
        let mut static_embedding = compute_static_embedding(table, &term_weights);
        static_embedding.iter_mut().zip(&self.static_mean).for_each(|(value, mean)| *value -= mean);
        scale_to_unit_length(&mut static_embedding);
        let term_features = term_weights.into_iter().filter_map(|(token_id, weight)| {
            Some((self.feature_indices[token_id as usize]?, weight))
        });
        let mut features = Vec::with_capacity(static_embedding.len() + sequence.token_ids.len());
        features.extend((0..).zip(static_embedding).chain(term_features));
        features
    }
}

fn compute_static_embedding(table: &QuantizedMatrix, term_weights: &[(u32, f32)]) -> Vec<f32> {
    let mut embedding = vec![0.0; table.column_count()];
    for &(token_id, weight) in term_weights {
        table.add_row(token_id as usize, weight, &mut embedding);
    }
    scale_to_unit_length(&mut embedding);
    embedding
}

fn compute_mean<'a>(
    rows: impl ExactSizeIterator<Item = &'a [f32]>,
    column_count: usize,
) -> Vec<f32> {
    let row_count = rows.len() as f32;
    let mut mean = vec![0.0; column_count];
    for row in rows {
        mean.iter_mut().zip(row).for_each(|(sum, value)| *sum += value / row_count);
    }
    mean
}

/// The regression for `GROUP_SIZE` output columns, which is independent of the other columns'.
struct ColumnRegression {
    /// By feature.
    weights: Vec<f32x16>,
    /// By sample row: the target, less the penalty times the dual variable.
    adjusted_targets: Vec<f32x16>,
}

impl ColumnRegression {
    fn predict_columns(&self, features: &Features) -> f32x16 {
        let terms = features.iter().map(|&(index, value)| self.weights[index as usize] * value);
        terms.fold(f32x16::ZERO, |sum, term| sum + term)
    }

    fn update_row(&mut self, row_index: usize, features: &Features, squared_norm: f32) {
        let residual = self.adjusted_targets[row_index] - self.predict_columns(features);
        let dual_step = residual / (squared_norm + RIDGE_PENALTY);
        self.adjusted_targets[row_index] -= dual_step * RIDGE_PENALTY;
        for &(index, value) in features {
            self.weights[index as usize] += dual_step * value;
        }
    }
}

pub struct Predictor {
    extractor: FeatureExtractor,
    /// The features of each text in the sample, with their squared norm.
    sample: Vec<(Features, f32)>,
    target_mean: Vec<f32>,
    regressions: Vec<ColumnRegression>,
    random: fastrand::Rng,
}

impl Predictor {
    /// `targets` are the embeddings of the first of `sequences`.
    pub fn new(table: &QuantizedMatrix, sequences: &[Sequence], targets: &[&[f32]]) -> Self {
        let extractor = FeatureExtractor::new(table, sequences, targets.len());
        let sample: Vec<(Features, f32)> = (sequences[..targets.len()].par_iter())
            .map(|sequence| {
                let features = extractor.compute_features(table, sequence);
                let squared_norm = features.iter().map(|(_, value)| value * value).sum();
                (features, squared_norm)
            })
            .collect();
        let target_mean = compute_mean(targets.iter().copied(), table.column_count());
        let center_target = |target: &[f32], first_column: usize| {
            f32x16::from_array(std::array::from_fn(|lane| {
                let column = first_column + lane;
                target.get(column).map_or(0.0, |value| value - target_mean[column])
            }))
        };
        let identity_factor = fit_identity_factor(&sample, targets, &target_mean);
        let mut regressions: Vec<_> = ((0..table.column_count()).step_by(GROUP_SIZE))
            .map(|first_column| ColumnRegression {
                weights: vec![f32x16::ZERO; extractor.feature_count],
                adjusted_targets: targets
                    .iter()
                    .map(|target| center_target(target, first_column))
                    .collect(),
            })
            .collect();
        for column in 0..table.column_count() {
            regressions[column / GROUP_SIZE].weights[column].as_mut_array()[column % GROUP_SIZE] =
                identity_factor;
        }
        Self { extractor, sample, target_mean, regressions, random: fastrand::Rng::with_seed(0) }
    }

    /// Visits the sample once. A new order in each epoch converges much faster than a fixed one.
    pub fn run_epoch(&mut self) {
        let mut row_indices: Vec<usize> = (0..self.sample.len()).collect();
        row_indices.sort_by_cached_key(|_| self.random.u64(..));
        self.regressions.par_iter_mut().for_each(|regression| {
            for &row_index in &row_indices {
                let (features, squared_norm) = &self.sample[row_index];
                regression.update_row(row_index, features, *squared_norm);
            }
        });
    }

    /// Writes an embedding of length 1: the sample's mean, plus a multiple of the predicted
    /// deviation. Regression shrinks deviations, so scaling their sum would inflate the mean, and
    /// set the predicted texts apart from the encoded ones.
    pub fn predict_embedding(
        &self,
        table: &QuantizedMatrix,
        sequence: &Sequence,
        embedding: &mut [f32],
    ) {
        let features = self.extractor.compute_features(table, sequence);
        for (columns, regression) in embedding.chunks_mut(GROUP_SIZE).zip(&self.regressions) {
            columns.copy_from_slice(
                &regression.predict_columns(&features).as_array()[..columns.len()],
            );
        }
        scale_to_unit_length(embedding);
        let mean = &self.target_mean;
        let projection = compute_dot_product(mean, embedding);
        let discriminant = projection * projection + 1.0 - compute_dot_product(mean, mean);
        let distance = discriminant.max(0.0).sqrt() - projection;
        embedding.iter_mut().zip(mean).for_each(|(value, mean)| *value = mean + distance * *value);
        // This matters only where the predicted deviation is zero.
        scale_to_unit_length(embedding);
    }
}

/// The least-squares multiple of the static embeddings, whose norm is 1, for the centered targets.
fn fit_identity_factor(sample: &[(Features, f32)], targets: &[&[f32]], target_mean: &[f32]) -> f32 {
    let products = sample.iter().zip(targets).map(|((features, _), target)| {
        let deviations = target.iter().zip(target_mean).map(|(value, mean)| value - mean);
        deviations.zip(features).map(|(deviation, (_, value))| deviation * value).sum::<f32>()
    });
    products.sum::<f32>() / sample.len() as f32
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::package::TablePrecision;

    #[test]
    fn epochs_reach_the_exact_ridge_solution() {
        let (token_count, column_count, sample_count) = (120, 24, 150);
        let mut random = fastrand::Rng::with_seed(1);
        let mut generate_rows = |row_count: usize| -> Vec<Vec<f32>> {
            (0..row_count)
                .map(|_| (0..column_count).map(|_| random.f32() - 0.5).collect())
                .collect()
        };
        let mut table = QuantizedMatrix::new(column_count);
        generate_rows(token_count)
            .iter()
            .for_each(|row| table.push_row(row, TablePrecision::EightBits));
        let sequences: Vec<_> = (0..200)
            .map(|hash| Sequence {
                hash,
                token_ids: (0..8).map(|_| random.u32(..token_count as u32)).collect(),
            })
            .collect();
        let targets: Vec<_> = (sequences[..sample_count].iter())
            .map(|sequence| {
                let term_weights: Vec<_> =
                    sequence.token_ids.iter().map(|&token_id| (token_id, random.f32())).collect();
                compute_static_embedding(&table, &term_weights)
            })
            .collect();
        let target_rows: Vec<_> = targets.iter().map(Vec::as_slice).collect();
        let mut predictor = Predictor::new(&table, &sequences, &target_rows);
        (0..EPOCH_COUNT).for_each(|_| predictor.run_epoch());

        let feature_count = predictor.extractor.feature_count;
        let mut design = DMatrix::zeros(sequences.len(), feature_count);
        for (row, sequence) in sequences.iter().enumerate() {
            for (column, value) in predictor.extractor.compute_features(&table, sequence) {
                design[(row, column as usize)] = value;
            }
        }
        let sample = design.rows(0, sample_count);
        let centered = DMatrix::from_fn(sample_count, column_count, |row, column| {
            targets[row][column] - predictor.target_mean[column]
        });
        let normal = sample.tr_mul(&sample)
            + DMatrix::identity(feature_count, feature_count) * RIDGE_PENALTY;
        let static_embeddings = sample.columns(0, column_count);
        let identity_factor = static_embeddings.dot(&centered) / static_embeddings.norm_squared();
        let prior = DMatrix::identity(feature_count, column_count) * identity_factor;
        let residuals = centered - sample * &prior;
        let expected =
            &design * (prior + normal.cholesky().unwrap().solve(&sample.tr_mul(&residuals)));

        let mut embedding = vec![0.0; column_count];
        for (row, sequence) in sequences.iter().enumerate().skip(sample_count) {
            predictor.predict_embedding(&table, sequence, &mut embedding);
            let deviation = DMatrix::from_fn(1, column_count, |_, column| {
                embedding[column] - predictor.target_mean[column]
            });
            let cosine = deviation.normalize().dot(&expected.row(row).normalize());
            assert!(cosine > 0.999, "row {row} has the cosine {cosine}");
        }
    }
}
