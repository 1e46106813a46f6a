//! Derives a corpus with fewer words or more documents. `Vocabulary::map_ids_to` relates the old
//! and new word ids.

use std::sync::Arc;

use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::document_term_matrix::DocumentTermMatrix;
use super::documents::Corpus;
use super::encode::fill_document_terms;
use super::error::CorpusError;
use super::source::{CorpusSource, PackedCorpus, pack_blocks};
use super::summary::count_languages;
use super::vocabulary::term_statistics::TermStatistics;
use super::vocabulary::words::{BYTES_PER_WORD, BYTES_PER_WORD_BYTE, Vocabulary};
use super::word_id::WordId;
use crate::runtime::{ensure_available_for, try_collect, try_with_capacity};

impl Corpus {
    /// The same documents and passages without the given words. The others keep their order.
    pub fn without_words(&self, words: &[WordId]) -> Result<Self, CorpusError> {
        self.vocabulary.prepare_index()?;
        // The new vocabulary, its index, and the lists of removed words.
        self.vocabulary.ensure_memory_for_copies(3)?;
        let mut is_removed = vec![false; self.vocabulary.words().len()];
        let mut pruning = self.pruning.clone();
        for &word in words {
            if !std::mem::replace(&mut is_removed[word.index()], true) {
                let key = self.vocabulary.key(word.index()).into();
                pruning.blocklist.push((self.vocabulary.language_of(word) as u32, key));
                pruning.removed_words.push(self.vocabulary.words()[word.index()].clone());
            }
        }
        let vocabulary = self.vocabulary.retain(|word| !is_removed[word.index()]);
        if vocabulary.words().is_empty() {
            return Err(CorpusError::AllWordsRemoved);
        }
        let ids = self.vocabulary.map_ids_to(&vocabulary);
        let mut document_terms = DocumentTermMatrix::with_capacity(
            self.document_terms.entries().len(),
            self.spans.len(),
        )?;
        document_terms.append_renumbered(&self.document_terms, &ids);
        document_terms.embeddings.clone_from(&self.document_terms.embeddings);
        let (spans, languages) = (try_collect(self.spans.iter().cloned())?, self.languages.clone());
        let variant_terms = self.variant_terms.as_ref().map(|counts| {
            self.vocabulary.renumber_variant_terms(counts, &vocabulary, &ids, &Default::default())
        });
        let source = self.source.clone().map(|parent| {
            let words = pruning.blocklist[self.pruning.blocklist.len()..].into();
            Arc::new(CorpusSource::WithoutWords { parent, words })
        });
        Ok(Self {
            variant_terms: variant_terms.transpose()?,
            vocabulary: Arc::new(vocabulary),
            document_terms,
            spans,
            languages,
            pruning,
            source,
        })
    }

    /// [`Self::without_words`] for the words that `patterns` match exactly.
    pub fn without_patterns(
        &self,
        patterns: &[String],
        language: Option<&str>,
    ) -> Result<Self, CorpusError> {
        self.vocabulary.prepare_index()?;
        let ids = patterns
            .iter()
            .flat_map(|pattern| self.vocabulary.find_exact_matches(pattern, language));
        self.without_words(&ids.collect::<Vec<_>>())
    }

    /// Returns these documents followed by `tokenized`. Words that are frequent enough in the new
    /// documents get ids after the old words of their language.
    pub fn with_documents(&self, mut tokenized: TokenizedCorpus) -> Result<Self, CorpusError> {
        let old = &self.vocabulary;
        let mut layout = old.create_layout(true);
        let packed_blocks = self.source.as_ref().map(|_| pack_blocks(&tokenized)).transpose()?;
        let (terms, _) = old.resolve(&mut tokenized, &mut layout)?;
        let statistics = TermStatistics::new(&tokenized, &terms, &old.config, &layout)?;

        let mut is_blocklisted =
            terms.flag_stop_terms(&self.pruning.extra_stop_words, &tokenized, &old.config);
        for term in self
            .pruning
            .blocklist
            .iter()
            .filter_map(|(vocabulary_index, key)| terms.keys.find(*vocabulary_index, key))
        {
            is_blocklisted[term as usize] = true;
        }
        // Each word is in the new vocabulary and in its index.
        let word_count =
            old.words().len() + old.variants.iter().flatten().count() + terms.keys.len();
        let byte_count =
            old.words().iter().map(String::len).sum::<usize>() + terms.keys.byte_count();
        ensure_available_for(&[
            (word_count, 2 * BYTES_PER_WORD),
            (byte_count, 2 * BYTES_PER_WORD_BYTE),
        ])?;
        let old_entries = |index: usize| {
            let words = old.languages().get(index).map_or(0..0, |language| language.words.clone());
            words.map(|word| old.entry(word)).collect::<Vec<_>>()
        };
        let names = layout.names.iter().enumerate();
        let mut entries: Vec<_> =
            names.map(|(index, name)| (name.clone(), old_entries(index))).collect();
        let known = old.map_terms_to_word_ids(&terms);
        for (word, term) in known.iter().zip(0..).filter_map(|(word, term)| Some(((*word)?, term)))
        {
            let language = old.language_of(word);
            let entry =
                &mut entries[language].1[word.index() - old.languages()[language].words.start];
            statistics.add_variants(&mut entry.variants, term, &entry.word);
        }
        let is_new = |term: u32| known[term as usize].is_none() && !is_blocklisted[term as usize];
        for term in
            statistics.rank_terms(|term| is_new(term) && !statistics.is_rare(term, &self.pruning))
        {
            entries[terms.keys.group(term) as usize].1.push(statistics.entry(term));
        }
        let vocabulary =
            Vocabulary::new(entries, old.is_aligned, old.config.clone(), old.phrases.clone());

        let new_ids = old.map_ids_to(&vocabulary);
        let entry_count =
            statistics.frequencies.iter().map(|frequency| frequency.passages as usize).sum();
        let ids = vocabulary.map_terms_to_word_ids(&terms);
        let added = fill_document_terms(&tokenized, &terms, &ids, &layout, entry_count)?;
        let mut variant_terms = None;
        if let Some(counts) = &self.variant_terms {
            let added = vocabulary.fill_variant_terms(&tokenized, &terms, &ids, &layout)?;
            variant_terms =
                Some(old.renumber_variant_terms(counts, &vocabulary, &new_ids, &added)?);
        }
        let mut spans = try_with_capacity(self.spans.len() + added.spans.len())?;
        spans.extend(self.spans.iter().chain(&added.spans).cloned());
        let mut document_terms = DocumentTermMatrix::with_capacity(
            self.document_terms.entries().len() + added.document_terms.entries().len(),
            spans.len(),
        )?;
        document_terms.append_renumbered(&self.document_terms, &new_ids);
        document_terms.append(&added.document_terms);
        if let Some(embeddings) = self.document_terms.embeddings() {
            document_terms.embeddings =
                Some(Arc::new(embeddings.concatenate(added.document_terms.embeddings())?));
        }
        ensure_available_for(&[(vocabulary.words().len(), size_of::<usize>())])?;
        Ok(Self {
            vocabulary: Arc::new(vocabulary.with_counts_from(&document_terms)),
            document_terms,
            spans,
            languages: count_languages(&tokenized, &terms, &old.config, self.languages.clone()),
            pruning: self.pruning.clone(),
            variant_terms,
            source: self.source.clone().zip(packed_blocks).map(|(parent, blocks)| {
                let documents = PackedCorpus::new(tokenized, blocks);
                Arc::new(CorpusSource::WithDocuments { parent, documents })
            }),
        })
    }
}
