//! The topics that a user gave to documents.

use crate::math::Matrix;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    pub document: usize,
    /// Distinct topic ids, the main one first. It is empty if no topic fits.
    pub topics: Vec<u32>,
}

#[derive(Debug)]
pub struct Corrections {
    /// At least one, in ascending order of their documents.
    pub entries: Vec<Correction>,
    /// The passages' counts without any correction. Learning always starts from these, so its result
    /// does not depend on the order of the corrections.
    pub uncorrected_topics: Matrix,
}

pub fn find_correction(entries: &[Correction], document: usize) -> Option<&Correction> {
    Some(&entries[entries.binary_search_by_key(&document, |entry| entry.document).ok()?])
}
