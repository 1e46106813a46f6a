//! A vector for each document, from a sentence encoder or from anywhere.

use serde::Serialize;
use wide::f32x4;

use super::error::CorpusError;
use crate::math::{floats_mut, normalize, random_stream};
use crate::runtime::{OutOfMemory, ensure_available_for, try_reserve};

/// Longer vectors are folded to this length with random signs, which keeps their cosines to about 0.03.
const MAX_DIMENSION: usize = 1024;
const BYTES_PER_ROW: usize = 96;

/// Where a corpus's or a model's embeddings came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EmbeddingSummary {
    /// The length of each vector.
    pub columns: usize,
    /// The encoder's name. It is missing if the documents brought their own embeddings.
    pub encoder: Option<String>,
    /// How many documents were not encoded, but had their embeddings predicted.
    pub predicted_rows: usize,
}

impl EmbeddingSummary {
    /// The length of the vectors as they are held.
    pub fn dimension(&self) -> usize {
        self.columns.min(MAX_DIMENSION)
    }

    /// Fails unless embeddings of `given` origin can be compared with these.
    pub fn check_compatibility(&self, given: &Self) -> Result<(), CorpusError> {
        let are_encoders_different = self
            .encoder
            .as_ref()
            .zip(given.encoder.as_ref())
            .is_some_and(|(own, other)| own != other);
        if self.columns == given.columns && !are_encoders_different {
            return Ok(());
        }
        let describe = |summary: &Self| {
            let encoder = summary.encoder.as_ref().map(|name| format!(" from \"{name}\""));
            format!("embeddings of {} numbers{}", summary.columns, encoder.unwrap_or_default())
        };
        Err(CorpusError::InvalidEmbeddings { expected: describe(self), given: describe(given) })
    }
}

/// Only the directions are kept, at 8 bits for each dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Embeddings {
    pub(crate) summary: EmbeddingSummary,
    pub(crate) values: Vec<i8>,
    pub(crate) rows: Vec<EmbeddingRow>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EmbeddingRow {
    pub is_predicted: bool,
    /// The vocabulary of the document's language. `None` for a document without content, whose vector is not used.
    pub vocabulary_index: Option<u8>,
    /// As named or detected. A rare language shares the vocabulary of the commonest.
    pub language: Option<String>,
}

/// One document's vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Embedding<'a> {
    pub values: &'a [i8],
    pub vocabulary_index: usize,
}

impl Embedding<'_> {
    /// Writes the vector, at length 1, to a row whose padding is 0.
    pub fn write_unit_vector(&self, row: &mut [f32x4]) {
        floats_mut(row).iter_mut().zip(self.values).for_each(|(cell, &value)| *cell = value.into());
        normalize(row);
    }

    #[inline(never)]
    pub fn compute_cosine(&self, other: &Self) -> f32 {
        let multiply = |left: &[i8], right: &[i8]| {
            left.iter().zip(right).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32
        };
        let squared_lengths =
            multiply(self.values, self.values) * multiply(other.values, other.values);
        multiply(self.values, other.values) / squared_lengths.max(1.0).sqrt()
    }
}

impl Embeddings {
    /// `values` has `columns` numbers for each element of `is_predicted`.
    pub fn new(
        values: &[f32],
        columns: usize,
        is_predicted: &[bool],
        encoder: Option<String>,
    ) -> Result<Self, CorpusError> {
        let invalid = |expected: String, given: String| {
            Err(CorpusError::InvalidEmbeddings { expected, given })
        };
        if columns == 0 || Some(values.len()) != columns.checked_mul(is_predicted.len()) {
            let expected = format!("{} embeddings of one length above 0", is_predicted.len());
            return invalid(expected, format!("{} numbers in rows of {columns}", values.len()));
        }
        if let Some(index) = values.iter().position(|value| !value.is_finite()) {
            return invalid(
                "finite numbers".into(),
                format!("{} in document {}", values[index], index / columns + 1),
            );
        }
        let mut embeddings = Self::empty(EmbeddingSummary { columns, encoder, predicted_rows: 0 });
        let dimension = embeddings.summary.dimension();
        let mut random = random_stream(0, &[]);
        let signs: Vec<f32> = (0..columns)
            .map(|column| if column < dimension || random.bool() { 1.0 } else { -1.0 })
            .collect();
        embeddings.reserve(is_predicted.len())?;
        let (mut folded, mut quantized) = (vec![0.0; dimension], Vec::new());
        for (vector, &is_predicted) in values.chunks_exact(columns).zip(is_predicted) {
            folded.fill(0.0);
            for (column, (value, sign)) in vector.iter().zip(&signs).enumerate() {
                folded[column % dimension] += value * sign;
            }
            let largest = folded
                .iter()
                .fold(f32::MIN_POSITIVE, |largest: f32, value| largest.max(value.abs()));
            quantized.clear();
            quantized.extend(folded.iter().map(|value| (value / largest * 127.0).round() as i8));
            embeddings.push(&quantized, EmbeddingRow { is_predicted, ..EmbeddingRow::default() });
        }
        Ok(embeddings)
    }

    fn empty(summary: EmbeddingSummary) -> Self {
        Self {
            summary: EmbeddingSummary { predicted_rows: 0, ..summary },
            values: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// Returns a copy of `rows`, which come from embeddings that are compatible with these.
    pub(crate) fn collect_rows(
        &self,
        row_count: usize,
        rows: &mut dyn Iterator<Item = (&Self, usize)>,
    ) -> Result<Self, OutOfMemory> {
        let mut collected = Self::empty(self.summary.clone());
        collected.reserve(row_count)?;
        rows.for_each(|(source, index)| {
            collected.push(source.get_values(index), source.rows[index].clone())
        });
        Ok(collected)
    }

    pub(super) fn concatenate(&self, other: Option<&Self>) -> Result<Self, CorpusError> {
        let other = other.ok_or_else(|| CorpusError::InvalidEmbeddings {
            expected: "an embedding for each added document, as the corpus has".into(),
            given: "none".into(),
        })?;
        self.summary.check_compatibility(&other.summary)?;
        let rows = &mut [self, other]
            .into_iter()
            .flat_map(|part| (0..part.rows.len()).map(move |index| (part, index)));
        Ok(self.collect_rows(self.rows.len() + other.rows.len(), rows)?)
    }

    fn reserve(&mut self, row_count: usize) -> Result<(), OutOfMemory> {
        try_reserve(&mut self.values, row_count.saturating_mul(self.summary.dimension()))?;
        ensure_available_for(&[(row_count, BYTES_PER_ROW)])
    }

    fn push(&mut self, values: &[i8], row: EmbeddingRow) {
        self.summary.predicted_rows += usize::from(row.is_predicted);
        self.values.extend_from_slice(values);
        self.rows.push(row);
    }

    pub fn summary(&self) -> &EmbeddingSummary {
        &self.summary
    }

    pub fn rows(&self) -> &[EmbeddingRow] {
        &self.rows
    }

    pub fn get_values(&self, document: usize) -> &[i8] {
        let dimension = self.summary.dimension();
        &self.values[document * dimension..][..dimension]
    }

    pub fn get(&self, document: usize) -> Option<Embedding<'_>> {
        let vocabulary_index = self.rows[document].vocabulary_index?.into();
        Some(Embedding { values: self.get_values(document), vocabulary_index })
    }

    pub(super) fn is_consistent(&self, document_count: usize) -> bool {
        self.rows.len() == document_count
            && self.values.len() == document_count * self.summary.dimension()
    }
}
