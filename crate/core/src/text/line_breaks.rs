//! Recognizes white space inside a word: after a hyphen at a line's end, and in letter-spaced
//! Chinese and Japanese.

use super::segmenter::is_unspaced;

/// A hyphen after one of these, or before one of the next, is there without the line break too.
const FIRST_ELEMENTS: &str = "well self half ill non long short high low full old twenty thirty \
    forty fifty sixty seventy eighty ninety two three";
/// The conjunctions follow a suspended hyphen, as in "Ein- und Ausgang".
const SECOND_ELEMENTS: &str = "known based related called driven oriented owned made term scale \
    level class year free wide and or to und oder bzw sowie och";
const SAMPLE_CHARACTERS: usize = 200;

/// If the chunk `text[start..end]` ends in a word that continues on the next line, returns the
/// offsets of its hyphen and of the continuation.
pub(super) fn find_continuation(text: &str, start: usize, end: usize) -> Option<(usize, usize)> {
    let head = text[start..end].strip_suffix(['-', '\u{ad}', '\u{2010}', '¬'])?;
    let line_end = text[end..].trim_start_matches([' ', '\t', '\r']);
    let tail = line_end.strip_prefix('\n')?.trim_start_matches([' ', '\t']);
    let before = head.trim_end_matches(char::is_alphabetic);
    let after = tail.trim_start_matches(char::is_alphabetic);
    let (first, second) = (&head[before.len()..], &tail[..tail.len() - after.len()]);
    let is_listed =
        |list: &str, part: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(part));
    let has_own_hyphen = text[start + head.len()..].starts_with(['-', '\u{2010}'])
        && (before.ends_with('-')
            || after.starts_with('-')
            || is_listed(FIRST_ELEMENTS, first)
            || is_listed(SECOND_ELEMENTS, second));
    let has_one_case = first.ends_with(char::is_lowercase)
        && second.starts_with(char::is_lowercase)
        || !first.contains(char::is_lowercase) && !second.contains(char::is_lowercase);
    (first.chars().nth(1).is_some() && second.len() > 1 && has_one_case && !has_own_hyphen)
        .then_some((start + head.len(), text.len() - tail.len()))
}

/// Whether `text` starts with spaces between nearly all the characters of an unspaced script. Text
/// that another tool has split into words has many longer ones.
pub(super) fn is_letter_spaced(text: &str) -> bool {
    let (mut spaced_count, mut adjacent_count, mut previous) = (0, 0, ['\n'; 2]);
    for character in text.chars().take(SAMPLE_CHARACTERS) {
        if is_unspaced(character) {
            adjacent_count += usize::from(is_unspaced(previous[1]));
            spaced_count += usize::from(previous[1] == ' ' && is_unspaced(previous[0]));
        }
        previous = [previous[1], character];
    }
    spaced_count > 2 && spaced_count > 8 * adjacent_count
}
