//! Distributes the entries to their tiles, each with its first topics.

use std::ops::Range;

use wide::f32x4;

use super::assignment::TopicAssignment;
use super::checked_batch::CheckedBatch;
use super::likelihood::ContextLengthHistogram;
use super::mapper::{BATCH, Discounts, Mapper, Scratch};
use super::tiles::{TilePartition, Tiles};
use crate::corpus::{CorpusSubset, Passages, WordCount};
use crate::math::{Matrix, draw_index, floats, padded, random_stream, sum};
use crate::model::TopicParameters;
use crate::optimizers::anchors::Anchors;
use crate::priors::{AlphaWriter, DocumentPrior};
use crate::runtime::cooperative::run_in_steps;
use crate::runtime::{OutOfMemory, parallel, try_with_capacity};

/// The costs of an entry, in the units of `STEP_COST`.
const SIZING_COST: u64 = 6;
const ASSIGNMENT_COST: u64 = 30;
const COUNTING_COST: u64 = 24;

pub enum AssignmentSource {
    Uniform {
        topic_count: usize,
    },
    Anchors(Anchors),
    /// Draws from each passage's α.
    Prior(DocumentPrior),
    Topics {
        topics: TopicParameters,
        passage_topics: Matrix,
    },
}

pub fn estimate_initialization_cost(subset: &CorpusSubset) -> u64 {
    subset.entry_count() as u64 * (SIZING_COST + ASSIGNMENT_COST + COUNTING_COST)
}

/// The tiles of one block, indexed by shard.
#[derive(Clone, Default)]
struct BlockBuffer {
    tile_sizes: Vec<usize>,
    tiles: Vec<Vec<TopicAssignment>>,
    context_lengths: ContextLengthHistogram,
}

pub async fn initialize_assignments(
    subset: &CorpusSubset,
    partition: &TilePartition,
    source: AssignmentSource,
    random_seed: u64,
) -> Result<(Tiles, ContextLengthHistogram), OutOfMemory> {
    let entry_count = subset.entry_count() as u64;
    let buffer =
        BlockBuffer { tile_sizes: vec![0; partition.shards.len()], ..BlockBuffer::default() };
    let mut buffers = vec![buffer; partition.group_count()];
    let measure = &|indices: Range<usize>, _, buffer: &mut BlockBuffer| {
        indices.for_each(|index| buffer.measure_passage(partition, subset.passage(index)));
    };
    visit_blocks(partition, &mut buffers, entry_count * SIZING_COST, measure).await?;
    for BlockBuffer { tile_sizes, tiles, .. } in &mut buffers {
        *tiles =
            tile_sizes.iter().map(|&size| try_with_capacity(size)).collect::<Result<_, _>>()?;
    }

    let sweep_cost = match &source {
        AssignmentSource::Topics { passage_topics, .. } => 2 * passage_topics.width() as u64,
        AssignmentSource::Prior(prior) => 16 * prior.padded_shared_alpha().len() as u64,
        _ => 0,
    };
    let assign = &|indices, block, buffer: &mut BlockBuffer| {
        source.assign(subset, partition, indices, block, buffer, random_seed)
    };
    visit_blocks(partition, &mut buffers, entry_count * (ASSIGNMENT_COST + sweep_cost), assign)
        .await?;

    let mut tiles = vec![Vec::new(); partition.shards.len()];
    let mut context_lengths = ContextLengthHistogram::default();
    for buffer in buffers {
        tiles.iter_mut().zip(buffer.tiles).for_each(|(shard, tile)| shard.push(tile));
        context_lengths.merge(buffer.context_lengths);
    }
    Ok((tiles, context_lengths))
}

/// Each step visits the same fraction of every block's passages.
async fn visit_blocks(
    partition: &TilePartition,
    buffers: &mut [BlockBuffer],
    cost: u64,
    visit: &(dyn Fn(Range<usize>, usize, &mut BlockBuffer) + Sync),
) -> Result<(), OutOfMemory> {
    const CHUNK_COUNT: usize = 1024;
    let step = &mut |chunks: Range<usize>| {
        parallel::for_each(buffers.iter_mut().enumerate(), |(block, buffer)| {
            let indices = &partition.blocks[block];
            let get_start = |chunk| {
                indices.start + (indices.len() as u64 * chunk as u64 / CHUNK_COUNT as u64) as usize
            };
            visit(get_start(chunks.start)..get_start(chunks.end), block, buffer);
        });
        Ok(())
    };
    run_in_steps(CHUNK_COUNT, cost, step).await
}

