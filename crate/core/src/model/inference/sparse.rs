//! Updates all entries at once, over the few topics that a long passage is about.
//!
//! Two expectation steps over all topics select the active ones. Their probabilities are copied
//! into columns, so that the iterations run four entries at a time within the cache. The inactive
//! topics get the small counts that their α earns.

use wide::f32x4;

use crate::corpus::{WordCount, count_tokens};
use crate::math::{LANES, Matrix, floats, floats_mut, for_each_vector, sum};
use crate::runtime::{OutOfMemory, try_resize};

/// A topic becomes active with this many tokens, plus [`MIN_ACTIVE_RATIO`] of the mean topic's.
const MIN_ACTIVE_TOKENS: f32 = 0.2;
const MIN_ACTIVE_RATIO: f32 = 0.35;
/// The threshold is lowered until the active topics hold this fraction of the tokens.
const MIN_COVERAGE: f32 = 0.8;
/// An active topic whose count falls below this, and below the threshold, is dropped.
const MIN_RETAINED_TOKENS: f32 = 0.3;
const MAX_ITERATIONS: usize = 30;
/// A passage has converged when an iteration moves less than this fraction of its tokens.
const TOLERANCE: f32 = 0.02;
/// The part of a count's last change that is added to it for the next update.
const MOMENTUM: f32 = 0.4;
/// The floor of an entry's total weight.
const MIN_TOTAL: f32 = 1e-25;

struct ActiveTopic {
    topic: usize,
    /// The offset in `columns` of the entries' probabilities, which their weights follow.
    offset: usize,
    count: f32,
}

#[derive(Default)]
pub struct SparseSolver {
    active: Vec<ActiveTopic>,
    columns: Vec<f32x4>,
    /// Four columns: each entry's count, its total weight, the inverse, and count / total.
    entry_state: Vec<f32x4>,
    topic_weights: Vec<f32x4>,
}

impl SparseSolver {
    /// With fewer entries, simultaneous updates can oscillate, and the screening is unreliable.
    pub fn get_min_entry_count(topic_count: usize) -> usize {
        (topic_count / 16).max(16)
    }

    pub fn solve(
        &mut self,
        word_topics: &Matrix,
        alpha: &[f32x4],
        passage: &[WordCount],
        counts: &mut [f32x4],
    ) -> Result<(), OutOfMemory> {
        let (length, token_count) =
            (passage.len().div_ceil(2 * LANES) * 2, count_tokens(passage) as f32);
        let (entry_counts, state) =
            try_resize(&mut self.entry_state, 4 * length)?.split_at_mut(length);
        let (totals, state) = state.split_at_mut(length);
        let (inverse_totals, scales) = state.split_at_mut(length);
        floats_mut(entry_counts)
            .iter_mut()
            .zip(passage)
            .for_each(|(count, entry)| *count = entry.count as f32);

        // The root gives small topics a chance, and the power saves further steps.
        let weights = try_resize(&mut self.topic_weights, alpha.len())?;
        weights.iter_mut().zip(alpha).for_each(|(weight, alpha)| *weight = alpha.sqrt());
        estimate_counts(word_topics, passage, entry_counts, weights, counts);
        weights
            .iter_mut()
            .zip(&*counts)
            .for_each(|(weight, &count)| *weight = count * count.sqrt() + 1e-9);
        estimate_counts(word_topics, passage, entry_counts, weights, counts);

        let screened = &floats(counts)[..word_topics.columns()];
        let min_active = choose_threshold(screened, token_count);
        // The largest count is at least the threshold, so some topic is always retained.
        let min_retained = MIN_RETAINED_TOKENS.min(0.99 * min_active);
        self.active.clear();
        for (topic, &count) in
            screened.iter().enumerate().filter(|&(_, &count)| count >= min_active)
        {
            self.active.push(ActiveTopic { topic, offset: 2 * length * self.active.len(), count });
        }
        let columns =
            try_resize(&mut self.columns, (2 * length).saturating_mul(self.active.len()))?;
        gather_columns(word_topics, passage, &self.active, columns);

        for iteration in 0..MAX_ITERATIONS {
            totals.fill(f32x4::splat(MIN_TOTAL));
            let mut change = 0.0;
            self.active.retain_mut(|active| {
                let (probabilities, weights) =
                    columns[active.offset..][..2 * length].split_at_mut(length);
                let count =
                    if iteration == 0 { active.count } else { sum_products(weights, scales) };
                let extrapolated = (count + MOMENTUM * (count - active.count)).max(0.0);
                change += (count - active.count).abs();
                active.count = count;
                if count >= min_retained {
                    update_weights(
                        probabilities,
                        weights,
                        inverse_totals,
                        totals,
                        extrapolated,
                        floats(alpha)[active.topic],
                    );
                }
                count >= min_retained
            });
            for (((inverse, scale), &total), &count) in
                inverse_totals.iter_mut().zip(&mut *scales).zip(&*totals).zip(&*entry_counts)
            {
                *inverse = 1.0 / total;
                *scale = *inverse * count;
            }
            if iteration > 0 && change <= 2.0 * TOLERANCE * token_count {
                break;
            }
        }

        estimate_inactive_counts(counts, weights, alpha, token_count);
        self.active.iter().for_each(|active| floats_mut(counts)[active.topic] = 0.0);
        // The active topics already hold all the tokens, so the counts are normalized again.
        let active_fraction = token_count / (token_count + sum(counts));
        counts.iter_mut().for_each(|count| *count *= f32x4::splat(active_fraction));
        for active in &self.active {
            floats_mut(counts)[active.topic] = active_fraction
                * sum_products(&columns[active.offset + length..][..length], scales);
        }
        Ok(())
    }
}

