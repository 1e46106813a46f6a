//! Escapes a local optimum in which one subject has two topics while two subjects share one.
//!
//! Passes move a word at a time, so they can't mend this. A split-merge move merges the first two topics, and
//! gives the freed one half of the other's likeliest words. The passes then pull the rest after them.

use wide::f32x4;

use crate::corpus::{CorpusSubset, Passages, WordCount, WordId};
use crate::math::{LANES, Matrix, floats, floats_mut};
use crate::model::{TopicParameters, find_top_words};
use crate::runtime::cooperative::{STEP_COST, end_step};
use crate::runtime::{OutOfMemory, ensure_available, parallel};

/// A topic is tested for a split on this many of its words.
const TOP_WORDS: usize = 24;
/// A smaller count says little of how two topics overlap.
const MIN_OVERLAP_COUNT: f32 = 0.25;

pub struct SplitMergeMove {
    /// The topic that `freed` joins.
    pub retained: usize,
    pub freed: usize,
    /// The topic that `words` leave, for `freed`.
    pub split: usize,
    pub words: Vec<WordId>,
}

/// The tables that split-merge moves are judged on.
pub struct SplitMergeSearch<'a> {
    pub topics: &'a TopicParameters,
    /// A row for each word, in any order.
    pub word_counts: &'a Matrix,
    pub passage_counts: &'a Matrix,
    pub subset: &'a CorpusSubset,
    /// The passages to look at.
    pub sample: &'a [usize],
}

