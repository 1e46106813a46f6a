//! Which variants of its words each passage uses.
//!
//! The counts are a `DocumentTermMatrix` whose columns are the variants of all words, in the order
//! of the words. A passage's other uses of a word are in its display form.

use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::analyzer::vocabulary_layout::VocabularyLayout;
use super::document_term_matrix::DocumentTermMatrix;
use super::encode::fill_form_counts;
use super::error::CorpusError;
use super::vocabulary::words::Vocabulary;
use super::word_id::WordId;
use crate::runtime::{OutOfMemory, ensure_available_for};

impl Vocabulary {
    /// Returns the column of each word's first variant, and then the number of columns.
    pub(crate) fn compute_variant_starts(&self) -> Result<Vec<u32>, OutOfMemory> {
        ensure_available_for(&[(self.words.len(), size_of::<u32>())])?;
        let mut starts = Vec::with_capacity(self.words.len() + 1);
        starts.push(0);
        for word in 0..self.words.len() {
            starts.push(starts[word] + self.get_variants(word).len() as u32);
        }
        Ok(starts)
    }

    /// Counts the variants in `tokenized`. `ids` is indexed by term.
    pub(super) fn fill_variant_terms(
        &self,
        tokenized: &TokenizedCorpus,
        terms: &TermTable,
        ids: &[Option<WordId>],
        layout: &VocabularyLayout,
    ) -> Result<DocumentTermMatrix, CorpusError> {
        let starts = self.compute_variant_starts()?;
        let find_column = |form_id: u32| {
            let word = ids[terms.get_retained_term(form_id)? as usize]?.index();
            let form = terms.form_texts.text(form_id);
            let index = self.get_variants(word).iter().position(|variant| variant.form == form)?;
            Some(starts[word] + index as u32)
        };
        let column_count = starts[self.words.len()];
        let max_entries =
            self.variants.iter().flatten().map(|variant| variant.count as usize).sum();
        let get_column = |form_id| find_column(form_id).unwrap_or(column_count);
        let encoded =
            fill_form_counts(tokenized, terms, &get_column, column_count, layout, max_entries)?;
        let mut variant_terms = encoded.document_terms;
        variant_terms.entries.shrink_to_fit();
        Ok(variant_terms)
    }

    /// Returns `variant_terms` with the columns of `other`, followed by the rows of `added`. `ids`
    /// maps words to those of `other`, where their variants must have the same indices.
    pub(super) fn renumber_variant_terms(
        &self,
        variant_terms: &DocumentTermMatrix,
        other: &Self,
        ids: &[Option<WordId>],
        added: &DocumentTermMatrix,
    ) -> Result<DocumentTermMatrix, OutOfMemory> {
        let (starts, mut columns) = (other.compute_variant_starts()?, Vec::new());
        for (word, id) in ids.iter().enumerate() {
            let indices = 0..self.get_variants(word).len() as u32;
            columns.extend(indices.map(|index| id.map(|id| WordId(starts[id.index()] + index))));
        }
        let mut renumbered = DocumentTermMatrix::with_capacity(
            variant_terms.entries().len() + added.entries().len(),
            variant_terms.passage_count() + added.passage_count(),
        )?;
        renumbered.append_renumbered(variant_terms, &columns);
        renumbered.append(added);
        Ok(renumbered)
    }
}
