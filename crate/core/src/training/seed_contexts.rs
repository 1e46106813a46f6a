//! What a corpus says about a seed category: which words occur with its seeds, and how reliably.
//!
//! Each passage gets a value for its evidence of the category, from its density of seeds. A word's
//! association is the regression coefficient of its occurrence on that evidence. Nothing here is
//! random, so every start grows the category's topic from the same words.

use std::ops::Range;

use wide::f32x4;

use crate::corpus::{CorpusSubset, Passages, WordCount, WordId, count_tokens};
use crate::math::{LANES, interpolate};
use crate::runtime::cooperative::run_in_steps;
use crate::runtime::{OutOfMemory, parallel, try_filled};

/// Added to a passage's length, so that one word of a very short passage is not decisive.
const LENGTH_SMOOTHING: f32 = 10.0;
/// Pseudo-passages that shrink a rare word's mean evidence towards 0 when it predicts.
const FREQUENCY_SMOOTHING: f32 = 3.0;
/// The share of seeds and markers in the seeds' passages at which distinctness starts to rise, with
/// ample and with scarce evidence. More passages reveal more markers.
const MIN_DISTINCT_SHARE: [f32; 2] = [0.15, 0.09];
/// The further share at which it is 1.
const DISTINCT_SHARE_RANGE: f32 = 0.05;
/// Up to this many passages with seeds, evidence is scarce.
const SCARCE_PASSAGES: f32 = 200.0;
/// Regression pulls predictions towards 0, and seeds miss many passages on their subject.
const PREDICTION_GAIN: f32 = 2.0;
/// The cost of one entry, in the units of `STEP_COST`.
const ENTRY_COST: u64 = 6;

/// The statistics of up to [`LANES`] categories, one in each lane.
pub struct SeedContexts {
    /// By word id: 1 for a seed, and otherwise 0.
    is_seed: Vec<f32x4>,
    /// By passage.
    evidence: Vec<f32x4>,
    /// By passage, the evidence that its other words predict.
    predictions: Vec<f32x4>,
    /// By passage.
    marker_counts: Vec<f32x4>,
    /// By word id, over its passages: the sum of the centred evidence, and of its square.
    moments: Vec<[f32x4; 2]>,
    mean_evidence: f32x4,
    /// The centred evidence that is typical of passages with seeds.
    evidence_scale: f32x4,
    pub summaries: [ContextSummary; LANES],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ContextSummary {
    /// The passages that hold a seed.
    pub passage_count: usize,
    /// The tokens of those passages.
    pub token_count: f32,
    /// The mean fraction of those passages' tokens that are seeds.
    pub seed_density: f32,
    /// How much more of their words than of all passages' are markers: words that, in the other
    /// passages, clearly occur with the seeds.
    pub marker_share: f32,
    /// `marker_share` over its standard error.
    pub marker_z_score: f32,
    /// The other words whose association is more than two standard errors above 0.
    pub associated_word_count: usize,
}

impl ContextSummary {
    /// From 0 to 1: how far the seeds mark a subject with passages of its own, and not a theme that
    /// runs through the passages of other subjects.
    pub fn compute_distinctness(&self) -> f32 {
        let min_share = interpolate(MIN_DISTINCT_SHARE, self.compute_scarcity());
        ((self.seed_density + self.marker_share - min_share) / DISTINCT_SHARE_RANGE).clamp(0.0, 1.0)
    }

    /// From 0 to 1: how far the topic is trusted with words that have not proven their association.
    /// A distinct subject needs that while it has too few passages for proof.
    pub fn compute_leniency(&self) -> f32 {
        self.compute_distinctness() * self.compute_scarcity()
    }

