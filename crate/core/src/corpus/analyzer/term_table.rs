//! Maps the surface forms of a tokenized corpus to terms.
//!
//! A *surface form* is a token as written, and its *normalized form* is case-folded. A *term* is a
//! vocabulary entry: one normalized form, or all with one stem. Each form is analyzed once.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::block::{PHRASE_BOUNDARY_FLAG, PassageSpan};
use super::config::AnalyzerConfig;
use super::interner::{Interner, StringList};
use super::language_detector::LanguageDetector;
use super::language_order::order_languages;
use super::token_normalizer::{AnalysisContext, NormalizedForms, TokenNormalizer};
use super::tokenized_corpus::TokenizedCorpus;
use super::vocabulary_layout::VocabularyLayout;
use crate::corpus::error::CorpusError;
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_reserve};
use crate::text::{Language, Pattern, WildcardSet, is_built_in_stop_word};

/// The normalized id of a surface form whose tokens are deleted.
const DELETED: u32 = u32::MAX;
const FORMS_PER_TASK: usize = 4096;
/// A form and its key are each in a task's list and in an interner, whose buffers grow by doubling.
const BYTES_PER_FORM: usize = 240;
const BYTES_PER_FORM_BYTE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct NormalizedForm {
    pub term: u32,
    pub is_retained: bool,
}

/// The normalized forms and terms of a tokenized corpus whose tokens are normalized form ids.
pub(crate) struct TermTable {
    pub contexts: Vec<AnalysisContext>,
    /// Grouped by context.
    pub form_texts: Interner,
    pub normalized_forms: Vec<NormalizedForm>,
    /// Grouped by vocabulary.
    pub keys: Interner,
}

impl TermTable {
    /// Rewrites the tokens of `tokenized` from surface form ids to normalized form ids. Filtered
    /// tokens are deleted unless their positions are needed, which halves the work of later passes.
    pub fn resolve(
        tokenized: &mut TokenizedCorpus,
        config: &AnalyzerConfig,
        layout: &mut VocabularyLayout,
        detector: LanguageDetector,
    ) -> Result<Self, CorpusError> {
        ensure_available_for(&[(tokenized.passage_count(), 6)])?;
        let contexts = assign_contexts(tokenized, config, layout, detector)?;
        let form_count = tokenized.forms.len();
        ensure_available_for(&[(form_count, contexts.len())])?;
        let normalizers = (0..)
            .zip(&contexts)
            .map(|(index, &context)| TokenNormalizer::new(index, context, config, tokenized));
        let (normalizers, is_used): (Vec<_>, _) =
            (normalizers.collect(), mark_used_forms(tokenized, contexts.len()));
        let used_count = is_used.iter().flatten().filter(|mark| mark.load(Relaxed)).count();
        let mean_length = tokenized.forms.byte_count().div_ceil(form_count.max(1));
        ensure_available_for(&[
            (used_count.max(form_count), BYTES_PER_FORM + BYTES_PER_FORM_BYTE * mean_length),
            (form_count, 4 * contexts.len()),
        ])?;
        let tasks = (0..contexts.len()).flat_map(|context| {
            parallel::split_range(0..tokenized.forms.len(), FORMS_PER_TASK)
                .map(move |forms| (context, forms))
        });
        let output = parallel::map(tasks, |(context, forms)| {
            let used = forms.filter(|&form| {
                is_used.get(context).is_none_or(|is_used| is_used[form].load(Relaxed))
            });
            (context, normalizers[context].normalize_all(used.map(|form| form as u32)))
        });

        let ((form_texts, form_ids), (keys, term_ids)) = parallel::join(
            || intern_all_lists(&output, |output| &output.normalized_forms),
            || intern_all_lists(&output, |output| &output.keys),
        );
        let mut normalized_forms = Vec::with_capacity(form_texts.len());
        let mut normalized_id_by_form = vec![vec![DELETED; tokenized.forms.len()]; contexts.len()];
        let mut form_ids = form_ids.into_iter().zip(term_ids);
        for (context, NormalizedForms { forms, is_retained, .. }) in &output {
            for ((&form, &is_retained), (id, term)) in
                forms.iter().zip(is_retained).zip(&mut form_ids)
            {
                normalized_id_by_form[*context][form as usize] = id;
                if id as usize == normalized_forms.len() {
                    normalized_forms.push(NormalizedForm { term, is_retained });
                }
            }
        }
        parallel::for_each(&mut tokenized.blocks, |block| {
            for span in &mut block.passages {
                let tokens = &mut block.tokens[span.tokens.clone()];
                span.tokens.end = span.tokens.start
                    + rewrite_tokens(tokens, &normalized_id_by_form[span.context_index as usize]);
            }
        });
        Ok(Self { contexts, form_texts, normalized_forms, keys })
    }

