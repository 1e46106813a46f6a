//! Normalizes, filters and stems surface forms by the rules of one language.

use foldhash::HashSet;

use super::config::AnalyzerConfig;
use super::interner::{Interner, StringList};
use super::tokenized_corpus::TokenizedCorpus;
use crate::text::{Language, is_built_in_stop_word};

/// Everything that determines how a surface form is analyzed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AnalysisContext {
    pub vocabulary: u32,
    /// The id of the language name that the document gave.
    pub name: Option<u32>,
    /// `None` for pre-tokenized input that needs no language.
    pub language: Option<Language>,
    pub is_text: bool,
}

impl AnalysisContext {
    /// Returns the language that the document or the options name, or else the detected one.
    pub fn get_language_name<'a>(
        &self,
        tokenized: &'a TokenizedCorpus,
        config: &'a AnalyzerConfig,
    ) -> Option<&'a str> {
        let name = self.name.map(|name| tokenized.language_names.text(name));
        name.or(config.given_language()).or(self.language.map(Language::code))
    }
}

/// Parallel lists for a range of surface forms, without those whose tokens are deleted.
#[derive(Default)]
pub(crate) struct NormalizedForms {
    pub forms: Vec<u32>,
    /// Grouped by context.
    pub normalized_forms: StringList,
    /// Grouped by vocabulary.
    pub keys: StringList,
    pub is_retained: Vec<bool>,
}

/// Analyzes the surface forms of one context.
pub(crate) struct TokenNormalizer<'a> {
    config: &'a AnalyzerConfig,
    forms: &'a Interner,
    context_index: u32,
    context: AnalysisContext,
    language: Language,
    stop_list: Option<HashSet<String>>,
    keep_words: HashSet<String>,
    deletes_filtered_tokens: bool,
}

impl<'a> TokenNormalizer<'a> {
    pub fn new(
        context_index: u32,
        context: AnalysisContext,
        config: &'a AnalyzerConfig,
        tokenized: &'a TokenizedCorpus,
    ) -> Self {
        let language = context.language.unwrap_or(config.main_language());
        let name = context
            .name
            .map(|name| tokenized.language_names.text(name))
            .or(config.given_language());
        Self {
            config,
            forms: &tokenized.forms,
            context_index,
            context,
            language,
            stop_list: config.find_stop_list(name, language).map(Iterator::collect),
            keep_words: config
                .keep_words
                .iter()
                .map(|word| config.rules.normalize(word.trim(), language))
                .collect(),
            deletes_filtered_tokens: !tokenized.preserves_positions
                && config.keep_phrases.is_empty(),
        }
    }

    pub fn normalize_all(&self, forms: impl Iterator<Item = u32>) -> NormalizedForms {
        let (mut output, mut normalized) = (NormalizedForms::default(), String::new());
        forms.for_each(|form| self.normalize_form(form, &mut normalized, &mut output));
        output
    }

    #[inline(never)]
    fn normalize_form(&self, form: u32, normalized: &mut String, output: &mut NormalizedForms) {
        let filter = self.config.get_filter(self.context.is_text);
        let mut text = self.forms.text(form);
        let rules = self.config.rules;
        if filter.fold {
            rules.normalize_into(text, self.language, normalized);
            let whole = self.language.strip_clitic(normalized);
            text = rules.strip_suffix(normalized, self.language);
            // A list can name a word that only seems to end in a particle.
            if text.len() < whole.len()
                && (self.is_stop_word(whole) || self.keep_words.contains(whole))
            {
                text = whole;
            }
        }
        let is_stop_word = || match filter.fold {
            true => self.is_stop_word(text),
            false => self.is_stop_word(&rules.normalize(text, self.language)),
        };
        let is_dropped =
            !filter.accepts(text, self.context.is_text) || (filter.stop_words && is_stop_word());
        let is_retained = !is_dropped || self.keep_words.contains(text);
        if is_retained || !self.deletes_filtered_tokens {
            output.forms.push(form);
            output.normalized_forms.push(self.context_index, text);
            output
                .keys
                .push(self.context.vocabulary, &self.config.compute_key(text, self.language));
            output.is_retained.push(is_retained);
        }
    }

    fn is_stop_word(&self, normalized: &str) -> bool {
        match &self.stop_list {
            Some(list) => list.contains(normalized),
            None => is_built_in_stop_word(normalized, self.language),
        }
    }
}
