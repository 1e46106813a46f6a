//! What users may say about how their documents become words.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::error::CorpusError;
use crate::runtime::{OutOfMemory, ensure_available_for};

/// How documents become words. The defaults are for text: documents given as tokens are taken
/// as they are, apart from the options that are set.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CorpusOptions {
    /// The language of documents that name none, such as `"de"`. Detected by default.
    pub language: Option<String>,
    /// Gives each language a vocabulary, and joins documents that share an id into tuples.
    pub aligned: Option<bool>,
    /// Whether to normalise words and put them in lower case. On by default.
    pub fold: Option<bool>,
    /// `true`, the default, removes each language's function words. A list replaces them all,
    /// and lists by language replace those of the languages named.
    pub stop_words: Option<StopWords>,
    /// Words and phrases to remove as well, in any language. They may hold `*`.
    pub extra_stop_words: Vec<String>,
    /// Words to keep, even if they are stop words, short, rare or very common.
    pub keep_words: Vec<String>,
    /// Counts words with one stem as one word, shown in its commonest form. Off by default.
    pub stem: bool,
    /// Lists of forms that each count as one word, apart from the other forms of their stems.
    pub word_groups: Vec<WordGroup>,
    /// Whether to join pairs of words that mostly occur together. On by default.
    pub phrases: Option<bool>,
    /// Phrases that always become one word. They may hold stop words and `*`.
    pub keep_phrases: Vec<String>,
    /// Which numbers to keep. `"short"` by default.
    pub numbers: Option<Numbers>,
    /// Keeps links, email addresses and @handles, each as one word. Off by default.
    pub links: bool,
    /// The fewest letters of a word; 2 by default. A Chinese character counts as two.
    pub min_length: Option<u32>,
    /// The usual length of a passage in words; 300 by default. Documents of more than twice that
    /// are cut, except in an aligned corpus. 0 cuts none.
    pub passage_words: Option<u32>,
    /// Removes words that fewer documents hold. By default a minimum that suits the size of the
    /// corpus is counted in passages.
    pub min_documents: Option<u32>,
    /// Removes words that a greater share of the documents hold, from 0 to 1.
    pub max_document_share: Option<f64>,
    /// Keeps only this many of each language's commonest words; 100,000 by default.
    pub max_words: Option<u32>,
}

/// Forms that count as one word. It splits them from their stems, and joins them with each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct WordGroup {
    pub words: Vec<String>,
    /// Limits the group to the texts of one language.
    #[serde(default)]
    pub language: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
#[serde(
    untagged,
    expecting = "stopWords must be true, false, a list of words, or a list for each language"
)]
pub enum StopWords {
    BuiltIn(bool),
    List(Vec<String>),
    ByLanguage(BTreeMap<String, Vec<String>>),
}

/// `"short"` keeps years and other whole numbers of three or four digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Numbers {
    None,
    Short,
    All,
}

impl CorpusOptions {
    /// Fails unless there is memory for `copy_count` copies of the word lists.
    pub fn ensure_memory_for_copies(&self, copy_count: usize) -> Result<(), OutOfMemory> {
        const BYTES_PER_ENTRY: usize = 48;
        let mut lists = vec![&self.extra_stop_words, &self.keep_words, &self.keep_phrases];
        lists.extend(self.word_groups.iter().map(|group| &group.words));
        match &self.stop_words {
            Some(StopWords::List(words)) => lists.push(words),
            Some(StopWords::ByLanguage(by_language)) => lists.extend(by_language.values()),
            _ => {}
        }
        let byte_count = lists.into_iter().flatten().map(|word| word.len() + BYTES_PER_ENTRY).sum();
        ensure_available_for(&[(byte_count, copy_count)])
    }

    pub(super) fn check(&self) -> Result<(), CorpusError> {
        let invalid = |option, expected, given: &dyn ToString| {
            Err(CorpusError::InvalidOption { option, expected, given: given.to_string() })
        };
        let mut listed = HashMap::<String, Vec<(usize, &Option<String>)>>::default();
        for (index, WordGroup { words, language }) in self.word_groups.iter().enumerate() {
            for word in words.iter().map(|word| word.trim()) {
                if word.is_empty() || word.contains([' ', '*']) {
                    return invalid("wordGroups", "lists of single words", &format!("{word:?}"));
                }
                let groups = listed.entry(word.to_lowercase()).or_default();
                let overlaps = |&(other, other_language): &(usize, &Option<String>)| {
                    other != index
                        && (language.is_none()
                            || other_language.is_none()
                            || language == other_language)
                };
                if groups.iter().any(overlaps) {
                    let given = format!("two lists with {word:?}");
                    return invalid("wordGroups", "lists that share no word", &given);
                }
                groups.push((index, language));
            }
        }
        match self {
            Self { language: Some(name), .. } if name.trim().is_empty() => {
                invalid("language", "a language such as \"en\"", &"empty")
            }
            Self { min_documents: Some(0), .. } => invalid("minDocuments", "1 or more", &0),
            Self { max_words: Some(0), .. } => invalid("maxWords", "1 or more", &0),
            Self { max_document_share: Some(share), .. } if !(*share > 0.0 && *share <= 1.0) => {
                invalid("maxDocumentShare", "above 0 and at most 1", share)
            }
            _ => Ok(()),
        }
    }
}
