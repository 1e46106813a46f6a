//! From the contexts of seed words to the word prior.
//!
//! Boosts pull a category's seeds and their associated words into its topic. A fixed boost would
//! dominate a small corpus and vanish in a large one, so each is a multiple of its word's count.
//! Boosts alone can't keep a topic on its subject: where the corpus says little about the seeds,
//! the likelihood gains more by filling the topic with something else. So each other word also has
//! a maximum share in the topic, which follows from its association with the seeds.

use std::sync::Arc;

use wide::f32x4;

use super::config::TrainingConfig;
use super::seed_contexts::{ContextSummary, SeedContexts, measure_seed_contexts};
use crate::corpus::{CorpusSubset, Passages, WordId};
use crate::math::{LANES, Matrix, TopK, interpolate};
use crate::model::Topic;
use crate::priors::{WordPrior, WordPriorBoost};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::end_step;

/// A multiple of the seed's count, at the default strength.
const SEED_BOOST: f32 = 3.0;
const MAX_BOOSTED_WORDS: usize = 2000;
const LEADING_WORDS: usize = 20;

// Each pair has the values at a leniency of 0 and of 1.
/// A multiple of the word's count and of its association.
const ASSOCIATED_BOOST: [f32; 2] = [4.0, 1.0];
/// The exponent of the association relative to the leading words'. Without it, the common words of
/// the seeds' passages would blur the topic.
const SHARPENING: [f32; 2] = [1.0, 0.0];
const BOOST_STANDARD_ERRORS: [f32; 2] = [2.0, 0.0];

// Each pair has the values at a distinctness of 0 and of 1.
/// A word's maximum share, as a multiple of its association.
const SHARE_PER_ASSOCIATION: [f32; 2] = [2.5, 5.0];
const SHARE_STANDARD_ERRORS: [f32; 2] = [1.5, 0.0];
/// The passages that a word may give to the topic without any association.
const UNASSOCIATED_PASSAGES: [f32; 2] = [0.0, 10.0];
/// The further share of every word that the topic may hold, as a multiple of the root of its own size.
const COMMON_WORD_SHARE: [f32; 2] = [0.0, 0.5];

/// A subject is rare if its seeds' passages are a smaller share of the tokens, or fewer.
const RARE_SUBJECT_SHARE: f32 = 0.015;
const RARE_SUBJECT_PASSAGES: f32 = 40.0;

/// Returns the word prior of `config`, with boosts that are scaled for the whole corpus. A new
/// category that the corpus does not support gets none.
pub async fn create_word_prior(
    subset: &CorpusSubset,
    config: &TrainingConfig,
) -> Result<WordPrior, OutOfMemory> {
    let mut prior = WordPrior {
        eta: vec![config.eta; subset.word_ranges().len()],
        boosts: Vec::new(),
        max_shares: None,
        rare_topics: Vec::new(),
        is_learned: config.record.learn_eta,
    };
    let seeded: Vec<_> = config
        .named_topics
        .iter()
        .enumerate()
        .filter(|(_, topic)| !topic.seeds.is_empty())
        .collect();
    let Some(&(last_column, _)) = seeded.last() else { return Ok(prior) };
    let mut is_seed = vec![false; subset.word_count()];
    seeded.iter().flat_map(|(_, topic)| &topic.seeds).for_each(|word| is_seed[word.index()] = true);
    let subset = &select_seeded_languages(subset, &is_seed)?;
    let seed_lists: Vec<&[WordId]> = seeded.iter().map(|(_, topic)| &*topic.seeds).collect();
    let groups = measure_seed_contexts(subset, &seed_lists).await?;

    let mut max_shares = Matrix::zeros_in_steps(subset.word_count(), last_column + 1).await?;
    max_shares.vectors_mut().fill(f32x4::ONE);
    for (index, &(column, topic)) in seeded.iter().enumerate() {
        let (contexts, lane) = (&groups[index / LANES], index % LANES);
        if config.is_new_category(topic) && !is_supported(&contexts.summaries[lane], subset) {
            continue;
        }
        let strength = config.record.seed_strength;
        let seeded_topic = SeededTopic { subset, topic, column, contexts, lane, strength };
        seeded_topic.add_boosts(&is_seed, &mut prior.boosts);
        if config.record.is_confined(topic) {
            seeded_topic.set_max_shares(&mut max_shares);
            prior.rare_topics.extend(seeded_topic.is_rare_subject().then_some(column));
        }
        end_step().await;
    }
    prior.max_shares = Some(Arc::new(max_shares));
    Ok(prior)
}

/// Passages in other languages can't hold a seed, so they are no evidence against their words.
fn select_seeded_languages(
    subset: &CorpusSubset,
    is_seed: &[bool],
) -> Result<CorpusSubset, OutOfMemory> {
    let has_seeds: Vec<bool> =
        subset.word_ranges().into_iter().map(|words| is_seed[words].contains(&true)).collect();
    if !has_seeds.contains(&false) {
        return Ok(subset.clone());
    }
    let vocabulary = subset.corpus().vocabulary();
    subset.select(|index| {
        subset.passage(index).iter().any(|entry| has_seeds[vocabulary.language_of(entry.word)])
    })
}

