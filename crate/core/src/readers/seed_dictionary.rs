//! Seed words: LIWC dictionaries, Mr. LDA's informed priors, and typed lists.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::csv_record::parse_record;
use super::error::{ParseErrorKind, ReadError};
use super::line_endings::normalize_line_endings;
use crate::runtime::ensure_available_for;
use crate::table::Cell;
use crate::text::{Language, is_built_in_stop_word};

/// A longer line without commas is a list of words, even if one of them is a function word.
const MAX_PHRASE_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SeedFormat {
    Liwc,
    /// LIWC-22's CSV: a row for each term, and a column for each category.
    Dicx,
    /// Line n holds the words of topic n.
    MrLda,
    /// `label: word, two words, prefix*` on each line.
    List,
    /// A stop list, which becomes one category.
    Words,
}

/// One entry of `seedWords`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DictionaryCategory {
    pub label: String,
    pub words: Vec<String>,
}

type Line<'a> = (u32, &'a str);
type LineError = (u32, ParseErrorKind);

/// The categories of a file, in its order and without repeated words.
pub fn read_seeds(
    file: &str,
    text: &str,
    format: Option<SeedFormat>,
) -> Result<Vec<DictionaryCategory>, ReadError> {
    // At worst, every other byte is a word.
    ensure_available_for(&[(text.len(), 32)]).map_err(|error| ReadError {
        file: file.into(),
        line: None,
        kind: error.into(),
    })?;
    let text = normalize_line_endings(text);
    let lines: Vec<Line> =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).collect();
    let is_liwc = || {
        lines.iter().any(|(_, line)| is_section_marker(line))
            || file.to_lowercase().ends_with(".dic")
    };
    let read = match format {
        _ if text.contains('\0') => {
            return Err(ReadError { file: file.into(), line: None, kind: ParseErrorKind::Binary });
        }
        Some(SeedFormat::Liwc) => read_liwc(&lines),
        Some(SeedFormat::Dicx) => read_dicx(&text),
        None if is_dicx(file, &text) => read_dicx(&text),
        None if is_liwc() => read_liwc(&lines),
        Some(SeedFormat::MrLda) => Ok(read_prior(&lines)),
        Some(SeedFormat::Words) => Ok(vec![read_words(&lines)]),
        Some(SeedFormat::List) | None => read_list(&lines, format.is_none()),
    };
    let mut categories =
        read.map_err(|(line, kind)| ReadError { file: file.into(), line: Some(line), kind })?;
    if format != Some(SeedFormat::Words) && categories.iter().all(|it| it.words.is_empty()) {
        return Err(ReadError { file: file.into(), line: None, kind: ParseErrorKind::NoSeeds });
    }
    for category in &mut categories {
        let mut seen = HashSet::default();
        category.words.retain(|word| seen.insert(word.to_lowercase()));
    }
    Ok(categories)
}

/// A blank line or `NULL` marks a topic without seeds, which needs no category.
fn read_prior(lines: &[Line]) -> Vec<DictionaryCategory> {
    let seeded = lines.iter().filter(|(_, line)| !is_unseeded_topic(line));
    seeded.map(|(_, line)| create_unlabelled_category(line.split_whitespace())).collect()
}

fn is_unseeded_topic(line: &str) -> bool {
    line.eq_ignore_ascii_case("null")
}

fn is_dicx(file: &str, text: &str) -> bool {
    file.to_lowercase().ends_with(".dicx") || text.trim_start_matches('"').starts_with("DicTerm")
}

/// A term is in each category whose cell has a mark or a weight other than 0.
fn read_dicx(text: &str) -> Result<Vec<DictionaryCategory>, LineError> {
    let text = format!("{}\n", text.trim());
    let separator = text.bytes().find(|byte| b",;\t".contains(byte));
    let (mut rest, mut line_number, mut categories) = (text.as_str(), 1, Vec::new());
    while let Some((cells, length)) =
        parse_record(rest, separator, true).map_err(|kind| (line_number, kind))?
    {
        if line_number == 1 {
            let create =
                |name: &Cell| DictionaryCategory { label: name.to_string(), words: vec![] };
            categories = cells[1..].iter().map(create).collect();
        } else if !cells[0].is_blank() {
            for (category, mark) in categories.iter_mut().zip(&cells[1..]) {
                if !mark.is_blank() && mark.to_string().parse() != Ok(0.0) {
                    category.words.push(cells[0].to_string());
                }
            }
        }
        line_number += rest[..length].matches('\n').count() as u32;
        rest = &rest[length..];
    }
    categories.retain(|category| !category.label.is_empty());
    Ok(categories)
}

