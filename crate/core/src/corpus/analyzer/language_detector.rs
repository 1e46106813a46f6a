//! Resolves each text's language: the one that it names, or else the detected one.

use super::block::{PHRASE_BOUNDARY_FLAG, PassageSpan};
use super::config::AnalyzerConfig;
use super::interner::Interner;
use super::tokenized_corpus::TokenizedCorpus;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_with_capacity};
use crate::text::{
    Language, LanguageEvidence, LanguageSet, detect_document_language, detect_main_language,
    detect_other_languages,
};

/// The number of leading tokens that a text's language is detected from.
const MAX_DETECTION_TOKENS: usize = 150;
/// The number of passages that the corpus's main language is detected from.
const SAMPLE_PASSAGES: usize = 500;
const HASHED_TOKENS: usize = 8;

pub(crate) struct LanguageDetector {
    /// Indexed by language id. `None` for an unknown name, such as "source".
    language_by_name: Vec<Option<Language>>,
    /// Indexed by form id. Empty if no text needs detection.
    languages_by_form: Vec<LanguageSet>,
}

impl LanguageDetector {
    pub fn new(tokenized: &TokenizedCorpus, config: &AnalyzerConfig) -> Result<Self, OutOfMemory> {
        let names = (0..tokenized.language_names.len() as u32)
            .map(|name| tokenized.language_names.text(name));
        let mut detector = Self {
            language_by_name: names.map(Language::from_name).collect(),
            languages_by_form: Vec::new(),
        };
        if config.detects_language
            && tokenized.passages().any(|(span, _)| detector.needs_detection(span, config))
        {
            // For `languages_by_form`, and the sample of `resolve_main_language`.
            ensure_available_for(&[(tokenized.forms.len(), 16), (tokenized.passage_count(), 48)])?;
            let suggest = |form, buffer: &mut String| {
                LanguageSet::from_word(tokenized.forms.text(form as u32), config.rules, buffer)
            };
            detector.languages_by_form =
                parallel::map_range(0..tokenized.forms.len(), 4096, String::new, suggest);
        }
        Ok(detector)
    }

    /// Sets `config.language` and `config.other_languages` from the texts that name no known one.
    pub fn resolve_main_language(
        &self,
        tokenized: &TokenizedCorpus,
        config: &mut AnalyzerConfig,
    ) -> Result<(), OutOfMemory> {
        if !self.languages_by_form.is_empty() {
            // The sample is selected by content, with all ties, so it is independent of row order.
            let mut sample: Vec<_> = (tokenized.passages())
                .filter(|(span, _)| self.needs_detection(span, config))
                .map(|(_, tokens)| (hash_passage(tokens, &tokenized.forms), tokens))
                .collect();
            if sample.len() > SAMPLE_PASSAGES {
                let max_hash =
                    sample.select_nth_unstable_by_key(SAMPLE_PASSAGES, |item| item.0).1.0;
                sample.retain(|&(hash, _)| hash <= max_hash);
                // Copies of one text all tie, and would crowd out the rest.
                sample.sort_unstable();
                sample.dedup();
            }
            let lengths = sample.iter().map(|(_, tokens)| tokens.len().min(MAX_DETECTION_TOKENS));
            let mut evidence = try_with_capacity(lengths.clone().sum())?;
            evidence.extend(sample.iter().flat_map(|(_, tokens)| self.collect_evidence(tokens)));
            let main_language = detect_main_language(&evidence);
            let mut rest = evidence.as_slice();
            let documents: Vec<_> = lengths.filter_map(|length| rest.split_off(..length)).collect();
            config.language = Some(main_language.code().into());
            config.other_languages = detect_other_languages(&documents, main_language);
        }
        Ok(())
    }

    /// Returns `None` for pre-tokenized input that needs no language. `evidence` is a scratch
    /// buffer.
    #[inline(never)]
    pub fn detect_language(
        &self,
        span: &PassageSpan,
        tokens: &[u32],
        config: &AnalyzerConfig,
        evidence: &mut Vec<LanguageEvidence>,
    ) -> Option<Language> {
        if !self.needs_detection(span, config) {
            return self.get_named_language(span);
        }
        evidence.clear();
        if config.detects_language {
            evidence.extend(self.collect_evidence(tokens));
        }
        Some(detect_document_language(evidence, config.main_language(), &config.other_languages))
    }

    fn get_named_language(&self, span: &PassageSpan) -> Option<Language> {
        self.language_by_name[span.language_id? as usize]
    }

    /// Whether `span` needs a language, and names no known one.
    fn needs_detection(&self, span: &PassageSpan, config: &AnalyzerConfig) -> bool {
        let filter = config.get_filter(span.is_text);
        let needs_language = filter.fold || filter.stop_words || config.stem;
        needs_language && span.word_count > 0 && self.get_named_language(span).is_none()
    }

    fn collect_evidence(&self, tokens: &[u32]) -> impl Iterator<Item = LanguageEvidence> {
        let forms =
            tokens.iter().take(MAX_DETECTION_TOKENS).map(|token| token & !PHRASE_BOUNDARY_FLAG);
        forms.map(|word| LanguageEvidence {
            word_id: word,
            languages: self.languages_by_form[word as usize],
        })
    }
}

/// Hashes the length and some evenly spaced tokens of a passage, identically on every platform.
fn hash_passage(tokens: &[u32], forms: &Interner) -> u64 {
    let sampled = tokens.iter().step_by(tokens.len() / HASHED_TOKENS + 1);
    sampled.fold(tokens.len() as u64, |hash, token| {
        let prefix = forms.prefix(token & !PHRASE_BOUNDARY_FLAG).swap_bytes();
        (hash.rotate_left(29) ^ prefix).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
