//! The resolved options that convert text to vocabulary terms.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::word_groups::WordGroups;
use crate::corpus::options::{CorpusOptions, Numbers, StopWords};
use crate::text::segmenter::is_han;
use crate::text::{Language, Pattern, TextRules, Tokenizer, is_built_in_stop_word};

const DEFAULT_PASSAGE_WORDS: u32 = 300;
const MAX_WORD_LENGTH: usize = 50;
const MAX_SHORT_NUMBER_DIGITS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AnalyzerConfig {
    /// The language of documents that name none.
    pub language: Option<String>,
    /// Whether detection may override `language` for a document.
    pub detects_language: bool,
    /// The other languages that were detected in many documents.
    pub other_languages: Vec<Language>,
    pub rules: TextRules,
    /// Whether any training document was text.
    pub has_text: bool,
    pub text: TokenFilterConfig,
    pub tokens: TokenFilterConfig,
    /// Replacements for the function words of one language, or of all.
    pub stop_lists: Vec<(Option<String>, Vec<String>)>,
    pub keep_words: Vec<String>,
    /// The phrases that are always joined, including those that are then removed as stop words.
    pub keep_phrases: Vec<String>,
    pub stem: bool,
    pub word_groups: WordGroups,
    pub links: bool,
}

/// The options whose defaults differ between text and pre-tokenized input.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TokenFilterConfig {
    pub fold: bool,
    pub stop_words: bool,
    pub phrases: bool,
    pub numbers: Numbers,
    pub min_length: u32,
    pub passage_words: u32,
}

impl AnalyzerConfig {
    pub fn new(options: &CorpusOptions) -> Self {
        let stop_lists = match options.stop_words.clone() {
            Some(StopWords::List(words)) => vec![(None, words)],
            Some(StopWords::ByLanguage(lists)) => {
                lists.into_iter().map(|(language, words)| (Some(language), words)).collect()
            }
            Some(StopWords::BuiltIn(_)) | None => Vec::new(),
        };
        let filter = |is_text: bool| TokenFilterConfig {
            fold: options.fold.unwrap_or(is_text),
            stop_words: (options.stop_words.as_ref())
                .map_or(is_text, |given| !matches!(given, StopWords::BuiltIn(false))),
            phrases: options.phrases.unwrap_or(is_text),
            numbers: options.numbers.unwrap_or(if is_text { Numbers::Short } else { Numbers::All }),
            min_length: options.min_length.unwrap_or(if is_text { 2 } else { 0 }),
            passage_words: options.passage_words.unwrap_or(if is_text {
                DEFAULT_PASSAGE_WORDS
            } else {
                0
            }),
        };
        let mut config = Self {
            language: options.language.clone(),
            detects_language: options.language.is_none(),
            other_languages: Vec::new(),
            rules: TextRules::default(),
            has_text: true,
            text: filter(true),
            tokens: filter(false),
            stop_lists,
            keep_words: options.keep_words.clone(),
            keep_phrases: options.keep_phrases.clone(),
            stem: options.stem,
            word_groups: WordGroups::new(options.word_groups.clone()),
            links: options.links,
        };
        let stop_patterns = config.list_stop_patterns(&options.extra_stop_words);
        config.keep_phrases.extend(stop_patterns.into_iter().filter(|it| Pattern::is_phrase(it)));
        config
    }

    /// Returns the stop words that are matched against terms: `extra_stop_words`, and the phrases
    /// and wildcards of the user's lists. A lone entry of several content words is a list too.
    pub fn list_stop_patterns(&self, extra_stop_words: &[String]) -> Vec<String> {
        const MIN_LIST_WORDS: usize = 3;
        let mut patterns = extra_stop_words.to_vec();
        if self.rules == TextRules::Version1 {
            return patterns;
        }
        let lists = self.stop_lists.iter().map(|(_, list)| list.as_slice());
        let is_pattern = |entry: &&String| entry.trim().contains([' ', '-', '*']);
        patterns.extend(lists.clone().flatten().filter(is_pattern).cloned());
        for list in lists.chain([extra_stop_words]) {
            let [entry] = list else { continue };
            let words: Vec<String> = entry.split_whitespace().map(String::from).collect();
            let is_phrase = words.len() <= 5
                && words[1.min(words.len())..]
                    .iter()
                    .any(|word| is_built_in_stop_word(word, self.main_language()));
            if words.len() >= MIN_LIST_WORDS && !is_phrase {
                patterns.extend(words);
            }
        }
        patterns
    }

