//! One run of either method, from its initialization to its stopping rule.

use super::collapsed::{self, Collapsed, SplitMergeMove};
use super::convergence::{ConvergenceMonitor, ConvergenceStatus, PassLimit};
use super::initialization::{Initialization, OptimizerConfig};
use super::mean_field::MeanField;
use crate::corpus::{CorpusSubset, Passages};
use crate::math::LANES;
use crate::model::{Method, TopicParameters};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::{FRESH_VECTOR_COST, STEP_COST, block_on};
use crate::runtime::parallel::in_pool;

/// Whether [`Optimizer::new`] would take too long for a user who has asked to stop.
pub fn is_initialization_slow(initialization: &Initialization, subset: &CorpusSubset) -> bool {
    let vector_count =
        subset.passage_count() as u64 * initialization.topic_count().div_ceil(LANES) as u64;
    matches!(initialization, Initialization::Topics(Method::Collapsed, _))
        || collapsed::estimate_initialization_cost(subset) + vector_count * FRESH_VECTOR_COST
            > 3 * STEP_COST
}

enum State {
    Collapsed(Box<Collapsed>),
    MeanField(Box<MeanField>),
}

pub struct Optimizer {
    state: State,
    pass_limit: PassLimit,
    /// Convergence lowers it.
    last_pass: usize,
    has_converged: bool,
    /// Each pass's log-likelihood per token.
    scores: Vec<f64>,
}

impl Optimizer {
    pub async fn new(
        subset: &CorpusSubset,
        initialization: Initialization,
        config: OptimizerConfig,
    ) -> Result<Self, OutOfMemory> {
        let pass_limit = config.pass_limit;
        let state = match initialization {
            Initialization::Topics(Method::MeanField, topics) => {
                State::MeanField(Box::new(MeanField::new(subset, topics).await?))
            }
            initialization => {
                State::Collapsed(Box::new(Collapsed::new(subset, initialization, config).await?))
            }
        };

        Ok(Self {
            state,
            pass_limit,
            last_pass: pass_limit.max_passes(),
            has_converged: false,
            scores: Vec::new(),
        })
    }

    /// Runs a short part of a pass, and returns whether that ended the pass.
    #[inline(never)]
    pub fn step(&mut self) -> Result<bool, OutOfMemory> {
        let score = in_pool(|| match &mut self.state {
            State::Collapsed(state) => state.step(),
            State::MeanField(state) => state.step(),
        })?;
        self.scores.extend(score);
        if score.is_some() && !self.has_converged && self.create_monitor().has_converged() {
            self.mark_converged();
        }
        Ok(score.is_some())
    }

    /// Returns moves for [`Self::start_split_merge`], if a search is due after the last pass.
    pub async fn find_split_merge_moves(&self) -> Result<Option<Vec<SplitMergeMove>>, OutOfMemory> {
        match &self.state {
            State::Collapsed(state) => state.find_split_merge_moves().await,
            State::MeanField(_) => Ok(None),
        }
    }

    pub fn start_split_merge(&mut self, moves: &[SplitMergeMove]) -> Result<(), OutOfMemory> {
        match &mut self.state {
            State::Collapsed(state) => state.start_split_merge(moves),
            State::MeanField(_) => Ok(()),
        }
    }

    fn mark_converged(&mut self) {
        if matches!(&self.state, State::Collapsed(state) if state.has_pending_split_merge()) {
            return;
        }
        self.has_converged = true;
        if let PassLimit::UntilConverged { .. } = self.pass_limit {
            let cooldown_passes = match &mut self.state {
                State::Collapsed(state) => state.start_cooldown(),
                State::MeanField(_) => 0,
            };
            self.last_pass = self.last_pass.min(self.scores.len() + cooldown_passes);
        }
    }

    pub fn is_finished(&self) -> bool {
        self.scores.len() >= self.last_pass
    }

    pub fn estimate_remaining_passes(&self) -> usize {
        let max_remaining = self.last_pass - self.scores.len();
        if self.has_converged || matches!(self.pass_limit, PassLimit::Exactly(_)) {
            return max_remaining;
        }
        let mut remaining = self.create_monitor().estimate_remaining_passes().max(1);
        if self.method() == Method::Collapsed {
            remaining += collapsed::count_cooldown_passes(self.scores.len() + remaining);
        }
        remaining.min(max_remaining)
    }

    pub fn get_status(&self) -> ConvergenceStatus {
        ConvergenceStatus { converged: self.has_converged, ..self.create_monitor().get_status() }
    }

    pub fn method(&self) -> Method {
        match self.state {
            State::Collapsed(_) => Method::Collapsed,
            State::MeanField(_) => Method::MeanField,
        }
    }

    /// The topics as the last pass left them: quicker than [`Self::compute_final_topics`], and noisier.
    pub fn get_current_topics(&self) -> Result<TopicParameters, OutOfMemory> {
        in_pool(|| match &self.state {
            State::Collapsed(state) => state.get_current_topics(),
            State::MeanField(state) => state.get_current_topics(),
        })
    }

    /// Falls back to the current topics, which need less memory, if an allocation is refused.
    pub async fn compute_final_topics(&self) -> Result<TopicParameters, OutOfMemory> {
        if let State::Collapsed(state) = &self.state
            && let Ok(topics) = state.compute_final_topics().await
        {
            return Ok(topics);
        }
        self.get_current_topics()
    }

    /// The best topics that take no more than a step, for a user who has asked to stop.
    pub fn compute_topics_promptly(&self) -> Result<TopicParameters, OutOfMemory> {
        match &self.state {
            State::Collapsed(state) if state.pass_cost() <= STEP_COST => {
                block_on(self.compute_final_topics())
            }
            _ => self.get_current_topics(),
        }
    }

    fn create_monitor(&self) -> ConvergenceMonitor<'_> {
        match &self.state {
            State::Collapsed(state) => ConvergenceMonitor::collapsed(
                &self.scores,
                state.entry_count(),
                state.topic_count(),
                state.has_seeds(),
            ),
            State::MeanField(_) => ConvergenceMonitor::mean_field(&self.scores),
        }
    }
}
