//! Selects the vocabulary of a corpus that is too large for memory, one batch at a time.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::analyzer::vocabulary_layout::VocabularyLayout;
use super::documents::Corpus;
use super::error::CorpusError;
use super::options::CorpusOptions;
use super::vocabulary::language_sizes::LanguageSizes;
use super::vocabulary::pruning::Pruning;
use super::vocabulary::term_statistics::TermStatistics;
use super::vocabulary::variants::Variant;
use super::vocabulary::words::{Vocabulary, VocabularyEntry};

/// The number of candidates per retained word. Beyond it, the rarest are evicted.
const CANDIDATES_PER_WORD: usize = 4;

/// Counts words in bounded memory. A sample determines the language, the phrases and the too common
/// words; the whole corpus determines the words and their frequencies.
pub struct StreamingVocabularyBuilder {
    options: CorpusOptions,
    sample: Corpus,
    layout: VocabularyLayout,
    /// For each vocabulary, by key.
    candidates: Vec<HashMap<String, Candidate>>,
    languages: LanguageSizes,
}

#[derive(Default)]
struct Candidate {
    /// The display form, if it is not the key.
    display_form: Option<String>,
    variants: Vec<Variant>,
    count: u64,
    documents: u32,
    passages: u32,
    is_allowlisted: bool,
    /// The languages that it occurs in, as indices into `LanguageSizes`.
    languages: Vec<usize>,
}

impl StreamingVocabularyBuilder {
    /// The options for the corpus of the sample, which is too small to judge rarity by.
    pub fn sample_options(options: &CorpusOptions) -> CorpusOptions {
        CorpusOptions {
            min_documents: options.min_documents.map(|minimum| minimum.min(1)),
            ..options.clone()
        }
    }

    pub fn new(options: CorpusOptions, sample: Corpus) -> Self {
        let layout = sample.vocabulary.create_layout(true);
        Self {
            options,
            sample,
            layout,
            candidates: Vec::new(),
            languages: LanguageSizes::default(),
        }
    }

    /// Creates an empty tokenized corpus for the next batch.
    pub fn create_tokenized_corpus(&self) -> TokenizedCorpus {
        self.sample.vocabulary.create_tokenized_corpus()
    }

    pub fn add(&mut self, mut tokenized: TokenizedCorpus) -> Result<(), CorpusError> {
        let (vocabulary, pruning) = (&self.sample.vocabulary, &self.sample.pruning);
        let (terms, _) = vocabulary.resolve(&mut tokenized, &mut self.layout)?;
        let config = &vocabulary.config;
        let statistics = TermStatistics::new(&tokenized, &terms, config, &self.layout)?;
        let language_indices = self.languages.merge(&statistics.languages);
        self.candidates.resize_with(self.layout.names.len(), HashMap::new);

        let allowlisted =
            terms.flag_terms(&[&config.keep_words[..], &config.keep_phrases].concat(), config);
        let mut blocklisted = terms.flag_stop_terms(&pruning.extra_stop_words, &tokenized, config);
        for (vocabulary_index, key) in &pruning.blocklist {
            terms
                .keys
                .find(*vocabulary_index, key)
                .into_iter()
                .for_each(|term| blocklisted[term as usize] = true);
        }
        for (term, frequency) in (0..).zip(&statistics.frequencies) {
            if frequency.count == 0 || blocklisted[term as usize] {
                continue;
            }
            let candidates = &mut self.candidates[terms.keys.group(term) as usize];
            let candidate = candidates.entry(terms.keys.text(term).into()).or_insert_with(|| {
                let VocabularyEntry { word, key, .. } = statistics.entry(term);
                Candidate {
                    display_form: key.map(|_| word),
                    is_allowlisted: allowlisted[term as usize],
                    ..Candidate::default()
                }
            });
            let display_form = candidate.display_form.as_deref().unwrap_or(terms.keys.text(term));
            statistics.add_variants(&mut candidate.variants, term, display_form);
            candidate.count += frequency.count;
            candidate.documents = candidate.documents.saturating_add(frequency.documents);
            candidate.passages = candidate.passages.saturating_add(frequency.passages);
        }

        for (term, language) in statistics.iterate_term_languages() {
            let candidates = &mut self.candidates[terms.keys.group(term) as usize];
            if let Some(candidate) = candidates.get_mut(terms.keys.text(term))
                && !candidate.languages.contains(&language_indices[language])
            {
                candidate.languages.push(language_indices[language]);
            }
        }

        let limit = self.resolve_pruning().max_words.unwrap_or(u32::MAX) as usize;
        for candidates in &mut self.candidates {
            if candidates.len() / CANDIDATES_PER_WORD > limit {
                let mut ranked = rank_candidates(candidates.drain());
                ranked.truncate(limit * CANDIDATES_PER_WORD / 2);
                candidates.extend(ranked);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vocabulary, CorpusError> {
        let pruning = self.resolve_pruning();
        let is_retained = |(_, word): &(String, Candidate)| {
            let is_frequent = |&language: &usize| {
                let passage_count = self.languages.passage_count(language);
                word.passages
                    >= pruning.get_min_passages(passage_count, self.languages.max_passage_count())
            };
            word.is_allowlisted
                || (word.documents >= pruning.min_documents
                    && word.languages.iter().any(is_frequent))
        };
        let (mut entries, mut frequencies) = (Vec::new(), Vec::new());
        for (name, candidates) in self.layout.names.into_iter().zip(self.candidates) {
            let mut retained = rank_candidates(candidates.into_iter().filter(is_retained));
            retained.truncate(pruning.max_words.unwrap_or(u32::MAX) as usize);
            frequencies.extend(retained.iter().map(|(_, word)| (word.count, word.documents)));
            let entry = |(key, Candidate { display_form, variants, .. })| match display_form {
                Some(word) => VocabularyEntry { word, key: Some(key), variants },
                None => VocabularyEntry { word: key, key: None, variants },
            };
            entries.push((name, retained.into_iter().map(entry).collect()));
        }
        if frequencies.is_empty() {
            let min_documents = pruning.min_documents.max(pruning.min_passages);
            return Err(CorpusError::NoWordIsFrequent { min_documents });
        }
        let sample = &self.sample.vocabulary;
        let vocabulary = Vocabulary::new(
            entries,
            sample.is_aligned,
            sample.config.clone(),
            sample.phrases.clone(),
        );
        Ok(vocabulary.with_frequencies(frequencies.into_iter()))
    }

    fn resolve_pruning(&self) -> Pruning {
        let passages = self.languages.max_passage_count();
        Pruning::new(&self.options, passages, self.sample.vocabulary.config.has_text)
    }
}

/// Sorts allowlisted words first, then by descending count, then by key.
fn rank_candidates(
    candidates: impl Iterator<Item = (String, Candidate)>,
) -> Vec<(String, Candidate)> {
    let mut ranked: Vec<_> = candidates.collect();
    let order = |word: &Candidate| Reverse((word.is_allowlisted, word.count));
    ranked.sort_unstable_by(|a, b| order(&a.1).cmp(&order(&b.1)).then_with(|| a.0.cmp(&b.0)));
    ranked
}
