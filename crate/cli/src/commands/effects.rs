//! `polytopic effects`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use polytopic_core::corpus::ExcludedWords;
use polytopic_core::effects::{
    EffectOptions, EffectSample, MeanShares, SampleOptions, UnshrunkShares, estimate_effects,
    predict_shares,
};
use polytopic_core::export::effect_table::create_effect_table;
use polytopic_core::export::{csv, docx, latex};
use polytopic_core::table::Cell;
use polytopic_core::variables::{Formula, Variables, VariablesBuilder};
use serde_json::json;

use crate::input::{InputFlags, Source, find_topic_column, load_model, read_with_variables};
use crate::output::{Destination, FileKind, OverwriteFlag, write_zip};
use crate::terminal::notes;

type Record = BTreeMap<String, serde_json::Value>;

#[derive(Args)]
pub struct EffectsArguments {
    model: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// Over the input's columns, as in R: "treated * party + s(year)"
    #[arg(long)]
    formula: String,
    /// Documents with the same value in this column are not taken as independent
    #[arg(long, value_name = "COLUMN")]
    cluster: Option<String>,
    /// The column of sampling weights
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,
    /// The level of the intervals
    #[arg(long, default_value_t = 0.95)]
    confidence: f64,
    /// The level that a column's others are compared with [default: the first in order]
    #[arg(long, value_name = "COLUMN=LEVEL", value_parser = parse_reference)]
    reference: Vec<(String, String)>,
    /// Write the expected shares at these values instead, as a JSON line for each: '{"treated": 1}'
    #[arg(long, value_name = "JSON", value_parser = parse_record, conflicts_with_all = ["export", "topics"])]
    at: Vec<Record>,
    /// The numbers of the table's topics [default: all]
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', conflicts_with = "json")]
    topics: Option<Vec<u32>>,
    /// The table's format [default: effects-csv]
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    export: Option<ExportFormat>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    #[value(name = "effects-csv")]
    Csv,
    #[value(name = "effects-docx")]
    Docx,
    #[value(name = "effects-latex")]
    Latex,
}

fn parse_reference(text: &str) -> Result<(String, String), &'static str> {
    let (column, level) = text.split_once('=').ok_or("expected COLUMN=LEVEL")?;
    Ok((column.to_owned(), level.to_owned()))
}

fn parse_record(text: &str) -> serde_json::Result<Record> {
    serde_json::from_str(text)
}

pub fn run(arguments: &EffectsArguments, json: bool) -> Result<()> {
    let EffectsArguments { formula, cluster, weights, confidence, at, .. } = arguments;
    let kind = match arguments.export {
        _ if !at.is_empty() => FileKind::PredictionsJson,
        _ if json => FileKind::EffectsJson,
        Some(ExportFormat::Docx) => FileKind::EffectsDocx,
        Some(ExportFormat::Latex) => FileKind::EffectsLatex,
        Some(ExportFormat::Csv) | None => FileKind::EffectsCsv,
    };
    let source = Source::new(&arguments.input, false)?;
    let inputs = source.paths().chain([&arguments.model]);
    let destination =
        Destination::new(arguments.output.as_deref(), kind, &arguments.overwrite, inputs)?;
    let (model, parsed) = (load_model(&arguments.model)?, Formula::parse(formula)?);
    let columns: Vec<_> = match &arguments.topics {
        Some(numbers) => numbers
            .iter()
            .map(|&number| find_topic_column(&model, "--topics", number))
            .collect::<Result<_>>()?,
        None => (0..model.topics.len()).collect(),
    };
    let mut names = parsed.variable_names();
    names.extend([cluster, weights].into_iter().flatten().map(String::as_str));
    let (documents, variables) = read_with_variables(&source, &model, &names)?;
    ensure!(!documents.entries().is_empty(), "no document has a word that the model knows");
    let shares = UnshrunkShares::new(&model, &documents)?;
    let sample = SampleOptions {
        cluster: cluster.clone(),
        weights: weights.clone(),
        confidence: *confidence,
        among: None,
    };
    let options =
        EffectOptions { formula: formula.clone(), references: arguments.reference.clone(), sample };
    if !at.is_empty() {
        let means = predict_shares(&shares, &variables, &options, &collect_records(at)?)?;
        return destination.write(|out| write_predictions(out, at, &means));
    }
    let (effects, excluded) =
        (estimate_effects(&model, &shares, &variables, &options)?, ExcludedWords::default());
    add_dropped_note(&effects.sample);
    let create_table = || create_effect_table(&model, &columns, (&effects, &options), &excluded);
    destination.write(|out| {
        Ok(match kind {
            FileKind::EffectsJson => writeln!(out, "{}", serde_json::to_string(&effects)?),
            FileKind::EffectsDocx => write_zip(out, &docx::list_parts(&create_table()?)),
            FileKind::EffectsLatex => latex::write(out, &create_table()?),
            _ => csv::write_effects(out, &model, &columns, &effects, &excluded),
        }?)
    })
}

fn collect_records(records: &[Record]) -> Result<Variables> {
    let mut names: Vec<_> = records.iter().flat_map(|record| record.keys().cloned()).collect();
    names.sort();
    names.dedup();
    let mut builder = VariablesBuilder::new(&names);
    for record in records {
        let create_cell = |name| match record.get(name) {
            None | Some(serde_json::Value::Null) => Cell::Empty,
            Some(serde_json::Value::String(text)) => Cell::Text(text.clone()),
            Some(value) => Cell::Text(value.to_string()),
        };
        builder.push_row(&names.iter().map(create_cell).collect::<Vec<_>>())?;
    }
    Ok(builder.finish(names)?)
}

fn write_predictions(out: &mut dyn Write, records: &[Record], means: &MeanShares) -> Result<()> {
    let topic_count = means.mean.len() / records.len();
    for (index, record) in records.iter().enumerate() {
        let [mean, low, high] = [&means.mean, &means.low, &means.high]
            .map(|matrix| &matrix[index * topic_count..][..topic_count]);
        writeln!(
            out,
            "{}",
            json!({ "covariates": record, "mean": mean, "low": low, "high": high })
        )?;
    }
    Ok(())
}

fn add_dropped_note(sample: &EffectSample) {
    let missing = sample
        .missing
        .iter()
        .map(|missing| format!("{} lack `{}`", missing.count, missing.variable));
    let mut reasons: Vec<_> = missing.collect();
    reasons.extend(
        (sample.without_words > 0).then(|| format!("{} have no known word", sample.without_words)),
    );
    if sample.dropped > 0 {
        let reasons =
            if reasons.is_empty() { "their weight is 0".into() } else { reasons.join(", ") };
        notes::add(&format!("{} documents were dropped: {reasons}", sample.dropped));
    }
}
