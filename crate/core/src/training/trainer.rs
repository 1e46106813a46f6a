//! The jobs that give an analysis, and the comparison of topic counts.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::config::TrainingConfig;
use super::context::TrainingContext;
use super::error::TrainError;
use super::job::{Job, Step};
use super::memory_estimate::{check_memory, find_max_topic_count};
use super::options::{
    DictionaryExpansion, MAX_RESTARTS, Refinement, StabilityCheck, TopicCount, TopicCounts,
    TrainOptions, parse_integer,
};
use super::progress::RunPosition;
use super::tasks::dictionary_expansion::{self, ExpandedCategory};
use super::tasks::refine::{self, Reassignment, ResolvedRefinement};
use super::tasks::topic_count_selection::{self, CountScore};
use super::tasks::{restarts, stability};
use crate::coding::calibrate_typicality;
use crate::corpus::Corpus;
use crate::model::{Analysis, Model};
use crate::optimizers::MAX_TOPICS;

/// Training in short steps. Each constructor validates its options, and refuses a job that would
/// need more than `available_bytes`; the work itself is left to [`Trainer::step`].
pub struct Trainer {
    job: Job<Analysis>,
    reassignments: Rc<Cell<Vec<Reassignment>>>,
}

impl From<Job<Analysis>> for Trainer {
    fn from(job: Job<Analysis>) -> Self {
        Self { job, reassignments: Rc::default() }
    }
}

impl Trainer {
    pub fn new(
        corpus: Arc<Corpus>,
        options: &TrainOptions,
        available_bytes: u64,
    ) -> Result<Self, TrainError> {
        let config = TrainingConfig::new(corpus, options)?;
        let min_topic_count = match config.topic_count {
            TopicCount::Exactly(count) => count,
            TopicCount::Automatic => (config.named_topics.len() + 1).min(MAX_TOPICS),
        };
        check_memory(&config, min_topic_count, available_bytes)?;
        let job = Job::new(async move |state| {
            let context = TrainingContext::new(state, config).await?;
            let topic_count = match context.config.topic_count {
                TopicCount::Exactly(count) => find_max_topic_count(
                    &context.config,
                    context.add_free_topics(count),
                    available_bytes,
                ),
                TopicCount::Automatic => {
                    let max_count =
                        find_max_topic_count(&context.config, MAX_TOPICS, available_bytes);
                    topic_count_selection::choose_count(&context, max_count).await?
                }
            };
            restarts::train(&context, topic_count).await
        });
        Ok(job.into())
    }

    /// Applies `changes` to a copy of `analysis`. `corpus` is its own, or that with documents added.
    pub fn refine(
        analysis: &Analysis,
        changes: &Refinement,
        corpus: Arc<Corpus>,
        available_bytes: u64,
    ) -> Result<Self, TrainError> {
        let refinement = ResolvedRefinement::new(analysis, changes, corpus)?;
        if refinement.refit_passes.is_some() {
            let config = TrainingConfig::from_model(
                &analysis.model,
                refinement.corpus.clone(),
                refinement.covariates.clone(),
            );
            check_memory(&config, refinement.count_topics(), available_bytes)?;
        }
        let (previous, reassignments) = (analysis.try_clone()?, Rc::new(Cell::default()));
        let output = reassignments.clone();
        let job = Job::new(async move |state| {
            let (analysis, reassignments) = refine::refine(state, previous, refinement).await?;
            output.set(reassignments);
            Ok(analysis)
        });
        Ok(Self { job, reassignments })
    }

    /// Gives the same topics, with their agreement with fresh runs.
    pub fn check_stability(
        analysis: &Analysis,
        options: &StabilityCheck,
        available_bytes: u64,
    ) -> Result<Self, TrainError> {
        let config = TrainingConfig::from_analysis(analysis);
        let run_count = parse_integer("starts", options.starts, 2..=MAX_RESTARTS)? - 1;
        check_memory(&config, analysis.model.topics.len(), available_bytes)?;
        let analysis = analysis.try_clone()?;
        Ok(Job::new(async move |state| {
            let context = TrainingContext::new(state, config).await?;
            stability::check(&context, analysis, run_count, |index| {
                RunPosition::in_series(index, run_count)
            })
            .await
        })
        .into())
    }

