//! `polytopic code`. It holds one batch at a time.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use polytopic_core::coding::{CodeStatus, CodedRow, code_new_documents};
use polytopic_core::export::csv;
use polytopic_core::export::document_results::format_column_name;
use polytopic_core::model::{Model, Topic};
use serde::Serialize;

use super::batch::{encode_batch, infer_batch, list_ids};
use super::prevalence;
use crate::input::{EncoderFlags, InputFlags, Source, list_prevalence_variables, load_model};
use crate::output::{Destination, FileKind, OverwriteFlag};
use crate::terminal::notes;

const SEPARATOR: &str = "; ";

#[derive(Args)]
pub struct CodeArguments {
    model: PathBuf,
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

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    #[serde(flatten)]
    row: &'a CodedRow,
}

pub fn run(arguments: &CodeArguments, json: bool) -> Result<()> {
    let source = Source::new(&arguments.input, false)?;
    let kind = if json { FileKind::CodesJson } else { FileKind::CodesCsv };
    let inputs = source.paths().chain([&arguments.model]);
    let destination =
        Destination::new(arguments.output.as_deref(), kind, &arguments.overwrite, inputs)?;
    let model = load_model(&arguments.model)?;
    let mut encoder = arguments.encoder.load_for_model(&model)?;
    let source = source.with_variables(&list_prevalence_variables(&model));
    destination.write(|out| {
        let (mut row_count, mut incomplete_count) = (0, 0);
 let (mut unclear_count, mut unfit_count) = (0, 0);
        source.for_each_batch("Coding", |batch| {
            let encoded = encode_batch(&model, batch, encoder.as_mut())?;
            let (counts, batch_incomplete_count) = infer_batch(&model, &encoded, &source.collect_variables(batch)?)?;
incomplete_count += batch_incomplete_count;
            let rows = code_new_documents(&model, &encoded, &counts)?;
let ids = list_ids(batch, row_count);
            if json {
                for (id, row) in ids.iter().zip(&rows) {
                    writeln!(out, "{}", serde_json::to_string(&Line { id, row })?)?;
                }
            } else {
                write_table(out, &model, ids, &rows, row_count == 0)?;
            }
            row_count += rows.len();
            unclear_count += rows.iter().filter(|row| row.status == CodeStatus::Unclear).count();
            unfit_count += rows.iter().filter(|row| row.fits_none).count();
            Ok(())
        })?;
        prevalence::add_inference_note(&model, incomplete_count);
        ensure!(row_count > 0, "{} holds no documents", source.files[0].display());
        notes::add(&format!(
            "{unclear_count} of {row_count} documents are unclear, of which {unfit_count} fit no topic"
        ));
        Ok(())
    })
}

/// Writes the columns that the library's `exportCodes` does.
fn write_table(
    out: &mut dyn Write,
    model: &Model,
    ids: Vec<String>,
    rows: &[CodedRow],
    has_header: bool,
) -> Result<()> {
    let mut names =
        Vec::from(["id", "codes", "code_status", "themes", "fits_none"].map(String::from));
    let format_flag = |flag: bool| u8::from(flag).to_string();
    let mut columns = vec![ids, Vec::new(), Vec::new(), Vec::new(), Vec::new()];
    for row in rows {
        let topics = row.topics.iter().map(|&id| Ok(&model.topics[model.find_topic_column(id)?]));
        let topics: Vec<&Topic> = topics.collect::<Result<_>>()?;
        let mut themes = Vec::new();
        for theme in topics.iter().filter_map(|topic| topic.theme.as_deref()) {
            themes.extend(Some(theme).filter(|theme| !themes.contains(theme)));
        }
        let labels: Vec<_> = topics.into_iter().map(Topic::display_label).collect();
        columns[1].push(labels.join(SEPARATOR));
        columns[2].push(serde_json::to_value(row.status)?.as_str().unwrap_or_default().into());
        columns[3].push(themes.join(SEPARATOR));
        columns[4].push(format_flag(row.fits_none));
    }
    for topic in &model.topics {
        names.push(format_column_name(topic, &Default::default()));
        columns.push(rows.iter().map(|row| format_flag(row.topics.contains(&topic.id))).collect());
    }
    let columns = names.iter().zip(&columns).map(|(name, values)| csv::Column { name, values });
    Ok(csv::write_columns(out, &Vec::from_iter(columns), has_header)?)
}
