//! A string interner with no allocation per string.
//!
//! Every token of a corpus is looked up here, so a string of up to 16 bytes is hashed and compared
//! as two integers. Lookups are memory-bound, and fastest in batches.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::runtime::{OutOfMemory, ensure_available_for, try_filled, try_reserve};

const INLINE_BYTES: usize = 16;
pub const VACANT: u32 = u32::MAX;
/// Lookups whose reads from memory are started together.
const BATCH_SIZE: usize = 64;

/// The lookup key of a string.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    /// The first bytes, padded with zeros.
    head: [u64; 2],
    length: u32,
    group: u32,
    hash: u32,
}

impl Key {
    #[inline]
    pub fn new(group: u32, text: &str) -> Self {
        Self::with_lookahead(group, text, text.as_bytes())
    }

    /// `bytes` starts with `text`. If it has 16 bytes or more, the head is read without a branch.
    #[inline(always)]
    pub fn with_lookahead(group: u32, text: &str, bytes: &[u8]) -> Self {
        let mask = |length: usize| if length >= 8 { u64::MAX } else { (1 << (8 * length)) - 1 };
        let [low, high] = match bytes.as_chunks::<8>() {
            ([low, high, ..], _) => [u64::from_le_bytes(*low), u64::from_le_bytes(*high)],
            ([low], rest) => [u64::from_le_bytes(*low), read_partial_u64(rest)],
            ([], rest) => [read_partial_u64(rest), 0],
        };
        let head = [low & mask(text.len()), high & mask(text.len().saturating_sub(8))];
        let rest =
            if text.len() > INLINE_BYTES { hash_long_string(text) } else { u64::from(group) << 56 };
        const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f];
        let mixed =
            head[0].wrapping_mul(ODD[0]) ^ (head[1] ^ rest).wrapping_mul(ODD[1]).rotate_left(29);
        let hash = ((mixed ^ mixed >> 32).wrapping_mul(ODD[0]) >> 32) as u32;
        Self { head, length: text.len() as u32, group, hash }
    }

    /// Whether the key holds all of its string.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        self.length as usize <= INLINE_BYTES
    }

    /// The string of an inline key.
    pub fn text<'a>(&self, buffer: &'a mut [[u8; 8]; 2]) -> &'a str {
        *buffer = self.head.map(u64::to_le_bytes);
        str::from_utf8(&buffer.as_flattened()[..self.length as usize]).expect("it was a string")
    }

    #[inline(always)]
    fn matches(&self, other: &Self) -> bool {
        let rest = (self.length ^ other.length) | (self.group ^ other.group);
        (self.head[0] ^ other.head[0]) | (self.head[1] ^ other.head[1]) | u64::from(rest) == 0
    }
}

