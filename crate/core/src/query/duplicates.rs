//! Groups the rows that have identical word counts and embeddings.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::corpus::WordId;
use crate::model::TopicProportions;
use crate::runtime::{OutOfMemory, try_filled, try_with_capacity};

/// Returns the size of each group of identical rows at the index of its first row, and 0 elsewhere.
/// Only the rows that are true in `is_included` count.
pub(super) fn count_copies(
    rows: &TopicProportions,
    is_included: &[bool],
) -> Result<Vec<u32>, OutOfMemory> {
    let hashes =
        rows.map(rows.all(), |row, _| if is_included[row] { hash_row(rows, row) } else { 0 });
    let mut ordered_rows = try_with_capacity(hashes.len())?;
    ordered_rows.extend(hashes.into_iter().zip(0..).filter(|&(_, row)| is_included[row]));
    ordered_rows.sort_unstable();

    let mut copies = try_filled(0, is_included.len())?;
    let is_copy = |a: &(u64, usize), b: &(u64, usize)| a.0 == b.0 && are_equal(rows, a.1, b.1);
    for group in ordered_rows.chunk_by(is_copy) {
        copies[group[0].1] = group.len() as u32;
    }
    Ok(copies)
}

/// The hash is linear in the counts, so it does not depend on where passages are cut.
fn hash_row(rows: &TopicProportions, row: usize) -> u64 {
    let embedding_hash =
        rows.embedding(row).map_or(0, |embedding| FixedState::default().hash_one(embedding.values));
    rows.words(row).fold(embedding_hash, |hash, entry| {
        let word_hash = FixedState::default().hash_one(entry.word);
        hash.wrapping_add(word_hash.wrapping_mul(entry.count.into()))
    })
}

fn are_equal(rows: &TopicProportions, first: usize, second: usize) -> bool {
    let sum_counts = |row| {
        let mut counts = BTreeMap::<WordId, u64>::new();
        for entry in rows.words(row) {
            *counts.entry(entry.word).or_default() += u64::from(entry.count);
        }
        counts
    };
    rows.embedding(first) == rows.embedding(second)
        && (rows.words(first).eq(rows.words(second)) || sum_counts(first) == sum_counts(second))
}
