//! The collapsed update of an entry: the loop that training spends its time in.
//!
//! Topic k has weight (N_vk + η_vk) · (N_dk + α_dk) / (N_k + Σ η), with the entry's own tokens
//! subtracted from the counts. One plain sweep weighs all topics with those tokens included, and
//! only the entry's four current topics are then corrected.

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i32x4, u8x16};

use super::assignment::{MAX_WIDTH, RESPONSIBILITY_SCALE, SampledTopics, TopicAssignment};
use super::checked_batch::{CheckedBatch, CheckedEntry, EntryRows};
use crate::math::{LANES, floats_mut, for_each_vector, lane_sum};
use crate::priors::AlphaRows;

/// Entries that are drawn together before the tables change. A core can overlap their draws only
/// because none waits for another's writes.
pub const BATCH: usize = 16;

/// Adding 2²³ leaves a small number, rounded, in the low bits of the sum.
const ROUNDER: f32 = 8_388_608.0;

/// How much more than its own tokens an entry takes off the counts of its current topics.
///
/// Topics that only a word or two hold up then die quickly, which saves most of the passes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Discounts {
    pub word: f32,
    pub passage: f32,
}

/// The constants of one tile.
#[derive(Clone, Copy)]
pub struct Mapper<'a> {
    /// Indexed by the passage's row in its block.
    alpha: AlphaRows<'a>,
    /// 1 / (N_k + Σ η), and 0 in the padding, which therefore gets no weight.
    inverse_totals: &'a [f32x4],

    /// The word table includes η already. This is the floor of a cell.
    eta: f32,
    discounts: Discounts,
}

/// The weights of an entry's current topics.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CurrentWeights {
    /// As the sweep finds them, with the entry's own tokens in the counts.
    inclusive: f32x4,
    leave_one_out: f32x4,
    discounted: f32x4,
}

#[derive(Clone, Copy, Zeroable)]
pub struct Scratch {
    row: [f32x4; MAX_WIDTH],
    current_weights: [CurrentWeights; BATCH],
    drawn: [TopicAssignment; BATCH],
    weights: [f32x4; BATCH / LANES],
}

impl Default for Scratch {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<'a> Mapper<'a> {
    pub fn new(
        alpha: AlphaRows<'a>,
        inverse_totals: &'a [f32x4],
        eta: f32,
        discounts: Discounts,
    ) -> Self {
        Self { alpha, inverse_totals, eta, discounts }
    }

    /// Updates `entries` and both tables. Returns Σ count · ln(total leave-one-out weight).
    pub fn map(
        &self,
        entries: &mut [TopicAssignment],
        words: &mut [f32x4],
        passages: &mut [f32x4],
        mut random: u64,
    ) -> f64 {
        let (mut scratch, mut log_weight) = (Scratch::default(), 0.0);
        for batch in entries.chunks_mut(BATCH) {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            self.draw_batch(batch, [words, passages], &mut scratch, (random >> 32) as u32);
            log_weight += f64::from(self.apply_batch(batch, [words, passages], &scratch));
        }
        log_weight
    }

    /// Not inlined, because browsers swap in optimized code only between calls.
    #[inline(never)]
    fn draw_batch(
        &self,
        entries: &[TopicAssignment],
        tables: [&[f32x4]; 2],
        scratch: &mut Scratch,
        mut random: u32,
    ) {
        let batch = CheckedBatch::new(entries, self.width());
        for ((entry, rows), current) in
            batch.iter_rows(tables, self.alpha).zip(&mut scratch.current_weights)
        {
            *current = self.weigh_current_topics(entry, entry.count(), rows);
        }
        let weights = floats_mut(&mut scratch.weights);
        for (index, (entry, rows)) in batch.iter_rows(tables, self.alpha).enumerate() {
            random = random.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
            let current = &scratch.current_weights[index];
            (scratch.drawn[index].sample, weights[index]) =
                self.draw_sample(entry, current, rows, &mut scratch.row, random);
        }
        weights[entries.len()..].fill(1.0);
    }

