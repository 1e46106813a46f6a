//! Training with one restart or several.

use std::rc::Rc;

use super::consensus::compute_consensus;
use super::fit::fit;
use super::stability::{self, Agreement};
use crate::model::Analysis;
use crate::optimizers::{ConvergenceStatus, Initialization, PassLimit};
use crate::training::config::TrainingConfig;
use crate::training::context::{RunConfig, TrainingContext};
use crate::training::error::TrainError;
use crate::training::options::CombineStarts;
use crate::training::progress::{Phase, RunPosition};

/// Enough to fit the consensus's topics to each other, and too few to drift from it.
const CONSENSUS_PASSES: usize = 30;
/// At 20 topics, one run's mean cosine has a standard deviation of up to 0.04, and the mean of
/// five a standard error under 0.02.
const MAX_CHECK_RUNS: usize = 5;

/// The work that follows the restarts of a consensus.
struct ConsensusPlan {
    pass_count: usize,
    check_count: usize,
}

fn plan_consensus(config: &TrainingConfig) -> Option<ConsensusPlan> {
    (config.restart_count > 1 && config.combine_starts == CombineStarts::Consensus).then(|| {
        ConsensusPlan {
            pass_count: CONSENSUS_PASSES.min(config.max_passes),
            check_count: config.restart_count.min(MAX_CHECK_RUNS),
        }
    })
}

/// Returns the position of restart `index`, with all that follows it.
pub fn locate_restart(config: &TrainingConfig, index: usize) -> RunPosition {
    let mut position = RunPosition::in_series(index, config.restart_count);
    if let Some(ConsensusPlan { pass_count, check_count }) = plan_consensus(config) {
        position.later_runs += check_count;
        position.later_passes = pass_count;
    }
    position
}

pub async fn train(context: &TrainingContext, topic_count: usize) -> Result<Analysis, TrainError> {
    let config = &context.config;
    let mut restarts = Vec::new();
    for index in 0..config.restart_count {
        let (topics, status) =
            fit(context, topic_count, index, locate_restart(config, index)).await?;
        restarts.push(topics.clone());
        let mut best = context.state.best_restart.borrow_mut();
        if best.as_ref().is_none_or(|(_, best)| status.log_likelihood > best.log_likelihood) {
            *best = Some((topics, status));
        }
    }
    let (best, best_status) =
        context.state.best_restart.borrow().clone().expect("a restart has finished");
    let Some(ConsensusPlan { pass_count, check_count }) = plan_consensus(config) else {
        restarts.retain(|restart| !Rc::ptr_eq(restart, &best));
        let analysis = context.create_analysis((best, best_status)).await?;
        if restarts.is_empty() {
            return Ok(analysis);
        }
        let mut agreement = Agreement::new(analysis)?;
        for restart in restarts {
            agreement.add_run(&restart).await?;
        }
        return Ok(agreement.finish());
    };

    let last = locate_restart(config, config.restart_count - 1);

    let mut topics = compute_consensus(&restarts).await?;
    drop((restarts, best));
    // A mean-field restart ends with its boosts scaled down, as this run will scale them.
    topics.priors.word.boosts = context.word_prior.boosts.clone();
    let run = RunConfig {
        subset: &context.subset,
        initialization: Initialization::Topics(config.record.method, topics),
        pass_limit: PassLimit::Exactly(pass_count),
        stream_index: config.restart_count,
        position: Some(RunPosition { phase: Phase::Combining, later_passes: 0, ..last }),
    };
    let (topics, status) = context.run(run).await?;
    let consensus =
        (topics, ConvergenceStatus { log_likelihood: status.log_likelihood, ..best_status });
    context.state.consensus.replace(Some(consensus.clone()));
    let locate_check = |index| RunPosition {
        phase: Phase::Checking,
        later_runs: check_count - index - 1,
        later_passes: 0,
        ..last
    };
    stability::check(context, context.create_analysis(consensus).await?, check_count, locate_check)
        .await
}
