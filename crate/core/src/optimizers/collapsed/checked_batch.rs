//! Indexing without a bounds check for each entry and lane, which would cost a tenth of a pass.
//!
//! A batch's largest indices are found with SIMD and checked once. All of the mapper's `unsafe` is
//! here, behind safe functions that panic on a batch that does not fit its tables.

use bytemuck::cast;
use wide::{f32x4, u8x16, u32x4};

use super::assignment::TopicAssignment;
use crate::math::{LANES, floats, floats_mut};
use crate::priors::AlphaRows;

/// An entry's rows of the word table, the passage table and α.
pub type EntryRows<'a> = [&'a [f32x4]; 3];

/// Entries whose sampled topics all lie within a row of `width` vectors.
#[derive(Clone, Copy)]
pub struct CheckedBatch<'a> {
    entries: &'a [TopicAssignment],
    width: usize,
    max_word: usize,
    max_passage: usize,
}

impl<'a> CheckedBatch<'a> {
    #[inline(always)]
    pub fn new(entries: &'a [TopicAssignment], width: usize) -> Self {
        let (mut max_bytes, mut max_integers) = (u8x16::splat(0), u32x4::splat(0));
        for &entry in entries {
            max_bytes = max_bytes.max(cast(entry));
            max_integers = max_integers.max(cast(entry));
        }
        let [a, b, c, d] = cast::<_, TopicAssignment>(max_bytes).sample.vectors;
        assert!(usize::from(a.max(b).max(c).max(d)) < width, "a sampled topic is outside the row");
        let max: TopicAssignment = cast(max_integers);
        Self { entries, width, max_word: max.word as usize, max_passage: max.passage() }
    }

    /// Panics unless `table` has a row at `max_row`, with rows `stride` vectors apart.
    #[inline(always)]
    fn check_table(&self, table: &[f32x4], max_row: usize, stride: usize) {
        let end = (max_row as u64).saturating_mul(stride as u64).saturating_add(self.width as u64);
        assert!(end <= table.len() as u64, "an entry is outside its table");
    }

    /// Iterates over the entries, each with its topics and its rows.
    #[inline(always)]
    pub fn iter_rows<'t>(
        self,
        [words, passages]: [&'t [f32x4]; 2],
        alpha: AlphaRows<'t>,
    ) -> impl Iterator<Item = (CheckedEntry<'a>, EntryRows<'t>)> {
        let width = self.width;
        self.check_table(words, self.max_word, width);
        self.check_table(passages, self.max_passage, width);
        self.check_table(alpha.values, self.max_passage, alpha.row_stride);
        self.iter().map(move |entry| {
            let (word, passage) = (entry.assignment.word as usize, entry.assignment.passage());
            // SAFETY: no entry's index exceeds the maximum that its table was checked for.
            let get_row = |table: &'t [f32x4], start: usize| unsafe {
                table.get_unchecked(start..start + width)
            };
            (
                entry,
                [
                    get_row(words, word * width),
                    get_row(passages, passage * width),
                    get_row(alpha.values, passage * alpha.row_stride),
                ],
            )
        })
    }

    /// Iterates over the entries without their rows.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = CheckedEntry<'a>> {
        self.entries.iter().map(move |assignment| CheckedEntry { assignment, width: self.width })
    }

    /// Calls `update` with each entry and its rows of the word table and the passage table.
    #[inline(always)]
    pub fn update_rows(
        self,
        [words, passages]: [&mut [f32x4]; 2],
        mut update: impl FnMut(CheckedEntry, [&mut [f32x4]; 2]),
    ) {
        let width = self.width;
        self.check_table(words, self.max_word, width);
        self.check_table(passages, self.max_passage, width);
        for entry in self.iter() {
            let (word, passage) =
                (entry.assignment.word as usize * width, entry.assignment.passage() * width);
            // SAFETY: as in `iter_rows`.
            let rows = unsafe {
                [
                    words.get_unchecked_mut(word..word + width),
                    passages.get_unchecked_mut(passage..passage + width),
                ]
            };
            update(entry, rows);
        }
    }
}

/// An entry whose four topics are below `width * LANES`. Only a [`CheckedBatch`] creates one.
#[derive(Clone, Copy)]
pub struct CheckedEntry<'a> {
    assignment: &'a TopicAssignment,
    width: usize,
}

impl std::ops::Deref for CheckedEntry<'_> {
    type Target = TopicAssignment;

    #[inline(always)]
    fn deref(&self) -> &TopicAssignment {
        self.assignment
    }
}

impl CheckedEntry<'_> {
    /// Returns the values of `row` at the entry's topics.
    #[inline(always)]
    pub fn gather(self, row: &[f32x4]) -> f32x4 {
        let (row, topics) = (floats(&row[..self.width]), self.topics());
        // SAFETY: `row` has `width * LANES` values, and each topic is below that.
        let get = |lane: usize| unsafe { *row.get_unchecked(topics[lane]) };
        f32x4::from_array([get(0), get(1), get(2), get(3)])
    }

    /// Adds `token_count` tokens to both rows, divided by the entry's responsibilities.
    #[inline(always)]
    pub fn add_to_rows(self, [word, passage]: [&mut [f32x4]; 2], token_count: f32) {
        let (word, passage) =
            (floats_mut(&mut word[..self.width]), floats_mut(&mut passage[..self.width]));
        let (topics, tokens) = (self.topics(), (self.responsibilities() * token_count).to_array());
        for lane in 0..LANES {
            // SAFETY: as in `gather`.
            unsafe {
                *word.get_unchecked_mut(topics[lane]) += tokens[lane];
                *passage.get_unchecked_mut(topics[lane]) += tokens[lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    #[test]
    fn batch_is_accepted_exactly_when_every_topic_is_within_the_row() {
        for (topic, width) in
            [(0, 0), (0, 1), (3, 1), (4, 1), (7, 1), (7, 2), (1023, 255), (1023, 256)]
        {
            let entries =
                [0, topic, 0].map(|topic| TopicAssignment::new(u32::MAX, 9, 255).in_topic(topic));
            assert_eq!(
                catch_unwind(|| CheckedBatch::new(&entries, width)).is_ok(),
                topic < width * LANES,
                "topic {topic}, width {width}"
            );
        }
    }

    #[test]
    fn rows_are_returned_exactly_when_every_entry_is_within_its_tables() {
        let table = [f32x4::ONE; 6];
        for (word, passage, row_stride, is_valid) in [
            (2, 2, 2, true),
            (3, 0, 0, false),
            (0, 3, 0, false),
            (0, 2, 3, false),
            (u32::MAX, 0, 0, false),
        ] {
            let entries = [TopicAssignment::new(word, passage, 255), TopicAssignment::new(0, 0, 1)];
            let alpha = AlphaRows { values: &table, row_stride };
            let count_rows =
                || CheckedBatch::new(&entries, 2).iter_rows([&table, &table], alpha).count();
            assert_eq!(
                catch_unwind(count_rows).is_ok(),
                is_valid,
                "word {word}, passage {passage}, stride {row_stride}"
            );
        }
    }

    #[test]
    #[should_panic(expected = "out of range")]
    fn gather_panics_on_a_short_row() {
        let entries = [TopicAssignment::new(0, 0, 1).in_topic(5)];
        CheckedBatch::new(&entries, 2).iter().for_each(|entry| _ = entry.gather(&[f32x4::ONE]));
    }
}
