//! The variants of a word: the forms that stemming or a word group counts with its display form.

use serde::{Deserialize, Serialize};

use crate::corpus::analyzer::block::PHRASE_BOUNDARY_FLAG;
use crate::corpus::analyzer::config::AnalyzerConfig;
use crate::corpus::analyzer::term_table::TermTable;
use crate::corpus::analyzer::tokenized_corpus::TokenizedCorpus;
use crate::runtime::{OutOfMemory, ensure_available_for};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub form: String,
    pub count: u64,
    pub document_count: u32,
}

/// The forms of each term of a tokenized corpus, commonest first.
pub(crate) struct TermForms(Vec<Vec<Variant>>);

impl TermForms {
    /// Counts nothing if `config` gives every form a term of its own.
    pub fn count(
        tokenized: &TokenizedCorpus,
        terms: &TermTable,
        config: &AnalyzerConfig,
    ) -> Result<Self, OutOfMemory> {
        if !config.merges_forms() {
            return Ok(Self(Vec::new()));
        }
        let form_count = terms.normalized_forms.len();
        // The forms are copied once more, into the vocabulary.
        ensure_available_for(&[(form_count, 240), (terms.form_texts.byte_count(), 2)])?;
        // The count, the document count and the last document of each normalized form.
        let mut counters = vec![(0, 0, u32::MAX); form_count];
        for (span, tokens) in tokenized.passages() {
            for token in tokens {
                let (count, document_count, last_document) =
                    &mut counters[(token & !PHRASE_BOUNDARY_FLAG) as usize];
                *count += 1;
                *document_count += u32::from(*last_document != span.document_index);
                *last_document = span.document_index;
            }
        }
        let mut forms_by_term = vec![Vec::new(); terms.keys.len()];
        for ((count, document_count, _), form_id) in counters.into_iter().zip(0..) {
            if let Some(term) = terms.get_retained_term(form_id).filter(|_| count > 0) {
                let form = terms.form_texts.text(form_id).into();
                add_variant(
                    &mut forms_by_term[term as usize],
                    Variant { form, count, document_count },
                );
            }
        }
        for forms in &mut forms_by_term {
            forms.sort_unstable_by(|a, b| (b.count, &a.form).cmp(&(a.count, &b.form)));
        }
        Ok(Self(forms_by_term))
    }

    /// Adds the forms of `term` to `variants`, except `display_form`. New ones are appended.
    pub fn add_to(&self, variants: &mut Vec<Variant>, term: u32, display_form: &str) {
        let forms = self.0.get(term as usize).into_iter().flatten();
        for variant in forms.filter(|variant| variant.form != display_form) {
            add_variant(variants, variant.clone());
        }
    }
}

fn add_variant(variants: &mut Vec<Variant>, added: Variant) {
    match variants.iter_mut().find(|variant| variant.form == added.form) {
        Some(variant) => {
            variant.count += added.count;
            variant.document_count = variant.document_count.saturating_add(added.document_count);
        }
        None => variants.push(added),
    }
}
