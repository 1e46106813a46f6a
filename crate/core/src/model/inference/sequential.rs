//! Updates one entry after another, over all topics. It is exact, and quick for short passages.

use wide::f32x4;

use crate::corpus::{WordCount, count_tokens};
use crate::math::{Matrix, lane_sum};
use crate::runtime::{OutOfMemory, try_resize};

const MAX_SWEEPS: usize = 30;
/// A passage has converged when a sweep moves less than this fraction of its tokens.
const TOLERANCE: f32 = 0.004;

#[derive(Default)]
pub struct SequentialSolver {
    /// The counts before a sweep, and then a row for each entry.
    state: Vec<f32x4>,
}

impl SequentialSolver {
    pub fn solve(
        &mut self,
        word_topics: &Matrix,
        alpha: &[f32x4],
        passage: &[WordCount],
        counts: &mut [f32x4],
    ) -> Result<(), OutOfMemory> {
        let state = try_resize(&mut self.state, (1 + passage.len()) * alpha.len())?;
        let (previous, responsibilities) = state.split_at_mut(alpha.len());
        counts.fill(f32x4::ZERO);
        let tolerance = 2.0 * TOLERANCE * count_tokens(passage) as f32;
        for _ in 0..MAX_SWEEPS {
            previous.copy_from_slice(counts);
            sweep(word_topics, alpha, passage, responsibilities, counts);
            let change: f32x4 = counts
                .iter()
                .zip(&*previous)
                .map(|(&count, &previous)| (count - previous).abs())
                .sum();
            if change.reduce_add() <= tolerance {
                break;
            }
        }
        counts.iter_mut().for_each(|count| *count = count.fast_max(f32x4::ZERO));
        Ok(())
    }
}

/// Updates each entry's `responsibilities` in turn, and the passage's `counts` with them.
#[inline]
pub fn sweep(
    word_topics: &Matrix,
    alpha: &[f32x4],
    passage: &[WordCount],
    responsibilities: &mut [f32x4],
    counts: &mut [f32x4],
) {
    let width = alpha.len();
    let counts = &mut counts[..width];
    for (entry, responsibilities) in passage.iter().zip(responsibilities.chunks_exact_mut(width)) {
        let word = &word_topics.padded_row(entry.word.index())[..width];
        let count = f32x4::splat(entry.count as f32);
        let mut total = f32x4::splat(f32::MIN_POSITIVE);
        for index in 0..width {
            let old = responsibilities[index];
            responsibilities[index] =
                word[index] * ((counts[index] - old).fast_max(f32x4::ZERO) + alpha[index]);
            counts[index] -= count * old;
            total += responsibilities[index];
        }
        let scale = 1.0 / lane_sum(total);
        for index in 0..width {
            responsibilities[index] *= scale;
            counts[index] += count * responsibilities[index];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::WordId;
    use crate::math::{floats, padded};

    #[test]
    fn sweep_matches_scalar_reference() {
        for topics in [1, 2, 3, 5, 1024] {
            let mut random = fastrand::Rng::with_seed(3);
            let mut word_topics = Matrix::zeros(6, topics).unwrap();
            (0..6).for_each(|word| {
                word_topics.row_mut(word).fill_with(|| random.f32().powi(4) + 1e-4)
            });
            let alpha: Vec<f32> = (0..topics).map(|_| 0.01 + random.f32()).collect();
            let passage: Vec<_> =
                (0..6).map(|word| WordCount { word: WordId(word), count: 1 + word % 3 }).collect();

            let mut counts = padded(&vec![0.0; topics]);
            let mut responsibilities = vec![f32x4::ZERO; 6 * counts.len()];
            let mut plain = vec![vec![0.0_f64; topics]; 6];
            let total = |plain: &[Vec<f64>], k: usize| -> f64 {
                plain
                    .iter()
                    .zip(&passage)
                    .map(|(responsibilities, entry)| responsibilities[k] * f64::from(entry.count))
                    .sum()
            };
            for _ in 0..3 {
                sweep(&word_topics, &padded(&alpha), &passage, &mut responsibilities, &mut counts);
                for word in 0..6 {
                    let weigh = |k| {
                        f64::from(word_topics.row(word)[k])
                            * (total(&plain, k) - plain[word][k] + f64::from(alpha[k]))
                    };
                    let weights: Vec<f64> = (0..topics).map(weigh).collect();
                    let sum: f64 = weights.iter().sum();
                    plain[word] = weights.iter().map(|weight| weight / sum).collect();
                }
            }
            for (k, &fast) in floats(&counts)[..topics].iter().enumerate() {
                assert!((f64::from(fast) - total(&plain, k)).abs() < 1e-4, "{topics} topics");
            }
        }
    }
}
