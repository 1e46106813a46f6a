//! The highest-ranked words of each topic.

use std::ops::Range;

use wide::f32x4;

use crate::corpus::WordId;
use crate::math::{LANES, Matrix, TopK};

/// For each column of a table with a row for each word, the `count` highest among `words`.
#[inline(never)]
pub fn find_top_words(table: &Matrix, words: Range<usize>, count: usize) -> Vec<Vec<WordId>> {
    find_top_weighted_words(table, words, count, |_| 1.0)
}

/// As [`find_top_words`], with each word's row multiplied by its weight.
pub fn find_top_weighted_words(
    table: &Matrix,
    words: Range<usize>,
    count: usize,
    weight: impl Fn(usize) -> f32,
) -> Vec<Vec<WordId>> {
    let mut top_k = vec![TopK::new(count); table.columns()];
    let mut thresholds = vec![f32x4::splat(f32::NEG_INFINITY); table.width()];
    for word in words {
        let weight = f32x4::splat(weight(word));
        let vectors = table.padded_row(word).iter().zip(&mut thresholds);
        for ((&values, threshold), topics) in vectors.zip(top_k.chunks_mut(LANES)) {
            let scores = values * weight;
            if scores.simd_gt(*threshold).any() {
                let mut raised = [f32::INFINITY; LANES];
                for (lane, topic) in topics.iter_mut().enumerate() {
                    topic.offer(scores.as_array()[lane], word);
                    raised[lane] = topic.threshold();
                }
                *threshold = raised.into();
            }
        }
    }
    let ids = |topic: TopK| topic.into_sorted().map(|(_, word)| WordId(word as u32)).collect();
    top_k.into_iter().map(ids).collect()
}
