//! The training state of one entry: a word in a passage.
//!
//! An entry's whole distribution over topics would need 4K bytes, so it keeps a sample of it in 8:
//! one topic from each SIMD lane, which stands for that lane's whole responsibility.

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, i16x8, i32x4, u8x16};

use crate::math::{LANES, floats_mut};

/// Responsibilities are whole 128ths, so that adding and removing them is exact in floating point.
pub const RESPONSIBILITY_SCALE: f32 = 128.0;

/// The most vectors in a row, since a vector's index is stored in a byte.
pub const MAX_WIDTH: usize = 256;
pub const MAX_TOPICS: usize = MAX_WIDTH * LANES;

/// Topic k is lane k % 4 of vector k / 4.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SampledTopics {
    pub vectors: [u8; LANES],
    pub responsibilities: [u8; LANES],
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TopicAssignment {
    pub sample: SampledTopics,
    /// The row in its shard of the word table.
    pub word: u32,
    /// The row in its block of the passage table, above 8 bits of count.
    passage_and_count: u32,
}

impl TopicAssignment {
    pub const MAX_COUNT: u32 = 255;
    pub const MAX_PASSAGES: usize = 1 << 24;

    /// An entry that is in no topic yet.
    pub fn new(word: u32, passage: usize, count: u32) -> Self {
        Self {
            sample: SampledTopics::default(),
            word,
            passage_and_count: (passage as u32) << 8 | count,
        }
    }

    /// The entry, wholly in `topic`.
    #[inline(always)]
    pub fn in_topic(self, topic: usize) -> Self {
        let in_lane = |byte: u32| (byte << (8 * (topic % LANES))).to_le_bytes();
        let sample = SampledTopics {
            vectors: in_lane((topic / LANES) as u32),
            responsibilities: in_lane(RESPONSIBILITY_SCALE as u32),
        };
        Self { sample, ..self }
    }

    #[inline(always)]
    pub fn passage(&self) -> usize {
        (self.passage_and_count >> 8) as usize
    }

    #[inline(always)]
    pub fn count(&self) -> f32 {
        (self.passage_and_count & 0xff) as i32 as f32
    }

    #[inline(always)]
    pub fn topics(&self) -> [usize; LANES] {
        let topic = |lane: usize| usize::from(self.sample.vectors[lane]) * LANES + lane;
        [topic(0), topic(1), topic(2), topic(3)]
    }

    /// The responsibilities of those four topics.
    #[inline(always)]
    pub fn responsibilities(&self) -> f32x4 {
        let bytes = i16x8::from_u8x16_low(cast::<_, u8x16>(*self));
        cast::<_, i32x4>(bytes.interleave_high(i16x8::ZERO)).round_float()
            * (1.0 / RESPONSIBILITY_SCALE)
    }

    /// Adds `token_count` tokens to the entry's rows in its shard and its block.
    #[inline(always)]
    pub fn add_to_tables(
        &self,
        [words, passages]: [&mut [f32x4]; 2],
        width: usize,
        token_count: f32,
    ) {
        let (topics, tokens) = (self.topics(), (self.responsibilities() * token_count).to_array());
        let word = floats_mut(&mut words[self.word as usize * width..][..width]);
        let passage = floats_mut(&mut passages[self.passage() * width..][..width]);
        for lane in 0..LANES {
            word[topics[lane]] += tokens[lane];
            passage[topics[lane]] += tokens[lane];
        }
    }
}
