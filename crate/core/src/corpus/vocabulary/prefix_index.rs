//! Finds the vocabulary entries that may have a word with a given prefix, without a scan.

use crate::runtime::{OutOfMemory, try_reserve};

/// Each item is a word's first four bytes, then the id of an entry that has the word. It is sorted.
#[derive(Debug)]
pub(crate) struct PrefixIndex(Vec<u64>);

fn pack_prefix(word: &str, padding: u8) -> u64 {
    let bytes = std::array::from_fn(|index| *word.as_bytes().get(index).unwrap_or(&padding));
    u64::from(u32::from_be_bytes(bytes)) << 32
}

impl PrefixIndex {
    /// `texts` yields an entry's id with each of its forms, whose words are separated by spaces.
    pub fn new<'a>(texts: impl Iterator<Item = (usize, &'a str)>) -> Result<Self, OutOfMemory> {
        let mut items = Vec::new();
        for (id, text) in texts {
            for word in text.split(' ') {
                try_reserve(&mut items, 1)?;
                items.push(pack_prefix(word, 0) | id as u64);
            }
        }
        items.sort_unstable();
        items.dedup();
        Ok(Self(items))
    }

    /// Returns a superset of the ids that have a word starting with `prefix`. An id may repeat.
    pub fn find_candidates(&self, prefix: &str) -> impl Iterator<Item = usize> {
        let (low, high) =
            (pack_prefix(prefix, 0), pack_prefix(prefix, u8::MAX) | u64::from(u32::MAX));
        let start = self.0.partition_point(|&item| item < low);
        self.0[start..]
            .iter()
            .take_while(move |&&item| item <= high)
            .map(|&item| item as u32 as usize)
    }
}