/// A category without a label is called after its first word.
fn create_unlabelled_category<'a>(words: impl Iterator<Item = &'a str>) -> DictionaryCategory {
    let words: Vec<String> = words.map(String::from).collect();
    DictionaryCategory {
        label: words.first().map_or("", |word| word.trim_matches('*')).into(),
        words,
    }
}

const COMMAS: [char; 6] = [',', ';', '\t', '，', '、', '،'];

/// Returns the label of a typed list's line, and the rest of it.
fn split_label(line: &str) -> (Option<&str>, &str) {
    line.split_once([':', '：'])
        .map_or((None, line), |(label, rest)| (Some(label.trim()), rest.trim()))
}

/// Counts the words of a line without commas. Quotation marks or a function word make it one phrase.
fn count_separate_words(listed: &str) -> usize {
    let is_quoted = listed.starts_with('"') && listed.matches('"').count() == 2;
    let is_function_word = |word| is_built_in_stop_word(word, Language::ENGLISH);
    let word_count = listed.split_whitespace().count();
    let is_phrase =
        word_count <= MAX_PHRASE_WORDS && listed.split_whitespace().any(is_function_word);
    if is_quoted || is_phrase { word_count.min(1) } else { word_count }
}

/// Whether the file separates words with spaces: it has no commas, and some line has three words
/// or more. Mr. LDA's prior files also have no labels, and several words on each of several lines.
fn is_space_separated(lines: &[Line], may_be_prior_file: bool) -> bool {
    let lists = || lines.iter().map(|(_, line)| split_label(line));
    let count_lines =
        |min_words| lists().filter(|(_, listed)| count_separate_words(listed) >= min_words).count();
    let is_prior_file = may_be_prior_file
        && lines.len() > 1
        && lists().all(|(label, _)| label.is_none())
        && count_lines(2) == lines.len();
    !lists().any(|(_, listed)| listed.contains(COMMAS)) && (is_prior_file || count_lines(3) > 0)
}

fn read_list(
    lines: &[Line],
    may_be_prior_file: bool,
) -> Result<Vec<DictionaryCategory>, LineError> {
    let is_listed = |(_, line): &Line| !line.starts_with("# ") && !is_unseeded_topic(line);
    let lines: Vec<Line> = lines.iter().copied().filter(is_listed).collect();
    let min_list_words = if is_space_separated(&lines, may_be_prior_file) { 2 } else { 4 };
    let mut categories: Vec<DictionaryCategory> = Vec::new();
    let mut is_under_label = false;
    for (number, line) in lines {
        let (label, listed) = split_label(line);
        let is_word_list =
            count_separate_words(listed) >= min_list_words || listed.matches('*').count() > 1;
        let has_commas =
            listed.contains(COMMAS) || (label.is_none() && is_under_label) || !is_word_list;
        let words = listed.split(|character: char| {
            if has_commas { COMMAS.contains(&character) } else { character.is_whitespace() }
        });
        let words = words.map(|word| word.trim().trim_matches('"')).filter(|word| !word.is_empty());
        match (label, categories.last_mut()) {
            (Some(""), _) => {
                return Err((number, ParseErrorKind::unexpected("a label before the colon", line)));
            }
            (Some(label), _) => {
                is_under_label = listed.is_empty();
                categories.push(DictionaryCategory {
                    label: label.into(),
                    words: words.map(String::from).collect(),
                });
            }
            (None, Some(open)) if is_under_label => open.words.extend(words.map(String::from)),
            (None, _) => categories.push(create_unlabelled_category(words)),
        }
    }
    Ok(categories)
}