    fn compute_scarcity(&self) -> f32 {
        (SCARCE_PASSAGES / self.passage_count as f32).min(1.0)
    }
}

/// Returns the contexts of `seed_lists`, [`LANES`] lists to an element.
pub async fn measure_seed_contexts(
    subset: &CorpusSubset,
    seed_lists: &[&[WordId]],
) -> Result<Vec<SeedContexts>, OutOfMemory> {
    let groups = seed_lists.chunks(LANES).map(|lists| SeedContexts::new(subset, lists));
    let mut groups = groups.collect::<Result<Vec<_>, _>>()?;
    subset.frequencies();
    visit_passages(subset, &mut groups, SeedContexts::measure_evidence).await?;
    parallel::for_each(&mut groups, |group| group.reset_moments(subset));
    visit_passages(subset, &mut groups, SeedContexts::add_moments).await?;
    visit_passages(subset, &mut groups, SeedContexts::predict_evidence).await?;
    parallel::for_each(&mut groups, |group| {
        group.summarize(subset);
        group.add_predicted_evidence();
        group.reset_moments(subset);
    });
    visit_passages(subset, &mut groups, SeedContexts::add_moments).await?;
    Ok(groups)
}

async fn visit_passages(
    subset: &CorpusSubset,
    groups: &mut [SeedContexts],
    visit: fn(&mut SeedContexts, &CorpusSubset, usize),
) -> Result<(), OutOfMemory> {
    let cost = groups.len() as u64 * subset.entry_count() as u64 * ENTRY_COST;
    let step = &mut |indices: Range<usize>| {
        parallel::for_each(&mut *groups, |group| {
            indices.clone().for_each(|index| visit(group, subset, index));
        });
        Ok(())
    };
    run_in_steps(subset.passage_count(), cost, step).await
}

fn sum_vectors(vectors: impl Iterator<Item = f32x4>) -> f32x4 {
    vectors.fold(f32x4::ZERO, |sum, vector| sum + vector)
}

impl SeedContexts {
    fn new(subset: &CorpusSubset, seed_lists: &[&[WordId]]) -> Result<Self, OutOfMemory> {
        let mut is_seed = try_filled(f32x4::ZERO, subset.word_count())?;
        for (lane, seeds) in seed_lists.iter().enumerate() {
            seeds.iter().for_each(|word| is_seed[word.index()].as_mut_array()[lane] = 1.0);
        }
        Ok(Self {
            is_seed,
            evidence: try_filled(f32x4::ZERO, subset.passage_count())?,
            predictions: try_filled(f32x4::ZERO, subset.passage_count())?,
            marker_counts: try_filled(f32x4::ZERO, subset.passage_count())?,
            moments: try_filled([f32x4::ZERO; 2], subset.word_count())?,
            mean_evidence: f32x4::ZERO,
            evidence_scale: f32x4::ONE,
            summaries: Default::default(),
        })
    }

    /// From 0, for a word that occurs with the seeds as by chance, to 1, for one that always does.
    /// `standard_errors` are subtracted first, so that a rare word does not qualify by chance.
    pub fn compute_association(
        &self,
        subset: &CorpusSubset,
        word: usize,
        standard_errors: f32x4,
    ) -> f32x4 {
        let [sum, square_sum] = self.moments[word];
        let passage_count = subset.frequencies()[word].passage_count.max(1) as f32;
        let excess = sum - standard_errors * square_sum.sqrt();
        (excess / (self.evidence_scale * passage_count)).fast_max(f32x4::ZERO).fast_min(f32x4::ONE)
    }

    #[inline(never)]
    fn measure_evidence(&mut self, subset: &CorpusSubset, index: usize) {
        let passage = subset.passage(index);
        let count_seeds = |entry: &WordCount| self.is_seed[entry.word.index()] * entry.count as f32;
        let (seed_count, length) =
            (sum_vectors(passage.iter().map(count_seeds)), count_tokens(passage) as f32);
        // The root keeps a few passages that repeat a seed from outweighing the others.
        self.evidence[index] = (seed_count / (length + LENGTH_SMOOTHING)).sqrt();
        for (summary, count) in self.summaries.iter_mut().zip(seed_count.to_array()) {
            if count > 0.0 {
                summary.passage_count += 1;
                summary.token_count += length;
                summary.seed_density +=
                    (count / length - summary.seed_density) / summary.passage_count as f32;
            }
        }
    }

    /// Means are over entries, since a long passage counts for each of its words.
    fn reset_moments(&mut self, subset: &CorpusSubset) {
        let mut sums = [[0.0_f64; 2]; LANES];
        for (passage, evidence) in subset.iter().zip(&self.evidence) {
            for ([sum, square_sum], value) in sums.iter_mut().zip(evidence.to_array()) {
                let weighted = f64::from(value) * passage.len() as f64;
                *sum += weighted;
                *square_sum += weighted * f64::from(value);
            }
        }
        self.mean_evidence = sums.map(|[sum, _]| (sum / subset.entry_count() as f64) as f32).into();
        let typical = sums.map(|[sum, square_sum]| (square_sum / sum.max(1e-30)) as f32);
        self.evidence_scale =
            (f32x4::from(typical) - self.mean_evidence).fast_max(f32x4::splat(1e-6));
        self.moments.fill([f32x4::ZERO; 2]);
    }