    /// Returns the term key of a word of a `Pattern`.
    pub fn compute_word_key<'a>(&self, word: &'a str, language_rules: Language) -> Cow<'a, str> {
        self.compute_key(self.rules.strip_suffix(word, language_rules), language_rules)
    }

    pub fn for_counts() -> Self {
        let mut config = Self::new(&CorpusOptions::default());
        config.treat_text_like_tokens();
        config
    }

    /// For a corpus of pre-tokenized input: new text is then filtered as the tokens were.
    pub fn treat_text_like_tokens(&mut self) {
        self.has_text = false;
        self.text = TokenFilterConfig { fold: self.text.fold, ..self.tokens };
    }

    pub fn create_tokenizer(&self) -> Tokenizer {
        Tokenizer::new(self.links, &self.keep_words, self.rules)
    }

    pub fn get_filter(&self, is_text: bool) -> TokenFilterConfig {
        if is_text { self.text } else { self.tokens }
    }

    /// The language that the user gave for documents that name none.
    pub fn given_language(&self) -> Option<&str> {
        self.language.as_deref().filter(|_| !self.detects_language)
    }

    pub fn main_language(&self) -> Language {
        self.language.as_deref().and_then(Language::from_name).unwrap_or(Language::ENGLISH)
    }

    /// Whether several normalized forms can have one term key.
    pub fn merges_forms(&self) -> bool {
        self.stem || !self.word_groups.as_slice().is_empty()
    }

    /// Returns the term key of a normalized form: that of its word group, or else its stem if `stem`
    /// is set, or else itself.
    pub fn compute_key<'a>(&self, form: &'a str, language_rules: Language) -> Cow<'a, str> {
        match self.word_groups.find_key(form, language_rules) {
            Some(key) => key.into(),
            None if self.stem => language_rules.stem(form),
            None => form.into(),
        }
    }

    /// The user's stop list for a language, if there is one.
    pub fn find_stop_list(
        &self,
        name: Option<&str>,
        language_rules: Language,
    ) -> Option<impl Iterator<Item = String>> {
        let applies = |language: &str| {
            Some(language) == name || Language::from_name(language) == Some(language_rules)
        };
        let (_, words) =
            self.stop_lists.iter().find(|list| list.0.as_deref().is_none_or(applies))?;
        Some(words.iter().map(move |word| self.rules.normalize(word.trim(), language_rules)))
    }
}

impl TokenFilterConfig {
    /// Whether `word` passes the length and number filters.
    pub fn accepts(&self, word: &str, is_text: bool) -> bool {
        let (mut length, mut digits, mut has_letter, mut is_link) = (0, 0, false, false);
        for character in word.chars() {
            length += if is_logogram(character) { 2 } else { 1 };
            digits += usize::from(character.is_numeric() && !is_han(character));
            has_letter = has_letter || character.is_alphabetic();
            is_link |= is_text && matches!(character, '/' | '@');
        }
        let is_number = digits > 0 && !has_letter;
        let digits_fit = match self.numbers {
            Numbers::All => true,
            _ if digits > MAX_SHORT_NUMBER_DIGITS => false,
            Numbers::Short if is_number => digits > 2 && digits == length && !word.starts_with('0'),
            _ => !is_number,
        };
        let is_too_long = is_text && length > MAX_WORD_LENGTH;
        let is_emoji = is_text && digits == 0 && !has_letter;
        is_link || (digits_fit && length >= self.min_length as usize && !is_too_long && !is_emoji)
    }
}

/// Whether one character can be a whole word.
fn is_logogram(character: char) -> bool {
    is_han(character) || matches!(character, '가'..='힣')
}
