//! Seed categories as users give them, and the words of a corpus that they match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::TrainError;
use crate::corpus::{Corpus, Vocabulary, WordId};

/// The words that one topic grows from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SeedCategory {
    #[serde(default)]
    pub label: Option<String>,
    /// Words, phrases and patterns with `*`: one list for all languages, or a list for each.
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | Record<string, string[]>"))]
    pub words: SeedLists,
    /// Words of the vocabulary that the patterns match, but that are not wanted.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "string[] | Record<string, string[]>"))]
    pub exclude: SeedLists,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a list of words, or a list for each language")]
pub enum SeedLists {
    AnyLanguage(Vec<String>),
    ByLanguage(BTreeMap<String, Vec<String>>),
}

impl Default for SeedLists {
    fn default() -> Self {
        Self::AnyLanguage(Vec::new())
    }
}

/// A pattern as it was given, and the words that it matches.
pub(super) struct Matched<'a> {
    pub pattern: &'a str,
    pub language: Option<&'a str>,
    pub words: Vec<WordId>,
}

impl SeedLists {
    /// The patterns of every language.
    pub(super) fn list_all_patterns(&self) -> Vec<&str> {
        match self {
            Self::AnyLanguage(list) => list.iter().map(String::as_str).collect(),
            Self::ByLanguage(lists) => lists.values().flatten().map(String::as_str).collect(),
        }
    }

    /// Each pattern, after its language. `list` is how an error names these lists.
    pub(super) fn list_patterns(
        &self,
        vocabulary: &Vocabulary,
        list: &str,
    ) -> Result<Vec<(Option<&str>, &str)>, TrainError> {
        let lists = match self {
            Self::AnyLanguage(patterns) => vec![(None, patterns)],
            Self::ByLanguage(lists) => {
                lists.iter().map(|(language, patterns)| (Some(&**language), patterns)).collect()
            }
        };
        let is_unknown = |name: &&str| {
            vocabulary.has_language_vocabularies() && vocabulary.find_language(name).is_none()
        };
        if let Some(language) = lists.iter().filter_map(|&(language, _)| language).find(is_unknown)
        {
            let known: Vec<_> = vocabulary
                .languages()
                .iter()
                .filter_map(|language| language.name.as_deref())
                .collect();
            return Err(TrainError::UnknownLanguage {
                list: list.into(),
                language: language.into(),
                known: known.join(", "),
            });
        }
        let lists = lists.into_iter();
        Ok(lists
            .flat_map(|(language, patterns)| {
                patterns.iter().map(move |pattern| (language, &**pattern))
            })
            .collect())
    }
}

impl SeedCategory {
    pub fn new(label: &str, words: &[&str]) -> Self {
        let words = SeedLists::AnyLanguage(words.iter().map(|&word| word.into()).collect());
        Self { label: Some(label.into()), words, exclude: SeedLists::default() }
    }

    /// How errors name the category at `index`.
    pub(super) fn name(&self, category_index: usize) -> String {
        self.label
            .as_ref()
            .map_or_else(|| format!("seedWords[{category_index}]"), |label| format!("{label:?}"))
    }

    /// Each pattern's matches, and the words that are kept of them.
    pub(super) fn expand(
        &self,
        vocabulary: &Vocabulary,
        category_index: usize,
    ) -> Result<(Vec<Matched<'_>>, BTreeSet<WordId>), TrainError> {
        let name = format!("seed category {}", self.name(category_index));
        let patterns = self.words.list_patterns(vocabulary, &name)?.into_iter();
        let matched: Vec<_> = patterns
            .map(|(language, pattern)| Matched {
                pattern,
                language,
                words: vocabulary.find_matches(pattern, language),
            })
            .collect();
        let mut retained: BTreeSet<WordId> =
            matched.iter().flat_map(|matched| &matched.words).copied().collect();
        // An excluded word takes its phrases with it, unless a pattern names the whole phrase.
        let exclusions = self.exclude.list_patterns(vocabulary, &name)?;
        let named: BTreeSet<WordId> = (matched.iter().filter(|_| !exclusions.is_empty()))
            .flat_map(|matched| vocabulary.find_exact_matches(matched.pattern, matched.language))
            .collect();
        for (language, pattern) in exclusions {
            for phrase in vocabulary.find_containing_phrases(pattern, language) {
                if !named.contains(&phrase) {
                    retained.remove(&phrase);
                }
            }
            for word in vocabulary.find_exact_matches(pattern, language) {
                retained.remove(&word);
            }
        }
        Ok((matched, retained))
    }

    /// The category's words, in rising order.
    pub(super) fn resolve_word_ids(
        &self,
        vocabulary: &Vocabulary,
        category_index: usize,
    ) -> Result<Vec<WordId>, TrainError> {
        Ok(self.expand(vocabulary, category_index)?.1.into_iter().collect())
    }
}

/// Returns a corpus in which every seed of several words is one word: `corpus` itself, if it needs
/// no change.
pub fn join_seed_phrases(
    corpus: Arc<Corpus>,
    categories: &[SeedCategory],
) -> Result<Arc<Corpus>, TrainError> {
    let patterns: Vec<_> = categories.iter().flat_map(|it| it.words.list_all_patterns()).collect();
    let phrases = corpus.find_new_phrases(&patterns, false);
    Ok(corpus.with_phrases(&phrases)?)
}
