//! Converts a tokenized corpus to a document-term matrix.

use std::ops::Range;
use std::sync::Arc;

use super::analyzer::block::{PHRASE_BOUNDARY_FLAG, PassageSpan, WHOLE_TEXT};
use super::analyzer::language_detector::LanguageDetector;
use super::analyzer::phrase_joining::join_phrases;
use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::analyzer::vocabulary_layout::VocabularyLayout;
use super::document_term_matrix::DocumentTermMatrix;
use super::error::CorpusError;
use super::vocabulary::words::Vocabulary;
use super::word_counter::WordCounter;
use super::word_id::WordId;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_collect, try_with_capacity};

/// The minimum entries per task. A task has a counter per word, so it takes at least that many too.
const ENTRIES_PER_TASK: usize = 1 << 15;
/// Tasks between two merges, which bounds the memory held twice.
const TASKS_PER_WAVE: usize = 32;

/// New documents as counts of a vocabulary's words.
#[derive(Debug, Default)]
pub struct Encoded {
    pub document_terms: DocumentTermMatrix,
    /// By document: the tokens that are not in the vocabulary. Stop words don't count.
    pub unknown_words: Vec<u32>,
    /// By passage.
    pub(super) spans: Vec<Range<u32>>,
}

impl Encoded {
    /// See [`Corpus::passage_span`](super::Corpus::passage_span).
    pub fn passage_span(&self, passage: usize) -> Option<Range<u32>> {
        Some(self.spans[passage].clone()).filter(|span| *span != WHOLE_TEXT)
    }
}

impl Vocabulary {
    /// Creates an empty tokenized corpus for `encode` or `Corpus::with_documents`.
    pub fn create_tokenized_corpus(&self) -> TokenizedCorpus {
        TokenizedCorpus::new(&self.config)
    }

    /// Analyzes each new document as the training documents were, independently of the others.
    pub fn encode(&self, mut tokenized: TokenizedCorpus) -> Result<Encoded, CorpusError> {
        let mut layout = self.create_layout(false);
        let (terms, _) = self.resolve(&mut tokenized, &mut layout)?;
        let entries = tokenized
            .passages()
            .flat_map(|(_, tokens)| tokens)
            .filter(|&&token| terms.get_retained_term(token).is_some());
        fill_document_terms(
            &tokenized,
            &terms,
            &self.map_terms_to_word_ids(&terms),
            &layout,
            entries.count(),
        )
    }

    pub fn encode_texts(&self, texts: &[impl AsRef<str>]) -> Result<Encoded, CorpusError> {
        let mut tokenized = self.create_tokenized_corpus();
        tokenized.push_texts(texts)?;
        self.encode(tokenized)
    }

    /// Also returns the normalized form id that marks the later tokens of a phrase.
    pub(super) fn resolve(
        &self,
        tokenized: &mut TokenizedCorpus,
        layout: &mut VocabularyLayout,
    ) -> Result<(TermTable, Option<u32>), CorpusError> {
        self.prepare_index()?;
        let mut terms = self.resolve_words(tokenized, layout)?;
        let continuation_id = join_phrases(tokenized, &mut terms, &self.config, &self.phrases)?;
        // For `map_terms_to_word_ids`.
        ensure_available_for(&[(terms.keys.len(), size_of::<Option<WordId>>())])?;
        Ok((terms, continuation_id))
    }

    /// The first step of `resolve`, before phrases are joined.
    pub(super) fn resolve_words(
        &self,
        tokenized: &mut TokenizedCorpus,
        layout: &mut VocabularyLayout,
    ) -> Result<TermTable, CorpusError> {
        tokenized.preserves_positions |= self.phrases.iter().any(|phrase| phrase.is_compound);
        let detector = LanguageDetector::new(tokenized, &self.config)?;
        TermTable::resolve(tokenized, &self.config, layout, detector)
    }

    pub(super) fn map_terms_to_word_ids(&self, terms: &TermTable) -> Vec<Option<WordId>> {
        let keys = &terms.keys;
        (0..keys.len() as u32)
            .map(|term| self.find_key_id(keys.group(term) as usize, keys.text(term)))
            .collect()
    }
}

/// `ids` is indexed by term, and `max_entries` bounds the non-zero (passage, word) entries.
pub(super) fn fill_document_terms(
    tokenized: &TokenizedCorpus,
    terms: &TermTable,
    ids: &[Option<WordId>],
    layout: &VocabularyLayout,
    max_entries: usize,
) -> Result<Encoded, CorpusError> {
    let unknown = ids.iter().flatten().map(|word| word.0 + 1).max().unwrap_or(0);
    let get_word_id = |form_id| match terms.get_retained_term(form_id) {
        Some(term) => ids[term as usize].map_or(unknown, |word| word.0),
        None => unknown + 1,
    };
    let mut encoded =
        fill_form_counts(tokenized, terms, &get_word_id, unknown, layout, max_entries)?;
    if let Some(given) = tokenized.embeddings() {
        let row_count = given.rows().len();
        let mut embeddings =
            given.collect_rows(row_count, &mut (0..row_count).map(|index| (given, index)))?;
        for (span, _) in
            tokenized.passages().filter(|(span, _)| span.starts_text() && span.word_count > 0)
        {
            let (document, context) =
                (span.document_index as usize, &terms.contexts[span.context_index as usize]);
            // A text of stop words alone stays empty, although an encoder gives it a vector.
            let has_content = encoded.unknown_words[document] > 0
                || !encoded.document_terms.document(document).is_empty();
            let has_direction = given.get_values(document).iter().any(|&value| value != 0);
            let row = &mut embeddings.rows[document];
            let vocabulary_index = if layout.is_aligned { 0 } else { context.vocabulary as u8 };
            row.vocabulary_index = (has_content && has_direction).then_some(vocabulary_index);
            row.language = context
                .get_language_name(tokenized, &tokenized.config)
                .filter(|_| !layout.is_aligned)
                .map(Into::into);
        }
        encoded.document_terms.embeddings = Some(Arc::new(embeddings));
    }
    Ok(encoded)
}

