//! The state that a job shares with its future, so that a result can be taken between steps.

use std::cell::RefCell;
use std::rc::Rc;

use super::config::TrainingConfig;
use super::error::TrainError;
use super::progress::ProgressTracker;
use crate::model::{Analysis, Model, TopicParameters};
use crate::optimizers::{ConvergenceStatus, Optimizer};

pub type Checkpoint = (Rc<TopicParameters>, ConvergenceStatus);

#[derive(Default)]
pub struct JobState {
    pub config: RefCell<Option<Rc<TrainingConfig>>>,
    pub optimizer: RefCell<Option<Rc<Optimizer>>>,
    /// The latest topics, for the steps in which there is no optimizer.
    pub checkpoint: RefCell<Option<Checkpoint>>,
    /// The best restart that has finished, which is a better result than one in progress.
    pub best_restart: RefCell<Option<Checkpoint>>,
    /// The finished consensus, while its stability is measured.
    pub consensus: RefCell<Option<Checkpoint>>,
    pub progress: RefCell<ProgressTracker>,
}

impl JobState {
    pub fn has_topics(&self) -> bool {
        self.optimizer.borrow().is_some() || self.checkpoint.borrow().is_some()
    }

    /// The topics that are forming. The runs that only check a consensus are not shown.
    pub fn get_current_model(&self) -> Result<Model, TrainError> {
        let config = self.config.borrow().clone().ok_or(TrainError::Ended)?;
        if let Some((topics, status)) = &*self.consensus.borrow() {
            return Ok(config.create_model(topics.try_clone()?, *status));
        }
        if let Some(optimizer) = &*self.optimizer.borrow() {
            return Ok(config.create_model(optimizer.get_current_topics()?, optimizer.get_status()));
        }
        let (topics, status) = self.checkpoint.borrow().clone().ok_or(TrainError::Ended)?;
        Ok(config.create_model(topics.try_clone()?, status))
    }

    /// The best result so far. Its passages are inferred on first use.
    pub fn get_best_analysis(&self) -> Result<Analysis, TrainError> {
        let config = self.config.borrow().clone().ok_or(TrainError::Ended)?;
        if self.consensus.borrow().is_some() {
            return Ok(config.create_deferred_analysis(self.get_current_model()?));
        }
        let mut model = match (&*self.best_restart.borrow(), &*self.optimizer.borrow()) {
            (Some((topics, status)), _) => config.create_model(topics.try_clone()?, *status),
            (_, Some(optimizer)) => {
                config.create_model(optimizer.compute_topics_promptly()?, optimizer.get_status())
            }
            _ => self.get_current_model()?,
        };
        (model.training.starts, model.training.converged) = (1, false);
        Ok(config.create_deferred_analysis(model))
    }
}
