//! Recognizes cells that only say that there is no answer.

use std::sync::LazyLock;

use foldhash::HashSet;

/// No listed entry is longer, with its spaces and punctuation.
const MAX_NON_ANSWER_BYTES: usize = 60;

/// Entries as `fold_character` leaves them: without case, accents, spaces or punctuation.
static NON_ANSWERS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let sections = include_str!("non_answers.txt").split('[');
    let entries = sections.filter_map(|section| section.split_once(']'));
    entries.flat_map(|(_, entries)| entries.split_whitespace()).map(fold_text).collect()
});

/// Whether the whole of `text` is a phrase such as "N/A" or "no comment", or only punctuation.
pub fn is_non_answer(text: &str) -> bool {
    let text = text.trim();
    if text.is_empty() || text.len() > MAX_NON_ANSWER_BYTES {
        return false;
    }
    // An emoji is an answer.
    let is_punctuation = |character: char| {
        character.is_ascii_punctuation()
            || matches!(character, ' ' | '¿' | '\u{2010}'..='…' | '。' | '？' | '／')
    };
    text.chars().all(is_punctuation) || NON_ANSWERS.contains(&fold_text(text))
}

fn fold_text(text: &str) -> String {
    let letters = text.chars().filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).map(fold_character).collect::<String>().replace('ß', "ss")
}

fn fold_character(character: char) -> char {
    match character {
        'à'..='å' => 'a',
        'è'..='ë' => 'e',
        'ì'..='ï' | 'ı' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        other => other,
    }
}
