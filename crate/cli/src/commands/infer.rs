//! `polytopic infer`. It holds one batch at a time.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use polytopic_core::coding::adjust_counts;
use polytopic_core::export::csv;
use polytopic_core::export::document_results::DocumentResults;
use polytopic_core::model::TopicProportions;
use serde::Serialize;

use super::batch::{encode_batch, infer_batch, list_ids};
use super::{passages, prevalence};
use crate::input::{EncoderFlags, InputFlags, Source, list_prevalence_variables, load_model};
use crate::output::{Destination, FileKind, OverwriteFlag};

#[derive(Args)]
pub struct InferArguments {
    model: PathBuf,
    /// Write a row or a line for each passage of each document
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    export: Option<ExportFormat>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    PassagesCsv,
    MalletCorpus,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    id: &'a str,
    empty: bool,
    tokens: u32,
    unknown_words: u32,
    shares: &'a [f32],
}

pub fn run(arguments: &InferArguments, json: bool) -> Result<()> {
    let source = Source::new(&arguments.input, false)?;
    let kind = match arguments.export {
        Some(ExportFormat::PassagesCsv) => FileKind::PassagesCsv,
        Some(ExportFormat::MalletCorpus) => FileKind::MalletCorpus,
        None if json => FileKind::DocumentsJson,
        None => FileKind::DocumentsCsv,
    };
    let inputs = source.paths().chain([&arguments.model]);
    let destination =
        Destination::new(arguments.output.as_deref(), kind, &arguments.overwrite, inputs)?;
    let model = load_model(&arguments.model)?;
    let mut encoder = arguments.encoder.load_for_model(&model)?;
    let source = source.with_variables(&list_prevalence_variables(&model));
    destination.write(|out| {
        let (mut row_count, mut incomplete_count) = (0, 0);
        source.for_each_batch("Inferring", |batch| {
            let encoded = encode_batch(&model, batch, encoder.as_mut())?;
            let ids = list_ids(batch, row_count);
            if let Some(ExportFormat::MalletCorpus) = arguments.export {
                let language = arguments.input.language.as_deref();
                passages::write_mallet_corpus(out, &model, language, &encoded, &ids)?;
            } else {
                let (counts, batch_incomplete_count) =
                    infer_batch(&model, &encoded, &source.collect_variables(batch)?)?;
                incomplete_count += batch_incomplete_count;
                let by_passage = arguments.export.is_some();
                let counts = adjust_counts(&model, &encoded.document_terms, counts)?;
                let rows =
                    TopicProportions::new(&model, &encoded.document_terms, &counts, by_passage);
                if json {
                    write_lines(out, &rows, &ids, &encoded.unknown_words)?;
                } else if by_passage {
                    passages::write_table(out, rows, &encoded, batch, &ids, row_count)?;
                } else {
                    let results = DocumentResults::from_proportions(rows);
                    let columns = [csv::Column { name: "id", values: &ids }];
                    csv::write_documents(
                        &mut *out,
                        &results,
                        0..ids.len(),
                        &columns,
                        row_count == 0,
                    )?;
                }
            }
            row_count += batch.len();
            Ok(())
        })?;
        prevalence::add_inference_note(&model, incomplete_count);
        ensure!(row_count > 0, "{} holds no documents", source.files[0].display());
        Ok(())
    })
}

fn write_lines(
    out: &mut dyn Write,
    rows: &TopicProportions,
    ids: &[String],
    unknown_words: &[u32],
) -> Result<()> {
    let mut scratch = rows.create_scratch();
    for (row, (id, &unknown_words)) in ids.iter().zip(unknown_words).enumerate() {
        let (tokens, shares) = (rows.tokens(row), rows.compute_row(row, &mut scratch));
        let line = Line { id, empty: tokens == 0, tokens, unknown_words, shares };
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    Ok(())
}