    #[inline(never)]
    fn add_moments(&mut self, subset: &CorpusSubset, index: usize) {
        let centred = self.evidence[index] - self.mean_evidence;
        for entry in subset.passage(index) {
            let [sum, square_sum] = &mut self.moments[entry.word.index()];
            *sum += centred;
            *square_sum += centred * centred;
        }
    }

    /// Averages the evidence of the other passages that hold this passage's other words.
    #[inline(never)]
    fn predict_evidence(&mut self, subset: &CorpusSubset, index: usize) {
        let (own, passage) = (self.evidence[index] - self.mean_evidence, subset.passage(index));
        let frequencies = subset.frequencies();
        // Twice the chance level, or halfway from it to certainty.
        let threshold = self.mean_evidence.fast_min(self.evidence_scale / 2.0);
        let (mut sum, mut marker_count) = (f32x4::ZERO, f32x4::ZERO);
        for word in passage.iter().map(|entry| entry.word.index()) {
            let other_count = frequencies[word].passage_count as f32 - 1.0 + FREQUENCY_SMOOTHING;
            let mean = (1.0 - self.is_seed[word]) * (self.moments[word][0] - own) / other_count;
            sum += mean;
            marker_count += mean.simd_gt(threshold) & f32x4::ONE;
        }
        self.predictions[index] = sum / (passage.len() as f32 + LENGTH_SMOOTHING);
        self.marker_counts[index] = marker_count;
    }

    #[inline(never)]
    fn summarize(&mut self, subset: &CorpusSubset) {
        let entry_count = subset.entry_count() as f32;
        let marker_rate = sum_vectors(self.marker_counts.iter().copied()) / entry_count;
        let excesses = (subset.iter().zip(&self.marker_counts).zip(&self.evidence)).map(
            |((passage, &marker_count), &evidence)| {
                (marker_count - marker_rate * passage.len() as f32)
                    * (evidence - self.mean_evidence)
            },
        );
        let excess = sum_vectors(excesses.clone());
        let divide = |divisor: f32x4| (excess / divisor.fast_max(f32x4::splat(1e-20))).to_array();
        let marker_shares = divide(self.mean_evidence * entry_count);
        let z_scores = divide(sum_vectors(excesses.map(|excess| excess * excess)).sqrt());
        for (lane, summary) in self.summaries.iter_mut().enumerate() {
            (summary.marker_share, summary.marker_z_score) = (marker_shares[lane], z_scores[lane]);
        }
        for word in 0..subset.word_count() {
            let association = self.compute_association(subset, word, f32x4::splat(2.0));
            let associations = (association * (1.0 - self.is_seed[word])).to_array();
            for (summary, association) in self.summaries.iter_mut().zip(associations) {
                summary.associated_word_count += usize::from(association > 0.0);
            }
        }
    }

    /// For a distinct subject, passages that resemble those with seeds count as evidence too.
    fn add_predicted_evidence(&mut self) {
        // Squared, so that passages of neighbouring subjects count for little.
        let sharpen = |prediction: f32x4| {
            let relative = prediction.fast_max(f32x4::ZERO) / self.evidence_scale;
            relative * relative
        };
        let (mut covariance, mut variance) = (f32x4::ZERO, f32x4::splat(1e-30));
        for (&evidence, &prediction) in self.evidence.iter().zip(&self.predictions) {
            covariance += sharpen(prediction) * evidence;
            variance += sharpen(prediction) * sharpen(prediction);
        }
        let leniency = f32x4::from(self.summaries.map(|lane| lane.compute_leniency()));
        let slope = leniency * PREDICTION_GAIN * covariance / variance;
        for (evidence, &prediction) in self.evidence.iter_mut().zip(&self.predictions) {
            *evidence = evidence.fast_max(slope * sharpen(prediction));
        }
    }
}
