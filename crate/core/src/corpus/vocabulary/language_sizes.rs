//! The number of passages in each language, which sets that language's pruning threshold.

use crate::text::Language;

/// A vocabulary index, and a language code or lowercase name.
type LanguageKey = (u32, Option<String>);

#[derive(Debug, Default)]
pub(crate) struct LanguageSizes {
    keys: Vec<LanguageKey>,
    passage_counts: Vec<u32>,
}

impl LanguageSizes {
    /// Adds `passage_count` passages to a language, and returns its index.
    pub fn add(&mut self, vocabulary: u32, name: Option<&str>, passage_count: u32) -> usize {
        let to_code = |name: &str| {
            Language::from_name(name).map_or(name.to_lowercase(), |language| language.code().into())
        };
        let key = (vocabulary, name.map(to_code));
        let index = self.keys.iter().position(|other| *other == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.passage_counts.push(0);
            self.keys.len() - 1
        });
        self.passage_counts[index] = self.passage_counts[index].saturating_add(passage_count);
        index
    }

    /// Adds the counts of `other`, and returns the index here of each of its languages.
    pub fn merge(&mut self, other: &Self) -> Vec<usize> {
        let languages = other.keys.iter().zip(&other.passage_counts);
        languages
            .map(|((vocabulary, name), &count)| self.add(*vocabulary, name.as_deref(), count))
            .collect()
    }

    pub fn passage_count(&self, language_index: usize) -> u32 {
        self.passage_counts[language_index]
    }

    /// The passage count of the main language.
    pub fn max_passage_count(&self) -> u32 {
        self.passage_counts.iter().copied().max().unwrap_or(0)
    }
}