/// Entries are separated by line ends and commas, or else by spaces: where there is only one line,
/// or a line has more than three words. Quotation marks keep a phrase whole.
fn read_words(lines: &[Line]) -> DictionaryCategory {
    const MAX_ENTRY_WORDS: usize = 3;
    // Snowball's lists have comments after a bar.
    let lines: Vec<&str> = (lines.iter())
        .filter(|(_, line)| !line.starts_with("# "))
        .filter_map(|(_, line)| line.split('|').next())
        .collect();
    let has_commas = lines.iter().any(|line| line.contains(COMMAS));
    let has_long_line = lines.iter().any(|line| line.split_whitespace().count() > MAX_ENTRY_WORDS);
    let splits_at_spaces = !has_commas && (lines.len() == 1 || has_long_line);
    let mut words = Vec::new();
    for (index, part) in lines.iter().flat_map(|line| line.split(['"', '“', '”']).enumerate()) {
        let is_separator = |character: char| {
            index % 2 == 0
                && (COMMAS.contains(&character) || (splits_at_spaces && character.is_whitespace()))
        };
        words.extend(part.split(is_separator).map(str::trim).filter(|word| !word.is_empty()));
    }
    create_unlabelled_category(words.into_iter())
}

fn is_section_marker(line: &str) -> bool {
    line.trim_matches(['\t', ' ', '"']) == "%"
}

fn read_liwc(lines: &[Line]) -> Result<Vec<DictionaryCategory>, LineError> {
    let Some(&(first_number, first)) = lines.first() else { return Ok(Vec::new()) };
    let opening = lines.iter().position(|(_, line)| is_section_marker(line));
    let opening = opening.ok_or_else(|| {
        (first_number, ParseErrorKind::unexpected("a line with %, then the categories", first))
    })?;
    let rest = &lines[opening + 1..];
    let closing = rest
        .iter()
        .position(|(_, line)| is_section_marker(line))
        .ok_or((lines[opening].0, ParseErrorKind::UnclosedCategories))?;

    let (mut categories, mut indices) = (Vec::new(), HashMap::default());
    for &(number, line) in &rest[..closing] {
        let named = line
            .split_once(char::is_whitespace)
            .and_then(|(id, label)| Some((id.parse::<u32>().ok()?, label.trim())));
        let (id, label) = named.ok_or_else(|| {
            (number, ParseErrorKind::unexpected("a category's number and name", line))
        })?;
        if indices.insert(id, categories.len()).is_some() {
            return Err((number, ParseErrorKind::DuplicateCategory(id)));
        }
        categories.push(DictionaryCategory { label: label.into(), words: Vec::new() });
    }
    for &(number, line) in rest[closing + 1..].iter().filter(|(_, line)| !is_section_marker(line)) {
        let (pattern, ids) = read_entry(line).ok_or_else(|| {
            (number, ParseErrorKind::unexpected("a word and the numbers of its categories", line))
        })?;
        for id in ids {
            let index = indices.get(&id).ok_or((number, ParseErrorKind::UnknownCategory(id)))?;
            categories[*index].words.push(pattern.into());
        }
    }
    Ok(categories)
}

/// The pattern ends at the first tab or, on a line without one, before the first number.
fn read_entry(line: &str) -> Option<(&str, Vec<u32>)> {
    let starts_ids = |&(offset, _): &(usize, &str)| {
        matches!(line.as_bytes()[offset + 1..], [b'0'..=b'9' | b'<', ..] | [b'(', b'0'..=b'9', ..])
    };
    let (pattern, ids) = line
        .split_at(line.find('\t').or_else(|| Some(line.match_indices(' ').find(starts_ids)?.0))?);
    // `<of>131/125` and `(02 134)125/464` depend on a neighbouring word. Bags of words have no
    // neighbours, so the category after the stroke applies.
    let mut depth = 0;
    let is_separator = |character: char| {
        depth +=
            i32::from(matches!(character, '(' | '<')) - i32::from(matches!(character, ')' | '>'));
        depth == 0 && (character.is_whitespace() || character == ',')
    };
    let usual = ids.split(is_separator).filter(|field| !field.is_empty()).filter_map(|field| {
        match field.starts_with(['(', '<']) {
            true => field.rsplit_once('/').map(|(_, otherwise)| otherwise),
            false => Some(field),
        }
    });
    Some((
        pattern.trim().trim_matches('"'),
        usual.map(|id| id.parse().ok()).collect::<Option<_>>()?,
    ))
}