impl SplitMergeSearch<'_> {
    /// Pairs the cheapest merges with the best splits, as long as that pays.
    /// A topic with seeds may take another in, but is never freed or split.
    pub async fn find_moves(&self) -> Result<Vec<SplitMergeMove>, OutOfMemory> {
        // The overlaps of all pairs of topics, their ranking, and a list of ranks for each word.
        ensure_available(48 * (self.topics.topic_count().pow(2) + self.word_counts.rows()))?;
        let merges = self.rank_merges().await;
        end_step().await;
        let mut ranked_splits = self.rank_splits();
        let mut is_taken = vec![false; self.topics.topic_count()];
        let mut is_seeded = is_taken.clone();
        self.topics.priors.word.boosts.iter().for_each(|cell| is_seeded[cell.topic] = true);

        ranked_splits.retain(|split| !is_seeded[split.topic]);
        let mut moves = Vec::new();
        for (cost, [larger, smaller]) in merges {
            let [retained, freed] =
                if is_seeded[smaller] { [smaller, larger] } else { [larger, smaller] };
            if is_taken[retained] || is_taken[freed] || is_seeded[freed] {
                continue;
            }
            let is_free = |split: &Split| {
                !is_taken[split.topic] && split.topic != retained && split.topic != freed
            };
            let Some(index) = ranked_splits.iter().position(is_free) else { break };
            if ranked_splits[index].gain < cost {
                break;
            }
            let Split { topic: split, words, .. } = ranked_splits.remove(index);
            (is_taken[retained], is_taken[freed], is_taken[split]) = (true, true, true);
            moves.push(SplitMergeMove { retained, freed, split, words });
        }
        Ok(moves)
    }

    /// How much of the corpus the sample is.
    fn sampled_fraction(&self) -> f64 {
        self.sample.len().max(1) as f64 / self.subset.passage_count() as f64
    }

    /// Each pair of topics, the larger first, after the log-likelihood that merging them would lose.
    /// That is what a token's word and passage tell of which of the two it is in.
    async fn rank_merges(&self) -> Vec<(f64, [usize; 2])> {
        let count = self.topics.topic_count();
        let by_word = overlaps(self.word_counts, &mut (0..self.word_counts.rows())).await;
        let by_passage = overlaps(self.passage_counts, &mut self.sample.iter().copied()).await;
        let tokens =
            |topic: usize| self.topics.token_counts.iter().map(|tokens| tokens[topic]).sum::<f64>();
        let tokens: Vec<f64> = (0..count).map(tokens).collect();
        let topic_pairs = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
        let merge = |(low, high): (usize, usize)| {
            let overlap = by_word[high * count + low]
                + by_passage[high * count + low] / self.sampled_fraction();
            let mixing_entropy = self
                .topics
                .token_counts
                .iter()
                .map(|tokens| mixing_entropy(tokens[low], tokens[high]))
                .sum::<f64>();
            // No merge is free: it takes some passes to undo a wrong one.
            let cost = (mixing_entropy - overlap).max(0.05 * mixing_entropy);
            (cost, if tokens[low] < tokens[high] { [high, low] } else { [low, high] })
        };
        let mut merges: Vec<_> = topic_pairs.map(merge).collect();
        merges.sort_by(|a, b| a.0.total_cmp(&b.0));
        merges
    }

    /// The best split of each topic, the best first.
    #[inline(never)]
    fn rank_splits(&self) -> Vec<Split> {
        let word_topics = &self.topics.word_topics;
        let top = find_top_words(word_topics, 0..word_topics.rows(), TOP_WORDS);
        let mut ranks = vec![Vec::new(); word_topics.rows()];
        for (topic, words) in top.iter().enumerate() {
            words
                .iter()
                .enumerate()
                .for_each(|(rank, word)| ranks[word.index()].push((topic, rank)));
        }
        let mut occurrences = vec![Vec::new(); top.len()];
        let (alpha, mut weights) = (self.topics.priors.document.padded_shared_alpha(), Vec::new());
        for &passage in self.sample {
            weights.clear();
            weights.extend(
                self.passage_counts
                    .padded_row(passage)
                    .iter()
                    .zip(alpha)
                    .map(|(&count, &alpha)| count + alpha),
            );
            for &WordCount { word, count } in self
                .subset
                .passage(passage)
                .iter()
                .filter(|entry| !ranks[entry.word.index()].is_empty())
            {
                let total = crate::math::dot(word_topics.padded_row(word.index()), &weights);
                let owner = ranks[word.index()].iter().find(|&&(topic, _)| {
                    word_topics.row(word.index())[topic] * floats(&weights)[topic] > 0.5 * total
                });
                if let Some(&(topic, rank)) = owner {
                    occurrences[topic].push(Occurrence { passage, rank, count: count.into() });
                }
            }
        }
        let ranked_splits = parallel::map(
            occurrences.into_iter().zip(top).enumerate(),
            |(topic, (occurrences, top))| {
                let is_moved = bisect_words(&occurrences);
                let gain = compute_split_gain(&occurrences, &is_moved) / self.sampled_fraction();
                let words = top
                    .into_iter()
                    .zip(is_moved)
                    .filter_map(|(word, is_moved)| is_moved.then_some(word))
                    .collect();
                (gain > 0.0).then_some(Split { gain, topic, words })
            },
        );
        let mut ranked_splits: Vec<_> = ranked_splits.into_iter().flatten().collect();
        ranked_splits.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        ranked_splits
    }
}

struct Split {
    gain: f64,
    topic: usize,
    words: Vec<WordId>,
}

/// One of a topic's top words in a passage, where it belongs to that topic.
#[derive(Clone, Copy)]
struct Occurrence {
    passage: usize,
    rank: usize,
    count: f64,
}

/// The nats that it takes to say, for each of a + b tokens, which kind it is.
fn mixing_entropy(a: f64, b: f64) -> f64 {
    let spread = |x: f64| if x > 0.0 { x * f64::from((x as f32).ln()) } else { 0.0 };
    spread(a + b) - spread(a) - spread(b)
}

