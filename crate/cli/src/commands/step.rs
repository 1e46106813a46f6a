//! `polytopic step`: the map, the reduce and the driver as processes of their own.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use polytopic_core::optimizers::mean_field::Statistics;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::train::TrainArguments;
use crate::output::{self, Destination, FileKind, OverwriteFlag};
use crate::streaming::{self, Checkpoint, Job};

#[derive(Subcommand)]
pub enum StepCommand {
    /// Cut the corpus into shards and initialize the topics, unless that is done; print the status
    Prepare(Box<TrainArguments>),
    /// Map some shards against the current topics, and print their statistics
    Map {
        #[command(flatten)]
        directory: WorkDirectoryFlag,
        /// The pass that is under way, from 1
        #[arg(long)]
        pass: usize,
        shards: Vec<usize>,
    },
    /// Sum the statistics on standard input, and print them
    Reduce(WorkDirectoryFlag),
    /// Update the topics and priors from the statistics on standard input; print the status
    Drive(WorkDirectoryFlag),
    /// Write the model as it stands
    Finish {
        #[command(flatten)]
        directory: WorkDirectoryFlag,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        overwrite: OverwriteFlag,
    },
}

#[derive(Args)]
pub struct WorkDirectoryFlag {
    /// The job's directory
    #[arg(long, value_name = "DIRECTORY")]
    pub work: PathBuf,
}

/// Statistics with their pass and shards, so that a missing, duplicate or stale part is detected.
#[derive(Serialize, Deserialize)]
struct PartialStatistics {
    pass: usize,
    shards: Vec<usize>,
    statistics: Statistics,
}

pub fn run(step: &StepCommand) -> Result<()> {
    match step {
        StepCommand::Prepare(arguments) => {
            ensure!(arguments.work.is_some(), "--work is required");
            let (job, _) = arguments.prepare_job()?;
            print_status(&job, &job.load_checkpoint()?)
        }
        StepCommand::Map { directory, pass, shards } => {
            let job = Job::open(&directory.work)?;
            let checkpoint = job.load_checkpoint()?;
            check_pass(*pass, &checkpoint)?;
            let mut statistics = checkpoint.driver.empty_statistics()?;
            shards.iter().try_for_each(|&shard| job.map(&checkpoint, shard, &mut statistics))?;
            print_part(&PartialStatistics { pass: *pass, shards: shards.clone(), statistics })
        }
        StepCommand::Reduce(_) => print_part(&sum_standard_input()?),
        StepCommand::Drive(WorkDirectoryFlag { work }) => {
            let (job, mut sum) = (Job::open(work)?, sum_standard_input()?);
            let mut checkpoint = job.load_checkpoint()?;
            check_pass(sum.pass, &checkpoint)?;
            sum.shards.sort_unstable();
            ensure!(
                sum.shards.into_iter().eq(0..job.shard_count()),
                "the statistics must cover each of the {} shards once",
                job.shard_count()
            );
            job.drive(&mut checkpoint, &mut sum.statistics)?;
            print_status(&job, &checkpoint)
        }
        StepCommand::Finish { directory, output, overwrite } => {
            let destination = Destination::new(Some(output), FileKind::Model, overwrite, [])?;
            let job = Job::open(&directory.work)?;
            let model = job.build_model(&job.load_checkpoint()?)?;
            output::save_model(&job.redaction().redact(model)?, &destination)
        }
    }
}

fn check_pass(pass: usize, checkpoint: &Checkpoint) -> Result<()> {
    let next = checkpoint.bounds.len() + 1;
    ensure!(pass == next, "this is for pass {pass}, but the job is at pass {next}");
    Ok(())
}

fn sum_standard_input() -> Result<PartialStatistics> {
    let mut input = Vec::new();
    io::stdin().lock().read_to_end(&mut input).context("can't read standard input")?;
    let take = |bytes| {
        postcard::take_from_bytes::<PartialStatistics>(bytes)
            .context("the input is not the output of map or reduce")
    };
    let (mut sum, mut rest) = take(&input)?;
    while !rest.is_empty() {
        let (part, after) = take(rest)?;
        ensure!(part.pass == sum.pass, "the statistics are from different passes");
        sum.statistics.merge(&part.statistics);
        sum.shards.extend(part.shards);
        rest = after;
    }
    Ok(sum)
}

fn print_part(part: &PartialStatistics) -> Result<()> {
    output::print(|out| streaming::encode(part, out))
}

fn print_status(job: &Job, checkpoint: &Checkpoint) -> Result<()> {
    output::print_json(&json!({
        "shards": job.shard_count(),
        "pass": checkpoint.bounds.len(),
        "bound": checkpoint.bounds.last(),
        "finished": job.load_trainer()?.is_finished(&checkpoint.bounds),
    }))
}
