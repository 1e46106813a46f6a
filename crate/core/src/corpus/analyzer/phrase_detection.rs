//! Detects two-word phrases (collocations).

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::block::{Block, PHRASE_BOUNDARY_FLAG, PassageSpan, iterate_passages};
use super::config::AnalyzerConfig;
use super::term_table::TermTable;
use super::tokenized_corpus::TokenizedCorpus;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_collect, try_filled};

/// The minimum normalized pointwise mutual information of a phrase (Bouma 2009).
const MIN_NPMI: f64 = 0.55;
const MIN_PASSAGES: u64 = 10;
pub(super) const TOKENS_PER_EXTRA_PASSAGE: u64 = 400_000;
/// In a smaller vocabulary, words are adjacent too often by chance.
const MIN_TERMS: usize = 1000;
/// It has the bit `PHRASE_BOUNDARY_FLAG`, so one test covers both.
const NO_CANDIDATE: u32 = u32::MAX;
const PAIR_TASKS: usize = 8;

/// Two term keys that are joined where they are adjacent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phrase {
    pub vocabulary: u32,
    pub first: String,
    pub second: String,
    /// Whether it is one word that the segmenter cut up. `first` may then have several keys, and
    /// stop words are joined too.
    pub is_compound: bool,
}

impl Phrase {
    pub(crate) fn key(&self) -> String {
        format!("{} {}", self.first, self.second)
    }
}

/// Returns the phrases in descending NPMI, without those that contain a `blocklisted` term.
pub(crate) fn find_phrases(
    tokenized: &TokenizedCorpus,
    terms: &TermTable,
    config: &AnalyzerConfig,
    blocklisted: &[bool],
) -> Result<Vec<Phrase>, OutOfMemory> {
    let vocabulary =
        |span: &PassageSpan| terms.contexts[span.context_index as usize].vocabulary as usize;
    let vocabulary_count =
        terms.contexts.iter().map(|context| context.vocabulary as usize + 1).max();
    let mut totals = vec![0_u64; vocabulary_count.unwrap_or(0)];
    for (span, _) in iterate_phrase_passages(&tokenized.blocks, config) {
        totals[vocabulary(span)] += span.word_count as u64;
    }
    if totals.iter().all(|&total| total == 0) {
        return Ok(Vec::new());
    }
    let partitions = tokenized.partition_blocks(terms.keys.len());
    ensure_available_for(&[(
        terms.normalized_forms.len(),
        24 + size_of::<usize>() * partitions.len(),
    )])?;
    let parts = parallel::map(partitions, |blocks| {
        let mut counts = vec![0; terms.keys.len()];
        iterate_phrase_passages(blocks, config)
            .for_each(|(_, tokens)| count_terms(tokens, terms, &mut counts));
        (blocks, counts)
    });
    let count = |term: usize| parts.iter().map(|(_, counts)| counts[term]).sum::<usize>();
    if (0..terms.keys.len()).filter(|&term| count(term) > 0).nth(MIN_TERMS - 1).is_none() {
        return Ok(Vec::new());
    }
    let min_passages =
        MIN_PASSAGES + totals.iter().sum::<u64>() / totals.len() as u64 / TOKENS_PER_EXTRA_PASSAGE;
    let is_candidate = |&term: &usize| count(term) as u64 >= min_passages && !blocklisted[term];
    let candidates: Vec<usize> = (0..terms.keys.len()).filter(is_candidate).collect();

    let mut candidate_by_term = vec![NO_CANDIDATE; terms.keys.len()];
    candidates.iter().zip(0..).for_each(|(&term, index)| candidate_by_term[term] = index);
    let index = |form_id| {
        terms
            .get_retained_term(form_id)
            .map_or(NO_CANDIDATE, |term| candidate_by_term[term as usize])
    };
    let candidate_by_form: Vec<u32> = (0..terms.normalized_forms.len() as u32).map(index).collect();
    let successors = parallel::try_map(&parts, |(blocks, counts)| {
        let mut successors =
            Successors::with_capacity(candidates.iter().map(|&term| counts[term]))?;
        for ((_, tokens), passage) in iterate_phrase_passages(blocks, config).zip(1..) {
            successors.add_passage(tokens, passage, &candidate_by_form);
        }
        Ok(successors)
    })?;

    ensure_available_for(&[(candidates.len(), PAIR_TASKS * size_of::<PairCount>() + 64)])?;
    let mut found = parallel::map(0..PAIR_TASKS, |task| {
        let (mut pairs, mut found) = (vec![PairCount::default(); candidates.len()], Vec::new());
        for first in (task..candidates.len()).step_by(PAIR_TASKS) {
            for (second, pair) in find_frequent_pairs(&successors, first, min_passages, &mut pairs)
            {
                let [first, second] = [first, second].map(|index| candidates[index]);
                let vocabulary = terms.keys.group(first as u32);
                let npmi =
                    compute_npmi([first, second].map(count), pair, totals[vocabulary as usize]);
                if npmi >= MIN_NPMI {
                    let [first, second] = [first, second].map(|term| terms.keys.text(term as u32));
                    found.push((npmi, vocabulary, first, second));
                }
            }
        }
        found
    })
    .concat();
    found.sort_unstable_by(|a, b| {
        b.0.total_cmp(&a.0).then_with(|| (a.1, a.2, a.3).cmp(&(b.1, b.2, b.3)))
    });
    ensure_available_for(&[(found.len(), 128)])?;
    let phrase = |(_, vocabulary, first, second): (f64, u32, &str, &str)| Phrase {
        vocabulary,
        first: first.into(),
        second: second.into(),
        is_compound: false,
    };
    Ok(found.into_iter().map(phrase).collect())
}

