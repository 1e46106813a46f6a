//! How often a topic's top words occur in the same documents.

use std::ops::Range;

use crate::corpus::{DocumentTermMatrix, WordId};
use crate::model::{Model, find_top_words};
use crate::runtime::{OutOfMemory, ensure_available, parallel};

/// A topic's top words in a document are the bits of one `u32`.
pub const MAX_WORDS: usize = 32;

/// Keeps the logarithm finite for words that never meet. gensim adds the same.
const SMOOTHING: f64 = 1e-12;

/// Means over the pairs of a topic's top words.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coherence {
    /// Normalised pointwise mutual information (Bouma 2009), from −1 to 1.
    pub npmi: f64,
    /// The log chance of a word given a likelier one (Mimno et al. 2011), at most 0.
    pub umass: f64,
}

/// Each topic's coherence over whole documents, from its top `words` words (at most 32).
///
/// Each language is scored on the documents that have it, and weighs as much as the topic's
/// tokens in it.
pub fn coherence(
    model: &Model,
    document_terms: &DocumentTermMatrix,
    words: usize,
) -> Result<Vec<Coherence>, OutOfMemory> {
    ensure_available(estimate_bytes(model, words))?;
    let mut means = vec![Coherence::default(); model.topics.len()];
    for language in 0..model.vocabulary.languages().len() {
        let range = model.word_range(language);
        let top = find_top_words(&model.word_topics, range.clone(), words.min(MAX_WORDS));
        let counts = Cooccurrences::count(document_terms, range, &top);
        for (column, (mean, topic)) in means.iter_mut().zip(&model.topics).enumerate() {
            let (score, weight) = (counts.score(column), topic.language_weight(language));
            mean.npmi += weight * score.npmi;
            mean.umass += weight * score.umass;
        }
    }
    Ok(means)
}

/// An index of the top words, and a table of co-occurrences for each task.
fn estimate_bytes(model: &Model, words: usize) -> usize {
    let table_bytes = model.topics.len() * words.min(MAX_WORDS).pow(2) * size_of::<u32>();
    32 * model.vocabulary.words().len() + (2 * rayon::current_num_threads() + 1) * table_bytes
}

struct Cooccurrences {
    words: usize,
    documents: u32,
    /// For each topic, a `words` × `words` table of documents; the lower triangle is filled.
    cooccurrences: Vec<u32>,
}

impl Cooccurrences {
    #[inline(never)]
    fn count(
        document_terms: &DocumentTermMatrix,
        language: Range<usize>,
        top: &[Vec<WordId>],
    ) -> Self {
        let words = top.first().map_or(0, Vec::len);
        let mut positions = vec![Vec::new(); language.len()];
        for (topic, top) in top.iter().enumerate() {
            for (rank, word) in top.iter().enumerate() {
                positions[word.index() - language.start].push((topic, 1_u32 << rank));
            }
        }
        let is_top: Vec<bool> = positions.iter().map(|positions| !positions.is_empty()).collect();
        let zeros =
            || Self { words, documents: 0, cooccurrences: vec![0; top.len() * words * words] };
        let tasks = rayon::current_num_threads() * 2;
        let task_size = document_terms.document_count().div_ceil(tasks);
        let count_task = |task: usize| {
            let (mut counts, mut rank_masks) = (zeros(), vec![0_u32; top.len()]);
            for document in (task * task_size..document_terms.document_count()).take(task_size) {
                let mut has_language = false;
                for passage in document_terms.passages_of(document) {
                    for entry in document_terms.passage(passage) {
                        let word = entry.word.index().wrapping_sub(language.start);
                        has_language |= word < is_top.len();
                        if is_top.get(word) == Some(&true) {
                            positions[word]
                                .iter()
                                .for_each(|&(topic, bit)| rank_masks[topic] |= bit);
                        }
                    }
                }
                counts.documents += u32::from(has_language);
                for (topic, bits) in rank_masks.iter_mut().enumerate() {
                    counts.add(topic, std::mem::take(bits));
                }
            }
            counts
        };
        let parts = parallel::map(0..tasks, count_task);
        parts.into_iter().fold(zeros(), |mut sum, part| {
            sum.documents += part.documents;
            sum.cooccurrences
                .iter_mut()
                .zip(part.cooccurrences)
                .for_each(|(sum, part)| *sum += part);
            sum
        })
    }

    #[inline]
    fn add(&mut self, topic: usize, mut rank_masks: u32) {
        while rank_masks != 0 {
            let later = rank_masks.ilog2() as usize;
            let mut earlier = rank_masks;
            while earlier != 0 {
                let cell = self.cell(topic, later, earlier.trailing_zeros() as usize);
                self.cooccurrences[cell] += 1;
                earlier &= earlier - 1;
            }
            rank_masks ^= 1 << later;
        }
    }

    fn cell(&self, topic: usize, later: usize, earlier: usize) -> usize {
        (topic * self.words + later) * self.words + earlier
    }

    /// A pair adds 0 where a word that it divides by is in no document.
    fn score(&self, topic: usize) -> Coherence {
        let get_probability = |later, earlier| {
            f64::from(self.cooccurrences[self.cell(topic, later, earlier)])
                / f64::from(self.documents.max(1))
        };
        let pairs = (self.words * self.words.saturating_sub(1) / 2) as f64;
        let mut mean = Coherence::default();
        for later in 1..self.words {
            for earlier in (0..later).filter(|&earlier| get_probability(earlier, earlier) > 0.0) {
                let joint = get_probability(later, earlier) + SMOOTHING;
                mean.umass += (joint / get_probability(earlier, earlier)).ln().min(0.0) / pairs;
                if get_probability(later, later) > 0.0 {
                    let get_marginal = |word| get_probability(word, word) + SMOOTHING;
                    let information = (joint / (get_marginal(earlier) * get_marginal(later))).ln();
                    mean.npmi += (information / -joint.ln()).clamp(-1.0, 1.0) / pairs;
                }
            }
        }
        mean
    }
}
