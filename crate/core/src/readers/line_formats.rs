//! The corpus formats of Mr. LDA and MALLET, which have a document on each line.

use foldhash::HashSet;

use super::error::ParseErrorKind;
use super::parser::{Parser, for_each_line};
use super::row_buffer::RowBuffer;
use crate::table::{Cell, Row, column_names};
use crate::text::{Language, detect_text_language, is_built_in_stop_word};

const SAMPLE_LINES: usize = 100;
const MIN_MALLET_LINES: usize = 4;

/// Returns the first complete lines of `sample` that are not blank.
fn get_sample_lines(sample: &str) -> impl Iterator<Item = &str> {
    let complete = &sample[..sample.rfind('\n').unwrap_or(0)];
    complete.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES)
}

fn is_null(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case("null")
}

/// If `sample` is a polylingual Mr. LDA corpus, returns its languages, or an empty list if they
/// can't be told apart. Its texts must differ in language, or some must be `null`.
pub(super) fn detect_mr_lda_languages(sample: &str) -> Option<Vec<String>> {
    let mut lines = get_sample_lines(sample).peekable();
    let width = lines.peek()?.split('\t').count();
    if !(3..=Language::all().count()).contains(&width) {
        return None;
    }
    let rows: Vec<Vec<&str>> = lines.map(|line| line.split('\t').collect()).collect();
    let is_text = |text: &&str| is_null(text) || column_names::count_words(text) >= 3;
    let has_texts = |row: &&Vec<&str>| row[1..].iter().all(is_text);
    // A header fails the test of the first row.
    if rows.iter().any(|row| row.len() != width)
        || !has_texts(&&rows[0])
        || rows.iter().filter(has_texts).count() * 10 < rows.len() * 8
    {
        return None;
    }
    let detect_language = |index: usize| {
        let texts = rows.iter().map(|row| row[index]).filter(|text| !is_null(text));
        detect_text_language(texts).code().to_owned()
    };
    let languages: Vec<String> = (1..width).map(detect_language).collect();
    if languages.iter().collect::<HashSet<_>>().len() == languages.len() {
        return Some(languages);
    }
    rows.iter().flatten().any(|text| is_null(text)).then(Vec::new)
}

/// Whether each line has a unique name with a digit or a path in it, one of a few labels, and a text.
pub(super) fn looks_like_mallet(sample: &str) -> bool {
    let (mut names, mut labels, mut prose_count) = (HashSet::default(), HashSet::default(), 0);
    for line in get_sample_lines(sample) {
        let mut fields = line.splitn(3, ' ');
        let (Some(name), Some(label)) = (fields.next(), fields.next()) else { return false };
        let is_name = name.contains(|it: char| it.is_ascii_digit() || matches!(it, '_' | '/'))
            && !name.contains(['\t', ',', ';', '|', '"'])
            && !name.ends_with(['.', ')', ':']);
        let is_label = label.contains(char::is_alphanumeric) && !label.contains(['\t', ':']);
        if !is_name || !is_label || !names.insert(name) {
            return false;
        }
        // Numbered sentences also begin with a few words, but those are function words.
        let is_function_word = is_built_in_stop_word(&label.to_lowercase(), Language::ENGLISH);
        prose_count += usize::from(is_function_word && label != "X");
        labels.insert(label);
    }
    names.len() >= MIN_MALLET_LINES
        && labels.len() * 2 <= names.len()
        && prose_count * 5 < names.len()
}

/// `title TAB text`, or a text for each language with `null` for a missing one.
pub(super) struct MrLdaParser {
    languages: Vec<String>,
}

impl MrLdaParser {
    pub fn new(languages: Vec<String>) -> Self {
        Self { languages }
    }

    fn name_columns(&self, texts: usize, buffer: &mut RowBuffer) -> Result<(), ParseErrorKind> {
        buffer.add_column("title")?;
        match (self.languages.len(), texts) {
            (0 | 1, 1) => buffer.add_column("text"),
            (0, _) => {
                (1..=texts).try_for_each(|number| buffer.add_column(&format!("language {number}")))
            }
            _ => self.languages.iter().try_for_each(|language| buffer.add_column(language)),
        }
    }
}

impl Parser for MrLdaParser {
    fn parse(
        &mut self,
        text: &str,
        _: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        for_each_line(text, buffer, |line, buffer| {
            let (title, texts) = line
                .split_once('\t')
                .ok_or_else(|| ParseErrorKind::unexpected("a title, a tab and a text", line))?;
            if buffer.columns.is_empty() {
                self.name_columns(texts.trim_end().split('\t').count(), buffer)?;
            }
            let expected = buffer.columns.len() - 1;
            let to_cell = |text: &str| if is_null(text) { Cell::Empty } else { Cell::from(text) };
            let mut cells = vec![Cell::from(title)];
            if expected == 1 {
                cells.push(to_cell(texts));
            } else {
                cells.extend(texts.split('\t').map(to_cell));
            }
            let found = cells.len() - 1;
            if found < expected || cells.drain(expected + 1..).any(|cell| !cell.is_blank()) {
                return Err(ParseErrorKind::CountMismatch {
                    item_name: "texts, with null for a missing one",
                    expected: expected as u64,
                    found: found as u64,
                });
            }
            buffer.rows.push(Row { line: buffer.line, cells });
            Ok(())
        })
    }
}

/// `name label text`, split at the first two runs of white space.
pub(super) struct MalletParser;

impl Parser for MalletParser {
    fn parse(
        &mut self,
        text: &str,
        _: bool,
        buffer: &mut RowBuffer,
    ) -> Result<usize, ParseErrorKind> {
        for_each_line(text, buffer, |line, buffer| {
            let (name, rest) = line
                .trim()
                .split_once(char::is_whitespace)
                .ok_or_else(|| ParseErrorKind::unexpected("a name, a label and a text", line))?;
            let rest = rest.trim_start();
            let (label, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            buffer.push_record([
                ("name", name.into()),
                ("label", label.into()),
                ("text", text.trim_start().into()),
            ])
        })
    }
}
