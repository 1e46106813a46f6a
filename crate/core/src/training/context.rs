//! What the tasks of a job share, and the loop that drives one optimizer run.

use std::rc::Rc;
use std::sync::Arc;

use super::config::TrainingConfig;
use super::error::TrainError;
use super::job_state::{Checkpoint, JobState};
use super::progress::RunPosition;
use super::seed_prior::create_word_prior;
use crate::corpus::{CorpusSubset, CovariatePassages, Passages};
use crate::model::{Analysis, TopicParameters, inference};
use crate::optimizers::{
    ConvergenceStatus, Initialization, MAX_TOPICS, Optimizer, OptimizerConfig, PassLimit,
    is_initialization_slow,
};
use crate::priors::{EmbeddingSpace, Priors, WordPrior};
use crate::runtime::cooperative::end_step;
use crate::runtime::ensure_available;

/// The run on a sample whose topics are shown while a large corpus is initialized.
const PREVIEW_ENTRIES: usize = 200_000;
const PREVIEW_PASSES: usize = 8;
/// For the small tables that an optimizer allocates infallibly.
const BYTES_PER_WORD: usize = 160;
/// A category claims the words whose boost is at least this multiple of their count.
const MIN_CLAIMING_BOOST: f32 = 0.25;
const MAX_UNCLAIMED_SHARE: f64 = 0.1;
const MIN_FREE_TOPICS: usize = 5;

#[derive(Clone)]
pub struct TrainingContext {
    pub state: Rc<JobState>,
    pub config: Rc<TrainingConfig>,
    /// The passages to fit.
    pub subset: CorpusSubset,
    /// Its boosts are scaled for the whole corpus.
    pub word_prior: Rc<WordPrior>,
    pub embedding_space: Option<Arc<EmbeddingSpace>>,
}

pub struct RunConfig<'a> {
    pub subset: &'a CorpusSubset,
    pub initialization: Initialization,
    pub pass_limit: PassLimit,
    pub stream_index: usize,
    /// `None` for a run that only prepares another, and reports no progress.
    pub position: Option<RunPosition>,
}

impl TrainingContext {
    pub async fn new(state: Rc<JobState>, config: TrainingConfig) -> Result<Self, TrainError> {
        let subset = config.create_subset()?;
        end_step().await;
        Self::with_subset(state, config, subset).await
    }

    pub async fn with_subset(
        state: Rc<JobState>,
        config: TrainingConfig,
        subset: CorpusSubset,
    ) -> Result<Self, TrainError> {
        let config = Rc::new(config);
        state.config.replace(Some(config.clone()));
        ensure_available(subset.word_count().saturating_mul(BYTES_PER_WORD))?;
        subset.frequencies();
        end_step().await;
        let word_prior = Rc::new(create_word_prior(&subset, &config).await?);
        let confined_seeds: Vec<_> = (config.named_topics.iter().enumerate())
            .filter(|(column, topic)| {
                config.record.is_confined(topic) && word_prior.is_seeded(*column)
            })
            .map(|(column, topic)| (column, &*topic.seeds))
            .collect();
        let embedding_space = EmbeddingSpace::fit(&subset, &confined_seeds).await?.map(Arc::new);
        Ok(Self { state, config, subset, word_prior, embedding_space })
    }

    /// Returns `topic_count`, or more if all those topics are seeded and leave part of the corpus without any.
    pub fn add_free_topics(&self, topic_count: usize) -> usize {
        if !(0..topic_count).all(|column| self.word_prior.is_seeded(column)) {
            return topic_count;
        }
        let vocabulary = self.subset.corpus().vocabulary();
        let (counts, strength) = (vocabulary.counts(), self.config.record.seed_strength);
        let mut unclaimed_counts = counts.to_vec();
        for cell in &self.word_prior.boosts {
            if cell.boost >= MIN_CLAIMING_BOOST * strength * counts[cell.word] as f32 {
                unclaimed_counts[cell.word] = 0;
            }
        }
        let [unclaimed, total] =
            [&unclaimed_counts[..], counts].map(|counts| counts.iter().sum::<u64>() as f64);
        if unclaimed <= MAX_UNCLAIMED_SHARE * total {
            return topic_count;
        }
        (topic_count + MIN_FREE_TOPICS.max(topic_count)).min(MAX_TOPICS)
    }

