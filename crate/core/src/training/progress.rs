//! What a job reports at the end of each pass.

use serde::Serialize;

use crate::model::Method;
use crate::optimizers::{Optimizer, USUAL_PASSES};

/// The purpose of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// Trying a number of topics.
    Choosing,
    Training,
    /// Training on from the consensus of several starts.
    Combining,
    /// Fresh runs after a consensus, which measure its stability.
    Checking,
}

/// The end of a pass.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrainProgress {
    /// From 1. It starts again with each start, and with each number of topics that is tried.
    pub pass: usize,
    /// The passes that the whole job has run.
    pub total_passes: usize,
    /// In nats for each token. The collapsed method estimates it by leaving each word out in turn;
    /// mean-field gives its bound.
    pub log_likelihood: f64,
    /// Mean-field's evidence lower bound, in nats for each token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<f64>,
    pub phase: Phase,
    /// From 1 to `starts`.
    pub start: usize,
    /// How many starts the job trains. A comparison of counts has one for each count.
    pub starts: usize,
    /// While choosing, the count that is being tried; afterwards, the chosen one.
    pub topics: usize,
    /// An estimate for the whole job. It is 0 only after the last pass.
    pub passes_left: usize,
}

/// The position of a run within its job.
#[derive(Clone, Copy)]
pub struct RunPosition {
    pub phase: Phase,
    pub restart_index: usize,
    pub restart_count: usize,
    /// The later runs that train to convergence.
    pub later_runs: usize,
    /// The passes of the later runs that have a fixed length.
    pub later_passes: usize,
}

impl RunPosition {
    /// One of `run_count` runs, which are all that the job has.
    pub fn in_series(index: usize, run_count: usize) -> Self {
        Self {
            phase: Phase::Training,
            restart_index: index,
            restart_count: run_count,
            later_runs: run_count - index - 1,
            later_passes: 0,
        }
    }
}

#[derive(Default)]
pub struct ProgressTracker {
    total_passes: usize,
    /// The lengths of the runs that have trained to convergence.
    restart_passes: Vec<usize>,
    pub latest: Option<TrainProgress>,
}

impl ProgressTracker {
    pub fn record_pass(
        &mut self,
        optimizer: &Optimizer,
        position: RunPosition,
        topic_count: usize,
        max_passes: usize,
    ) {
        let RunPosition { phase, restart_index, restart_count, later_runs, later_passes } =
            position;
        let (status, remaining) = (optimizer.get_status(), optimizer.estimate_remaining_passes());
        let restart_length = match phase {
            _ if !self.restart_passes.is_empty() => {
                self.restart_passes.iter().sum::<usize>() / self.restart_passes.len()
            }
            Phase::Training => status.passes + remaining,
            _ => USUAL_PASSES.min(max_passes),
        };
        self.total_passes += 1;
        if matches!(phase, Phase::Training | Phase::Checking) && optimizer.is_finished() {
            self.restart_passes.push(status.passes);
        }
        self.latest = Some(TrainProgress {
            pass: status.passes,
            total_passes: self.total_passes,
            log_likelihood: status.log_likelihood,
            bound: (optimizer.method() == Method::MeanField).then_some(status.log_likelihood),
            phase,
            start: restart_index + 1,
            starts: restart_count,
            topics: topic_count,
            passes_left: remaining + later_runs * restart_length + later_passes,
        });
    }
}
