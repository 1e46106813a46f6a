//! User-supplied words and phrases, in which `*` matches any characters.

use foldhash::HashSet;

use super::language::Language;
use super::rules::TextRules;
use super::tokenizer::{RawToken, Tokenizer};

/// The normalized words of a user-supplied word or phrase.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub words: Vec<String>,
}

impl Pattern {
    pub fn new(input: &str, language: Language, rules: TextRules) -> Self {
        let mut words = Vec::<String>::new();
        if input.contains('*') {
            for chunk in input.split_whitespace() {
                let mut previous = "";
                for part in chunk.split('-').filter(|part| !part.is_empty()) {
                    // As the tokenizer keeps "x-ray" and "COVID-19" whole.
                    let is_compound = rules == TextRules::Version2
                        && previous.starts_with(char::is_alphabetic)
                        && (previous.len() == 1
                            || part.starts_with(|it: char| it.is_ascii_digit()));
                    let word = rules.normalize(part, language);
                    match words.last_mut() {
                        Some(last) if is_compound => last.extend(["-", &word]),
                        _ => words.push(word),
                    }
                    previous = part;
                }
            }
        } else {
            let push = |word: RawToken| words.push(rules.normalize(word.text, language));
            Tokenizer::new(true, &[input], rules).tokenize(input, push);
        }
        Self { words }
    }

    /// Whether `input` has several words, as "oil company" and "well-being" do.
    pub fn is_phrase(input: &str) -> bool {
        Self::new(input, Language::ENGLISH, TextRules::default()).words.len() > 1
    }

    /// Whether `word` matches `pattern`, in which `*` matches zero or more characters.
    pub fn matches(pattern: &str, word: &str) -> bool {
        let Some((prefix, rest)) = pattern.split_once('*') else {
            return pattern == word;
        };
        let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inner = word.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
        let find_end = |rest: &'_ str, part: &str| rest.find(part).map(|index| index + part.len());
        inner.is_some_and(|inner| {
            let mut parts = middle.split('*');
            parts
                .try_fold(0, |index, part| Some(index + find_end(&inner[index..], part)?))
                .is_some()
        })
    }
}

/// Patterns with `*`. Matching a word against the usual ones, `prefix*`, does not take longer as
/// their number grows.
#[derive(Default)]
pub struct WildcardSet {
    prefixes: HashSet<String>,
    others: Vec<String>,
}

impl WildcardSet {
    pub fn insert(&mut self, pattern: &str) {
        match pattern.strip_suffix('*').filter(|prefix| !prefix.contains('*')) {
            Some(prefix) => drop(self.prefixes.insert(prefix.into())),
            None => self.others.push(pattern.into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.prefixes.is_empty() && self.others.is_empty()
    }

    pub fn matches(&self, word: &str) -> bool {
        let is_prefix = |end| word.get(..end).is_some_and(|prefix| self.prefixes.contains(prefix));
        (!self.prefixes.is_empty() && (0..=word.len()).any(is_prefix))
            || self.others.iter().any(|pattern| Pattern::matches(pattern, word))
    }
}