    pub fn step(&mut self) -> Result<Step<Analysis>, TrainError> {
        Ok(match self.job.step()? {
            Step::Finished(analysis) => {
                Step::Finished(calibrate_typicality(analysis.with_topic_forms()?)?)
            }
            working => working,
        })
    }

    /// Whether the next two methods have something to return. The first steps only prepare.
    pub fn has_topics(&self) -> bool {
        self.job.state.has_topics()
    }

    /// The topics that are forming.
    pub fn get_current_model(&self) -> Result<Model, TrainError> {
        self.job.state.get_current_model()
    }

    /// A usable result from the work so far, whose passages need [`Analysis::complete`].
    /// Training can continue as if it had not been requested.
    pub fn get_best_analysis(&self) -> Result<Analysis, TrainError> {
        Ok(calibrate_typicality(self.job.state.get_best_analysis()?.with_topic_forms()?)?)
    }

    /// After a refinement has finished, the old documents whose top topic it changed.
    pub fn take_reassignments(&self) -> Vec<Reassignment> {
        self.reassignments.take()
    }

    pub fn finish(self) -> Result<Analysis, TrainError> {
        Ok(self.job.finish()?.with_topic_forms()?)
    }
}

/// Trains to the end, with no limit on memory but the machine's.
pub fn train(corpus: Arc<Corpus>, options: &TrainOptions) -> Result<Analysis, TrainError> {
    Trainer::new(corpus, options, u64::MAX)?.finish()
}

/// Scores each distinct number of topics on held-out documents. `options.topics` is not used.
pub fn compare_topic_counts(
    corpus: Arc<Corpus>,
    options: &TopicCounts,
    training: &TrainOptions,
    available_bytes: u64,
) -> Result<Job<Vec<CountScore>>, TrainError> {
    let mut counts = Vec::new();
    for &count in &options.counts {
        let count = parse_integer("counts", count, 1..=MAX_TOPICS)?;
        if !counts.contains(&count) {
            counts.push(count);
        }
    }
    let (Some(&min_count), Some(&max_count)) = (counts.iter().min(), counts.iter().max()) else {
        return Err(TrainError::InvalidOption {
            name: "counts",
            expected: "some numbers of topics".into(),
            given: "none".into(),
        });
    };
    let training =
        TrainOptions { topics: TrainOptions::topics(min_count).topics, ..training.clone() };
    let config = TrainingConfig::new(corpus, &training)?;
    check_memory(&config, max_count, available_bytes)?;
    Ok(Job::new(async move |state| {
        topic_count_selection::compare_counts(state, config, &counts).await
    }))
}

/// Lists the words that each seed category of `analysis` has learned.
pub fn expand_dictionary(
    analysis: &Analysis,
    options: &DictionaryExpansion,
    available_bytes: u64,
) -> Result<Job<Vec<ExpandedCategory>>, TrainError> {
    let word_count = parse_integer("words", options.words, 0..=u32::MAX as usize)?;
    let run_count = parse_integer("starts", options.starts, 1..=MAX_RESTARTS)? - 1;
    let mut config = TrainingConfig::from_analysis(analysis);
    // A fresh run has nothing but the seeds to find a category's topic by.
    config.record.seed_categories.iter_mut().for_each(|category| category.is_confined = true);
    check_memory(&config, analysis.model.topics.len(), available_bytes)?;
    let model = analysis.model.try_clone()?;
    Ok(Job::new(async move |state| {
        let context = TrainingContext::new(state, config).await?;
        dictionary_expansion::expand(&context, &model, run_count, word_count).await
    }))
}
