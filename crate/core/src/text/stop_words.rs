//! The built-in stop lists, which contain each language's function words.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::language::Language;
use super::normalizer::normalize;
use super::segmenter::is_hiragana;

/// One section per language: `[code]`, then its words.
static STOP_LISTS: &str = include_str!("stop_words.txt");

/// English titles are quoted in every language, and truncated links leave their scheme. Either
/// would form a topic of its own.
const UNIVERSAL_STOP_WORDS: [&str; 6] = ["the", "of", "and", "http", "https", "www"];

static LANGUAGES_BY_STOP_WORD: LazyLock<HashMap<String, u64>> = LazyLock::new(|| {
    let mut table = HashMap::<String, u64>::default();
    for language in Language::all() {
        for word in get_stop_words(language) {
            *table.entry(normalize(word, language)).or_default() |= 1 << language.0;
        }
    }
    table
});

/// The built-in stop words of a language.
pub fn get_stop_words(language: Language) -> impl Iterator<Item = &'static str> {
    let mut lists = STOP_LISTS.split('[').filter_map(|list| list.split_once(']'));
    let words = lists.find(|&(code, _)| code == language.code()).map_or("", |(_, words)| words);
    words.split_whitespace()
}

/// Whether the normalized `word` is a built-in stop word of `language`.
pub fn is_built_in_stop_word(word: &str, language: Language) -> bool {
    // The segmenter splits Japanese inflections into too many short fragments to list.
    let is_inflection = || word.len() <= "から".len() && word.chars().all(is_hiragana);
    let is_elided = word.ends_with('\'');
    let is_listed = get_stop_word_languages(word) >> language.0 & 1 == 1;
    is_listed || is_elided || is_inflection() || UNIVERSAL_STOP_WORDS.contains(&word)
}

/// Returns a bit set of the languages whose stop list contains the normalized `word`.
pub(super) fn get_stop_word_languages(word: &str) -> u64 {
    LANGUAGES_BY_STOP_WORD.get(word).copied().unwrap_or(0)
}
