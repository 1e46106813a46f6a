//! Finds the vocabulary's words for a typed word: in any case, without accents, and inside phrases.

use std::borrow::Cow;

use foldhash::HashMap;
use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::corpus::{QueryToken, Vocabulary, WordId};

/// A static, so that the module holds one copy of its tables.
static NFKD: DecomposingNormalizerBorrowed = DecomposingNormalizerBorrowed::new_nfkd();

/// What separates the words of a phrase. Other tools' tokens use the underscore.
const SEPARATORS: [char; 3] = [' ', '_', '-'];

/// Returns the sorted ids of the words that contain each of `tokens`.
///
/// A token with accents matches other spellings only if no word has its own.
#[inline(never)]
pub(super) fn match_tokens(vocabulary: &Vocabulary, tokens: &[&QueryToken]) -> Vec<Vec<WordId>> {
    let mut patterns = HashMap::<(usize, String), Vec<(usize, String)>>::default();
    for (index, token) in tokens.iter().enumerate() {
        for spelling in [&token.normalized_form, &token.key] {
            let pattern = remove_accents(spelling).into_owned();
            let first_word = split_words(&pattern).next().map(String::from);
            if let Some(first) = first_word {
                patterns.entry((token.language, first)).or_default().push((index, pattern));
            }
        }
    }
    let mut matches = vec![Vec::new(); tokens.len()];
    let get_spellings = |word: usize| [&vocabulary.words()[word][..], vocabulary.key(word)];
    for (language, range) in vocabulary.languages().iter().map(|it| it.words.clone()).enumerate() {
        let mut lookup_key = (language, String::new());
        for word in range {
            for text in get_spellings(word).map(remove_accents) {
                for part in split_words(&text) {
                    part.clone_into(&mut lookup_key.1);
                    for (index, pattern) in patterns.get(&lookup_key).into_iter().flatten() {
                        if contains_words(&text, pattern) {
                            matches[*index].push(WordId(word as u32));
                        }
                    }
                }
            }
        }
    }
    for (ids, token) in matches.iter_mut().zip(tokens) {
        ids.dedup();
        let patterns = [&token.normalized_form, &token.key].map(|text| text.to_lowercase());
        let has_same_accents = |id: &WordId| {
            let texts = get_spellings(id.index()).map(str::to_lowercase);
            texts.iter().any(|text| patterns.iter().any(|pattern| contains_words(text, pattern)))
        };
        if remove_accents(&patterns[0]) != patterns[0] && ids.iter().any(has_same_accents) {
            ids.retain(has_same_accents);
        }
    }
    matches
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(SEPARATORS).filter(|word| !word.is_empty())
}

/// Whether the words of `pattern` are consecutive words of `text`.
fn contains_words(text: &str, pattern: &str) -> bool {
    let [text, pattern] = [text, pattern].map(|words| split_words(words).collect::<Vec<_>>());
    !pattern.is_empty() && text.windows(pattern.len()).any(|window| window == pattern)
}

/// Returns `text` in lower case, without the diacritics of the Latin, Greek and Cyrillic scripts.
/// Other scripts' marks stay, since they are vowels or distinguish consonants.
fn remove_accents(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return text.into();
    }
    let lowercase = text.chars().flat_map(char::to_lowercase);
    let mut plain = String::with_capacity(text.len());
    for character in NFKD.normalize_iter(lowercase) {
        match character {
            '\u{300}'..='\u{36f}' => {}
            // These have no decomposition.
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ => plain.push(character),
        }
    }
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::remove_accents;

    #[test]
    fn accents_are_removed_and_other_marks_stay() {
        for (text, expected) in [
            ("Łódź", "lodz"),
            ("Straße", "strasse"),
            ("Việt", "viet"),
            ("ΟΔΌΣ", "οδοσ"),
            ("İzmir", "izmir"),
        ] {
            assert_eq!(remove_accents(text), expected);
        }
        assert_ne!(remove_accents("कुल"), remove_accents("कल"));
        assert_ne!(remove_accents("ガス"), remove_accents("カス"));
    }
}