impl AssignmentSource {
    #[inline(never)]
    fn assign(
        &self,
        subset: &CorpusSubset,
        partition: &TilePartition,
        indices: Range<usize>,
        block: usize,
        buffer: &mut BlockBuffer,
        random_seed: u64,
    ) {
        let block_start = partition.blocks[block].start;
        let mut random = random_stream(random_seed, &[0, indices.start]);
        let passages = indices.map(|index| (index, subset.passage(index)));
        match self {
            Self::Uniform { topic_count } => passages.for_each(|(index, passage)| {
                buffer.push_passage(partition, passage, index - block_start, |_, assignment| {
                    assignment.in_topic(random.u32(..*topic_count as u32) as usize)
                });
            }),
            Self::Anchors(anchors) => {
                let mut candidate_topics = Vec::new();
                for (index, passage) in passages {
                    anchors.list_candidate_topics(passage, &mut candidate_topics);
                    buffer.push_passage(
                        partition,
                        passage,
                        index - block_start,
                        |entry, assignment| {
                            assignment.in_topic(anchors.draw_first_topic(
                                entry.word,
                                &candidate_topics,
                                &mut random,
                            ))
                        },
                    );
                }
            }
            Self::Prior(prior) => {
                let mut writer = AlphaWriter::new(prior);
                for (index, passage) in passages {
                    let alpha = writer.compute_row(subset, index);
                    let (total, alpha) = (sum(alpha), &floats(alpha)[..prior.topic_count()]);
                    buffer.push_passage(
                        partition,
                        passage,
                        index - block_start,
                        |_, assignment| assignment.in_topic(draw_index(alpha, total, &mut random)),
                    );
                }
            }
            Self::Topics { topics, passage_topics } => {
                let alpha = topics.priors.document.get_rows(None);
                let inverse_totals = &padded(&vec![1.0; topics.topic_count()]);
                let mapper = Mapper::new(alpha, inverse_totals, 1e-20, Discounts::default());
                let mut scratch = Scratch::default();
                for (index, passage) in passages {
                    buffer.push_passage(
                        partition,
                        passage,
                        index - block_start,
                        |entry, mut assignment| {
                            let rows = [
                                topics.word_topics.padded_row(entry.word.index()),
                                passage_topics.padded_row(index),
                            ];
                            mapper.draw(&mut assignment, rows, &mut scratch, random.u32(..));
                            assignment
                        },
                    );
                }
            }
        }
    }
}

impl BlockBuffer {
    #[inline(never)]
    fn measure_passage(&mut self, partition: &TilePartition, passage: &[WordCount]) {
        for entry in passage {
            let (shard, _) = partition.locate(entry.word.index());
            self.tile_sizes[shard] += entry.count.div_ceil(TopicAssignment::MAX_COUNT) as usize;
        }
        self.context_lengths.add(passage);
    }

    /// `row` is the passage's within its block.
    #[inline(never)]
    fn push_passage(
        &mut self,
        partition: &TilePartition,
        passage: &[WordCount],
        row: usize,
        mut assign: impl FnMut(WordCount, TopicAssignment) -> TopicAssignment,
    ) {
        for &entry in passage {
            let (shard, word) = partition.locate(entry.word.index());
            let mut remaining = entry.count;
            while remaining > 0 {
                let count = remaining.min(TopicAssignment::MAX_COUNT);
                self.tiles[shard].push(assign(entry, TopicAssignment::new(word, row, count)));
                remaining -= count;
            }
        }
    }
}

/// Puts each tile's entries in their final order, and adds their tokens to the two tables.
pub async fn count_assignments(
    subset: &CorpusSubset,
    partition: &TilePartition,
    tiles: &mut Tiles,
    words: &mut Matrix,
    passages: &mut Matrix,
) -> Result<(), OutOfMemory> {
    let width = words.width();
    let step = &mut |rounds| {
        partition.update(rounds, tiles, words, passages, &|tile| {
            interleave(tile.entries);
            for batch in tile.entries.chunks(BATCH) {
                count_batch(batch, [tile.words, tile.passages], width);
            }
            0.0
        });
        Ok(())
    };
    run_in_steps(partition.group_count(), subset.entry_count() as u64 * COUNTING_COST, step).await
}

#[inline(never)]
fn count_batch(entries: &[TopicAssignment], tables: [&mut [f32x4]; 2], width: usize) {
    CheckedBatch::new(entries, width)
        .update_rows(tables, |entry, rows| entry.add_to_rows(rows, entry.count()));
}

/// Spreads each passage's entries over different batches, so that each sees the last one's update.
/// Only neighbouring passages are mixed, so their rows are still read in order.
#[inline(never)]
fn interleave(tile: &mut [TopicAssignment]) {
    let passages = 1 + tile
        .windows(2)
        .map(|entries| usize::from(entries[0].passage() != entries[1].passage()))
        .sum::<usize>();
    let (run_length, mut scratch) = (tile.len().div_ceil(passages).max(1), Vec::new());
    for window in tile.chunks_mut(run_length * BATCH) {
        scratch.clear();
        scratch.extend_from_slice(window);
        let (batches, mut slots) = (window.len().div_ceil(BATCH), window.iter_mut());
        for batch in 0..batches {
            scratch[batch..]
                .iter()
                .step_by(batches)
                .zip(&mut slots)
                .for_each(|(&assignment, slot)| *slot = assignment);
        }
    }
}
