//! MALLET's input, and its `--output-doc-topics` and `--output-topic-keys` files, which identify a
//! topic by its id.

use std::io::{self, Write};

use super::escaping::{escape_formulas, replace_whitespace};
use super::topic_columns::index_columns_by_id;
use crate::corpus::WordCount;
use crate::model::{Model, TopicProportions, find_top_words};
use crate::runtime::ensure_available;

const KEY_WORD_COUNT: usize = 20;

/// `index TAB name TAB p0 … pK-1`, with a name for each of `documents`.
///
/// An empty document has 0 for every topic: readers accept neither an extra field nor a blank.
pub fn write_doc_topics(
    out: impl Write,
    rows: &TopicProportions,
    documents: impl IntoIterator<Item = usize>,
    names: &[String],
) -> io::Result<()> {
    let mut format = csv::WriterBuilder::new();
    let mut table = format.has_headers(false).delimiter(b'\t').from_writer(out);
    let columns = index_columns_by_id(rows.model);
    let (mut scratch, mut by_id) = (rows.create_scratch(), Vec::new());
    for (row, name) in documents.into_iter().zip(names) {
        table.write_field(row.to_string().as_bytes())?;
        table.write_field(escape_formulas(&replace_whitespace(name)).as_bytes())?;
        let shares = rows.compute_row(row, &mut scratch);
        let is_empty = rows.is_empty(row);
        let get_share = |column: &Option<usize>| {
            column.filter(|_| !is_empty).map_or(0.0, |column| shares[column])
        };
        by_id.clear();
        by_id.extend(columns.iter().map(get_share));
        table.serialize(&by_id[..])?;
    }
    table.flush()
}

/// `name TAB X TAB words`, for `mallet import-file`. A word is repeated for each of its tokens,
/// and omitted if `get_word` has none for its id.
pub fn write_instance<'a>(
    mut out: impl Write,
    name: &str,
    entries: &[WordCount],
    get_word: impl Fn(usize) -> Option<&'a String>,
) -> io::Result<()> {
    write!(out, "{}\tX\t", escape_formulas(&replace_whitespace(name)))?;
    let mut separator = "";
    for entry in entries {
        let Some(word) = get_word(entry.word.index()) else { continue };
        let word = replace_whitespace(word);
        for _ in 0..entry.count {
            out.write_all(std::mem::replace(&mut separator, " ").as_bytes())?;
            out.write_all(word.as_bytes())?;
        }
    }
    writeln!(out)
}

/// `topic TAB alpha TAB words`, for one language, with the words in order of probability.
pub fn write_topic_keys(mut out: impl Write, model: &Model, language: usize) -> io::Result<()> {
    // Each topic has up to twice as many candidates, of 8 bytes each, in a growing list.
    ensure_available(model.topics.len() * KEY_WORD_COUNT * 64).map_err(io::Error::other)?;
    let best = find_top_words(&model.word_topics, model.word_range(language), KEY_WORD_COUNT);
    for (id, column) in index_columns_by_id(model).into_iter().enumerate() {
        let alpha = column.map_or(0.0, |column| model.document_prior.shared_alpha()[column]);
        let words = column.iter().flat_map(|&column| &best[column]);
        let words: Vec<_> =
            words.map(|word| replace_whitespace(&model.vocabulary.words()[word.index()])).collect();
        // This field is not quoted, so a spreadsheet would strip a quotation mark before a formula.
        let words = words.join(" ").replace('"', "'");
        writeln!(out, "{id}\t{alpha}\t{}", escape_formulas(&words))?;
    }
    Ok(())
}
