//! The commands and their arguments.

mod audit;
mod batch;
mod code;
mod compare_words;
mod effects;
mod evaluate;
mod infer;
mod passages;
mod prevalence;
mod replay;
mod step;
mod topics;
mod train;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::input::TrainingInput;

/// Finds the topics of a collection of texts.
#[derive(Parser)]
#[command(name = "polytopic", version, allow_negative_numbers = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Train a model
    Train(Box<train::TrainArguments>),
    /// List the words that seeds match; it takes the flags of `train`
    Audit(Box<TrainingInput>),
    /// Write the topic shares of documents, as CSV or JSON Lines
    Infer(infer::InferArguments),
    /// Write the codes of documents under a model's topics, as CSV or JSON Lines
    Code(code::CodeArguments),
    /// Show a model's topics, or export them
    Topics(topics::TopicsArguments),
    /// Score a model on documents: held-out perplexity, and each topic's diagnostics
    Evaluate(evaluate::EvaluateArguments),
    /// Estimate how the documents' variables change each topic's share
    Effects(Box<effects::EffectsArguments>),
    /// List how each group of documents words a topic, as JSON Lines
    CompareWords(Box<compare_words::CompareWordsArguments>),
    /// Repeat an analysis from its recipe and its documents
    Replay(replay::ReplayArguments),
    /// One step of a mean-field job, for a cluster's scheduler to call
    #[command(subcommand)]
    Step(step::StepCommand),
}

impl Command {
    pub fn run(&self, json: bool) -> Result<()> {
        match self {
            Self::Train(arguments) => train::run(arguments, json),
            Self::Audit(input) => audit::run(input, json),
            Self::Infer(arguments) => infer::run(arguments, json),
            Self::Code(arguments) => code::run(arguments, json),
            Self::Topics(arguments) => topics::run(arguments, json),
            Self::Evaluate(arguments) => evaluate::run(arguments, json),
            Self::Effects(arguments) => effects::run(arguments, json),
            Self::CompareWords(arguments) => compare_words::run(arguments),
            Self::Replay(arguments) => replay::run(arguments, json),
            Self::Step(step) => step::run(step),
        }
    }
}
