//! Selects the vocabulary of a tokenized corpus, and builds the corpus.

use std::sync::Arc;

use super::analyzer::compound_detection::{find_compounds, may_have_compounds};
use super::analyzer::config::AnalyzerConfig;
use super::analyzer::language_detector::LanguageDetector;
use super::analyzer::phrase_detection::{add_compounds, find_phrases};
use super::analyzer::phrase_joining::join_phrases;
use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::analyzer::vocabulary_layout::VocabularyLayout;
use super::documents::Corpus;
use super::encode::fill_document_terms;
use super::error::CorpusError;
use super::options::CorpusOptions;
use super::source::{CorpusSource, PackedCorpus, pack_blocks};
use super::summary::count_languages;
use super::vocabulary::pruning::Pruning;
use super::vocabulary::term_statistics::TermStatistics;
use super::vocabulary::words::{BYTES_PER_WORD, BYTES_PER_WORD_BYTE, Vocabulary};
use super::word_id::WordId;
use crate::runtime::{ensure_available_for, parallel};

/// Makes a corpus from documents that come in batches.
#[derive(Debug)]
pub struct CorpusBuilder {
    options: CorpusOptions,
    tokenized: TokenizedCorpus,
}

impl CorpusBuilder {
    pub fn new(options: CorpusOptions) -> Result<Self, CorpusError> {
        options.check()?;
        Ok(Self { tokenized: TokenizedCorpus::new(&AnalyzerConfig::new(&options)), options })
    }

    pub fn options(&self) -> &CorpusOptions {
        &self.options
    }

    /// The tokenized corpus to push documents to.
    pub fn documents_mut(&mut self) -> &mut TokenizedCorpus {
        &mut self.tokenized
    }

    pub fn finish(self) -> Result<Corpus, CorpusError> {
        parallel::in_pool(|| build_corpus(self.options, self.tokenized))
    }
}

pub(super) fn build_corpus(
    options: CorpusOptions,
    mut tokenized: TokenizedCorpus,
) -> Result<Corpus, CorpusError> {
    if tokenized.document_count == 0 {
        return Err(CorpusError::NoDocuments);
    }
    let mut config = AnalyzerConfig::new(&options);
    if !tokenized.passages().any(|(span, tokens)| span.is_text && !tokens.is_empty()) {
        config.treat_text_like_tokens();
    }
    let is_aligned = options.aligned.unwrap_or(tokenized.is_aligned);
    let mut layout = VocabularyLayout::new(tokenized.embeddings.is_some(), is_aligned);

    let packed_blocks = pack_blocks(&tokenized)?;
    let has_han_text = may_have_compounds(&tokenized);
    tokenized.preserves_positions = has_han_text;
    let detector = LanguageDetector::new(&tokenized, &config)?;
    detector.resolve_main_language(&tokenized, &mut config)?;
    let mut terms = TermTable::resolve(&mut tokenized, &config, &mut layout, detector)?;
    let blocklisted = terms.flag_stop_terms(&options.extra_stop_words, &tokenized, &config);
    let mut phrases = find_phrases(&tokenized, &terms, &config, &blocklisted)?;
    if has_han_text {
        add_compounds(&mut phrases, find_compounds(&tokenized, &terms)?);
    }
    join_phrases(&mut tokenized, &mut terms, &config, &phrases)?;

    let statistics = TermStatistics::new(&tokenized, &terms, &config, &layout)?;
    let mut pruning =
        Pruning::new(&options, statistics.languages.max_passage_count(), config.has_text);
    // Joining added the terms of phrases.
    let blocklisted = terms.flag_stop_terms(&options.extra_stop_words, &tokenized, &config);
    let retained = prune(&statistics, &terms, &config, &blocklisted, &mut pruning)?;

    let byte_count = retained.iter().map(|&term| terms.keys.text(term).len()).sum();
    ensure_available_for(&[
        (terms.keys.len(), 8),
        (retained.len(), BYTES_PER_WORD),
        (byte_count, BYTES_PER_WORD_BYTE),
    ])?;
    let mut ids = vec![None; terms.keys.len()];
    retained.iter().zip(0..).for_each(|(&term, word)| ids[term as usize] = Some(WordId(word)));
    let frequencies = retained.iter().map(|&term| statistics.frequency(term));
    let entry_count = frequencies.clone().map(|frequency| frequency.passages as usize).sum();
    let mut entries: Vec<_> = layout.names.iter().map(|name| (name.clone(), Vec::new())).collect();
    for &term in &retained {
        entries[terms.keys.group(term) as usize].1.push(statistics.entry(term));
    }
    let languages = count_languages(&tokenized, &terms, &config, Vec::new());
    let vocabulary = Vocabulary::new(entries, is_aligned, config, phrases)
        .with_frequencies(frequencies.map(|frequency| (frequency.count, frequency.documents)));
    let encoded = fill_document_terms(&tokenized, &terms, &ids, &layout, entry_count)?;
    let variant_terms = (vocabulary.config.merges_forms())
        .then(|| vocabulary.fill_variant_terms(&tokenized, &terms, &ids, &layout))
        .transpose()?;
    let documents = PackedCorpus::new(tokenized, packed_blocks);
    let source = CorpusSource::Built { options: options.into(), documents };
    Ok(Corpus {
        vocabulary: Arc::new(vocabulary),
        document_terms: encoded.document_terms,
        spans: encoded.spans,
        languages,
        pruning,
        variant_terms,
        source: Some(source.into()),
    })
}

/// Returns the retained terms, in word id order.
fn prune(
    statistics: &TermStatistics,
    terms: &TermTable,
    config: &AnalyzerConfig,
    blocklisted: &[bool],
    pruning: &mut Pruning,
) -> Result<Vec<u32>, CorpusError> {
    let allowlisted =
        terms.flag_terms(&[config.keep_words.as_slice(), &config.keep_phrases].concat(), config);
    let rank = |pruning: &Pruning| {
        statistics.rank_terms(|term| {
            !blocklisted[term as usize]
                && (allowlisted[term as usize] || !statistics.is_rare(term, pruning))
        })
    };
    let mut ranked = rank(pruning);
    // Where no word repeats, the default minimum would leave nothing.
    if ranked.is_empty() {
        pruning.min_passages = 1;
        ranked = rank(pruning);
    }
    let mut retained = Vec::with_capacity(ranked.len());
    for vocabulary_terms in ranked.chunk_by(|&a, &b| terms.keys.group(a) == terms.keys.group(b)) {
        let limit = retained
            .len()
            .saturating_add(pruning.max_words.map_or(usize::MAX, |limit| limit as usize));
        for &term in vocabulary_terms {
            if allowlisted[term as usize] {
                retained.push(term);
            } else if statistics.is_common(term, pruning) {
                pruning.common_words.push(statistics.entry(term).word);
                pruning.blocklist.push((terms.keys.group(term), terms.keys.text(term).into()));
            } else if retained.len() < limit {
                retained.push(term);
            }
        }
    }
    if retained.is_empty() {
        Err(statistics.explain_empty_vocabulary(pruning))
    } else {
        Ok(retained)
    }
}

impl Corpus {
    /// A corpus with a document for each text, and no stated languages.
    pub fn from_texts(
        texts: &[impl AsRef<str>],
        options: CorpusOptions,
    ) -> Result<Self, CorpusError> {
        let mut builder = CorpusBuilder::new(options)?;
        builder.documents_mut().push_texts(texts)?;
        builder.finish()
    }
}
