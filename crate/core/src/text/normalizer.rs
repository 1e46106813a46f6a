//! Unicode normalization and case folding of words.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::language::Language;

/// A static, so that the module holds one copy of its tables.
static NFKC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfkc();

/// Applies NFKC and the case rules of `language`, and removes invisible characters and optional
/// diacritics.
pub fn normalize(word: &str, language: Language) -> String {
    let mut normalized = String::new();
    normalize_into(word, language, &mut normalized);
    normalized
}

/// Like `normalize`, but overwrites the buffer `normalized`.
pub fn normalize_into(word: &str, language: Language, normalized: &mut String) {
    normalized.clear();
    if word.is_ascii() && !language.has_dotless_i() {
        normalized.push_str(word);
        normalized.make_ascii_lowercase();
        return;
    }
    let visible = word.chars().filter(|&character| !is_ignored(character));
    for character in NFKC.normalize_iter(visible) {
        match character {
            'I' if language.has_dotless_i() => normalized.push('ı'),
            'İ' => normalized.push('i'),
            '’' | '‘' | 'ʼ' => normalized.push('\''),
            // Dictionaries and encyclopedias mark the stress of Cyrillic words.
            '\u{301}' if normalized.ends_with(|character| matches!(character, 'Ѐ'..='ӿ')) => {}
            _ => normalized.push(character),
        }
    }
    if normalized.contains(char::is_uppercase) {
        *normalized = normalized.to_lowercase();
    }
}

/// Replaces the kaf and yeh of Arabic keyboards with Persian's own.
pub(super) fn fold_persian_letters(word: &mut String) {
    let fold = |character| match character {
        '\u{643}' => '\u{6a9}',
        '\u{649}' | '\u{64a}' => '\u{6cc}',
        other => other,
    };
    *word = word.chars().map(fold).collect();
}

fn is_ignored(character: char) -> bool {
    matches!(character,
        // Soft hyphen, joiners, direction marks, variation selectors and the byte-order mark.
        '\u{ad}' | '\u{200b}' | '\u{200d}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
        // Hebrew points, and Arabic short vowels and the stretching stroke.
        | '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}'
        | '\u{640}' | '\u{64b}'..='\u{652}' | '\u{670}')
}
