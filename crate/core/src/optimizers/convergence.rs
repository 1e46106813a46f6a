//! The stopping rule.

/// Divided by the square root of the number of entries.
const TOLERANCE: f64 = 0.1;

/// The estimate for a run that has not yet shown how fast it converges.
pub const USUAL_PASSES: usize = 60;

#[derive(Clone, Copy, Debug)]
pub enum PassLimit {
    UntilConverged { max_passes: usize },
    Exactly(usize),
}

impl PassLimit {
    pub fn max_passes(self) -> usize {
        let (Self::UntilConverged { max_passes } | Self::Exactly(max_passes)) = self;
        max_passes
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ConvergenceStatus {
    pub passes: usize,
    pub converged: bool,
    pub log_likelihood: f64,
}

/// The score of each pass so far, in nats for each token.
pub struct ConvergenceMonitor<'a> {
    scores: &'a [f64],
    /// The passes whose mean is compared with that of as many before. The collapsed score is noisy.
    window: usize,
    /// The gain in a pass that no longer counts.
    tolerance: f64,
}

impl<'a> ConvergenceMonitor<'a> {
    /// The more entries there are, the smaller the gains that are real. With hundreds of topics a pass
    /// is expensive, and must gain more. With seeds, the score also rises as tokens move into boosted
    /// cells, which is no better fit.
    pub fn collapsed(
        scores: &'a [f64],
        entry_count: usize,
        topic_count: usize,
        has_seeds: bool,
    ) -> Self {
        let tolerance = (TOLERANCE / (entry_count as f64).sqrt()).clamp(3e-5, 3e-4)
            * (topic_count as f64 / 100.0).max(1.0)
            * if has_seeds { 2.0 } else { 1.0 };
        Self { scores, window: (scores.len() / 6).max(10), tolerance }
    }

    pub fn mean_field(scores: &'a [f64]) -> Self {
        Self { scores, window: 1, tolerance: 2e-4 }
    }

    pub fn has_converged(&self) -> bool {
        self.compute_recent_gain().is_some_and(|gain| gain < self.tolerance)
    }

    /// A guess, from gains that fall with the square of the passes.
    pub fn estimate_remaining_passes(&self) -> usize {
        let passes = self.scores.len();
        match self.compute_recent_gain() {
            Some(gain) if passes > 3 * self.window => {
                let end = (passes - self.window) as f64 * (gain.max(0.0) / self.tolerance).sqrt();
                (end as usize + self.window).saturating_sub(passes)
            }
            _ => USUAL_PASSES.saturating_sub(passes),
        }
    }

    pub fn get_status(&self) -> ConvergenceStatus {
        let log_likelihood = self.scores.last().copied().unwrap_or(f64::NAN);
        ConvergenceStatus {
            passes: self.scores.len(),
            converged: self.has_converged(),
            log_likelihood,
        }
    }

    fn compute_recent_gain(&self) -> Option<f64> {
        let recent = &self.scores[self.scores.len().checked_sub(2 * self.window)?..];
        let (before, after) = recent.split_at(self.window);
        Some((after.iter().sum::<f64>() - before.iter().sum::<f64>()) / self.window.pow(2) as f64)
    }
}