/// Returns the count from which a topic is active.
fn choose_threshold(counts: &[f32], token_count: f32) -> f32 {
    let mut threshold = MIN_ACTIVE_TOKENS + MIN_ACTIVE_RATIO * token_count / counts.len() as f32;
    // The mean count bounds the loop, even where no topic can produce the passage's words.
    let min_threshold = (1.0 - MIN_COVERAGE) * token_count / counts.len() as f32;
    let compute_coverage = |threshold: f32| {
        counts.iter().filter(|&&count| count >= threshold).sum::<f32>() / token_count
    };
    while threshold > min_threshold && compute_coverage(threshold) < MIN_COVERAGE {
        threshold /= 2.0;
    }
    threshold
}

/// Turns the screening's `counts` under `weights` into those of topics that have only their prior.
///
/// With s tokens for each unit of weight, the fixed point n = s · (n + α) is α · s / (1 − s). The
/// feedback is damped, since an entry does not reinforce itself.
fn estimate_inactive_counts(
    counts: &mut [f32x4],
    weights: &[f32x4],
    alpha: &[f32x4],
    token_count: f32,
) {
    const FEEDBACK: f32 = 0.8;
    let scale = sum(weights) / (token_count + sum(alpha));
    for ((count, &weight), &alpha) in counts.iter_mut().zip(weights).zip(alpha) {
        let slope = (*count / weight * scale).fast_min(f32x4::ONE);
        *count = alpha * slope / (1.0 - slope * FEEDBACK);
    }
}

/// One expectation step over all topics, with responsibilities proportional to β · `weights`.
#[inline(never)]
fn estimate_counts(
    word_topics: &Matrix,
    passage: &[WordCount],
    entry_counts: &[f32x4],
    weights: &[f32x4],
    counts: &mut [f32x4],
) {
    let width = word_topics.width();
    let (weights, counts) = (&weights[..width], &mut counts[..width]);
    counts.fill(f32x4::ZERO);
    for (entries, &entry_counts) in passage.chunks(LANES).zip(entry_counts) {
        let rows = get_rows(word_topics, entries);
        let mut sums = [f32x4::ZERO; LANES];
        for_each_vector!(index in width => {
            let weight = weights[index];
            sums = [sums[0] + rows[0][index] * weight, sums[1] + rows[1][index] * weight, sums[2] + rows[2][index] * weight, sums[3] + rows[3][index] * weight];
        });
        let [a, b, c, d] = f32x4::transpose(sums);
        let scale = entry_counts / ((a + b) + (c + d)).fast_max(f32x4::splat(MIN_TOTAL));
        let [a, b, c, d] = scale.to_array();
        for_each_vector!(index in width => {
            counts[index] += (rows[0][index] * a + rows[1][index] * b) + (rows[2][index] * c + rows[3][index] * d);
        });
    }
    counts.iter_mut().zip(weights).for_each(|(count, &weight)| *count *= weight);
}

