//! The term and document frequencies of a tokenized corpus, and the pruning tests on them.

use super::language_sizes::LanguageSizes;
use super::pruning::Pruning;
use super::variants::{TermForms, Variant};
use super::words::VocabularyEntry;
use crate::corpus::analyzer::block::{Block, PHRASE_BOUNDARY_FLAG, iterate_passages};
use crate::corpus::analyzer::config::AnalyzerConfig;
use crate::corpus::analyzer::term_table::TermTable;
use crate::corpus::analyzer::tokenized_corpus::TokenizedCorpus;
use crate::corpus::analyzer::vocabulary_layout::VocabularyLayout;
use crate::corpus::error::CorpusError;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel};

/// A smaller corpus is not searched for boilerplate.
const MIN_DOCUMENTS_FOR_BOILERPLATE: u32 = 200;
const MIN_TERMS_FOR_BOILERPLATE: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frequency {
    pub count: u64,
    pub documents: u32,
    pub passages: u32,
    /// The most frequent normalized form.
    form_id: u32,
    is_given_token: bool,
    /// The passage count of the smallest language that the term occurs in.
    min_language_size: u32,
}

impl Frequency {
    fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.documents += other.documents;
        self.passages += other.passages;
    }
}

pub(crate) struct TermStatistics<'a> {
    terms: &'a TermTable,
    /// By term.
    pub frequencies: Vec<Frequency>,
    /// The documents and passages of each vocabulary that hold any words.
    sizes: Vec<Frequency>,
    pub languages: LanguageSizes,
    /// Indices into `languages`.
    language_by_context: Vec<usize>,
    /// By normalized form.
    form_counts: Vec<u32>,
    forms: TermForms,
}

#[derive(Clone, Copy, Default)]
struct TermCounter {
    documents: u32,
    passages: u32,
    last_text: u32,
    last_passage: u32,
}

/// Not inlined, so that a browser's optimizing compiler replaces it after a few passages.
#[inline(never)]
fn count_passage(
    tokens: &[u32],
    terms: &TermTable,
    (text, passage): (u32, u32),
    counters: &mut [TermCounter],
    form_counts: &mut [u32],
) {
    for &token in tokens {
        let Some(term) = terms.get_retained_term(token) else { continue };
        form_counts[(token & !PHRASE_BOUNDARY_FLAG) as usize] += 1;
        let counters = &mut counters[term as usize];
        counters.documents += u32::from(counters.last_text != text);
        counters.passages += u32::from(counters.last_passage != passage);
        (counters.last_text, counters.last_passage) = (text, passage);
    }
}

/// The counts of one partition.
struct PartialCounts {
    /// By term.
    counters: Vec<TermCounter>,
    form_counts: Vec<u32>,
    /// By context.
    sizes: Vec<Frequency>,
}

impl PartialCounts {
    fn count(blocks: &[Block], terms: &TermTable, is_aligned: bool) -> Self {
        let mut counters = vec![TermCounter::default(); terms.keys.len()];
        let mut form_counts = vec![0_u32; terms.normalized_forms.len()];
        let mut sizes = vec![Frequency::default(); terms.contexts.len()];
        let (mut text, mut passage) = (0, 0);
        for (span, tokens) in iterate_passages(blocks).filter(|(span, _)| span.word_count > 0) {
            let starts_passage = u32::from(span.starts_text() || !is_aligned);
            text += u32::from(span.starts_text());
            passage += starts_passage;
            let size = &mut sizes[span.context_index as usize];
            size.documents += u32::from(span.starts_text());
            size.passages += starts_passage;
            size.count += span.word_count as u64;
            count_passage(tokens, terms, (text, passage), &mut counters, &mut form_counts);
        }
        Self { counters, form_counts, sizes }
    }

    fn merge(mut self, other: Self) -> Self {
        for (counters, other) in self.counters.iter_mut().zip(other.counters) {
            counters.documents += other.documents;
            counters.passages += other.passages;
        }
        for (count, other) in self.form_counts.iter_mut().zip(other.form_counts) {
            *count += other;
        }
        for (size, other) in self.sizes.iter_mut().zip(other.sizes) {
            size.add(&other);
        }
        self
    }
}

