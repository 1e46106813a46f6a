//! The corpus, cut so that mappers need neither locks nor copies of a table.
//!
//! Passages are cut into blocks and words into as many groups, and a tile holds the entries of one
//! block and one group. In round r, the mapper of group g takes block g + r. The tiles of a round
//! then share no row, so they can run in any order, on any number of threads, with one result.

use std::ops::Range;
use std::sync::Mutex;

use wide::f32x4;

use super::assignment::TopicAssignment;
use crate::corpus::{CorpusSubset, Passages};
use crate::math::Matrix;
use crate::runtime::parallel::{self, lock};

/// The words of one language in one group: consecutive rows of the word table.
#[derive(Clone, Debug)]
pub struct Shard {
    pub language: usize,
    pub rows: Range<usize>,
}

pub struct TilePartition {
    pub blocks: Vec<Range<usize>>,
    /// Group by group, and within a group language by language.
    pub shards: Vec<Shard>,
    /// For each word id: its shard, and its row within that.
    locations: Vec<(u32, u32)>,
}

/// For each shard and block, the entries.
pub type Tiles = Vec<Vec<Vec<TopicAssignment>>>;

/// The entries of one shard and one block, with their rows of the two tables.
pub struct Tile<'a> {
    pub round: usize,
    pub shard: &'a Shard,
    pub block: usize,
    pub entries: &'a mut [TopicAssignment],
    pub words: &'a mut [f32x4],
    pub passages: &'a mut [f32x4],
}

impl TilePartition {
    pub fn new(subset: &CorpusSubset) -> Self {
        let languages = subset.word_ranges();
        let group_count = choose_group_count(subset);
        let frequencies = subset.frequencies();
        let mut locations = vec![(0, 0); frequencies.len()];
        let mut sizes = vec![0; group_count * languages.len()];
        let mut loads = vec![0_u64; group_count];
        for (language, range) in languages.iter().enumerate() {
            // The commonest go first, to balance the groups and to keep hot rows together.
            let document_frequencies = |word: &usize| frequencies[*word].passage_count;
            let mut words: Vec<_> = range.clone().collect();
            words.sort_by_key(|word| std::cmp::Reverse(document_frequencies(word)));
            for word in words {
                let group = (0..group_count).min_by_key(|&group| loads[group]).unwrap_or(0);
                let shard = group * languages.len() + language;
                locations[word] = (shard as u32, sizes[shard]);
                sizes[shard] += 1;
                loads[group] += u64::from(frequencies[word].passage_count.max(1));
            }
        }
        let mut end = 0;
        let shards = sizes.iter().enumerate().map(|(shard, &size)| {
            end += size as usize;
            Shard { language: shard % languages.len(), rows: end - size as usize..end }
        });
        Self { blocks: split_into_blocks(subset, group_count), shards: shards.collect(), locations }
    }

    pub fn group_count(&self) -> usize {
        self.blocks.len()
    }

    /// A word's row in the word table.
    pub fn row(&self, word: usize) -> usize {
        let (shard, row) = self.locations[word];
        self.shards[shard as usize].rows.start + row as usize
    }

    /// A word's shard, and its row within that.
    #[inline]
    pub fn locate(&self, word: usize) -> (usize, u32) {
        (self.locations[word].0 as usize, self.locations[word].1)
    }

    pub fn shard_sizes(&self) -> impl Iterator<Item = usize> {
        self.shards.iter().map(|shard| shard.rows.len())
    }

    /// Visits each tile of `rounds` with its rows of both tables, and returns the sum of the results.
    ///
    /// No round waits for the one before to end. Tiles lock their rows in order, so each sees what
    /// it would see on one thread.
    pub fn update(
        &self,
        rounds: Range<usize>,
        tiles: &mut Tiles,
        words: &mut Matrix,
        passages: &mut Matrix,
        visit: &(dyn Fn(Tile) -> f64 + Sync),
    ) -> f64 {
        let group_count = self.group_count();
        let mut shards: Vec<_> =
            self.shards.iter().zip(tiles).zip(words.split_mut(self.shard_sizes())).collect();
        let groups: Vec<_> =
            shards.chunks_mut(self.shards.len() / group_count).map(Mutex::new).collect();
        let blocks: Vec<_> = passages
            .split_mut(self.blocks.iter().map(Range::len))
            .into_iter()
            .map(Mutex::new)
            .collect();
        let results: Vec<_> = (0..rounds.len() * group_count).map(|_| Mutex::new(0.0)).collect();
        let next_task = Mutex::new(0);
        parallel::for_each_index(results.len(), &|_| {
            let mut next_task = lock(&next_task);
            let task = *next_task;
            let (round, group) = (rounds.start + task / group_count, task % group_count);
            let block = (group + round) % group_count;
            let (mut shards, mut passages) = (lock(&groups[group]), lock(&blocks[block]));
            *next_task += 1;
            drop(next_task);
            let visit_shard =
                |((shard, tiles), words): &mut ((&Shard, &mut Vec<Vec<_>>), &mut [f32x4])| {
                    visit(Tile {
                        round,
                        shard,
                        block,
                        entries: &mut tiles[block],
                        words,
                        passages: &mut passages,
                    })
                };
            *lock(&results[task]) = shards.iter_mut().map(visit_shard).sum();
        });
        results.iter().map(|result| *lock(result)).sum()
    }
}

/// The index range of one of the equal slices of a tile.
pub fn compute_slice_range(entries: usize, slice: usize, slices: usize) -> Range<usize> {
    let size = entries.div_ceil(slices);
    entries.min(slice * size)..entries.min((slice + 1) * size)
}

/// More groups let more cores work, and fewer keep rows in one core's cache for longer.
fn choose_group_count(subset: &CorpusSubset) -> usize {
    let by_work = if subset.entry_count() < 1_000_000 { 8 } else { 16 };
    by_work.max(subset.passage_count().div_ceil(TopicAssignment::MAX_PASSAGES / 2))
}

/// Consecutive passages, with about as many entries in each block.
fn split_into_blocks(subset: &CorpusSubset, count: usize) -> Vec<Range<usize>> {
    let total = subset.entry_count() as u64;
    let (mut end, mut entries) = (0, 0);
    let cut = |block: usize| {
        let (start, goal) = (end, total * (block as u64 + 1) / count as u64);
        let last = subset.passage_count().min(start + TopicAssignment::MAX_PASSAGES);
        // What the later blocks could not number must go in this one.
        let min_end = subset
            .passage_count()
            .saturating_sub((count - 1 - block).saturating_mul(TopicAssignment::MAX_PASSAGES));
        while end < last && (entries < goal || end < min_end) {
            entries += subset.passage(end).len() as u64;
            end += 1;
        }
        start..end
    };
    (0..count).map(cut).collect()
}
