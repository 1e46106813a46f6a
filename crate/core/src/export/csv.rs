//! Tables for spreadsheets and statistics programs.

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;

use super::document_results::{
    Cell, DocumentResults, avoid_names, format_column_name, format_label,
};
use super::escaping::escape_formulas;
use super::paper_table::PaperTable;
use crate::corpus::ExcludedWords;
use crate::effects::{Effects, MeanShares, Trends, UnshrunkShares};
use crate::evaluation::TopicDiagnostics;
use crate::model::Model;
use crate::query::TopicDescription;
use crate::variables::DesignColumn;

const NO_FIELDS: &[f32] = &[];

/// A column of the user's own, to go before the results.
pub struct Column<'a> {
    pub name: &'a str,
    /// One for each document that is written.
    pub values: &'a [String],
}

struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    /// Without the byte-order mark, Excel reads UTF-8 as the local code page.
    fn new(mut out: W, header: Option<&[String]>) -> io::Result<Self> {
        if header.is_some() {
            out.write_all("\u{feff}".as_bytes())?;
        }
        // Naming `;` as the comment character only quotes the fields that contain it.
        let mut format = csv::WriterBuilder::new();
        let mut table = Self(format.has_headers(false).comment(Some(b';')).from_writer(out));
        if let Some(header) = header {
            table.write_row(header, NO_FIELDS)?;
        }
        Ok(table)
    }

    fn write_text(&mut self, cell: &str) -> io::Result<()> {
        Ok(self.0.write_field(escape_formulas(cell).as_bytes())?)
    }

    fn write_own_cells(&mut self, columns: &[Column], index: usize) -> io::Result<()> {
        columns.iter().try_for_each(|column| {
            self.write_text(column.values.get(index).map_or("", String::as_str))
        })
    }

    /// Ends the row with `fields`, which are not escaped and so must not hold users' text.
    fn write_row(&mut self, cells: &[String], fields: impl Serialize) -> io::Result<()> {
        cells.iter().try_for_each(|cell| self.write_text(cell))?;
        Ok(self.0.serialize(fields)?)
    }
}