#[inline(never)]
fn gather_columns(
    word_topics: &Matrix,
    passage: &[WordCount],
    active: &[ActiveTopic],
    columns: &mut [f32x4],
) {
    for (index, entries) in passage.chunks(LANES).enumerate() {
        let rows = get_rows(word_topics, entries);
        for active in active {
            let get = |lane: usize| floats(rows[lane])[active.topic];
            columns[active.offset + index] = f32x4::from_array([get(0), get(1), get(2), get(3)]);
        }
    }
}

/// A short last chunk of `entries` repeats its last row, for which the count is 0.
#[inline(always)]
fn get_rows<'a>(word_topics: &'a Matrix, entries: &[WordCount]) -> [&'a [f32x4]; LANES] {
    let get_row =
        |lane: usize| word_topics.padded_row(entries[lane.min(entries.len() - 1)].word.index());
    [get_row(0), get_row(1), get_row(2), get_row(3)]
}

/// Sets one topic's weight in each entry to β · (`count` − the entry's responsibility + `alpha`).
#[inline(never)]
fn update_weights(
    probabilities: &[f32x4],
    weights: &mut [f32x4],
    inverse_totals: &[f32x4],
    totals: &mut [f32x4],
    count: f32,
    alpha: f32,
) {
    let (prior, floor) = (f32x4::splat(count + alpha), f32x4::splat(alpha));
    let (probabilities, inverse_totals) =
        (probabilities.as_chunks::<2>().0, inverse_totals.as_chunks::<2>().0);
    let (weights, totals) = (weights.as_chunks_mut::<2>().0, totals.as_chunks_mut::<2>().0);
    for (((weights, probabilities), inverses), totals) in
        weights.iter_mut().zip(probabilities).zip(inverse_totals).zip(totals)
    {
        for index in 0..2 {
            weights[index] =
                probabilities[index] * (prior - weights[index] * inverses[index]).fast_max(floor);
            totals[index] += weights[index];
        }
    }
}

/// A dot product of an even number of vectors, with two sums so that additions overlap.
#[inline(never)]
fn sum_products(left: &[f32x4], right: &[f32x4]) -> f32 {
    let mut sums = [f32x4::ZERO; 2];
    for (left, right) in left.as_chunks::<2>().0.iter().zip(right.as_chunks::<2>().0) {
        sums = [sums[0] + left[0] * right[0], sums[1] + left[1] * right[1]];
    }
    (sums[0] + sums[1]).reduce_add()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::WordId;
    use crate::math::padded;
    use crate::model::inference::sequential::SequentialSolver;

    #[test]
    fn sparse_solver_agrees_with_sequential_solver() {
        let mut random = fastrand::Rng::with_seed(1);
        for (topic_count, alpha) in [1, 3, 50, 70, 1024]
            .into_iter()
            .flat_map(|count| [(count, 0.01), (count, 5.0 / count as f32)])
        {
            // Each word has a main topic and a few minor ones, and a passage has the words of three.
            let mut word_topics = Matrix::zeros(150, topic_count).unwrap();
            for word in 0..150 {
                word_topics
                    .row_mut(word)
                    .fill_with(|| 1e-5 + 0.01 * random.f32().powi(topic_count as i32 / 3 + 20));
                word_topics.row_mut(word)[word % 3 * 23 % topic_count] = 0.02 * random.f32();
            }
            let alpha = padded(&vec![alpha; topic_count]);
            for length in [SparseSolver::get_min_entry_count(topic_count) as u32, 101, 150] {
                let passage: Vec<_> = (0..length)
                    .map(|word| WordCount {
                        word: WordId(word),
                        count: 1 + word % 2 * random.u32(..3),
                    })
                    .collect();
                let (mut actual, mut expected) = (alpha.clone(), alpha.clone());
                SparseSolver::default().solve(&word_topics, &alpha, &passage, &mut actual).unwrap();
                SequentialSolver::default()
                    .solve(&word_topics, &alpha, &passage, &mut expected)
                    .unwrap();
                let token_count = count_tokens(&passage) as f32;
                let distance: f32 = floats(&actual)
                    .iter()
                    .zip(floats(&expected))
                    .map(|(left, right)| (left - right).abs())
                    .sum();
                assert!((sum(&actual) / token_count - 1.0).abs() < 1e-4);
                assert!(
                    distance / 2.0 < 0.06 * token_count,
                    "{topic_count} topics, {length} entries: {distance} of {token_count}"
                );
            }
        }
    }
}
