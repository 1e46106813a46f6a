//! Detects a file's format from its name and first bytes, and creates its parser.

use super::bow_formats::{LdaCParser, UciParser};
use super::csv::CsvParser;
use super::csv_dialect::{detect_separator, looks_like_table};
use super::error::ParseErrorKind;
use super::json::JsonParser;
use super::line_endings::normalize_line_endings;
use super::line_formats::{MalletParser, MrLdaParser, detect_mr_lda_languages, looks_like_mallet};
use super::options::{DetectedFormat, Format, ReadOptions};
use super::parser::Parser;
use super::plain_text::{PlainTextParser, detect_split};

/// The length of the prefix that detection examines.
pub const SAMPLE_BYTES: usize = 1 << 18;

/// Whether the file that begins with `start` contains word ids, and so needs
/// `Reader::set_vocabulary`.
pub fn needs_vocabulary(file: &str, start: &str, options: &ReadOptions) -> bool {
    let format = options
        .format
        .or_else(|| detect_by_extension(file))
        .or_else(|| detect_bow_format(&normalize_line_endings(get_sample(start))));
    matches!(format, Some(Format::LdaC | Format::Uci))
}

pub(super) fn create_parser(
    file: &str,
    start: &str,
    options: &ReadOptions,
    file_count: usize,
    vocabulary: Option<Vec<String>>,
) -> Result<(Box<dyn Parser>, DetectedFormat), ParseErrorKind> {
    if options
        .separator
        .is_some_and(|given| !given.is_ascii() || matches!(given, '"' | '\n' | '\r'))
    {
        return Err(ParseErrorKind::Separator);
    }
    let sample = get_sample(start);
    // Some database exports hold a stray zero byte, which counts as a space.
    if sample.bytes().take(1024).filter(|&byte| byte == 0).count() > 1 {
        return Err(ParseErrorKind::Binary);
    }
    let format = options
        .format
        .or_else(|| detect_line_format(file, sample, options))
        .or_else(|| detect_by_extension(file))
        .unwrap_or_else(|| detect_by_content(sample, options, file_count == 1));
    let mut detected_format = DetectedFormat { format: Some(format), ..DetectedFormat::default() };
    let vocabulary = || vocabulary.ok_or(ParseErrorKind::VocabularyMissing);
    let parser: Box<dyn Parser> = match format {
        Format::Text | Format::Markdown => {
            let is_markdown = format == Format::Markdown;
            let guess = || detect_split(sample, is_markdown, file_count);
            Box::new(PlainTextParser::new(
                *detected_format.split.insert(options.split.unwrap_or_else(guess)),
                is_markdown,
            ))
        }
        Format::Csv | Format::Tsv => {
            let named_tabs = (options.format == Some(Format::Tsv)).then_some(b'\t');
            let given = options.separator.map(|given| given as u8).or(named_tabs);
            let separator = given.or_else(|| detect_separator(sample));
            detected_format.separator = separator.map(char::from);
            detected_format.format =
                Some(if separator == Some(b'\t') { Format::Tsv } else { Format::Csv });
            Box::new(CsvParser::new(separator, options))
        }
        Format::Json | Format::Jsonl => {
            Box::new(JsonParser::new(sample, format == Format::Jsonl, options))
        }
        Format::MrLda if options.languages.is_empty() => {
            Box::new(MrLdaParser::new(detect_mr_lda_languages(sample).unwrap_or_default()))
        }
        Format::MrLda => Box::new(MrLdaParser::new(options.languages.clone())),
        Format::Mallet => Box::new(MalletParser),
        Format::LdaC => Box::new(LdaCParser::new(vocabulary()?)),
        Format::Uci => Box::new(UciParser::new(vocabulary()?)),
    };
    Ok((parser, detected_format))
}

fn get_sample(start: &str) -> &str {
    &start[..start.floor_char_boundary(SAMPLE_BYTES)]
}

fn detect_by_extension(file: &str) -> Option<Format> {
    Some(match file.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "md" | "markdown" => Format::Markdown,
        "csv" => Format::Csv,
        "tsv" | "tab" => Format::Tsv,
        "json" => Format::Json,
        "jsonl" | "ndjson" => Format::Jsonl,
        "ldac" | "lda-c" => Format::LdaC,
        "uci" => Format::Uci,
        _ => return None,
    })
}

/// Recognizes Mr. LDA's polylingual corpora and MALLET's input, which have no extension of their own.
fn detect_line_format(file: &str, sample: &str, options: &ReadOptions) -> Option<Format> {
    let has_layout_option =
        options.split.is_some() || options.separator.is_some() || options.header.is_some();
    match detect_by_extension(file) {
        _ if has_layout_option => None,
        None | Some(Format::Tsv) if detect_mr_lda_languages(sample).is_some() => {
            Some(Format::MrLda)
        }
        None if looks_like_mallet(sample) => Some(Format::Mallet),
        _ => None,
    }
}

fn detect_by_content(sample: &str, options: &ReadOptions, is_only_file: bool) -> Format {
    let opening: String =
        sample.chars().filter(|character| !character.is_whitespace()).take(3).collect();
    match () {
        _ if options.split.is_some() => Format::Text,
        _ if options.separator.is_some() || options.header.is_some() => Format::Csv,
        _ if opening.starts_with("{\"") || opening == "[{\"" => Format::Json,
        _ => detect_bow_format(sample).unwrap_or_else(|| {
            if looks_like_table(sample, is_only_file) { Format::Csv } else { Format::Text }
        }),
    }
}

fn detect_bow_format(sample: &str) -> Option<Format> {
    let is_number = |field: &str| field.parse::<u64>().is_ok();
    let is_pair = |field: &str| {
        field.split_once(':').is_some_and(|(id, count)| is_number(id) && is_number(count))
    };
    let lines = sample.lines().filter(|line| !line.trim().is_empty()).take(5);
    let lines: Vec<Vec<&str>> =
        lines.map(|line| line.split_whitespace().take(4).collect()).collect();
    let is_lda_c =
        |line: &Vec<&str>| is_number(line[0]) && line[1..].iter().all(|field| is_pair(field));
    if lines.iter().all(is_lda_c) && lines.iter().any(|line| line.len() > 1) {
        return Some(Format::LdaC);
    }
    let has_uci_widths = lines.iter().map(Vec::len).take(4).eq([1, 1, 1, 3]);
    (has_uci_widths && lines.iter().flatten().all(|field| is_number(field))).then_some(Format::Uci)
}