    /// Adds a normalized form that no surface form has, such as a phrase.
    pub fn add_normalized_form(
        &mut self,
        context: u32,
        text: &str,
        key: &str,
        is_retained: bool,
    ) -> Result<u32, OutOfMemory> {
        let form_id = self.form_texts.try_intern(context, text)?;
        if form_id as usize == self.normalized_forms.len() {
            let term = self.keys.try_intern(self.contexts[context as usize].vocabulary, key)?;
            try_reserve(&mut self.normalized_forms, 1)?;
            self.normalized_forms.push(NormalizedForm { term, is_retained });
        }
        Ok(form_id)
    }

    /// Returns the term of `token`, unless it is filtered out.
    #[inline]
    pub fn get_retained_term(&self, token: u32) -> Option<u32> {
        let form = self.normalized_forms[(token & !PHRASE_BOUNDARY_FLAG) as usize];
        form.is_retained.then_some(form.term)
    }

    /// Returns, by term, whether it equals one of `patterns` in any language of the corpus.
    pub fn flag_terms(&self, patterns: &[String], config: &AnalyzerConfig) -> Vec<bool> {
        let mut flags = vec![false; self.keys.len()];
        for context in &self.contexts {
            let language = context.language.unwrap_or(config.main_language());
            for pattern_text in patterns {
                let group_key = config.word_groups.find_key(pattern_text, language);
                let keys = [
                    group_key.unwrap_or_else(|| pattern_text.clone()),
                    compute_pattern_key(pattern_text, language, config),
                ];
                for term in keys.iter().filter_map(|key| self.keys.find(context.vocabulary, key)) {
                    flags[term as usize] = true;
                }
            }
        }
        flags
    }

    /// Returns, by term, whether `extra_stop_words` or the user's stop lists remove it.
    ///
    /// A listed word removes every form of its term. A built-in function word removes only itself,
    /// since "will" and "mine" have the stems of "willing" and "mining".
    pub fn flag_stop_terms(
        &self,
        extra_stop_words: &[String],
        tokenized: &TokenizedCorpus,
        config: &AnalyzerConfig,
    ) -> Vec<bool> {
        let patterns = config.list_stop_patterns(extra_stop_words);
        let mut flags = self.flag_terms(&patterns, config);
        let mut wildcards = WildcardSet::default();
        for pattern_text in patterns.iter().filter(|text| text.contains('*') && text.trim() != "*")
        {
            let words = Pattern::new(pattern_text, config.main_language(), config.rules).words;
            wildcards.insert(&words.join(" "));
        }
        if wildcards.is_empty() && !config.merges_forms() {
            return flags;
        }
        let is_allowlisted = self.flag_terms(&config.keep_words, config);
        for (form, form_id) in self.normalized_forms.iter().zip(0..) {
            flags[form.term as usize] |= !is_allowlisted[form.term as usize]
                && wildcards.matches(self.form_texts.text(form_id));
        }
        if !config.merges_forms() {
            return flags;
        }
        for context in &self.contexts {
            let language = context.language.unwrap_or(config.main_language());
            let name = context.get_language_name(tokenized, config);
            let words = config.find_stop_list(name, language).into_iter().flatten();
            for word in words.filter(|word| !is_built_in_stop_word(word, language)) {
                let key = config.compute_key(&word, language);
                if let Some(term) = self.keys.find(context.vocabulary, &key) {
                    flags[term as usize] |= !is_allowlisted[term as usize];
                }
            }
        }
        flags
    }
}

/// Returns the term key that a user-supplied word or phrase would have in a text.
pub(crate) fn compute_pattern_key(
    pattern_text: &str,
    language: Language,
    config: &AnalyzerConfig,
) -> String {
    let words = Pattern::new(pattern_text, language, config.rules).words;
    let keys: Vec<_> = words.iter().map(|word| config.compute_word_key(word, language)).collect();
    keys.join(" ")
}

