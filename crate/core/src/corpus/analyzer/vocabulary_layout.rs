//! Which vocabulary each text of a corpus belongs to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::corpus::error::CorpusError;

/// The names of the vocabularies. One that all languages share is named `None`.
pub(crate) struct VocabularyLayout {
    pub names: Vec<Option<String>>,
    /// Whether each language has its own vocabulary.
    pub is_per_language: bool,
    /// Whether a document may have a text per language. Such documents are never split.
    pub is_aligned: bool,
    pub may_grow: bool,
}

impl VocabularyLayout {
    /// Creates the layout of a new corpus. Alignment implies a vocabulary per language.
    pub fn new(is_per_language: bool, is_aligned: bool) -> Self {
        let is_per_language = is_per_language || is_aligned;
        let names = if is_per_language { Vec::new() } else { vec![None] };
        Self { names, is_per_language, is_aligned, may_grow: true }
    }

    /// Gives a vocabulary to each language that enough of the texts have, the commonest first. A
    /// rarer one is often a wrong detection, and has too few words to show a topic by.
    pub fn add_common_languages<'a>(&mut self, text_languages: impl Iterator<Item = &'a str>) {
        const MIN_TEXTS: usize = 5;
        let mut counts = BTreeMap::<&str, usize>::new();
        text_languages.for_each(|name| *counts.entry(name).or_default() += 1);
        let min_count = MIN_TEXTS.max(counts.values().sum::<usize>() / 50);
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| Reverse(*count));
        for (name, count) in counts {
            if count >= min_count && self.find(name).is_none() {
                self.names.push(Some(name.into()));
            }
        }
        if self.names.len() < 2 {
            (self.names, self.is_per_language) = (vec![None], false);
        }
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        let is_named = |known: &Option<String>| {
            known.as_ref().is_some_and(|known| known.eq_ignore_ascii_case(name))
        };
        self.names.iter().position(is_named).map(|index| index as u32)
    }

    /// Returns the index of an aligned corpus's vocabulary for language `name`. `document` is for the error.
    pub fn get_or_add(&mut self, name: Option<&str>, document: usize) -> Result<u32, CorpusError> {
        let name = name.ok_or(CorpusError::LanguageMissing { document })?;
        if let Some(index) = self.find(name) {
            return Ok(index);
        }
        if !self.may_grow {
            let known: Vec<&str> = self.names.iter().flatten().map(String::as_str).collect();
            return Err(CorpusError::UnknownLanguage {
                language: name.into(),
                known: known.join(", "),
            });
        }
        self.names.push(Some(name.into()));
        Ok(self.names.len() as u32 - 1)
    }
}
