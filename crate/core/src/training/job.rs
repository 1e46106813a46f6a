//! Work that advances in short steps, so that the caller schedules it.
//!
//! A job's body is an `async` block, which lets a sequence of runs read as plain code. It awaits
//! nothing but the ends of its own steps, and [`Job::step`] is its whole executor.

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::error::TrainError;
use super::job_state::JobState;
use super::progress::TrainProgress;

pub enum Step<T> {
    /// With progress, if the step ended a pass.
    Working(Option<TrainProgress>),
    Finished(T),
}

type JobFuture<T> = Pin<Box<dyn Future<Output = Result<T, TrainError>>>>;

pub struct Job<T> {
    pub(super) state: Rc<JobState>,
    future: Option<JobFuture<T>>,
}

impl<T> Job<T> {
    pub(super) fn new(
        body: impl AsyncFnOnce(Rc<JobState>) -> Result<T, TrainError> + 'static,
    ) -> Self {
        let state = Rc::new(JobState::default());
        Self { state: state.clone(), future: Some(Box::pin(async move { body(state).await })) }
    }

    pub fn step(&mut self) -> Result<Step<T>, TrainError> {
        let future = self.future.as_mut().ok_or(TrainError::Ended)?;
        match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => Ok(Step::Working(self.state.progress.borrow_mut().latest.take())),
            Poll::Ready(result) => {
                (self.future, self.state) = (None, Rc::default());
                result.map(Step::Finished)
            }
        }
    }

    /// Runs every remaining step.
    pub fn finish(mut self) -> Result<T, TrainError> {
        loop {
            if let Step::Finished(result) = self.step()? {
                return Ok(result);
            }
        }
    }
}
