//! Finds words that hold a symbol, at which Unicode's rules would split them.

use std::ops::Range;

use super::language::Language;
use super::stop_words::is_built_in_stop_word;

/// Words that a number follows with a hyphen without being a name: "mid-80s", "top-10".
const NUMBER_PREFIXES: &str = "mid pre post top age aged late early sub";
const MAX_NUMBER_DIGITS: usize = 3;

pub(super) struct Compound {
    pub span: Range<usize>,
    /// The part of `span` that is not in the word, or that is replaced with a plain hyphen.
    pub mark: Range<usize>,
    pub replacement: &'static str,
}

/// Letters and digits of the scripts that are written with spaces and case.
fn is_word_character(character: char) -> bool {
    character < '\u{590}' && character.is_alphanumeric()
}

fn is_hyphen(character: char) -> bool {
    matches!(character, '-' | '\u{2010}' | '\u{2011}')
}

fn is_letters(text: &str, lengths: Range<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn get_leading_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_word_character).len()]
}

/// Whether `text` starts with ".NET" as a word.
pub(super) fn starts_with_dot_net(text: &[u8]) -> bool {
    text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b".net"))
        && !text.get(4).is_some_and(u8::is_ascii_alphanumeric)
}

/// Whether `host`, which looks like a link, is a product such as ASP.NET.
pub(super) fn is_dot_net_product(host: &str) -> bool {
    ["asp.net", "vb.net", "ado.net"].iter().any(|name| name.eq_ignore_ascii_case(host))
}

/// Returns the first compound of `chunk`, which has no spaces: C++, C#, .NET, R&D, x-ray, COVID-19,
/// or a German noun with a gender mark.
#[inline(never)]
pub(super) fn find_compound(chunk: &str) -> Option<Compound> {
    let mut start = 0;
    for (index, symbol) in chunk.char_indices() {
        if symbol.is_ascii_alphanumeric() || is_word_character(symbol) {
            continue;
        }
        let after = index + symbol.len_utf8();
        let (before, left, rest) = (&chunk[..start], &chunk[start..index], &chunk[after..]);
        let right = get_leading_word(rest);
        let join = |end| Some(Compound { span: start..end, mark: index..index, replacement: "" });
        let compound = match symbol {
            '.' if left.is_empty() && starts_with_dot_net(&chunk.as_bytes()[index..]) => {
                join(after + right.len())
            }
            _ if left.is_empty() => None,
            '+' if rest.starts_with('+') && is_letters(left, 1..2) => join(after + 1),
            '#' if right.is_empty() && matches!(left, "C" | "c" | "F" | "f") => join(after),
            '&' if is_letters(left, 1..3) && is_letters(right, 1..3) => join(after + right.len()),
            _ if is_hyphen(symbol) => is_hyphenated_name(before, left, right).then(|| Compound {
                span: start..after + right.len(),
                mark: index..after,
                replacement: "-",
            }),
            '*' | ':' | '_' | '/' | '(' | '·' => {
                let ending = rest.strip_prefix('-').filter(|_| symbol == '/').unwrap_or(rest);
                let (ending_start, ending) = (chunk.len() - ending.len(), get_leading_word(ending));
                is_gender_form(left, symbol, ending).then(|| Compound {
                    span: start..ending_start + ending.len(),
                    mark: index..ending_start,
                    replacement: "",
                })
            }
            _ => None,
        };
        // A part of a longer word, such as "don't-ask" or "U.S-made", starts no compound.
        let is_inside_word = || {
            before
                .strip_suffix(['\'', '’', '.', '_'])
                .is_some_and(|it| it.ends_with(is_word_character))
        };
        if compound.is_some() && !is_inside_word() {
            return compound;
        }
        start = after;
    }
    None
}

/// Whether one part is a single letter or a short number, which would be dropped on its own.
fn is_hyphenated_name(before: &str, left: &str, right: &str) -> bool {
    let is_number = (1..=MAX_NUMBER_DIGITS).contains(&right.len())
        && right.bytes().all(|it| it.is_ascii_digit());
    if !left.starts_with(char::is_alphabetic) {
        false
    } else if left.chars().nth(1).is_none() {
        !before.ends_with(is_hyphen) && (is_number || right.chars().nth(1).is_some())
    } else {
        is_number && {
            let word = left.to_lowercase();
            !is_built_in_stop_word(&word, Language::ENGLISH)
                && !NUMBER_PREFIXES.split(' ').any(|prefix| prefix == word)
        }
    }
}

/// "Lehrer*innen" counts as "Lehrerinnen", and "Lehrer:in" as "Lehrerin".
fn is_gender_form(noun: &str, mark: char, ending: &str) -> bool {
    let is_singular = ending == "in"
        && (mark == '*' || (noun.starts_with(char::is_uppercase) && noun.ends_with("er")));
    noun.len() > 3 && (is_singular || ending.starts_with("innen") || ending == "Innen")
}

/// Whether `segment` starts with an emoji.
pub(super) fn is_emoji(segment: &str) -> bool {
    segment.starts_with(|character| {
        matches!(character,
            '\u{231a}'..='\u{231b}' | '\u{23e9}'..='\u{23fa}' | '\u{2600}'..='\u{27bf}'
            | '\u{2b50}' | '\u{2b55}' | '\u{1f1e6}'..='\u{1f3fa}' | '\u{1f400}'..='\u{1faff}')
    })
}