    /// The priors that a run on `subset` starts with.
    pub fn create_priors(
        &self,
        subset: &CorpusSubset,
        topic_count: usize,
    ) -> Result<Priors, TrainError> {
        let vocabulary = subset.corpus().vocabulary();
        let mut word = WordPrior::clone(&self.word_prior);
        word.scale_boosts(
            (subset.token_count() / vocabulary.counts().iter().sum::<u64>().max(1) as f64) as f32,
        );
        Ok(Priors { document: self.config.create_document_prior(topic_count)?, word })
    }

    /// Runs an optimizer to its end, and frees it.
    pub async fn run(&self, run: RunConfig<'_>) -> Result<Checkpoint, TrainError> {
        if !self.state.has_topics() && is_initialization_slow(&run.initialization, run.subset) {
            let topics = match &run.initialization {
                Initialization::Fresh(priors) => {
                    self.fit_preview(&run, priors.topic_count()).await?
                }
                Initialization::Topics(_, topics) => topics.try_clone()?,
            };
            self.set_checkpoint(
                topics,
                ConvergenceStatus { log_likelihood: f64::NAN, ..Default::default() },
            );
            end_step().await;
        }
        let optimizer = self.run_passes(run).await?;
        Ok(self.set_checkpoint(optimizer.compute_final_topics().await?, optimizer.get_status()))
    }

    /// Infers the passages as `Model::infer` does new ones, so that one text has one answer.
    pub async fn create_analysis(
        &self,
        (topics, status): Checkpoint,
    ) -> Result<Analysis, TrainError> {
        let passages = CovariatePassages::new(
            self.config.corpus.document_terms(),
            self.config.covariates.as_deref(),
        );
        // Results that were kept during training may have filled the memory. The topics are still worth having.
        let passage_topics =
            inference::infer(&topics.word_topics, &topics.priors.document, &passages)
                .await
                .map(Into::into)
                .unwrap_or_default();
        let model = self.config.create_model(topics.try_clone()?, status);
        Ok(Analysis { passage_topics, ..self.config.create_deferred_analysis(model) })
    }

    fn set_checkpoint(&self, topics: TopicParameters, status: ConvergenceStatus) -> Checkpoint {
        let checkpoint = (Rc::new(topics), status);
        self.state.optimizer.take();
        self.state.checkpoint.replace(Some(checkpoint.clone()));
        checkpoint
    }

    async fn fit_preview(
        &self,
        run: &RunConfig<'_>,
        topic_count: usize,
    ) -> Result<TopicParameters, TrainError> {
        let subset = &run.subset.sample(PREVIEW_ENTRIES.min(run.subset.entry_count() / 8))?;
        let preview = RunConfig {
            subset,
            initialization: Initialization::Fresh(self.create_priors(subset, topic_count)?),
            pass_limit: PassLimit::Exactly(PREVIEW_PASSES),
            stream_index: run.stream_index,
            position: None,
        };
        Ok(self.run_passes(preview).await?.get_current_topics()?)
    }

    async fn run_passes(&self, run: RunConfig<'_>) -> Result<Rc<Optimizer>, TrainError> {
        let topic_count = run.initialization.topic_count();
        let config = OptimizerConfig {
            pass_limit: run.pass_limit,
            random_seed: self.config.derive_random_seed(run.stream_index),
            accelerations: self.config.accelerations,
            embedding_space: self.embedding_space.clone(),
        };
        ensure_available(run.subset.word_count().saturating_mul(BYTES_PER_WORD))?;
        let optimizer = Optimizer::new(run.subset, run.initialization, config).await?;
        self.state.optimizer.replace(Some(Rc::new(optimizer)));
        self.state.checkpoint.take();
        loop {
            end_step().await;
            let optimizer = self
                .state
                .optimizer
                .borrow()
                .clone()
                .expect("only this loop removes the optimizer");
            if optimizer.is_finished() {
                return Ok(optimizer);
            }
            let moves = optimizer.find_split_merge_moves().await?;
            drop(optimizer);
            let mut slot = self.state.optimizer.borrow_mut();
            let optimizer =
                slot.as_mut().and_then(Rc::get_mut).expect("no reference outlives a step");
            if let Some(moves) = moves {
                optimizer.start_split_merge(&moves)?;
            } else if optimizer.step()?
                && let Some(position) = run.position
            {
                self.state.progress.borrow_mut().record_pass(
                    optimizer,
                    position,
                    topic_count,
                    self.config.max_passes,
                );
            }
        }
    }
}
