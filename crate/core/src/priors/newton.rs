//! Newton-Raphson for the priors (Zhai et al. 2012, after Minka 2000).

use special::Gamma;
use statrs::function::gamma::{digamma, ln_gamma};

use super::bounds::{MAX_LEARNED_PRIOR, MIN_LEARNED_PRIOR};
use super::document_prior::{DocumentPrior, PriorLearning};

const MAX_STEPS: usize = 100;
const MAX_HALVINGS: usize = 30;

/// Maximizes the bound over α, given Σ_d E[ln θ_dk] for each topic over `passage_count` passages.
/// Returns the terms of the bound that hold α, at its value before the update.
pub fn update_document_prior(
    prior: &mut DocumentPrior,
    log_proportion_sums: &[f64],
    passage_count: f64,
) -> f64 {
    // Where α differs by passage, the mappers have summed its terms.
    let DocumentPrior::Shared { alpha: row, learning } = prior else { return 0.0 };
    let alpha: Vec<f64> = row.row(0).iter().map(|&alpha| alpha.into()).collect();
    let bound_terms = compute_alpha_terms(&alpha, log_proportion_sums, passage_count);
    let learned = match learning {
        // With one topic, the bound is the same at any α.
        _ if alpha.len() == 1 => alpha,
        PriorLearning::Fixed => alpha,
        PriorLearning::Asymmetric => {
            estimate_asymmetric_alpha(alpha, log_proportion_sums, passage_count)
        }
        PriorLearning::Symmetric => {
            let prior = SharedPrior {
                cell_count: alpha.len() as f64,
                distributions: vec![(passage_count, 0.0)],
                boosts: Vec::new(),
                log_sum: log_proportion_sums.iter().sum(),
            };
            vec![prior.estimate(alpha[0]); alpha.len()]
        }
    };
    row.row_mut(0).iter_mut().zip(learned).for_each(|(alpha, learned)| *alpha = learned as f32);
    bound_terms
}

/// The α that maximises the bound, given Σ_d E[ln θ_dk] for each topic over that many documents.
/// The Hessian is diagonal plus a constant, so a step takes O(K).
fn estimate_asymmetric_alpha(
    alpha: Vec<f64>,
    log_proportion_sums: &[f64],
    passage_count: f64,
) -> Vec<f64> {
    maximize(
        alpha,
        |alpha| compute_alpha_terms(alpha, log_proportion_sums, passage_count),
        |alpha| {
            let total: f64 = alpha.iter().sum();
            let slope = |(&a, log_proportion_sum)| {
                digamma(total) - digamma(a) + log_proportion_sum / passage_count
            };
            let gradient: Vec<f64> = alpha.iter().zip(log_proportion_sums).map(slope).collect();
            // A value that rests on a limit, and pushes against it, stays out of the step.
            let inverse_curvature = |(&a, &slope): (&f64, &f64)| {
                let is_at_bound =
                    if slope < 0.0 { a <= MIN_LEARNED_PRIOR } else { a >= MAX_LEARNED_PRIOR };
                if is_at_bound { 0.0 } else { a.trigamma().recip() }
            };
            let inverse_curvatures: Vec<f64> =
                alpha.iter().zip(&gradient).map(inverse_curvature).collect();
            let weighted_gradient: f64 = gradient
                .iter()
                .zip(&inverse_curvatures)
                .map(|(slope, inverse_curvature)| slope * inverse_curvature)
                .sum();
            let shared = weighted_gradient
                / (total.trigamma().recip() - inverse_curvatures.iter().sum::<f64>());
            gradient
                .iter()
                .zip(&inverse_curvatures)
                .map(|(slope, inverse_curvature)| (slope + shared) * inverse_curvature)
                .collect()
        },
    )
}

/// The terms of the bound that hold α.
fn compute_alpha_terms(alpha: &[f64], log_proportion_sums: &[f64], passage_count: f64) -> f64 {
    let log_norm = ln_gamma(alpha.iter().sum()) - alpha.iter().map(|&a| ln_gamma(a)).sum::<f64>();
    passage_count * log_norm
        + alpha
            .iter()
            .zip(log_proportion_sums)
            .map(|(a, log_proportion_sum)| a * log_proportion_sum)
            .sum::<f64>()
}

/// Dirichlet distributions whose cells all have one prior value, but for a few that are boosted.
/// This is symmetric α, over documents, and a language's η, over topics.
pub struct SharedPrior {
    /// Cells in each distribution.
    pub cell_count: f64,
    /// How many distributions have each sum of boosts.
    pub distributions: Vec<(f64, f64)>,
    /// Every boosted cell's boost.
    pub boosts: Vec<f64>,
    /// The sum of E[ln p] over all cells.
    pub log_sum: f64,
}