    #[inline(never)]
    fn apply_batch(
        &self,
        entries: &mut [TopicAssignment],
        tables: [&mut [f32x4]; 2],
        scratch: &Scratch,
    ) -> f32 {
        let mut drawn = CheckedBatch::new(&scratch.drawn[..entries.len()], self.width()).iter();
        CheckedBatch::new(entries, self.width()).update_rows(tables, |entry, [word, passage]| {
            let count = entry.count();
            entry.add_to_rows([word, passage], -count);
            if let Some(drawn) = drawn.next() {
                drawn.add_to_rows([word, passage], count);
            }
        });
        let mut counts = [f32x4::ZERO; BATCH / LANES];
        for ((entry, drawn), count) in
            entries.iter_mut().zip(&scratch.drawn).zip(floats_mut(&mut counts))
        {
            (entry.sample, *count) = (drawn.sample, entry.count());
        }
        let mut log_weights = f32x4::ZERO;
        for (weights, counts) in scratch.weights.iter().zip(&counts) {
            log_weights += weights.ln() * *counts;
        }
        lane_sum(log_weights).to_array()[0]
    }

    /// Gives `assignment` a new sample against the rows of its word and its passage, which stay
    /// unchanged. Returns its total leave-one-out weight.
    #[inline]
    pub fn draw(
        &self,
        assignment: &mut TopicAssignment,
        [word, passage]: [&[f32x4]; 2],
        scratch: &mut Scratch,
        random: u32,
    ) -> f32 {
        let rows = [word, passage, self.alpha.row(assignment.passage(), self.width())];
        let entry = CheckedBatch::new(std::slice::from_ref(assignment), self.width())
            .iter()
            .next()
            .expect("one entry");
        let current = self.weigh_current_topics(entry, entry.count(), rows);
        let (sample, weight) = self.draw_sample(entry, &current, rows, &mut scratch.row, random);
        assignment.sample = sample;
        weight
    }

    /// Adds a batch's tokens to `word_sums`, by each entry's whole distribution.
    #[inline(never)]
    pub fn add_expected_counts(
        &self,
        entries: &[TopicAssignment],
        tables: [&[f32x4]; 2],
        word_sums: &mut [f32x4],
        scratch: &mut Scratch,
    ) {
        let (width, batch) = (self.width(), CheckedBatch::new(entries, self.width()));
        for ((entry, rows), current) in
            batch.iter_rows(tables, self.alpha).zip(&mut scratch.current_weights)
        {
            *current = self.weigh_current_topics(entry, 1.0, rows);
        }
        for ((entry, rows), current) in
            batch.iter_rows(tables, self.alpha).zip(&scratch.current_weights)
        {
            let (weights, mut totals) = (&mut scratch.row[..width], f32x4::ZERO);
            self.sweep(rows, weights, |weights| {
                totals += weights;
                weights
            });
            let total = lane_sum(
                (totals - current.inclusive).fast_max(f32x4::ZERO) + current.leave_one_out,
            );
            for (&topic, &weight) in entry.topics().iter().zip(current.leave_one_out.as_array()) {
                floats_mut(weights)[topic] = weight;
            }
            let (sums, scale) =
                (&mut word_sums[entry.word as usize * width..][..width], entry.count() / total);
            for_each_vector!(index in width => { sums[index] += weights[index] * scale });
        }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.inverse_totals.len()
    }

