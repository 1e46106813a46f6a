//! Deserialization that reports a refused allocation instead of aborting.

use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::error::FileError;
use crate::runtime::{OutOfMemory, ensure_available, try_with_capacity};

/// An allowance for the heap blocks of an item that owns some, such as a word.
pub(super) const HEAP_BYTES_PER_ITEM: usize = 48;

/// For `#[serde(deserialize_with)]` on a list whose length grows with the corpus.
pub(super) fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(VecVisitor(PhantomData))
}

struct VecVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for VecVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Vec<T>, A::Error> {
        // postcard gives no hint for a length that exceeds the remaining bytes.
        let length = sequence.size_hint().unwrap_or(0);
        let mut items = try_with_capacity(length).map_err(A::Error::custom)?;
        if std::mem::needs_drop::<T>() {
            ensure_available(length.saturating_mul(HEAP_BYTES_PER_ITEM))
                .map_err(A::Error::custom)?;
        }
        while let Some(item) = sequence.next_element()? {
            items.push(item);
        }
        Ok(items)
    }
}

/// Decodes one postcard record, and returns it with the remaining bytes.
pub(super) fn decode_record<'a, T: Deserialize<'a>>(
    bytes: &'a [u8],
) -> Result<(T, &'a [u8]), FileError> {
    postcard::take_from_bytes(bytes).map_err(|error| match error {
        // postcard discards the message, and reports an invalid enum tag with the same variant.
        postcard::Error::SerdeDeCustom
            if ensure_available(bytes.len().saturating_mul(HEAP_BYTES_PER_ITEM)).is_err() =>
        {
            OutOfMemory { megabytes: (bytes.len() as u64).div_ceil(1 << 20) }.into()
        }
        _ => FileError::Damaged { cause: "a record can't be decoded" },
    })
}
