//! Counts a passage's words and emits them in ascending id, several times faster than a sort.

use super::word_id::{WordCount, WordId};
use crate::runtime::{OutOfMemory, try_filled};

pub(super) struct WordCounter {
    /// By word id.
    counts: Vec<u32>,
    /// A two-level bit set: a bit per non-zero count, and a bit per non-zero `u64` of those.
    word_bits: Vec<u64>,
    summary_bits: Vec<u64>,
}

impl WordCounter {
    pub fn new(words: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            counts: try_filled(0, words)?,
            word_bits: vec![0; words.div_ceil(64)],
            summary_bits: vec![0; words.div_ceil(64 * 64)],
        })
    }

    #[inline(always)]
    pub fn add(&mut self, word: usize) {
        self.counts[word] += 1;
        self.word_bits[word / 64] |= 1 << (word % 64);
        self.summary_bits[word / (64 * 64)] |= 1 << (word / 64 % 64);
    }

    /// Removes a word, and returns its count.
    pub fn take(&mut self, word: usize) -> u32 {
        self.word_bits[word / 64] &= !(1 << (word % 64));
        std::mem::take(&mut self.counts[word])
    }

    /// Moves all words to the end of a list.
    #[inline(never)]
    pub fn drain_into(&mut self, list: &mut Vec<WordCount>) {
        for (high, summary_bits) in self.summary_bits.iter_mut().enumerate() {
            for middle in take_bits(summary_bits).map(|bit| high * 64 + bit) {
                for word in take_bits(&mut self.word_bits[middle]).map(|bit| middle * 64 + bit) {
                    let count = std::mem::take(&mut self.counts[word]);
                    list.push(WordCount { word: WordId(word as u32), count });
                }
            }
        }
    }
}

#[inline(always)]
fn take_bits(bits: &mut u64) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(bits);
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
