//! The framing of stored data: a signature, the CRC-32 of the rest, and a value in postcard.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub struct Container {
    /// The last byte is the format's version.
    pub signature: &'static [u8; 8],
    /// What errors call the data.
    pub description: &'static str,
}

impl Container {
    pub fn write_value(&self, value: &impl Serialize) -> Vec<u8> {
        let header = [self.signature.as_slice(), &[0; 4]].concat();
        let mut bytes = postcard::to_extend(value, header).expect("a Vec accepts any length");
        let (checksum, body) = bytes[self.signature.len()..].split_at_mut(4);
        checksum.copy_from_slice(&crc32fast::hash(body).to_le_bytes());
        bytes
    }

    /// Returns the value and its checksum.
    pub fn read_value<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<(T, u32)> {
        let (checksum, body) = bytes
            .strip_prefix(self.signature)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or_else(|| Error::damaged(self.description, "its signature is missing"))?;
        let checksum = u32::from_le_bytes(*checksum);
        if checksum != crc32fast::hash(body) {
            return Err(Error::damaged(self.description, "its checksum does not match"));
        }
        let value =
            postcard::from_bytes(body).map_err(|error| Error::damaged(self.description, error))?;
        Ok((value, checksum))
    }
}