    #[inline(always)]
    fn weigh_current_topics(
        &self,
        entry: CheckedEntry,
        own_tokens: f32,
        [word, passage, alpha]: EntryRows,
    ) -> CurrentWeights {
        let (word, passage, responsibilities) =
            (entry.gather(word), entry.gather(passage), entry.responsibilities());
        let (alpha, inverse_totals) = (entry.gather(alpha), entry.gather(self.inverse_totals));
        let weigh = |word, passage: f32x4| {
            self.weigh(word, passage.fast_max(f32x4::ZERO), alpha, inverse_totals)
        };
        let others_in_word = word - responsibilities * own_tokens;
        let others_in_passage = passage - responsibilities * own_tokens;
        CurrentWeights {
            inclusive: self.weigh(word, passage, alpha, inverse_totals),
            leave_one_out: weigh(others_in_word, others_in_passage),
            discounted: weigh(
                others_in_word - responsibilities * self.discounts.word,
                others_in_passage - responsibilities * self.discounts.passage,
            ),
        }
    }

    /// In each lane, draws a topic in proportion to its weight, and gives it the lane's responsibility.
    #[inline(always)]
    fn draw_sample(
        &self,
        entry: CheckedEntry,
        current: &CurrentWeights,
        rows: EntryRows,
        running_sums: &mut [f32x4],
        random: u32,
    ) -> (SampledTopics, f32) {
        let running_sums = &mut running_sums[..self.width()];
        let mut inclusive = f32x4::ZERO;
        self.sweep(rows, running_sums, |weights| {
            inclusive += weights;
            inclusive
        });
        let others = (inclusive - current.inclusive).fast_max(f32x4::ZERO);
        let totals = others + current.discounted;

        // Odd multipliers turn one random number into four.
        let random = i32x4::splat(random as i32)
            * i32x4::from_array([1, 0x2c1b_3c6d, 0x297a_2d39, 0x61c8_8647]);
        let point = ((random >> 8_i32).round_float() * (0.5 / ROUNDER) + 0.5) * totals;
        // The current topic's interval of the running sums shrinks to its discounted weight.
        let start = entry.gather(running_sums) - current.inclusive;
        let excess = current.inclusive - current.discounted;
        let point = point + (point.simd_ge(start + current.discounted) & excess);
        let vectors = count_below(&running_sums[..running_sums.len() - 1], point);

        let responsibilities: i32x4 =
            cast(totals * RESPONSIBILITY_SCALE / lane_sum(totals) + ROUNDER);
        let order = u8x16::from_array([0, 4, 8, 12, 1, 5, 9, 13, 0, 0, 0, 0, 0, 0, 0, 0]);
        let [sample, _]: [SampledTopics; 2] =
            cast(cast::<_, u8x16>(vectors | responsibilities << 8_i32).shuffle_zeroing(order));
        (sample, lane_sum(others + current.leave_one_out).to_array()[0])
    }

    /// Stores `transform(weights)` in `output` for each vector of topics.
    #[inline(always)]
    fn sweep(
        &self,
        [word, passage, alpha]: EntryRows,
        output: &mut [f32x4],
        mut transform: impl FnMut(f32x4) -> f32x4,
    ) {
        let width = self.width();
        let (word, passage, alpha) = (&word[..width], &passage[..width], &alpha[..width]);
        let (inverse_totals, output) = (&self.inverse_totals[..width], &mut output[..width]);
        for_each_vector!(index in width => {
            let weights = self.weigh(word[index], passage[index], alpha[index], inverse_totals[index]);
            output[index] = transform(weights);
        });
    }

    #[inline(always)]
    fn weigh(&self, word: f32x4, passage: f32x4, alpha: f32x4, inverse_totals: f32x4) -> f32x4 {
        word.fast_max(f32x4::splat(self.eta)) * inverse_totals * (passage + alpha)
    }
}

/// In each lane, how many of the rising sums are at most the point.
#[inline(always)]
fn count_below(sums: &[f32x4], point: f32x4) -> i32x4 {
    let mut count = i32x4::ZERO;
    for_each_vector!(index in sums.len() => {
        count -= cast::<_, i32x4>(sums[index].simd_le(point));
    });
    count
}

#[cfg(test)]
#[path = "mapper_tests.rs"]
mod tests;
