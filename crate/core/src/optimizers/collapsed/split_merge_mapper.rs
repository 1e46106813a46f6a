//! Applies split-merge moves, entry by entry.

use super::assignment::MAX_TOPICS;
use super::split_merge::SplitMergeMove;
use super::tiles::{Tile, TilePartition};
use crate::math::LANES;

pub struct SplitMergeMapper {
    /// By topic.
    merged_into: Vec<usize>,
    /// By row of the word table: each topic that the word leaves, and the one that it goes to.
    splits: Vec<Vec<(usize, usize)>>,
}

impl SplitMergeMapper {
    pub fn new(partition: &TilePartition, moves: &[SplitMergeMove]) -> Self {
        let mut merged_into: Vec<usize> = (0..MAX_TOPICS).collect();
        let mut splits = vec![Vec::new(); partition.shard_sizes().sum()];
        for topic_move in moves {
            merged_into[topic_move.freed] = topic_move.retained;
            for word in &topic_move.words {
                splits[partition.row(word.index())].push((topic_move.split, topic_move.freed));
            }
        }
        Self { merged_into, splits }
    }

    /// Moves each entry whose main topic is merged or split. One that merely touches a freed topic
    /// goes wholly to its main one.
    pub fn apply(&self, Tile { shard, entries, words, passages, .. }: Tile, width: usize) {
        for assignment in entries {
            let (topics, responsibilities) =
                (assignment.topics(), assignment.sample.responsibilities);
            let splits = &self.splits[shard.rows.start + assignment.word as usize];
            if splits.is_empty() && topics.iter().all(|&topic| self.merged_into[topic] == topic) {
                continue;
            }
            let main = topics[(0..LANES).max_by_key(|&lane| responsibilities[lane]).unwrap_or(0)];
            let split = splits.iter().find(|&&(from, _)| from == main);
            assignment.add_to_tables([words, passages], width, -assignment.count());
            *assignment = assignment.in_topic(split.map_or(self.merged_into[main], |&(_, to)| to));
            assignment.add_to_tables([words, passages], width, assignment.count());
        }
    }
}
