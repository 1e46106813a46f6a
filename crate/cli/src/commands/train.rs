//! `polytopic train`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use polytopic_core::history::{History, Operation, OperationKind};
use polytopic_core::model::Model;
use polytopic_core::query::{TopicOptions, describe_topics, summarize};
use polytopic_core::recipe::write_recipe;
use polytopic_core::training::{TrainOptions, Trainer};
use polytopic_core::variables::Formula;

use super::{audit, prevalence, topics};
use crate::input::{EncoderFlags, Source, TrainingInput, parse_sample_size};
use crate::output::{self, Destination, FileKind, OverwriteFlag, RedactionFlags, save_model};
use crate::streaming::{Job, WorkDirectory, prepare_job};
use crate::terminal::progress;

#[derive(Args)]
pub struct TrainArguments {
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    /// Also write the recipe, from which `replay`, the library and the page repeat this training
    #[arg(long, value_name = "FILE", conflicts_with_all = ["stream", "work", "without_words"])]
    recipe: Option<PathBuf>,
    /// Keep the corpus on disk, so that memory does not grow with it. This trains by mean-field
    /// and writes a checkpoint after each pass; run the same command again to resume
    #[arg(long)]
    stream: bool,
    /// Stream through this directory, and keep it [default: OUTPUT.work, removed at the end]
    #[arg(long, value_name = "DIRECTORY")]
    pub work: Option<PathBuf>,
    #[command(flatten)]
    input: TrainingInput,
    /// An R formula over the input's columns, such as "party + s(year)", which sets each document's prior
    #[arg(long, value_name = "FORMULA", help_heading = "Variables")]
    prevalence: Option<String>,
    /// Learn which topics occur together, and use that in each document's prior
    #[arg(long, help_heading = "Variables")]
    correlated: bool,
    #[command(flatten)]
    encoder: EncoderFlags,
    /// How many distinct texts to encode, or all. The others' embeddings are predicted [default: as
    /// many as have 524,288 tokens]
    #[arg(long, value_name = "COUNT", value_parser = parse_sample_size, requires = "encoder", help_heading = "Embeddings")]
    encoder_sample_size: Option<u32>,
    #[command(flatten)]
    redaction: RedactionFlags,
}

impl TrainArguments {
    /// Finds the input files, and checks that the model can be written.
    fn open(&self, is_streamed: bool) -> Result<(Source<'_>, Destination<'_>)> {
        let source = Source::new(&self.input.documents, is_streamed)?;
        let inputs = source.paths().chain(self.input.word_list_paths());
        let destination =
            Destination::new(Some(&self.output), FileKind::Model, &self.overwrite, inputs)?;
        Ok((source, destination))
    }

    fn open_recipe(&self, source: &Source) -> Result<Option<Destination<'_>>> {
        let Some(path) = &self.recipe else { return Ok(None) };
        ensure!(*path != self.output, "--recipe and --output name the same file; choose another");
        let inputs = source.paths().chain(self.input.word_list_paths());
        Destination::new(Some(path), FileKind::Recipe, &self.overwrite, inputs).map(Some)
    }

    pub fn prepare_job(&self) -> Result<(Job, Destination<'_>)> {
        ensure!(
            self.encoder.encoder.is_none(),
            "--encoder needs the corpus in memory, so it can't be streamed"
        );
        ensure!(
            self.prevalence.is_none() && !self.correlated,
            "--prevalence and --correlated need the corpus in memory, so they can't be streamed"
        );
        let (source, destination) = self.open(true)?;
        let path = self.work.clone().unwrap_or_else(|| self.output.with_added_extension("work"));
        let directory = WorkDirectory::new(&path, self.work.is_none());
        Ok((prepare_job(directory, &self.input, &source, self.redaction.clone())?, destination))
    }
}

pub fn run(arguments: &TrainArguments, json: bool) -> Result<()> {
    let (model, destination, job) = if arguments.stream || arguments.work.is_some() {
        let (job, destination) = arguments.prepare_job()?;
        (train_streaming(&job)?, destination, Some(job))
    } else {
        let (source, destination) = arguments.open(false)?;
        let recipe_destination = arguments.open_recipe(&source)?;
        let (model, history) = train_in_memory(arguments, &source)?;
        if let Some(recipe_destination) = recipe_destination {
            let recipe: serde_json::Value = serde_json::from_str(&write_recipe(&history, &model)?)?;
            recipe_destination.write(|out| Ok(writeln!(out, "{recipe:#}")?))?;
        }
        (model, destination, None)
    };
    let model = arguments.redaction.redact(model)?;
    save_model(&model, &destination)?;
    job.filter(|_| arguments.work.is_none()).map(Job::remove).transpose()?;
    let topics = describe_topics(&model, &TopicOptions::default())?;
    let summary = summarize(&model);
    topics::add_unsupported_notes(&model);
    prevalence::add_training_note(&model);
    if json {
        return output::print_json(&summary);
    }
    output::print(|out| {
        topics::write_list(out, &topics)?;
        let ending = if summary.training.converged { "converged" } else { "stopped" };
        let (path, passes) = (arguments.output.display(), summary.training.passes);
        let documents = model.document_count.map(|count| format!("{count} documents, "));
        let size = format!(
            "{}{} topics, {} words, {} tokens",
            documents.unwrap_or_default(),
            summary.topics,
            summary.words,
            summary.tokens
        );
        Ok(writeln!(out, "Wrote {path}: {size}; {ending} after {passes} passes.")?)
    })
}

fn train_in_memory(arguments: &TrainArguments, source: &Source) -> Result<(Model, History)> {
    let (words, training) = arguments.input.resolve_options()?;
    let (prevalence, correlated) = (arguments.prevalence.clone(), arguments.correlated);
    let mut options = TrainOptions { prevalence, correlated, ..serde_json::from_value(training)? };
    if let Some(formula) = &options.prevalence {
        options.variables =
            source.read_variables(&Formula::parse(formula)?.variable_names())?.into();
    }
    let encoder = arguments.encoder.load_encoder()?;
    let (corpus, history) =
        source.build_corpus_with_history(words, encoder, arguments.encoder_sample_size)?;
    audit::add_notes(corpus.vocabulary(), &options.seed_words)?;
    let analysis =
        progress::run_trainer(Trainer::new(Arc::new(corpus), &options, u64::MAX)?, None)?;
    Ok((analysis.model, history.with_operation(Operation::new(OperationKind::Train, &options))))
}

fn train_streaming(job: &Job) -> Result<Model> {
    let (trainer, mut checkpoint) = (job.load_trainer()?, job.load_checkpoint()?);
    let (mut statistics, bar) =
        (checkpoint.driver.empty_statistics()?, progress::create_training_bar());
    bar.set_length(job.shard_count() as u64);
    while !trainer.is_finished(&checkpoint.bounds) {
        let bound =
            checkpoint.bounds.last().map_or(String::new(), |bound| format!(", bound {bound:.4}"));
        bar.set_message(format!("pass {}{bound}", checkpoint.bounds.len() + 1));
        for shard in 0..job.shard_count() {
            bar.set_position(shard as u64);
            job.map(&checkpoint, shard, &mut statistics)?;
        }
        job.drive(&mut checkpoint, &mut statistics)?;
    }
    drop(statistics);
    let model = job.build_model(&checkpoint)?;
    audit::add_notes(&model.vocabulary, &job.parse_options()?.seed_words)?;
    Ok(model)
}
