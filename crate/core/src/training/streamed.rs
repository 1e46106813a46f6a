//! The two ends of a mean-field job whose documents are not in memory: its start and its model.

use std::sync::Arc;

use super::config::TrainingConfig;
use super::context::TrainingContext;
use super::error::TrainError;
use super::job::Job;
use super::options::{TopicCount, TrainOptions};
use super::tasks::fit::fit_sample;
use crate::corpus::Corpus;
use crate::model::{Method, Model};
use crate::optimizers::ConvergenceMonitor;
use crate::optimizers::mean_field::{Driver, Parameters};

pub struct StreamedTraining {
    config: TrainingConfig,
    topic_count: usize,
}

impl StreamedTraining {
    /// `sample` has the whole corpus's vocabulary, and some of its documents.
    pub fn new(sample: Arc<Corpus>, options: &TrainOptions) -> Result<Self, TrainError> {
        if options.prevalence.is_some() || options.correlated {
            return Err(TrainError::NotStreamed);
        }
        let config = TrainingConfig::new(
            sample,
            &TrainOptions { method: Method::MeanField, ..options.clone() },
        )?;
        match config.topic_count {
            TopicCount::Exactly(topic_count) if config.restart_count == 1 => {
                Ok(Self { config, topic_count })
            }
            _ => Err(TrainError::NotStreamed),
        }
    }

    /// A driver for a corpus of `token_count` tokens, initialized by a short fit to the sample.
    pub fn start(&self, token_count: f64) -> Result<Driver, TrainError> {
        let (config, topic_count) = (self.config.clone(), self.topic_count);
        let job = Job::new(async move |state| {
            let context = TrainingContext::new(state, config).await?;
            fit_sample(&context, context.add_free_topics(topic_count), 0).await
        });
        let word_ranges = self.config.corpus.vocabulary().word_ranges();
        Ok(Driver::new(Parameters::from_topics(job.finish()?, word_ranges, token_count))?)
    }

    /// Whether to stop, given the bound of each pass so far.
    pub fn is_finished(&self, bounds: &[f64]) -> bool {
        bounds.len() >= self.config.max_passes
            || ConvergenceMonitor::mean_field(bounds).has_converged()
    }

    pub fn model(&self, driver: &Driver, bounds: &[f64]) -> Result<Model, TrainError> {
        Ok(self
            .config
            .create_model(driver.topics()?, ConvergenceMonitor::mean_field(bounds).get_status()))
    }
}