/// `get_word_id` maps a normalized form to a column below `unknown`, to `unknown`, or to
/// `unknown + 1` if the form is filtered out.
pub(super) fn fill_form_counts(
    tokenized: &TokenizedCorpus,
    terms: &TermTable,
    get_word_id: &dyn Fn(u32) -> u32,
    unknown: u32,
    layout: &VocabularyLayout,
    max_entries: usize,
) -> Result<Encoded, CorpusError> {
    let passage_count = tokenized.passage_count();
    let mut passages = try_with_capacity(passage_count)?;
    passages.extend(tokenized.passages());
    ensure_available_for(&[(passage_count, size_of::<(&PassageSpan, &[u32])>())])?;
    passages.sort_by_key(|(span, _)| span.document_index);
    let word_id_by_form = try_collect((0..terms.normalized_forms.len() as u32).map(get_word_id))?;
    let encoder =
        MatrixEncoder { passages, word_id_by_form, unknown: unknown as usize, terms, layout };

    let mut encoded = Encoded::with_capacity(max_entries, passage_count)?;
    let tasks = max_entries / ENTRIES_PER_TASK.max(encoder.unknown) + 1;
    let documents_per_task = tokenized.document_count.div_ceil(tasks).max(1);
    for wave in
        parallel::split_range(0..tokenized.document_count, documents_per_task * TASKS_PER_WAVE)
    {
        for part in parallel::try_map(parallel::split_range(wave, documents_per_task), |task| {
            encoder.encode_range(task)
        })? {
            encoded.document_terms.append(&part.document_terms);
            encoded.unknown_words.extend(part.unknown_words);
            encoded.spans.extend(part.spans);
        }
    }
    Ok(encoded)
}

struct MatrixEncoder<'a> {
    /// In the order of the documents.
    passages: Vec<(&'a PassageSpan, &'a [u32])>,
    /// By normalized form: a word id, `unknown`, or `unknown + 1` if the form is filtered out.
    word_id_by_form: Vec<u32>,
    /// Above every word id.
    unknown: usize,
    terms: &'a TermTable,
    layout: &'a VocabularyLayout,
}

impl MatrixEncoder<'_> {
    fn encode_range(&self, documents: Range<usize>) -> Result<Encoded, CorpusError> {
        let before = |document: usize| {
            self.passages.partition_point(|(span, _)| (span.document_index as usize) < document)
        };
        let mut rest = &self.passages[before(documents.start)..before(documents.end)];
        let token_count = rest.iter().map(|(_, tokens)| tokens.len()).sum();
        let mut part = Encoded::with_capacity(token_count, rest.len())?;
        let mut counter = WordCounter::new(self.unknown + 2)?;
        for document in documents {
            let passage_count = rest
                .iter()
                .take_while(|(span, _)| span.document_index as usize == document)
                .count();
            let (passages, later) = rest.split_at(passage_count);
            rest = later;
            let text_count = self.count_texts(passages, document)?;
            let is_split = !self.layout.is_aligned && text_count > 0;
            let mut unknown = 0;
            for (span, tokens) in passages.iter().filter(|(span, _)| span.word_count > 0) {
                unknown += self.count_words(tokens, &mut counter);
                if is_split {
                    part.push_passage(&mut counter, span.span.clone());
                }
            }
            if !is_split {
                part.push_passage(&mut counter, WHOLE_TEXT);
            }
            part.document_terms.close_document();
            part.unknown_words.push(unknown);
        }
        Ok(part)
    }

    /// Counts the non-empty texts of `document`, and checks that each has its own vocabulary.
    fn count_texts(
        &self,
        passages: &[(&PassageSpan, &[u32])],
        document: usize,
    ) -> Result<usize, CorpusError> {
        let texts = passages.iter().filter(|(span, _)| span.starts_text() && span.word_count > 0);
        let texts =
            texts.map(|(span, _)| self.terms.contexts[span.context_index as usize].vocabulary);
        for (earlier, vocabulary) in texts.clone().enumerate() {
            if texts.clone().take(earlier).any(|other| other == vocabulary) {
                return Err(match self.layout.names[vocabulary as usize].clone() {
                    Some(language) => CorpusError::DuplicateLanguage { document, language },
                    None => CorpusError::NotAligned { document },
                });
            }
        }
        match texts.count() {
            2.. if !self.layout.is_aligned => Err(CorpusError::NotAligned { document }),
            text_count => Ok(text_count),
        }
    }

    /// Counts the known words of `tokens`, and returns the number of unknown ones.
    #[inline(never)]
    fn count_words(&self, tokens: &[u32], counter: &mut WordCounter) -> u32 {
        for token in tokens {
            counter.add(self.word_id_by_form[(token & !PHRASE_BOUNDARY_FLAG) as usize] as usize);
        }
        counter.take(self.unknown + 1);
        counter.take(self.unknown)
    }
}

impl Encoded {
    fn with_capacity(entry_count: usize, passage_count: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            document_terms: DocumentTermMatrix::with_capacity(entry_count, passage_count)?,
            unknown_words: try_with_capacity(passage_count)?,
            spans: try_with_capacity(passage_count)?,
        })
    }

    fn push_passage(&mut self, counter: &mut WordCounter, span: Range<u32>) {
        self.document_terms.push_passage(counter);
        self.spans.push(span);
    }
}