/// For each pair of topics, at `high * topics + low`, the sum over some rows of their `mixing_entropy`.
async fn overlaps(table: &Matrix, rows: &mut dyn Iterator<Item = usize>) -> Vec<f64> {
    let (mut overlaps, mut cost) = (vec![0.0; table.columns().pow(2)], 0);
    let (mut current, mut counts) = (Vec::new(), vec![f32x4::ONE; table.width()]);
    for row in rows {
        add_overlaps(table.row(row), &mut current, &mut counts, &mut overlaps);
        cost += (table.columns() + 2 * current.len().pow(2)) as u64;
        if cost > STEP_COST {
            cost = 0;
            end_step().await;
        }
    }
    overlaps
}

/// `current` and `counts` are left with the topics that the row holds, and their counts.
#[inline(never)]
fn add_overlaps(row: &[f32], current: &mut Vec<usize>, counts: &mut [f32x4], overlaps: &mut [f64]) {
    current.clear();
    for (high, &count) in row.iter().enumerate().filter(|&(_, &count)| count > MIN_OVERLAP_COUNT) {
        for (lows, &others) in current.chunks(LANES).zip(&*counts) {
            let both = others + count;
            let mixing_entropy = count * (both / count).ln() + others * (both / others).ln();
            for (low, mixing_entropy) in lows.iter().zip(mixing_entropy.to_array()) {
                overlaps[high * row.len() + low] += f64::from(mixing_entropy);
            }
        }
        floats_mut(counts)[current.len()] = count;
        current.push(high);
    }
}

/// Parts the words by the signs of the leading eigenvector of their excess co-occurrence.
fn bisect_words(occurrences: &[Occurrence]) -> [bool; TOP_WORDS] {
    type Square = nalgebra::SMatrix<f64, TOP_WORDS, TOP_WORDS>;
    let mut cooccurrences = Square::zeros();
    for passage in occurrences.chunk_by(|a, b| a.passage == b.passage) {
        for (a, b) in passage
            .iter()
            .flat_map(|a| passage.iter().map(move |b| (a, b)))
            .filter(|(a, b)| a.rank != b.rank)
        {
            cooccurrences[(a.rank, b.rank)] += 1.0 / passage.len() as f64;
        }
    }
    let (degrees, total) =
        (cooccurrences.column_sum().add_scalar(1e-9), cooccurrences.sum() + 1e-9);
    // The identity makes every eigenvalue positive, so that the largest one leads.
    let excess = Square::from_fn(|a, b| {
        let expected = degrees[a] * degrees[b];
        (cooccurrences[(a, b)] - expected / total) / expected.sqrt() + f64::from(a == b) / 2.0
    });
    let mut direction =
        nalgebra::SVector::<f64, TOP_WORDS>::from_fn(|rank, _| (7 * rank % 29) as f64 - 13.5);
    for _ in 0..30 {
        direction = (excess * direction).normalize();
    }
    std::array::from_fn(|rank| direction[rank] * direction[0] < 0.0)
}

/// How much better each word's half is predicted from the passage's other words than from none.
fn compute_split_gain(occurrences: &[Occurrence], is_moved: &[bool; TOP_WORDS]) -> f64 {
    let count_by_half = |occurrences: &[Occurrence]| {
        let mut tokens = [0.0; 2];
        occurrences.iter().for_each(|occurrence| {
            tokens[usize::from(is_moved[occurrence.rank])] += occurrence.count
        });
        tokens
    };
    let in_sample = count_by_half(occurrences);
    let gains = occurrences.chunk_by(|a, b| a.passage == b.passage).flat_map(|passage| {
        let in_passage = count_by_half(passage);
        passage.iter().map(move |occurrence| {
            let half = usize::from(is_moved[occurrence.rank]);
            let chance = in_sample[half] / (in_sample[0] + in_sample[1]);
            let predicted = (in_passage[half] - occurrence.count + chance)
                / (in_passage[0] + in_passage[1] - occurrence.count + 1.0);
            occurrence.count * (predicted / chance).ln()
        })
    });
    gains.sum()
}