/// Computes the normalized pointwise mutual information of two words among `token_count` tokens.
pub(super) fn compute_npmi(counts: [usize; 2], pair_count: usize, token_count: u64) -> f64 {
    let log_probability = |count: usize| (count as f64 / token_count as f64).ln();
    (log_probability(counts[0]) + log_probability(counts[1])) / log_probability(pair_count) - 1.0
}

/// Appends `compounds` to `phrases`, and removes the pairs that are parts of them.
pub(crate) fn add_compounds(phrases: &mut Vec<Phrase>, compounds: Vec<Phrase>) {
    let mut parts = HashSet::default();
    for compound in &compounds {
        let keys: Vec<_> = compound.first.split(' ').chain([&*compound.second]).collect();
        parts.extend(keys.windows(2).map(|pair| (compound.vocabulary, pair.join(" "))));
    }
    phrases.retain(|phrase| !parts.contains(&(phrase.vocabulary, phrase.key())));
    phrases.extend(compounds);
}

fn iterate_phrase_passages<'a>(
    blocks: &'a [Block],
    config: &AnalyzerConfig,
) -> impl Iterator<Item = (&'a PassageSpan, &'a [u32])> {
    iterate_passages(blocks).filter(|(span, _)| config.get_filter(span.is_text).phrases)
}

#[inline(never)]
fn count_terms(tokens: &[u32], terms: &TermTable, counts: &mut [usize]) {
    tokens
        .iter()
        .filter_map(|&token| terms.get_retained_term(token))
        .for_each(|term| counts[term as usize] += 1);
}

/// For each candidate, its (successor, passage) occurrences in one partition. Bucketing is several
/// times faster than a hash table of pairs, most of which occur once.
struct Successors {
    buckets: Vec<Range<usize>>,
    successors: Vec<(u32, u32)>,
}

impl Successors {
    fn with_capacity(counts: impl ExactSizeIterator<Item = usize>) -> Result<Self, OutOfMemory> {
        let mut total = 0;
        let bucket = |count: usize| {
            total += count;
            total - count..total - count
        };
        let buckets = try_collect(counts.map(bucket))?;
        Ok(Self { buckets, successors: try_filled((0, 0), total)? })
    }

    /// `candidates` is indexed by normalized form id.
    #[inline(never)]
    fn add_passage(&mut self, tokens: &[u32], passage: u32, candidates: &[u32]) {
        let (mut first, mut pairs) = (NO_CANDIDATE, [(0, 0); 64]);
        for tokens in tokens.chunks(pairs.len()) {
            // Branch-free, as pairs are unpredictable.
            let mut length = 0;
            for &token in tokens {
                let second = candidates[(token & !PHRASE_BOUNDARY_FLAG) as usize];
                pairs[length] = (first, second);
                length += usize::from(
                    ((first | second | token) & PHRASE_BOUNDARY_FLAG == 0) & (first != second),
                );
                first = second;
            }
            for &(first, second) in &pairs[..length] {
                let bucket = &mut self.buckets[first as usize];
                self.successors[bucket.end] = (second, passage);
                bucket.end += 1;
            }
        }
    }

    fn get_bucket(&self, first: usize) -> &[(u32, u32)] {
        &self.successors[self.buckets[first].clone()]
    }
}

#[derive(Clone, Copy, Default)]
struct PairCount {
    count: usize,
    passages: u32,
    last_passage: (usize, u32),
}

/// Returns the successors of `first` in at least `min_passages` passages, with their counts.
/// `pairs` is a zeroed scratch buffer with one item per candidate, and is left zeroed.
#[inline(never)]
fn find_frequent_pairs(
    parts: &[Successors],
    first: usize,
    min_passages: u64,
    pairs: &mut [PairCount],
) -> Vec<(usize, usize)> {
    for (part, successors) in parts.iter().enumerate() {
        for &(second, passage) in successors.get_bucket(first) {
            let pair = &mut pairs[second as usize];
            pair.count += 1;
            pair.passages += u32::from(pair.last_passage != (part, passage));
            pair.last_passage = (part, passage);
        }
    }
    let mut frequent = Vec::new();
    for successors in parts {
        for &(second, _) in successors.get_bucket(first) {
            let pair = std::mem::take(&mut pairs[second as usize]);
            if u64::from(pair.passages) >= min_passages {
                frequent.push((second as usize, pair.count));
            }
        }
    }
    frequent
}
