//! Initializes each topic from the passages that hold one distinctive word, its anchor.

use fastrand::Rng;

use crate::corpus::{CorpusSubset, Passages, WordCount, WordId};
use crate::math::random_stream;
use crate::priors::Priors;
use crate::runtime::{OutOfMemory, try_filled, try_with_capacity};

/// What stays uncovered of a passage for each repeat of an anchor in it. Seeds cover more, so that
/// no free topic starts as their rival.
const UNCOVERED_AFTER_ANCHOR: f32 = 0.6;
const UNCOVERED_AFTER_SEED: f32 = 0.1;
/// In a smaller sample, a word that a few passages repeat looks like a subject.
const MIN_SAMPLE_ENTRIES: usize = 750_000;

/// A word that a passage repeats says more of its subject than one that it mentions once.
fn compute_emphasis(count: u32) -> f32 {
    count.min(6) as f32 - 0.75
}

pub struct Anchors {
    /// By word id, the topics that the word anchors. A seed word may have several.
    topics: Vec<Vec<u16>>,
    /// By word id, a random topic, for passages without an anchor.
    fallback: Vec<u16>,
}

impl Anchors {
    /// Seed words and words that co-occur with them anchor their topics. Each other topic gets the word
    /// that is most emphasised in the passages which no earlier anchor covers.
    #[inline(never)]
    pub fn choose(
        subset: &CorpusSubset,
        priors: &Priors,
        random_seed: u64,
    ) -> Result<Self, OutOfMemory> {
        let (frequencies, count) = (subset.frequencies(), priors.topic_count());
        let mut random = random_stream(random_seed, &[]);
        let mut compute_anchor_weight = |document_frequencies: u32| {
            let rarity =
                (0.1 + subset.passage_count() as f32 / document_frequencies.max(1) as f32).ln();
            rarity * rarity.sqrt() * (1.0 + 0.5 * random.f32())
        };
        let mut anchor_weights: Vec<f32> =
            frequencies.iter().map(|word| compute_anchor_weight(word.passage_count)).collect();
        let fallback = frequencies.iter().map(|_| random.u16(..count as u16)).collect();
        let mut topics = vec![Vec::new(); frequencies.len()];

        let mut cover =
            AnchorCoverage::new(subset, frequencies.len(), (2000 * count).max(MIN_SAMPLE_ENTRIES))?;
        let mut is_anchored = vec![false; count];
        for cell in &priors.word.boosts {
            anchor_weights[cell.word] *= (1.0 - cell.seed_association).powi(4);
            if cell.seed_association >= 0.5 {
                topics[cell.word].push(cell.topic as u16);
                is_anchored[cell.topic] = true;
                cover.cover(cell.word, UNCOVERED_AFTER_SEED);
            }
        }
        for topic in (0..count).filter(|&topic| !is_anchored[topic]) {
            let Some(word) = cover.find_best_word(&anchor_weights) else { break };
            topics[word].push(topic as u16);
            anchor_weights[word] = 0.0;
            cover.cover(word, UNCOVERED_AFTER_ANCHOR);
        }
        Ok(Self { topics, fallback })
    }

    /// Lists the topics of a passage's anchors, each as often as it should be drawn.
    pub fn list_candidate_topics(&self, passage: &[WordCount], candidate_topics: &mut Vec<u16>) {
        candidate_topics.clear();
        for entry in passage {
            for &topic in &self.topics[entry.word.index()] {
                candidate_topics
                    .extend(std::iter::repeat_n(topic, entry.count.min(8).pow(2) as usize));
            }
        }
    }

    /// The topic that a word starts in, in a passage with these `candidate_topics`.
    #[inline]
    pub fn draw_first_topic(
        &self,
        word: WordId,
        candidate_topics: &[u16],
        random: &mut Rng,
    ) -> usize {
        let (own, bits) = (&self.topics[word.index()], random.u32(..) as usize);
        let choices = if own.is_empty() { candidate_topics } else { own };
        // A quarter of the other words start elsewhere, so that a topic is more than its passages.
        let uses_fallback = own.is_empty() & (bits % 4 == 0);
        let fallback = self.fallback[word.index()];
        let chosen = choices.get((bits / 4) % choices.len().max(1)).copied().unwrap_or(fallback);
        usize::from(if uses_fallback { fallback } else { chosen })
    }
}

/// How far a sample of passages is still without an anchor.
struct AnchorCoverage<'a> {
    subset: &'a CorpusSubset,
    /// By passage, what is left of it.
    uncovered: Vec<f32>,
    /// By word id, its emphasis in what is left.
    scores: Vec<f32>,
    /// Linked lists of each word's passages: by word id the latest entry, from 1, or else 0.
    list_heads: Vec<u32>,
    entries: Vec<Posting>,
}

struct Posting {
    passage: u32,
    count: u32,
    previous: u32,
}

impl<'a> AnchorCoverage<'a> {
    fn new(subset: &'a CorpusSubset, words: usize, entries: usize) -> Result<Self, OutOfMemory> {
        let stride = (subset.entry_count() / entries).max(1);
        let (mut scores, mut list_heads) = (vec![0.0; words], vec![0; words]);
        let passages = (0..subset.passage_count()).step_by(stride);
        let mut entries =
            try_with_capacity(passages.clone().map(|index| subset.passage(index).len()).sum())?;
        for passage in passages {
            for &WordCount { word, count } in subset.passage(passage) {
                scores[word.index()] += compute_emphasis(count);
                entries.push(Posting {
                    passage: passage as u32,
                    count,
                    previous: list_heads[word.index()],
                });
                list_heads[word.index()] = entries.len() as u32;
            }
        }
        Ok(Self {
            subset,
            uncovered: try_filled(1.0, subset.passage_count())?,
            scores,
            list_heads,
            entries,
        })
    }

    fn find_best_word(&self, anchor_weights: &[f32]) -> Option<usize> {
        let (mut best, mut best_score) = (None, 0.0);
        for (word, (score, anchor_weights)) in self.scores.iter().zip(anchor_weights).enumerate() {
            if score * anchor_weights > best_score {
                (best, best_score) = (Some(word), score * anchor_weights);
            }
        }
        best
    }

    fn cover(&mut self, anchor: usize, uncovered_per_repeat: f32) {
        let remaining = [1, 2, 3, 4, 5, 6]
            .map(|count| uncovered_per_repeat.powf(compute_emphasis(count).max(0.3)));
        let mut next = std::mem::take(&mut self.list_heads[anchor]);
        while let Some(posting) = next.checked_sub(1).map(|index| &self.entries[index as usize]) {
            next = posting.previous;
            let uncovered = &mut self.uncovered[posting.passage as usize];
            let covered = *uncovered * (1.0 - remaining[posting.count.clamp(1, 6) as usize - 1]);
            if covered > 0.001 {
                *uncovered -= covered;
                for entry in self.subset.passage(posting.passage as usize) {
                    self.scores[entry.word.index()] -= covered * compute_emphasis(entry.count);
                }
            }
        }
    }
}
