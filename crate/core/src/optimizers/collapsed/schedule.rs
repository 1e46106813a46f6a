//! The strength of each acceleration over the passes.
//!
//! The constants were found by a search on news, encyclopaedia entries, tweets, newsgroups and
//! film reviews.

use super::mapper::Discounts;
use crate::optimizers::accelerations::Accelerations;
use crate::priors::DocumentPrior;

const DISCOUNTS: Discounts = Discounts { word: 0.4, passage: 2.3 };
/// The mean α at which the passage discount is halved.
const MIXED_ALPHA: f32 = 0.3;
const COOLDOWN_MIXED_ALPHA: f32 = 0.07;
/// The first passes add this share of a cell's mean count to η, so that rare words follow the
/// common ones into topics.
const SMOOTHING: f64 = 0.08;
const MAX_SMOOTHING: f32 = 0.15;
const SMOOTHING_DECAY: f32 = 0.8;
const EARLY_MOMENTUM: f32 = 0.65;
/// For a tiny corpus, whose changes soon turn to noise, and for one of `LARGE_CORPUS_ENTRIES` or more.
const LATE_MOMENTUM: [f32; 2] = [0.2, 0.55];
const LARGE_CORPUS_ENTRIES: f32 = 250_000.0;

/// The number of final passes without momentum, whose oscillation makes the word table a worse model.
pub fn count_cooldown_passes(pass_count: usize) -> usize {
    ((pass_count + 3) / 7).clamp(1, 12)
}

pub struct Schedule {
    /// The passes that have ended.
    pub pass_count: usize,
    /// Added to η.
    pub smoothing: f32,
    cooldown_start: usize,
    passage_discount: f32,
    accelerations: Accelerations,
}

impl Schedule {
    /// `mean_cell_count` is that of the word table, if the topics are yet to form.
    /// `context_length` is the usual number of other tokens in a token's passage.
    pub fn new(
        max_passes: usize,
        mean_cell_count: Option<f64>,
        context_length: f32,
        accelerations: Accelerations,
    ) -> Self {
        let mean_cell_count = mean_cell_count.filter(|_| accelerations.smoothing);
        Self {
            pass_count: 0,
            smoothing: mean_cell_count
                .map_or(0.0, |count| MAX_SMOOTHING.min((SMOOTHING * count) as f32)),
            cooldown_start: max_passes - count_cooldown_passes(max_passes).min(max_passes - 1),
            // In a very short passage, the full discount would cancel the other words' counts.
            passage_discount: DISCOUNTS.passage.min(context_length / 4.0),
            accelerations,
        }
    }

    pub fn end_pass(&mut self) {
        self.pass_count += 1;
        self.smoothing *= SMOOTHING_DECAY;
    }

    /// Returns the number of cooldown passes.
    pub fn start_cooldown(&mut self) -> usize {
        self.cooldown_start = self.cooldown_start.min(self.pass_count);
        count_cooldown_passes(self.pass_count)
    }

    pub fn is_in_cooldown(&self) -> bool {
        self.pass_count >= self.cooldown_start
    }

    /// The fraction of the last pass's change to the word table that is applied again for the next.
    pub fn compute_momentum(&self, entry_count: usize) -> f32 {
        if self.pass_count < 2 || self.is_in_cooldown() || !self.accelerations.momentum {
            return 0.0;
        }
        let [small, large] = LATE_MOMENTUM;
        let late = small + (large - small) * (entry_count as f32 / LARGE_CORPUS_ENTRIES).min(1.0);
        late + (EARLY_MOMENTUM - late) * 0.88_f32.powi(self.pass_count as i32)
    }

    pub fn compute_discounts(&self, prior: &DocumentPrior) -> Discounts {
        if !self.accelerations.discounts {
            return Discounts::default();
        }
        // Where passages really do mix many topics, a discount would only blur the topics.
        let mixed_alpha = if self.is_in_cooldown() { COOLDOWN_MIXED_ALPHA } else { MIXED_ALPHA };
        let mixing = prior.concentration() as f32 / prior.topic_count() as f32 / mixed_alpha;
        Discounts { passage: self.passage_discount / (1.0 + mixing * mixing), ..DISCOUNTS }
    }
}
