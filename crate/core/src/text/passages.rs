//! Splits long documents into passages.

use super::tokenizer::TokenBoundary;

/// Returns the index of each passage's first token, given the boundary before each token.
///
/// A document is not split if `passage_words` is 0 or at least half its length. Otherwise it is
/// split at the strongest boundary near each of the evenly spaced targets.
pub fn split_passages(
    boundaries: &[TokenBoundary],
    passage_words: usize,
) -> impl Iterator<Item = usize> {
    let is_whole = passage_words == 0 || boundaries.len().div_ceil(2) <= passage_words;
    let passage_count =
        if is_whole { 1 } else { (boundaries.len() + passage_words / 2) / passage_words };
    let search_radius = boundaries.len() / passage_count / 3;
    (0..passage_count).map(move |passage| {
        if passage == 0 {
            return 0;
        }
        let target = (boundaries.len() as u64 * passage as u64 / passage_count as u64) as usize;
        let rank = |&word: &usize| (boundaries[word], std::cmp::Reverse(word.abs_diff(target)));
        (target - search_radius..=target + search_radius).max_by_key(rank).unwrap_or(target)
    })
}