/// Whether the corpus says enough about a category to give it a topic.
fn is_supported(summary: &ContextSummary, subset: &CorpusSubset) -> bool {
    const MIN_PASSAGES: usize = 3;
    /// A passage with this many seeds among its tokens is about them, whatever else it says.
    const TOPICAL_SEED_DENSITY: f32 = 0.05;
    const MIN_ASSOCIATED_WORDS: usize = 10;
    const MIN_Z_SCORE: f32 = 2.5;
    let has_words = summary.associated_word_count >= MIN_ASSOCIATED_WORDS
        || summary.compute_distinctness() > 0.5;
    summary.passage_count >= MIN_PASSAGES.min(subset.passage_count().div_ceil(10)).max(1)
        && (summary.seed_density >= TOPICAL_SEED_DENSITY
            || (summary.marker_z_score > MIN_Z_SCORE && has_words))
}

struct SeededTopic<'a> {
    subset: &'a CorpusSubset,
    topic: &'a Topic,
    column: usize,
    contexts: &'a SeedContexts,
    lane: usize,
    strength: f32,
}

impl SeededTopic<'_> {
    fn compute_association(&self, word: usize, standard_errors: f32) -> f32 {
        let lanes = self.contexts.compute_association(self.subset, word, standard_errors.into());
        lanes.as_array()[self.lane]
    }

    /// From 0 to 1, where 1 is not rare.
    fn compute_relative_size(&self) -> f32 {
        let summary = &self.contexts.summaries[self.lane];
        let share = summary.token_count / self.subset.token_count() as f32;
        (share / RARE_SUBJECT_SHARE)
            .min(summary.passage_count as f32 / RARE_SUBJECT_PASSAGES)
            .min(1.0)
    }

    fn is_rare_subject(&self) -> bool {
        self.contexts.summaries[self.lane].compute_distinctness() > 0.5
            && self.compute_relative_size() < 0.6
    }

    #[inline(never)]
    fn add_boosts(&self, is_seed: &[bool], boosts: &mut Vec<WordPriorBoost>) {
        let counts = self.subset.corpus().vocabulary().counts();
        let mut add_boost = |word: usize, seed_association: f32, multiple: f32| {
            let boost = self.strength * multiple * counts[word] as f32;
            boosts.push(WordPriorBoost { word, topic: self.column, seed_association, boost });
        };
        self.topic.seeds.iter().for_each(|word| add_boost(word.index(), 1.0, SEED_BOOST));
        let leniency = self.contexts.summaries[self.lane].compute_leniency();
        let standard_errors = interpolate(BOOST_STANDARD_ERRORS, leniency);
        let mut associated = TopK::new(MAX_BOOSTED_WORDS);
        for word in (0..counts.len()).filter(|&word| !is_seed[word]) {
            let association = self.compute_association(word, standard_errors);
            if association > 0.0 {
                let passage_count = self.subset.frequencies()[word].passage_count as f32;
                associated.offer(association * association * passage_count, word);
            }
        }
        let compute_pair = |(_, word)| (word, self.compute_association(word, standard_errors));
        let words: Vec<_> = associated.into_sorted().map(compute_pair).collect();
        let leading = &words[..words.len().min(LEADING_WORDS)];
        let leading_association =
            leading.iter().map(|(_, association)| association).sum::<f32>() / leading.len() as f32;
        let [multiple, exponent] =
            [ASSOCIATED_BOOST, SHARPENING].map(|pair| interpolate(pair, leniency));
        for (word, association) in words {
            let sharpening = (association / leading_association).min(1.0).powf(exponent);
            add_boost(
                word,
                self.compute_association(word, 2.0),
                multiple * association * sharpening,
            );
        }
    }

    #[inline(never)]
    fn set_max_shares(&self, max_shares: &mut Matrix) {
        let frequencies = self.subset.frequencies();
        let distinctness = self.contexts.summaries[self.lane].compute_distinctness();
        let count_own_tokens = |word: usize| {
            let is_seed = self.topic.has_seed(WordId(word as u32));
            let share = if is_seed { 1.0 } else { self.compute_association(word, 2.0) };
            f64::from(share) * frequencies[word].token_count
        };
        let own_tokens: f64 = (0..frequencies.len()).map(count_own_tokens).sum();
        // A topic's passages also hold their part of the words that every subject uses.
        let own_share = (own_tokens / self.subset.token_count()) as f32;
        // These allowances span the whole vocabulary, and would dwarf a rare subject.
        let breadth = distinctness * self.compute_relative_size().powi(2);
        let free_tokens = if self.is_rare_subject() { 0.0 } else { 1.0 };
        let base_share = own_share + interpolate(COMMON_WORD_SHARE, breadth) * own_share.sqrt();
        let unassociated = interpolate(UNASSOCIATED_PASSAGES, breadth);
        let [multiple, standard_errors] = [SHARE_PER_ASSOCIATION, SHARE_STANDARD_ERRORS]
            .map(|pair| interpolate(pair, distinctness));
        for (word, frequency) in frequencies.iter().enumerate() {
            if frequency.passage_count > 0 && !self.topic.has_seed(WordId(word as u32)) {
                let share = base_share
                    + multiple * self.compute_association(word, standard_errors)
                    + unassociated / frequency.passage_count as f32
                    + free_tokens / frequency.token_count as f32;
                max_shares.row_mut(word)[self.column] = (share / self.strength.min(1.0)).min(1.0);
            }
        }
    }
}