fn format_optional(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

fn split_names(list: &str) -> impl Iterator<Item = String> {
    list.split(' ').map(str::to_owned)
}

/// Other files, such as MALLET's topic keys, rank by probability, so the order needs stating.
fn describe_ranking(relevance: f32) -> String {
    if relevance == 1.0 { "probability".into() } else { format!("relevance, lambda = {relevance}") }
}

/// A row for each topic, and a column for each language. A seed is followed by `*`.
pub fn write_language_table(out: impl Write, table: &PaperTable) -> io::Result<()> {
    let rows = table.to_text_rows();
    let mut writer = CsvWriter::new(out, Some(&rows[0]))?;
    rows[1..].iter().try_for_each(|row| writer.write_row(row, NO_FIELDS))?;
    writer.0.flush()
}

/// A table of `columns`, which are equally long. Later batches of one have no header.
pub fn write_columns(out: impl Write, columns: &[Column], with_header: bool) -> io::Result<()> {
    let header: Vec<_> = columns.iter().map(|column| column.name.to_owned()).collect();
    let mut table = CsvWriter::new(out, with_header.then_some(&header))?;
    for row in 0..columns.first().map_or(0, |column| column.values.len()) {
        columns.iter().try_for_each(|column| table.write_text(&column.values[row]))?;
        table.write_row(&[], NO_FIELDS)?;
    }
    table.0.flush()
}

/// A row for each of `documents`, after the user's own columns. A large table is written as
/// several batches, the first of them with the header.
pub fn write_documents(
    out: impl Write,
    results: &DocumentResults,
    documents: impl IntoIterator<Item = usize>,
    columns: &[Column],
    with_header: bool,
) -> io::Result<()> {
    let mut header: Vec<_> = columns.iter().map(|column| column.name.to_owned()).collect();
    header.extend(results.build_header(&header));
    let mut table = CsvWriter::new(out, with_header.then_some(&header))?;
    let mut scratch = results.rows.create_scratch();
    for (written, row) in documents.into_iter().enumerate() {
        table.write_own_cells(columns, written)?;
        let (cells, shares) = results.compute_row(row, &mut scratch);
        let cells: Vec<_> = cells.into_iter().map(Cell::into_text).collect();
        table.write_row(&cells, shares)?;
    }
    table.0.flush()
}

/// A row for each topic, with a column of words for each language.
pub fn write_topics(
    out: impl Write,
    topics: &[TopicDescription],
    relevance: f32,
    diagnostics: Option<&[TopicDiagnostics]>,
) -> io::Result<()> {
    let languages: Vec<_> = match topics.first().map(|topic| &topic.languages[..]) {
        None | Some([]) => vec![None],
        Some(shares) => shares.iter().map(|share| Some(&share.language)).collect(),
    };
    let words_name = |language: &Option<&String>| {
        language.map_or("words".into(), |name| format!("words_{name}"))
    };
    let mut header: Vec<_> =
        split_names("topic label share").chain(languages.iter().map(words_name)).collect();
    header.extend(split_names("seeds stability"));
    if diagnostics.is_some() {
        header.extend(split_names("likely_junk npmi umass exclusivity entropy"));
    }
    header.push("word_ranking".into());
    let mut table = CsvWriter::new(out, Some(&header))?;
    for (index, topic) in topics.iter().enumerate() {
        let mut cells =
            vec![topic.number.to_string(), topic.label.clone(), (topic.share as f32).to_string()];
        for &language in &languages {
            let words = topic.words.iter().filter(|word| word.language.as_ref() == language);
            cells.push(words.map(|word| &word.word[..]).collect::<Vec<_>>().join(", "));
        }
        cells.push(topic.seeds.iter().map(|seed| &seed.word[..]).collect::<Vec<_>>().join(", "));
        cells.push(format_optional(topic.stability));
        let mut numbers = Vec::new();
        if let Some(scores) = diagnostics.map(|all| &all[index]) {
            cells.push(scores.junk.to_string());
            numbers.extend(
                [scores.npmi, scores.umass, scores.exclusivity, scores.entropy].map(|n| n as f32),
            );
        }
        table.write_row(&cells, (numbers, describe_ranking(relevance)))?;
    }
    table.0.flush()
}

/// A row for each listed word of each topic.
pub fn write_words(out: impl Write, topics: &[TopicDescription], relevance: f32) -> io::Result<()> {
    let header: Vec<_> = split_names(
        "topic label language rank word seed probability overall_probability word_ranking",
    )
    .collect();
    let mut table = CsvWriter::new(out, Some(&header))?;
    let ranking = describe_ranking(relevance);
    for topic in topics {
        for words in topic.words.chunk_by(|a, b| a.language == b.language) {
            for (rank, word) in (1_u32..).zip(words) {
                let cells = [
                    topic.number.to_string(),
                    topic.label.clone(),
                    format_optional(word.language.as_ref()),
                    rank.to_string(),
                    word.word.clone(),
                    word.seed.to_string(),
                ];
                table.write_row(&cells, (word.probability, word.overall_probability, &ranking))?;
            }
        }
    }
    table.0.flush()
}

/// A row for every word of `languages`, with p(word | topic) in a column for each topic.
pub fn write_topic_words(
    out: impl Write,
    model: &Model,
    languages: Range<usize>,
) -> io::Result<()> {
    let names = model.topics.iter().map(|topic| format_column_name(topic, &Default::default()));
    let header: Vec<_> = split_names("word language count").chain(names).collect();
    let mut table = CsvWriter::new(out, Some(&header))?;
    let vocabulary = &model.vocabulary;
    for language in &vocabulary.languages()[languages] {
        for word in language.words.clone() {
            let cells = [
                vocabulary.words()[word].clone(),
                format_optional(language.name.as_ref()),
                vocabulary.counts()[word].to_string(),
            ];
            table.write_row(&cells, model.word_topics.row(word))?;
        }
    }
    table.0.flush()
}

/// A row for each cell of `trends`, for each topic in `columns`.
pub fn write_trends(
    out: impl Write,
    model: &Model,
    columns: &[usize],
    trends: &Trends,
    group_names: &[String],
    excluded: &ExcludedWords,
) -> io::Result<()> {
    let header: Vec<_> = split_names("topic label group period documents mean low high").collect();
    let mut table = CsvWriter::new(out, Some(&header))?;
    let MeanShares { mean, low, high } = &trends.means;
    for &column in columns {
        let topic = &model.topics[column];
        for (index, cell) in trends.cells.iter().enumerate() {
            let cells = [
                topic.number().to_string(),
                format_label(topic, excluded),
                format_optional(
                    group_names.get(cell.group as usize).map(|name| excluded.mask(name)),
                ),
                format_optional(
                    trends.period.map(|period| period.describe(cell.period_index).name),
                ),
                cell.document_count.to_string(),
            ];
            let statistics = [mean, low, high].map(|matrix| {
                Some(matrix[index * model.topics.len() + column]).filter(|value| !value.is_nan())
            });
            table.write_row(&cells, statistics)?;
        }
    }
    table.0.flush()
}

/// A row for each term of `effects`, for each topic in `columns`.
pub fn write_effects(
    out: impl Write,
    model: &Model,
    columns: &[usize],
    effects: &Effects,
    excluded: &ExcludedWords,
) -> io::Result<()> {
    let header: Vec<_> = split_names(
        "topic label term estimate low high standard_error degrees_of_freedom p_value adjusted_p_value documents clusters",
    )
    .collect();
    let mut table = CsvWriter::new(out, Some(&header))?;
    for &column in columns {
        let topic = &model.topics[column];
        for (term, effect) in effects.terms.iter().zip(effects.get_topic_effects(column)) {
            let cells = [
                topic.number().to_string(),
                format_label(topic, excluded),
                mask_term(term, excluded),
            ];
            let statistics = [
                effect.estimate,
                effect.low,
                effect.high,
                effect.standard_error,
                effect.degrees_of_freedom,
                effect.p_value,
                effect.adjusted_p_value,
            ];
            let statistics = statistics.map(|value| Some(value).filter(|value| !value.is_nan()));
            table.write_row(
                &cells,
                (statistics, effects.sample.documents, effects.sample.clusters),
            )?;
        }
    }
    table.0.flush()
}

/// A term's name runs a variable and its level together, which hides the level from a mask.
fn mask_term(term: &DesignColumn, excluded: &ExcludedWords) -> String {
    let levels = term.parts.iter().filter_map(|part| part.level.as_ref());
    excluded.mask(
        &levels.fold(term.name.clone(), |name, level| name.replace(level, &excluded.mask(level))),
    )
}

/// As [`write_documents`], with the response of the regression for effects, in columns whose names
/// R and pandas take as they are. The cells of a document without words are blank.
pub fn write_unshrunk_shares(
    out: impl Write,
    (model, shares): (&Model, &UnshrunkShares),
    documents: impl IntoIterator<Item = usize>,
    columns: &[Column],
    with_header: bool,
) -> io::Result<()> {
    let mut header: Vec<_> = columns.iter().map(|column| column.name.to_owned()).collect();
    let names =
        model.topics.iter().map(|topic| avoid_names(format!("topic_{}", topic.number()), &header));
    header.extend(names.collect::<Vec<_>>());
    let mut table = CsvWriter::new(out, with_header.then_some(&header))?;
    let blanks = vec![String::new(); model.topics.len()];
    for (written, row) in documents.into_iter().enumerate() {
        table.write_own_cells(columns, written)?;
        match shares.get_row(row) {
            Some(values) => table.write_row(&[], values)?,
            None => table.write_row(&blanks, NO_FIELDS)?,
        }
    }
    table.0.flush()
}