fn assign_contexts(
    tokenized: &mut TokenizedCorpus,
    config: &AnalyzerConfig,
    layout: &mut VocabularyLayout,
    detector: LanguageDetector,
) -> Result<Vec<AnalysisContext>, CorpusError> {
    let names = &tokenized.language_names;
    let given_language = config.given_language();
    if layout.is_aligned && layout.may_grow {
        for name in order_languages(tokenized, given_language) {
            layout.get_or_add(Some(name), 0)?;
        }
    }
    let languages = parallel::map(&tokenized.blocks, |block| {
        let (texts, mut evidence) =
            (block.passages.iter().filter(|span| span.starts_text()), Vec::new());
        texts
            .map(|span| {
                detector.detect_language(
                    span,
                    &block.tokens[span.tokens.clone()],
                    config,
                    &mut evidence,
                )
            })
            .collect::<Vec<_>>()
    });
    let get_name =
        |span: &PassageSpan| span.language_id.map(|name| names.text(name)).or(given_language);
    if layout.is_per_language && !layout.is_aligned && layout.may_grow {
        let texts = tokenized.passages().map(|(span, _)| span).filter(|span| span.starts_text());
        let texts = texts.zip(languages.iter().flatten()).filter(|(span, _)| span.word_count > 0);
        layout.add_common_languages(
            texts.filter_map(|(span, language)| get_name(span).or(language.map(Language::code))),
        );
    }
    let (mut contexts, mut id, mut languages) = (Vec::new(), 0, languages.into_iter().flatten());
    for span in tokenized.blocks.iter_mut().flat_map(|block| &mut block.passages) {
        if span.starts_text() {
            let (name, language) = (get_name(span), languages.next().flatten());
            let vocabulary = match name {
                _ if !layout.is_aligned => name
                    .or(language.map(Language::code))
                    .and_then(|name| layout.find(name))
                    .unwrap_or(0),
                None if span.word_count == 0 => 0,
                _ => layout.get_or_add(name, span.document_index as usize)?,
            };
            let context = AnalysisContext {
                vocabulary,
                name: span.language_id,
                language,
                is_text: span.is_text,
            };
            id = contexts.iter().position(|known| *known == context).unwrap_or_else(|| {
                contexts.push(context);
                contexts.len() - 1
            });
        }
        span.context_index = id as u32;
    }
    Ok(contexts)
}

/// Returns, by context and surface form, whether it occurs. Empty if there is one context.
fn mark_used_forms(tokenized: &TokenizedCorpus, contexts: usize) -> Vec<Vec<AtomicBool>> {
    #[inline(never)]
    fn mark(tokens: &[u32], is_used: &[AtomicBool]) {
        // Redundant writes would bounce the cache lines of frequent forms between cores.
        let marks = tokens.iter().map(|token| &is_used[(token & !PHRASE_BOUNDARY_FLAG) as usize]);
        marks.filter(|mark| !mark.load(Relaxed)).for_each(|mark| mark.store(true, Relaxed));
    }
    if contexts < 2 {
        return Vec::new();
    }
    let unused = |_| (0..tokenized.forms.len()).map(|_| AtomicBool::new(false)).collect();
    let is_used: Vec<Vec<_>> = (0..contexts).map(unused).collect();
    parallel::for_each(&tokenized.blocks, |block| {
        for span in &block.passages {
            mark(&block.tokens[span.tokens.clone()], &is_used[span.context_index as usize]);
        }
    });
    is_used
}

/// Interns one list of each of `parts`. Returns the interner, and the id of each string.
#[inline(never)]
fn intern_all_lists(
    parts: &[(usize, NormalizedForms)],
    list: fn(&NormalizedForms) -> &StringList,
) -> (Interner, Vec<u32>) {
    let length = parts.iter().map(|(_, output)| output.forms.len()).sum();
    let (mut interner, mut form_ids) =
        (Interner::with_capacity(length), Vec::with_capacity(length));
    parts.iter().for_each(|(_, output)| interner.intern_all(list(output), &mut form_ids));
    (interner, form_ids)
}

/// Rewrites `tokens` to normalized form ids and compacts them. Returns the remaining count.
#[inline(never)]
fn rewrite_tokens(tokens: &mut [u32], normalized_id_by_form: &[u32]) -> usize {
    let (mut length, mut boundary_flag) = (0, 0);
    for index in 0..tokens.len() {
        // Branch-free, as stop words are unpredictable. A deleted token leaves a phrase boundary.
        let form_id = normalized_id_by_form[(tokens[index] & !PHRASE_BOUNDARY_FLAG) as usize];
        tokens[length] = form_id | boundary_flag | (tokens[index] & PHRASE_BOUNDARY_FLAG);
        length += usize::from(form_id != DELETED);
        boundary_flag = form_id & PHRASE_BOUNDARY_FLAG;
    }
    length
}
