//! The header that all versions share: signature, version, checksum and body length.

use super::error::{FileError, require};

/// The version that is written. A new section needs no new version; a changed one does.
pub const VERSION: u32 = 2;
pub(super) const HEADER_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Signature {
    kind: &'static str,
    bytes: &'static [u8; 16],
}

pub(super) const MODEL_SIGNATURE: Signature =
    Signature { kind: "model", bytes: b"POLYTOPIC MODEL\n" };
pub(super) const ANALYSIS_SIGNATURE: Signature =
    Signature { kind: "analysis", bytes: b"POLYTOPIC STUDY\n" };

/// Fills the first [`HEADER_BYTES`] of `file`, whose remainder is the finished body.
pub(super) fn write_header(signature: Signature, file: &mut [u8]) {
    let (header, body) = file.split_at_mut(HEADER_BYTES);
    header[..16].copy_from_slice(signature.bytes);
    header[16..20].copy_from_slice(&VERSION.to_le_bytes());
    header[20..24].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    header[24..].copy_from_slice(&(body.len() as u64).to_le_bytes());
}

/// Returns the version and the verified body.
pub(super) fn read_body(signature: Signature, file: &[u8]) -> Result<(u32, &[u8]), FileError> {
    if file.is_empty()
        || !signature.bytes.iter().zip(file).all(|(expected, actual)| expected == actual)
    {
        return Err(FileError::WrongSignature { kind: signature.kind });
    }
    let truncated = |expected| FileError::Truncated { actual: file.len() as u64, expected };
    let (header, body) =
        file.split_at_checked(HEADER_BYTES).ok_or(truncated(HEADER_BYTES as u64))?;
    let parse_integer =
        |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
    let version = parse_integer(&header[16..20]) as u32;
    let (checksum, length) = (parse_integer(&header[20..24]) as u32, parse_integer(&header[24..]));
    if version > VERSION {
        return Err(FileError::NewerVersion { version, supported: VERSION });
    }
    require(version > 0, "its version is 0")?;
    if (body.len() as u64) < length {
        return Err(truncated(length.saturating_add(HEADER_BYTES as u64)));
    }
    require(body.len() as u64 == length, "it is longer than its header says")?;
    require(crc32fast::hash(body) == checksum, "its checksum does not match")?;
    Ok((version, body))
}
