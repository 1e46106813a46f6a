//! What each seed matches in a corpus, so that wrong matches can be excluded before training.

use std::collections::BTreeMap;

use serde::Serialize;

use super::error::TrainError;
use super::seed_words::{Matched, SeedCategory};
use crate::corpus::{Vocabulary, WordForm, WordId};

/// What a category matches in a corpus.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SeedAudit {
    pub label: Option<String>,
    pub patterns: Vec<PatternAudit>,
    /// How often the corpus holds the words that are not excluded.
    pub tokens: f64,
    pub flags: Vec<SeedFlag>,
    pub overlaps: Vec<SeedOverlap>,
}

/// The words that a category shares with another one.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SeedOverlap {
    /// The other category's index in `seedWords`.
    pub category: usize,
    pub label: Option<String>,
    pub words: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PatternAudit {
    pub pattern: String,
    pub language: Option<String>,
    /// The commonest first. A word is listed under only one of its category's patterns.
    pub matches: Vec<SeedMatch>,
    /// The words that it matches too, but that are listed under another pattern.
    pub repeats: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SeedMatch {
    pub word: String,
    pub language: Option<String>,
    pub count: f64,
    /// The forms that the word stands for. There are several only with `stem` or `wordGroups`.
    pub forms: Vec<WordForm>,
    pub excluded: bool,
    /// Whether another category has the word too.
    pub shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SeedFlag {
    /// No word of it is in the corpus. Its topic is then free, like any other.
    Empty,
    /// One word gives more than half of its tokens.
    OneWord,
    /// It shares words with another category.
    Overlapping,
}

/// `vocabulary` is that of the corpus that `join_seed_phrases` returns.
pub fn audit_seeds(
    vocabulary: &Vocabulary,
    categories: &[SeedCategory],
) -> Result<Vec<SeedAudit>, TrainError> {
    vocabulary.prepare_index()?;
    let (mut expanded, mut categories_by_word) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, category) in categories.iter().enumerate() {
        let (matched, retained) = category.expand(vocabulary, index)?;
        retained.iter().for_each(|&word| categories_by_word.entry(word).or_default().push(index));
        expanded.push((matched, retained));
    }
    let get_count = |word: &WordId| vocabulary.counts()[word.index()];
    let get_word = |word: &WordId| vocabulary.words()[word.index()].clone();

    let mut audits = Vec::new();
    for (index, (matched, retained)) in expanded.into_iter().enumerate() {
        let find_other_categories = |word: &WordId| {
            categories_by_word.get(word).into_iter().flatten().filter(move |&&other| other != index)
        };
        let describe = |word: &WordId| SeedMatch {
            word: get_word(word),
            language: vocabulary.languages()[vocabulary.language_of(*word)].name.clone(),
            count: get_count(word) as f64,
            forms: vocabulary.describe_forms(*word),
            excluded: !retained.contains(word),
            shared: find_other_categories(word).next().is_some(),
        };
        let (owners, mut patterns) = (assign_matches(&matched, vocabulary), Vec::new());
        let mut overlaps = Vec::<SeedOverlap>::new();
        for (pattern_index, Matched { pattern, language, mut words }) in
            matched.into_iter().enumerate()
        {
            words.sort_by_key(|word| std::cmp::Reverse(get_count(word)));
            let is_owned = |word: &&WordId| owners[*word] == pattern_index;
            patterns.push(PatternAudit {
                pattern: pattern.into(),
                language: language.map(Into::into),
                matches: words.iter().filter(is_owned).map(describe).collect(),
                repeats: words.iter().filter(|word| !is_owned(word)).map(get_word).collect(),
            });
        }
        for (other, category) in categories.iter().enumerate() {
            let is_shared = |word: &&WordId| find_other_categories(word).any(|&it| it == other);
            let words: Vec<_> = retained.iter().filter(is_shared).map(get_word).collect();
            if !words.is_empty() {
                overlaps.push(SeedOverlap {
                    category: other,
                    label: category.label.clone(),
                    words,
                });
            }
        }
        let tokens: u64 = retained.iter().map(get_count).sum();
        let flags = [
            (SeedFlag::Empty, retained.is_empty()),
            (SeedFlag::OneWord, retained.iter().any(|word| 2 * get_count(word) > tokens)),
            (SeedFlag::Overlapping, !overlaps.is_empty()),
        ];
        audits.push(SeedAudit {
            label: categories[index].label.clone(),
            patterns,
            tokens: tokens as f64,
            flags: flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect(),
            overlaps,
        });
    }
    Ok(audits)
}

/// Returns the index of the pattern that lists each matched word: the one that spells the word, or
/// else the first.
fn assign_matches(matched: &[Matched], vocabulary: &Vocabulary) -> BTreeMap<WordId, usize> {
    let mut owners = BTreeMap::new();
    for (index, Matched { pattern, words, .. }) in matched.iter().enumerate() {
        for &word in words {
            let owner = owners.entry(word).or_insert(index);
            if *pattern == vocabulary.words()[word.index()] {
                *owner = index;
            }
        }
    }
    owners
}