/// Reads up to seven bytes as a little-endian integer, with overlapping loads.
#[inline]
fn read_partial_u64(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => {
            let [first, last] = [*first, *last].map(|half| u64::from(u32::from_le_bytes(half)));
            first | last << (8 * (bytes.len() - 4))
        }
        _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[cold]
fn hash_long_string(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

/// Strings with precomputed keys, which one thread prepares for another to intern.
#[derive(Clone, Debug, Default)]
pub struct StringList {
    keys: Vec<Key>,
    starts: Vec<usize>,
    text: String,
}

impl StringList {
    #[inline(never)]
    pub fn push(&mut self, group: u32, text: &str) {
        self.push_key(&Key::new(group, text), text);
    }

    #[inline]
    fn push_key(&mut self, key: &Key, text: &str) {
        self.keys.push(*key);
        self.starts.push(self.text.len());
        self.text.push_str(text);
    }

    #[inline]
    fn text(&self, index: usize) -> &str {
        &self.text[self.starts[index]..][..self.keys[index].length as usize]
    }
}

/// Assigns ids from 0 in insertion order, which keeps frequent strings adjacent in memory. Equal
/// strings in different groups get different ids.
#[derive(Clone, Debug)]
pub struct Interner {
    /// Ids, probed linearly from a hash's top bits. The length is a power of two, and the load
    /// factor at most 0.5.
    slots: Vec<u32>,
    strings: StringList,
}

impl Default for Interner {
    fn default() -> Self {
        Self::with_capacity(8)
    }
}

impl Interner {
    pub fn with_capacity(strings: usize) -> Self {
        Self {
            slots: vec![VACANT; (2 * strings + 2).next_power_of_two()],
            strings: StringList {
                keys: Vec::with_capacity(strings),
                starts: Vec::with_capacity(strings),
                text: String::with_capacity(8 * strings),
            },
        }
    }

    pub fn len(&self) -> usize {
        self.strings.keys.len()
    }

    /// The total length of the strings.
    pub fn byte_count(&self) -> usize {
        self.strings.text.len()
    }

    /// Ensures that interning `count` more strings of `byte_count` bytes in all won't allocate.
    #[inline]
    pub fn try_reserve(&mut self, count: usize, byte_count: usize) -> Result<(), OutOfMemory> {
        let StringList { keys, starts, text } = &mut self.strings;
        try_reserve(keys, count)?;
        try_reserve(starts, count)?;
        if text.capacity() - text.len() < byte_count {
            ensure_available_for(&[(text.capacity() + byte_count, 2)])?;
            text.reserve(byte_count);
        }
        let min_slot_count = 2 * (self.len() + count);
        if min_slot_count > self.slots.len() {
            let slot_count = min_slot_count.next_power_of_two().max(4 * self.slots.len());
            self.rehash(try_filled(VACANT, slot_count)?);
        }
        Ok(())
    }

    pub fn try_intern(&mut self, group: u32, text: &str) -> Result<u32, OutOfMemory> {
        self.try_reserve(1, text.len()).map(|()| self.intern(group, text))
    }

    pub fn strings(&self) -> &StringList {
        &self.strings
    }

    #[inline]
    pub fn text(&self, id: u32) -> &str {
        self.strings.text(id as usize)
    }

    #[inline]
    pub fn group(&self, id: u32) -> u32 {
        self.strings.keys[id as usize].group
    }

    /// An integer that sorts as the string's first eight bytes do.
    pub fn prefix(&self, id: u32) -> u64 {
        self.strings.keys[id as usize].head[0].swap_bytes()
    }

    #[inline(never)]
    pub fn find(&self, group: u32, text: &str) -> Option<u32> {
        self.find_key(&Key::new(group, text), text)
    }

    #[inline(never)]
    pub fn intern(&mut self, group: u32, text: &str) -> u32 {
        self.intern_key(&Key::new(group, text), text)
    }

    #[inline(never)]
    pub fn intern_key(&mut self, key: &Key, text: &str) -> u32 {
        self.find_key(key, text).unwrap_or_else(|| self.insert(key, text))
    }

    /// Appends the id of each of `strings` to `ids`.
    #[inline(never)]
    pub fn intern_all(&mut self, strings: &StringList, ids: &mut Vec<u32>) {
        for (batch, keys) in strings.keys.chunks(BATCH_SIZE).enumerate() {
            let first = ids.len();
            ids.resize(first + keys.len(), VACANT);
            self.probe_first_slots(keys, &mut ids[first..]);
            for ((id, key), index) in ids[first..].iter_mut().zip(keys).zip(batch * BATCH_SIZE..) {
                if *id == VACANT {
                    *id = self.intern_key(key, strings.text(index));
                }
            }
        }
    }

    /// Writes each key's id if it is inline and in its home slot, as most are, and otherwise
    /// `VACANT`. The loops are branch-free, so the loads of many keys overlap.
    #[inline(never)]
    pub fn probe_first_slots(&self, keys: &[Key], ids: &mut [u32]) {
        let Some(last) = self.len().checked_sub(1) else { return ids.fill(VACANT) };
        for (id, key) in ids.iter_mut().zip(keys) {
            *id = self.slots[self.get_home_slot(key.hash)];
        }
        for (id, key) in ids.iter_mut().zip(keys) {
            let is_match = self.strings.keys[last.min(*id as usize)].matches(key) & key.is_inline();
            *id |= u32::from(is_match).wrapping_sub(1);
        }
    }

    /// `text` is read only if `key` is not inline.
    #[inline]
    pub fn find_key(&self, key: &Key, text: &str) -> Option<u32> {
        let mut index = self.get_home_slot(key.hash);
        loop {
            let id = self.slots[index];
            if self.strings.keys.get(id as usize)?.matches(key)
                && (key.is_inline() || self.text(id) == text)
            {
                return Some(id);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn rehash(&mut self, vacant_slots: Vec<u32>) {
        self.slots = vacant_slots;
        // Early strings are the frequent ones, so they get their home slots.
        (0..self.len() as u32).for_each(|id| self.fill_slot(id));
    }

    fn insert(&mut self, key: &Key, text: &str) -> u32 {
        let id = self.len() as u32;
        if 2 * (self.len() + 1) > self.slots.len() {
            self.rehash(vec![VACANT; 4 * self.slots.len()]);
        }
        self.strings.push_key(key, text);
        self.fill_slot(id);
        id
    }

    #[inline]
    fn fill_slot(&mut self, id: u32) {
        let mut index = self.get_home_slot(self.strings.keys[id as usize].hash);
        while self.slots[index] != VACANT {
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = id;
    }

    #[inline(always)]
    fn get_home_slot(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn interner_matches_hash_map_reference() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut interner, mut reference) = (Interner::default(), HashMap::new());
        for _ in 0..40 {
            let (mut strings, mut expected, mut ids) =
                (StringList::default(), Vec::new(), Vec::new());
            for _ in 0..random.usize(..300) {
                // Long strings that share their head, and zero bytes that look like its filling.
                let mut text = "a".repeat(random.usize(..20));
                text.extend((0..random.usize(..4)).filter_map(|_| random.choice(['\0', 'b', 'é'])));
                let (group, next) = (random.u32(..2), reference.len() as u32);
                strings.push(group, &text);
                expected.push(*reference.entry((group, text)).or_insert(next));
            }
            interner.intern_all(&strings, &mut ids);
            assert_eq!(ids, expected);
        }
        for ((group, text), id) in reference {
            assert_eq!((interner.find(group, &text), interner.text(id)), (Some(id), &*text));
        }
    }
}
