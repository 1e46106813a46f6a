//! Tagged sections: each is a postcard [`SectionHeader`] followed by its payload.

use serde::{Deserialize, Serialize};

use super::container::{HEADER_BYTES, Signature, write_header};
use super::error::{FileError, require};
use super::fallible_vec::decode_record;
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, try_with_capacity};

const RELEASE_TAG: &str = "release";
const KNOWN_LENGTH: &str = "every list in a record has a known length";

#[derive(Serialize, Deserialize)]
struct SectionHeader<'a> {
    tag: &'a str,
    /// Whether a reader that does not know `tag` must refuse the file. Otherwise it skips the section.
    is_required: bool,
    payload_length: u64,
}

enum Payload<'a> {
    Record(Vec<u8>),
    /// Written as little-endian `f32`, row by row, without padding.
    Matrix(&'a Matrix),
}

/// Collects sections, so that the file is allocated once.
pub(super) struct SectionWriter<'a> {
    sections: Vec<(SectionHeader<'static>, Payload<'a>)>,
}

impl<'a> SectionWriter<'a> {
    pub fn new() -> Result<Self, OutOfMemory> {
        let mut writer = Self { sections: Vec::new() };
        writer.add_record(RELEASE_TAG, &env!("CARGO_PKG_VERSION"))?;
        Ok(writer)
    }

    pub fn add_record(
        &mut self,
        tag: &'static str,
        record: &impl Serialize,
    ) -> Result<(), OutOfMemory> {
        let length = postcard::experimental::serialized_size(record).expect(KNOWN_LENGTH);
        let bytes = postcard::to_extend(record, try_with_capacity(length)?).expect(KNOWN_LENGTH);
        self.add_payload(tag, length, Payload::Record(bytes));
        Ok(())
    }

    pub fn add_matrix(&mut self, tag: &'static str, matrix: &'a Matrix) {
        self.add_payload(
            tag,
            matrix.rows() * matrix.columns() * size_of::<f32>(),
            Payload::Matrix(matrix),
        );
    }

    fn add_payload(&mut self, tag: &'static str, length: usize, payload: Payload<'a>) {
        self.sections.push((
            SectionHeader { tag, is_required: true, payload_length: length as u64 },
            payload,
        ));
    }

    #[inline(never)]
    pub fn finish(self, signature: Signature) -> Result<Vec<u8>, OutOfMemory> {
        const MAX_SECTION_HEADER_BYTES: usize = 64;
        let lengths = self
            .sections
            .iter()
            .map(|(header, _)| MAX_SECTION_HEADER_BYTES + header.payload_length as usize);
        let mut file = try_with_capacity(lengths.fold(HEADER_BYTES, usize::saturating_add))?;
        file.resize(HEADER_BYTES, 0);
        for (header, payload) in self.sections {
            file = postcard::to_extend(&header, file).expect(KNOWN_LENGTH);
            match payload {
                Payload::Record(bytes) => file.extend(bytes),
                Payload::Matrix(matrix) => (0..matrix.rows()).for_each(|row_index| {
                    file.extend(matrix.row(row_index).iter().flat_map(|value| value.to_le_bytes()));
                }),
            }
        }
        write_header(signature, &mut file);
        Ok(file)
    }
}

pub(super) struct SectionReader<'a> {
    sections: Vec<(&'a str, &'a [u8])>,
}

impl<'a> SectionReader<'a> {
    /// Refuses a `body` with a required section whose tag is not in `known_tags`.
    pub fn new(mut body: &'a [u8], known_tags: &[&str]) -> Result<Self, FileError> {
        let (mut reader, mut unknown_tag) = (Self { sections: Vec::new() }, None);
        while !body.is_empty() {
            let header: SectionHeader;
            (header, body) = decode_record(body)?;
            let payload = usize::try_from(header.payload_length)
                .ok()
                .and_then(|length| body.split_off(..length));
            let payload = payload.ok_or(FileError::Damaged { cause: "a section is too short" })?;
            if header.tag == RELEASE_TAG || known_tags.contains(&header.tag) {
                require(reader.find_payload(header.tag).is_none(), "a section is repeated")?;
                reader.sections.push((header.tag, payload));
            } else if header.is_required {
                unknown_tag = Some(header.tag);
            }
        }
        let release = reader.read_record(RELEASE_TAG)?;
        unknown_tag
            .map_or(Ok(reader), |tag| Err(FileError::UnknownSection { tag: tag.into(), release }))
    }

    fn find_payload(&self, tag: &str) -> Option<&'a [u8]> {
        self.sections.iter().find_map(|&(found_tag, payload)| (found_tag == tag).then_some(payload))
    }

    pub fn read_payload(&self, tag: &str) -> Result<&'a [u8], FileError> {
        self.find_payload(tag).ok_or(FileError::Damaged { cause: "a section is missing" })
    }

    pub fn read_record<T: Deserialize<'a>>(&self, tag: &str) -> Result<T, FileError> {
        let (record, remainder) = decode_record(self.read_payload(tag)?)?;
        require(remainder.is_empty(), "a section is too long")?;
        Ok(record)
    }

    pub fn read_optional_record<T: Deserialize<'a>>(
        &self,
        tag: &str,
    ) -> Result<Option<T>, FileError> {
        self.find_payload(tag).map(|_| self.read_record(tag)).transpose()
    }
}
