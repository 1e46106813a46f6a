//! The vocabulary: words, their frequencies, and the analyzer configuration.

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::prefix_index::PrefixIndex;
use super::variants::Variant;
use crate::corpus::analyzer::config::AnalyzerConfig;
use crate::corpus::analyzer::interner::Interner;
use crate::corpus::analyzer::phrase_detection::Phrase;
use crate::corpus::analyzer::vocabulary_layout::VocabularyLayout;
use crate::corpus::document_term_matrix::DocumentTermMatrix;
use crate::corpus::error::CorpusError;
use crate::corpus::word_id::WordId;
use crate::runtime::{OutOfMemory, ensure_available_for};

/// Upper bounds on the heap use of a vocabulary while it is built, and of its index.
pub(crate) const BYTES_PER_WORD: usize = 160;
pub(crate) const BYTES_PER_WORD_BYTE: usize = 5;

/// The words of a corpus, and the configuration that maps new text to them. It has no document.
#[derive(Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    pub(crate) words: Vec<String>,
    /// The stem of each word that is not its own key.
    pub(crate) keys: Vec<Option<String>>,
    /// By word. It ends at the last word that has any.
    pub(crate) variants: Vec<Vec<Variant>>,
    pub(crate) counts: Vec<u64>,
    pub(crate) document_frequencies: Vec<u32>,
    pub(crate) languages: Vec<LanguageVocabulary>,
    pub(crate) is_aligned: bool,
    pub(crate) config: AnalyzerConfig,
    pub(crate) phrases: Vec<Phrase>,
    #[serde(skip)]
    pub(crate) index: OnceLock<WordIndex>,
}

/// The vocabulary of one language, or the unnamed one that all languages share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LanguageVocabulary {
    pub name: Option<String>,
    /// Its word ids. The ranges of the languages are consecutive from 0.
    pub words: Range<usize>,
}

/// A word's display form, and its key where that differs.
#[derive(Clone, Debug)]
pub(crate) struct VocabularyEntry {
    pub word: String,
    pub key: Option<String>,
    pub variants: Vec<Variant>,
}

impl VocabularyEntry {
    pub fn unstemmed(word: String) -> Self {
        Self { word, key: None, variants: Vec::new() }
    }
}

/// Each language has two groups in `texts`: its keys, then its display forms and variants.
#[derive(Debug, Default)]
pub(crate) struct WordIndex {
    texts: Interner,
    ids: Vec<WordId>,
    /// By language.
    phrase_ids: Vec<Vec<WordId>>,
    /// Built for the first wildcard. `None` if there was no memory for it.
    prefixes: OnceLock<Option<PrefixIndex>>,
}

impl Vocabulary {
    pub(crate) fn new(
        entries_by_language: Vec<(Option<String>, Vec<VocabularyEntry>)>,
        is_aligned: bool,
        config: AnalyzerConfig,
        phrases: Vec<Phrase>,
    ) -> Self {
        let (mut words, mut keys, mut languages) = (Vec::new(), Vec::new(), Vec::new());
        let mut variants_by_word = Vec::new();
        for (name, entries) in entries_by_language {
            languages
                .push(LanguageVocabulary { name, words: words.len()..words.len() + entries.len() });
            for VocabularyEntry { word, key, variants } in entries {
                if !variants.is_empty() {
                    variants_by_word.resize(words.len(), Vec::new());
                    variants_by_word.push(variants);
                }
                words.push(word);
                keys.push(key);
            }
        }
        let (counts, document_frequencies) = (vec![0; words.len()], vec![0; words.len()]);
        Self {
            words,
            keys,
            variants: variants_by_word,
            counts,
            document_frequencies,
            languages,
            is_aligned,
            config,
            phrases,
            index: OnceLock::new(),
        }
    }

    /// Computes the word frequencies from `document_terms`.
    pub(crate) fn with_counts_from(mut self, document_terms: &DocumentTermMatrix) -> Self {
        let mut last_documents = vec![usize::MAX; self.words.len()];
        for document in 0..document_terms.document_count() {
            for entry in document_terms.document(document) {
                let word = entry.word.index();
                self.counts[word] += u64::from(entry.count);
                self.document_frequencies[word] += u32::from(last_documents[word] != document);
                last_documents[word] = document;
            }
        }
        self
    }

    /// Takes each word's count and document frequency, in the order of the ids.
    pub(crate) fn with_frequencies(
        mut self,
        frequencies: impl Iterator<Item = (u64, u32)>,
    ) -> Self {
        (self.counts, self.document_frequencies) = frequencies.unzip();
        self
    }

