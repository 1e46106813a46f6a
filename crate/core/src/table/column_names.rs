//! Heuristics on column names.

use crate::text::Language;
use crate::text::segmenter::is_unspaced;

const TEXT: &str = "text texts body content contents fulltext document review comment comments \
    answer response abstract tweet message transcript feedback description summary article speech \
    verbatim tokens texte texto testo tekst antwort kommentar réponse commentaire respuesta текст \
    文本 内容 本文";
const ID: &str =
    "id docid key uuid identifier no nr number doi pmid respondent responseid file filename";
const DATE: &str = "date year time timestamp datetime created published submitted datum jahr fecha \
    año année ano anno дата 日期 日付";
const GROUP: &str = "group party label category class type gender region country source department \
    segment team folder gruppe kategorie groupe grupo";
const LANGUAGE: &str = "language lang locale sprache langue idioma lingua язык 语言";
const YEAR: &str = "year jahr año année ano anno";
const CONTACT_DETAILS: &str = "name firstname lastname surname username email address agent url";
const OTHER: &str = "title name author subject titel titre título";

/// The words of a name such as `created_at` or `ResponseId`, in lower case.
fn split_name(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut follows_lower = false;
    for character in name.chars() {
        if follows_lower && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// Returns the lowest index in `list` of a word of `name`. Long names have no rank.
fn find_rank(list: &str, name: &str) -> Option<usize> {
    let words = Some(name)
        .filter(|name| name.len() <= 40)
        .map(split_name)
        .filter(|words| words.len() <= 3)?;
    list.split(' ').position(|listed| words.iter().any(|word| word == listed))
}

fn is_exactly(list: &str, name: &str) -> bool {
    let name = (name.len() <= 20).then(|| name.trim().to_lowercase());
    name.is_some_and(|name| list.contains(&name) && list.split(' ').any(|listed| listed == name))
}

/// Whether `name` is exactly a common column name.
pub fn is_known(name: &str) -> bool {
    // "No" is a more usual answer than it is a name.
    !is_exactly("no", name)
        && [TEXT, ID, DATE, GROUP, LANGUAGE, OTHER].iter().any(|list| is_exactly(list, name))
}

pub fn is_text(name: &str) -> bool {
    is_exactly(TEXT, name)
}

pub fn is_id(name: &str) -> bool {
    get_id_rank(name).is_some()
}

pub fn get_text_rank(name: &str) -> Option<usize> {
    find_rank(TEXT, name).filter(|_| !is_id(name) && get_date_rank(name).is_none())
}

pub fn get_id_rank(name: &str) -> Option<usize> {
    find_rank(ID, name)
}

pub fn get_date_rank(name: &str) -> Option<usize> {
    find_rank(DATE, name)
}

pub fn is_year(name: &str) -> bool {
    find_rank(YEAR, name).is_some()
}

/// Whether `name` is like `Last Name`, `Email Address` or `User Agent`.
pub fn is_contact_detail(name: &str) -> bool {
    find_rank(CONTACT_DETAILS, name).is_some() && find_rank(TEXT, name).is_none()
}

pub fn get_group_rank(name: &str) -> Option<usize> {
    find_rank(GROUP, name)
}

pub fn is_language(name: &str) -> bool {
    find_rank(LANGUAGE, name).is_some()
}

/// Parses a name such as `fr`, `French`, `text_fr` or `pt-BR` into its language tag and its other
/// words.
pub fn parse_language_name(name: &str) -> Option<(String, String)> {
    let mut words = Some(name)
        .filter(|name| name.len() <= 40)
        .map(split_name)
        .filter(|words| words.len() <= 3)?;
    if let [language, region] = words.as_slice()
        && let (Some(language), 2, true) =
            (Language::from_name(language), region.len(), language.len() == 2 && name.contains('-'))
    {
        return Some((format!("{}-{}", language.code(), region.to_uppercase()), String::new()));
    }
    let index = words.iter().rposition(|word| Language::from_name(word).is_some())?;
    let language = Language::from_name(&words.remove(index))?;
    Some((language.code().into(), words.join(" ")))
}

/// Counts the alphabetic words of `text`. Two characters of an unspaced script count as one.
pub fn count_words(text: &str) -> usize {
    let start = &text[..text.floor_char_boundary(2000)];
    let is_word = |word: &&str| {
        word.contains(|character: char| character.is_alphabetic() && !is_unspaced(character))
    };
    start.split_whitespace().filter(is_word).count()
        + start.chars().filter(|&character| is_unspaced(character)).count().div_ceil(2)
}
