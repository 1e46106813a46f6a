//! The number of topics: comparing counts on held-out text, and choosing one.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;

use super::fit::fit;
use super::held_out_split::{HeldOutSplit, TestPassages, split_held_out};
use super::restarts::locate_restart;
use crate::evaluation::coherence;
use crate::model::{HeldOut, TopicParameters, score_held_out};
use crate::optimizers::{Initialization, PassLimit};
use crate::runtime::cooperative::end_step;
use crate::training::config::TrainingConfig;
use crate::training::context::{RunConfig, TrainingContext};
use crate::training::error::TrainError;
use crate::training::job_state::JobState;
use crate::training::progress::{Phase, RunPosition};

/// What one more topic must add to the held-out log-likelihood per token. Real text rewards more
/// topics almost without end, so "auto" requires each to lower perplexity by this fraction.
const PENALTY_PER_TOPIC: f64 = 0.003;
const TRIAL_PASSES: usize = 20;
const TRIAL_ENTRIES: usize = 750_000;
/// A small corpus is scored on several folds, up to this many entries in all, since one is noisy.
const CROSS_VALIDATION_ENTRIES: usize = 250_000;
/// For the estimate of the passes that remain.
const USUAL_TRIAL_COUNT: usize = 7;

/// How one number of topics did.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CountScore {
    pub topics: usize,
    /// Of held-out documents. Lower is better.
    pub perplexity: f64,
    /// The topics' mean NPMI. Higher is better.
    pub coherence: f64,
    /// Whether "auto" would take this count, among those compared.
    pub suggested: bool,
}

/// The penalized log-likelihood of each count that was tried.
type Scores = BTreeMap<usize, f64>;

/// Trains each count on most of the corpus, and scores it on the rest.
pub async fn compare_counts(
    state: Rc<JobState>,
    config: TrainingConfig,
    counts: &[usize],
) -> Result<Vec<CountScore>, TrainError> {
    let HeldOutSplit { training, test } =
        split_held_out(&config.create_subset()?, CROSS_VALIDATION_ENTRIES)?.swap_remove(0);
    let context = TrainingContext::with_subset(state, config, training).await?;
    let (mut results, mut scores) = (Vec::new(), Scores::new());
    for (index, &topic_count) in counts.iter().enumerate() {
        let position = RunPosition::in_series(index, counts.len());
        let (topics, status) = fit(&context, topic_count, 0, position).await?;
        let score = score_topics(&topics, &test).await?;
        scores.insert(topic_count, penalize(topic_count, &[score]));
        let model = context.config.create_model(topics.try_clone()?, status);
        let coherences = coherence(&model, context.config.corpus.document_terms(), 10)?;
        let coherence = coherences.iter().map(|score| score.npmi).sum::<f64>() / topic_count as f64;
        results.push(CountScore {
            topics: topic_count,
            perplexity: score.perplexity,
            coherence,
            suggested: false,
        });
    }
    results
        .iter_mut()
        .for_each(|result| result.suggested = Some(result.topics) == find_best_count(&scores));
    Ok(results)
}

/// Doubles the count while the score rises, then bisects, with a short run for each count.
pub async fn choose_count(
    context: &TrainingContext,
    max_count: usize,
) -> Result<usize, TrainError> {
    let min_count = (context.config.named_topics.len() + 1).max(2).min(max_count);
    let splits = match split_held_out(&context.subset, CROSS_VALIDATION_ENTRIES) {
        Err(TrainError::NothingToHoldOut { .. }) => return Ok(min_count),
        splits => splits?,
    };
    let (mut scores, first_restart) = (Scores::new(), locate_restart(&context.config, 0));
    while let Some(topic_count) = select_next_count(&scores, min_count, max_count) {
        let mut fold_scores = Vec::new();
        for (fold, split) in splits.iter().enumerate() {
            let later_trials = USUAL_TRIAL_COUNT.saturating_sub(scores.len() + 1) * splits.len()
                + splits.len()
                - fold
                - 1;
            let subset = &split.training.sample(TRIAL_ENTRIES)?;
            let run = RunConfig {
                subset,
                initialization: Initialization::Fresh(context.create_priors(subset, topic_count)?),
                pass_limit: PassLimit::Exactly(TRIAL_PASSES),
                stream_index: fold,
                position: Some(RunPosition {
                    phase: Phase::Choosing,
                    later_runs: first_restart.later_runs + 1,
                    later_passes: later_trials * TRIAL_PASSES + first_restart.later_passes,
                    ..first_restart
                }),
            };
            fold_scores.push(score_topics(&context.run(run).await?.0, &split.test).await?);
        }
        scores.insert(topic_count, penalize(topic_count, &fold_scores));
    }
    Ok(find_best_count(&scores).unwrap_or(min_count))
}

async fn score_topics(
    topics: &TopicParameters,
    test: &TestPassages,
) -> Result<HeldOut, TrainError> {
    end_step().await;
    let score = score_held_out(&topics.word_topics, &topics.priors.document, &test.passages())?;
    end_step().await;
    Ok(score)
}

/// Returns the pooled log-likelihood per token, less the penalty for `topic_count` topics.
fn penalize(topic_count: usize, fold_scores: &[HeldOut]) -> f64 {
    let token_count: f64 = fold_scores.iter().map(|score| score.tokens).sum();
    let log_likelihood: f64 =
        fold_scores.iter().map(|score| score.log_likelihood * score.tokens).sum();
    // A small test set gives a noisy score, so more topics must also exceed that noise.
    let noise_penalty = (topic_count as f64).ln() / token_count.sqrt();
    log_likelihood / token_count - PENALTY_PER_TOPIC * topic_count as f64 - noise_penalty
}

fn find_best_count(scores: &Scores) -> Option<usize> {
    scores.iter().max_by(|left, right| left.1.total_cmp(right.1)).map(|(&count, _)| count)
}

/// The next count to try: in the wider gap beside the best so far, until both gaps are narrow.
fn select_next_count(scores: &Scores, min_count: usize, max_count: usize) -> Option<usize> {
    let Some(best) = find_best_count(scores) else { return Some(min_count.max(8).min(max_count)) };
    let below = scores.range(..best).next_back().map(|(&below, _)| below);
    let above = scores.range(best + 1..).next().map(|(&above, _)| above);
    let (below, above) = match (below, above) {
        (_, None) if best < max_count => return Some((2 * best).min(max_count)),
        (None, _) if best > min_count => return Some((best / 2).max(min_count)),
        _ => (below.unwrap_or(best), above.unwrap_or(best)),
    };
    let gaps = [(below, best), (best, above)]
        .into_iter()
        .filter(|(low, high)| high - low > (low / 8).max(1));
    gaps.max_by_key(|(low, high)| 1000 * high / low).map(|(low, high)| (low + high) / 2)
}