    /// The display forms, by word id. Phrases contain spaces.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn languages(&self) -> &[LanguageVocabulary] {
        &self.languages
    }

    /// Each language's word ids.
    pub fn word_ranges(&self) -> Vec<Range<usize>> {
        self.languages.iter().map(|language| language.words.clone()).collect()
    }

    /// How often the corpus holds each word, by word id.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// How many source documents hold each word, by word id.
    pub fn document_frequencies(&self) -> &[u32] {
        &self.document_frequencies
    }

    /// Whether a document may have a text per language, which share their topic proportions.
    pub fn is_aligned(&self) -> bool {
        self.is_aligned
    }

    /// Whether each language has its own range of word ids.
    pub fn has_language_vocabularies(&self) -> bool {
        self.languages.iter().any(|language| language.name.is_some())
    }

    /// The index in `languages` of the language of `word`.
    pub fn language_of(&self, word: WordId) -> usize {
        self.languages.partition_point(|language| language.words.end <= word.index())
    }

    /// Returns the index in `languages` of `name`, ignoring case.
    pub fn find_language(&self, name: &str) -> Option<usize> {
        let is_named = |known: &str| known.eq_ignore_ascii_case(name);
        self.languages.iter().position(|language| language.name.as_deref().is_some_and(is_named))
    }

    /// The ids of one language's words, or of all words.
    pub fn word_range(&self, language: Option<&str>) -> Result<Range<usize>, CorpusError> {
        let Some(name) = language.filter(|_| self.has_language_vocabularies()) else {
            return Ok(0..self.words.len());
        };
        let index = self.create_layout(false).get_or_add(Some(name), 0)?;
        Ok(self.languages[index as usize].words.clone())
    }

    /// Returns the id of the display form or variant `word` in the vocabulary with index `language`.
    pub fn find_word_id(&self, language: usize, word: &str) -> Option<WordId> {
        self.look_up(2 * language + 1, word)
    }

    /// Returns, for each word of this vocabulary, the id of the same key in `other`.
    pub fn map_ids_to(&self, other: &Vocabulary) -> Vec<Option<WordId>> {
        let mut ids = Vec::with_capacity(self.words.len());
        for language in &self.languages {
            let other_index = other.languages.iter().position(|other| other.name == language.name);
            ids.extend(
                language.words.clone().map(|word| other.find_key_id(other_index?, self.key(word))),
            );
        }
        ids
    }

    /// Checks the invariants, which a file from elsewhere may violate.
    pub fn is_consistent(&self) -> bool {
        let follows = |end, language: &LanguageVocabulary| {
            (language.words.start == end && end <= language.words.end).then_some(language.words.end)
        };
        let lengths = [self.keys.len(), self.counts.len(), self.document_frequencies.len()];
        !self.languages.is_empty()
            && self.languages.iter().try_fold(0, follows) == Some(self.words.len())
            && lengths == [self.words.len(); 3]
            && self.variants.len() <= self.words.len()
            && (self.has_language_vocabularies() || !self.is_aligned)
    }

    /// Returns the words that satisfy `predicate`, in their order, with no trace of the others.
    pub fn retain(&self, predicate: impl Fn(WordId) -> bool) -> Self {
        let predicate = |word: &usize| predicate(WordId(*word as u32));
        let entries_by_language = self.languages.iter().map(|language| {
            let entries = language.words.clone().filter(predicate).map(|word| self.entry(word));
            (language.name.clone(), entries.collect())
        });
        let retained = (0..self.words.len()).filter(predicate);
        let frequencies = retained.map(|word| (self.counts[word], self.document_frequencies[word]));
        let mut vocabulary = Self::new(
            entries_by_language.collect(),
            self.is_aligned,
            self.config.clone(),
            Vec::new(),
        );

        // A rule may name a removed word only if it is needed for a word that is shown anyway.
        let is_removed = |pattern_text: &str| {
            !self.find_exact_matches(pattern_text, None).is_empty()
                && vocabulary.find_exact_matches(pattern_text, None).is_empty()
        };
        let is_shareable = |pattern_text: &str| {
            let names_lost_word =
                is_removed(pattern_text) || pattern_text.split([' ', '-']).any(is_removed);
            !names_lost_word || !vocabulary.find_exact_matches(pattern_text, None).is_empty()
        };
        let is_phrase_shareable = |phrase: &&Phrase| {
            let (vocabulary_index, whole) = (phrase.vocabulary as usize, phrase.key());
            let was_word = |key: &str| self.find_key_id(vocabulary_index, key).is_some();
            let is_word = |key: &str| vocabulary.find_key_id(vocabulary_index, key).is_some();
            is_word(&whole)
                || [&whole, &phrase.first, &phrase.second]
                    .iter()
                    .all(|key| was_word(key) == is_word(key))
        };
        let phrases = self.phrases.iter().filter(is_phrase_shareable).cloned().collect();
        let mut config = self.config.clone();
        config.keep_words.retain(|pattern_text| is_shareable(pattern_text));
        config.keep_phrases.retain(|pattern_text| is_shareable(pattern_text));
        (vocabulary.config, vocabulary.phrases) = (config, phrases);
        vocabulary.with_frequencies(frequencies)
    }

    pub(crate) fn key(&self, word: usize) -> &str {
        self.keys[word].as_ref().unwrap_or(&self.words[word])
    }

    pub(crate) fn entry(&self, word: usize) -> VocabularyEntry {
        VocabularyEntry {
            word: self.words[word].clone(),
            key: self.keys[word].clone(),
            variants: self.get_variants(word).into(),
        }
    }

    pub(crate) fn get_variants(&self, word: usize) -> &[Variant] {
        self.variants.get(word).map_or(&[], Vec::as_slice)
    }

    /// Iterates over the display form and the variants of `word`.
    pub(crate) fn iterate_forms(&self, word: usize) -> impl Iterator<Item = &str> {
        let variants = self.get_variants(word).iter().map(|variant| variant.form.as_str());
        std::iter::once(self.words[word].as_str()).chain(variants)
    }

    pub(crate) fn find_key_id(&self, language: usize, key: &str) -> Option<WordId> {
        self.look_up(2 * language, key)
    }

    pub(crate) fn create_layout(&self, may_grow: bool) -> VocabularyLayout {
        let names = self.languages.iter().map(|language| language.name.clone()).collect();
        VocabularyLayout {
            names,
            is_per_language: self.has_language_vocabularies(),
            is_aligned: self.is_aligned,
            may_grow,
        }
    }

    /// Fails unless there is memory for `copy_count` copies of this vocabulary or of its index.
    pub fn ensure_memory_for_copies(&self, copy_count: usize) -> Result<(), OutOfMemory> {
        let byte_count = self.words.iter().map(String::len).sum();
        let variant_count: usize = self.variants.iter().map(Vec::len).sum();
        ensure_available_for(&[
            (self.words.len() + variant_count + self.phrases.len(), copy_count * BYTES_PER_WORD),
            (byte_count, copy_count * BYTES_PER_WORD_BYTE),
        ])
    }

    /// Builds the lookup index now, so that a lack of memory for it is an error.
    pub fn prepare_index(&self) -> Result<(), OutOfMemory> {
        if self.index.get().is_none() {
            self.ensure_memory_for_copies(1)?;
            self.index();
        }
        Ok(())
    }

    /// The ids of the multi-word entries of one language.
    pub(crate) fn phrase_ids(&self, language: usize) -> &[WordId] {
        &self.index().phrase_ids[language]
    }

    /// Returns the ids in `ids` that may have a word that one of the wildcard `patterns` starts with.
    pub(crate) fn find_wildcard_candidates(
        &self,
        patterns: &[&str],
        ids: Range<usize>,
    ) -> Vec<usize> {
        let list_texts =
            |word| self.iterate_forms(word).chain([self.key(word)]).map(move |it| (word, it));
        let build = || PrefixIndex::new((0..self.words.len()).flat_map(list_texts)).ok();
        let Some(index) = self.index().prefixes.get_or_init(build) else { return ids.collect() };
        let prefixes = patterns.iter().filter_map(|pattern| pattern.split(['*', ' ']).next());
        if prefixes.clone().any(str::is_empty) {
            return ids.collect();
        }
        let candidates = prefixes.flat_map(|prefix| index.find_candidates(prefix));
        let mut candidates: Vec<_> = candidates.filter(|id| ids.contains(id)).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    fn look_up(&self, group: usize, text: &str) -> Option<WordId> {
        let index = self.index();
        index.texts.find(group as u32, text).map(|found| index.ids[found as usize])
    }

    fn index(&self) -> &WordIndex {
        self.index.get_or_init(|| {
            let texts = Interner::with_capacity(2 * self.words.len());
            let mut index = WordIndex { texts, ..WordIndex::default() };
            for (language, group) in self.languages.iter().zip((0..).step_by(2)) {
                let phrase_ids = index.phrase_ids.push_mut(Vec::new());
                for word in language.words.clone() {
                    index.texts.intern(group, self.key(word));
                    index.texts.intern(group + 1, &self.words[word]);
                    index.ids.resize(index.texts.len(), WordId(word as u32));
                    if self.key(word).contains(' ') {
                        phrase_ids.push(WordId(word as u32));
                    }
                }
                // In a vocabulary of several languages, a variant can be another word's display form.
                for word in language.words.clone() {
                    for variant in self.get_variants(word) {
                        index.texts.intern(group + 1, &variant.form);
                        index.ids.resize(index.texts.len(), WordId(word as u32));
                    }
                }
            }
            index
        })
    }
}
