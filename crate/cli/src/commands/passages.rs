//! The exports of `infer` that have a row for each passage. Each call writes one batch.

use std::io::Write;

use anyhow::Result;
use polytopic_core::corpus::Encoded;
use polytopic_core::export::document_results::DocumentResults;
use polytopic_core::export::{csv, mallet};
use polytopic_core::model::{Model, TopicProportions};

use crate::input::Document;

const COLUMN_NAMES: [&str; 6] = ["id", "document", "passage", "start", "end", "text"];

/// `first_index` documents came in earlier batches.
pub fn write_table(
    out: &mut dyn Write,
    rows: TopicProportions,
    encoded: &Encoded,
    documents: &[Document],
    ids: &[String],
    first_index: usize,
) -> Result<()> {
    let mut values = COLUMN_NAMES.map(|_| Vec::new());
    for (index, (document, id)) in documents.iter().zip(ids).enumerate() {
        let spans: Vec<_> =
            rows.of_document(index).map(|passage| encoded.passage_span(passage)).collect();
        for (offset, (end, text)) in document.slice_passages(&spans).into_iter().enumerate() {
            let start = spans[offset].as_ref().map_or(0, |span| span.start as usize);
            let numbers =
                [first_index + index + 1, offset + 1, start, end].map(|number| number.to_string());
            let cells = [id.clone()].into_iter().chain(numbers).chain([text]);
            values.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
        }
    }
    let columns =
        COLUMN_NAMES.iter().zip(&values).map(|(name, values)| csv::Column { name, values });
    let (passages, results) = (rows.all(), DocumentResults::from_proportions(rows));
    Ok(csv::write_documents(out, &results, passages, &Vec::from_iter(columns), first_index == 0)?)
}

/// `language` chooses the words of an aligned model.
pub fn write_mallet_corpus(
    out: &mut dyn Write,
    model: &Model,
    language: Option<&str>,
    encoded: &Encoded,
    ids: &[String],
) -> Result<()> {
    let language = language.filter(|_| model.vocabulary.has_language_vocabularies());
    let word_range = model.word_range(model.resolve_language(language)?);
    let get_word = |word| word_range.contains(&word).then(|| &model.vocabulary.words()[word]);
    for (document, id) in ids.iter().enumerate() {
        for (number, passage) in (1_usize..).zip(encoded.document_terms.passages_of(document)) {
            let entries = encoded.document_terms.passage(passage);
            mallet::write_instance(&mut *out, &format!("{id}#{number}"), entries, get_word)?;
        }
    }
    Ok(())
}