impl<'a> TermStatistics<'a> {
    pub fn new(
        tokenized: &TokenizedCorpus,
        terms: &'a TermTable,
        config: &AnalyzerConfig,
        layout: &VocabularyLayout,
    ) -> Result<Self, OutOfMemory> {
        let form_count = terms.normalized_forms.len();
        let partitions = tokenized.partition_blocks(form_count);
        // The partial counts, the frequencies, and then the lists of `rank_terms`.
        ensure_available_for(&[(form_count, 20 * partitions.len() + 32 + 96)])?;
        let parts = parallel::map(partitions, |blocks| {
            PartialCounts::count(blocks, terms, layout.is_aligned)
        });
        let PartialCounts { counters, form_counts, sizes: context_sizes } = parts
            .into_iter()
            .reduce(PartialCounts::merge)
            .unwrap_or_else(|| PartialCounts::count(&[], terms, layout.is_aligned));

        let mut sizes = vec![Frequency::default(); layout.names.len()];
        let (mut languages, mut language_by_context) = (LanguageSizes::default(), Vec::new());
        for (context, size) in terms.contexts.iter().zip(&context_sizes) {
            // An aligned corpus of empty documents has a context, but no vocabulary.
            if let Some(vocabulary_size) = sizes.get_mut(context.vocabulary as usize) {
                vocabulary_size.add(size);
            }
            let name = context.get_language_name(tokenized, config);
            language_by_context.push(languages.add(context.vocabulary, name, size.passages));
        }

        let frequency = |counters: &TermCounter| Frequency {
            documents: counters.documents,
            passages: counters.passages,
            min_language_size: u32::MAX,
            ..Frequency::default()
        };
        let mut frequencies: Vec<_> = counters.iter().map(frequency).collect();
        let rank = |form_id: u32| {
            (form_counts[form_id as usize], std::cmp::Reverse(terms.form_texts.text(form_id)))
        };
        for (&count, form_id) in form_counts.iter().zip(0..).filter(|(count, _)| **count > 0) {
            let frequency =
                &mut frequencies[terms.normalized_forms[form_id as usize].term as usize];
            if frequency.count == 0 || rank(form_id) > rank(frequency.form_id) {
                frequency.form_id = form_id;
            }
            frequency.count += u64::from(count);
            let context_index = terms.form_texts.group(form_id) as usize;
            frequency.is_given_token |= !terms.contexts[context_index].is_text;
            let language_size = languages.passage_count(language_by_context[context_index]);
            frequency.min_language_size = frequency.min_language_size.min(language_size);
        }
        let forms = TermForms::count(tokenized, terms, config)?;
        Ok(Self { terms, frequencies, sizes, languages, language_by_context, form_counts, forms })
    }

    /// Iterates over (term, index into `languages`) for each language that a term occurs in.
    pub fn iterate_term_languages(&self) -> impl Iterator<Item = (u32, usize)> {
        let form_ids = (0..self.form_counts.len()).filter(|&id| self.form_counts[id] > 0);
        form_ids.map(|id| {
            let context_index = self.terms.form_texts.group(id as u32) as usize;
            (self.terms.normalized_forms[id].term, self.language_by_context[context_index])
        })
    }

    /// Returns the selected terms that occur, by vocabulary, then descending count, then key.
    pub fn rank_terms(&self, is_selected: impl Fn(u32) -> bool) -> Vec<u32> {
        let keys = &self.terms.keys;
        let selected = (0..keys.len() as u32)
            .filter(|&term| self.frequency(term).count > 0 && is_selected(term));
        let rank =
            |term| ((keys.group(term), !self.frequency(term).count, keys.prefix(term)), term);
        let mut ranked: Vec<_> = selected.map(rank).collect();
        ranked.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| keys.text(a.1).cmp(keys.text(b.1)))
        });
        ranked.into_iter().map(|(_, term)| term).collect()
    }

    pub fn frequency(&self, term: u32) -> &Frequency {
        &self.frequencies[term as usize]
    }

    pub fn entry(&self, term: u32) -> VocabularyEntry {
        let (word, key) =
            (self.terms.form_texts.text(self.frequency(term).form_id), self.terms.keys.text(term));
        let mut variants = Vec::new();
        self.add_variants(&mut variants, term, word);
        VocabularyEntry { word: word.into(), key: (key != word).then(|| key.into()), variants }
    }

    /// Adds the forms of `term` other than `display_form` to `variants`.
    pub fn add_variants(&self, variants: &mut Vec<Variant>, term: u32, display_form: &str) {
        self.forms.add_to(variants, term, display_form);
    }

    pub fn is_rare(&self, term: u32, pruning: &Pruning) -> bool {
        let frequency = self.frequency(term);
        let get_min_passages = || {
            pruning
                .get_min_passages(frequency.min_language_size, self.languages.max_passage_count())
        };
        frequency.documents < pruning.min_documents
            || (!frequency.is_given_token
                && frequency.passages < pruning.min_passages
                && frequency.passages < get_min_passages())
    }

    /// Whether `term` exceeds `max_document_share` or, without that option, is boilerplate: most
    /// documents contain it about once, as with a letterhead or a mail header.
    pub fn is_common(&self, term: u32, pruning: &Pruning) -> bool {
        let frequency = self.frequency(term);
        let Frequency { documents, count: words, .. } =
            self.sizes[self.terms.keys.group(term) as usize];
        let share = f64::from(frequency.documents) / f64::from(documents);
        if let Some(limit) = pruning.max_document_share {
            return share > limit;
        }
        let is_large = documents >= MIN_DOCUMENTS_FOR_BOILERPLATE
            && self.frequencies.len() >= MIN_TERMS_FOR_BOILERPLATE;
        // A short text seldom repeats any word, its subject included.
        let min_share = if words >= u64::from(documents) * 100 { 0.3 } else { 0.95 };
        // The count of a Poisson-distributed word with this document frequency.
        let expected_count = || -f64::from(documents) * (1.0 - share.min(0.99)).ln();
        is_large
            && !frequency.is_given_token
            && share > min_share
            && (frequency.count as f64) < 0.9 * expected_count()
    }

    /// Returns the error that explains why no word is left.
    pub fn explain_empty_vocabulary(&self, pruning: &Pruning) -> CorpusError {
        let max_documents = self.frequencies.iter().map(|frequency| frequency.documents).max();
        match max_documents.unwrap_or(0) {
            0 if self.sizes.iter().all(|size| size.count == 0) => CorpusError::NoWords,
            0 => CorpusError::OnlyStopWords,
            limit if limit < pruning.min_documents => {
                CorpusError::NoWordIsFrequent { min_documents: pruning.min_documents }
            }
            _ => CorpusError::AllWordsRemoved,
        }
    }
}