impl SharedPrior {
    /// The terms of the bound that hold the shared value.
    pub fn compute_terms(&self, value: f64) -> f64 {
        self.derivative(value, ln_gamma, 0) + value * self.log_sum
    }

    pub fn estimate(&self, start: f64) -> f64 {
        let step = |value: &[f64]| {
            let slope = self.derivative(value[0], digamma, 1) + self.log_sum;
            vec![slope / self.derivative(value[0], |x| x.trigamma(), 2).abs()]
        };
        maximize(vec![start], |value| self.compute_terms(value[0]), step)[0]
    }

    /// A derivative of the log-normalisers, given that derivative of ln Γ.
    fn derivative(&self, value: f64, of_ln_gamma: fn(f64) -> f64, order: i32) -> f64 {
        let all_cells =
            self.cell_count * self.distributions.iter().map(|(count, _)| count).sum::<f64>();
        let totals = self
            .distributions
            .iter()
            .map(|(count, boosts)| count * of_ln_gamma(self.cell_count * value + boosts));
        let boosted = self.boosts.iter().map(|boost| of_ln_gamma(value + boost));
        self.cell_count.powi(order) * totals.sum::<f64>()
            - boosted.sum::<f64>()
            - (all_cells - self.boosts.len() as f64) * of_ln_gamma(value)
    }
}

/// Takes Newton steps, each shortened until it keeps the values positive and raises the objective.
fn maximize(
    mut values: Vec<f64>,
    objective: impl Fn(&[f64]) -> f64,
    step: impl Fn(&[f64]) -> Vec<f64>,
) -> Vec<f64> {
    let mut objective_value = objective(&values);
    for _ in 0..MAX_STEPS {
        let step = step(&values);
        let improvement = (0..MAX_HALVINGS as i32).find_map(|halvings| {
            let advance = |(value, step): (&f64, &f64)| {
                (value + step * 0.5_f64.powi(halvings))
                    .max(value / 10.0)
                    .clamp(MIN_LEARNED_PRIOR, MAX_LEARNED_PRIOR)
            };
            let new_values: Vec<f64> = values.iter().zip(&step).map(advance).collect();
            let new_value = objective(&new_values);
            (step.iter().all(|step| step.is_finite()) && new_value > objective_value)
                .then_some((new_values, new_value))
        });
        let Some((new_values, new_value)) = improvement else { break };
        let has_converged =
            new_values.iter().zip(&values).all(|(new, old)| (new / old - 1.0).abs() < 1e-8);
        (values, objective_value) = (new_values, new_value);
        if has_converged {
            break;
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn newton_recovers_asymmetric_alpha_from_distant_start() {
        let known = [0.003, 0.05, 0.4, 1.5, 7.0];
        let total: f64 = known.iter().sum();
        let log_proportion_sums = known.map(|a| 1000.0 * (digamma(a) - digamma(total)));
        for start in [1e-3, 1.0, 50.0] {
            let found = estimate_asymmetric_alpha(vec![start; 5], &log_proportion_sums, 1000.0);
            for (found, known) in found.iter().zip(known) {
                assert!((found / known - 1.0).abs() < 1e-5, "{found} for {known}, from {start}");
            }
        }
    }

    #[test]
    fn recovers_a_known_symmetric_alpha() {
        let prior = SharedPrior {
            cell_count: 5.0,
            distributions: vec![(2246.0, 0.0)],
            boosts: Vec::new(),
            log_sum: -40_100.919_239_890_8,
        };
        for start in [1e-3, 0.1, 100.0] {
            assert!((prior.estimate(start) - 0.295_854_813_1).abs() < 1e-7);
        }
    }

    #[test]
    fn recovers_a_known_eta_beneath_seeds() {
        let (eta, cell_count, boost) = (0.07, 300.0, 25.0);
        let log_sum = (cell_count - 1.0) * digamma(eta) + digamma(eta + boost)
            - cell_count * digamma(cell_count * eta + boost)
            + cell_count * (digamma(eta) - digamma(cell_count * eta));
        let prior = SharedPrior {
            cell_count,
            distributions: vec![(1.0, boost), (1.0, 0.0)],
            boosts: vec![boost],
            log_sum,
        };
        assert!((prior.estimate(1.0) / eta - 1.0).abs() < 1e-5);
    }
}
