//! The posterior mode of a passage's factors, given its topic counts.

use wide::f32x4;

use super::fixed_point::write_prior_draws;
use super::structure::PriorStructure;
use crate::math::{Matrix, add_scaled, dot, multiply_rows, scale, sum};

pub const MAX_FACTORS: usize = 8;
const ITERATIONS: usize = 3;
/// The most that one iteration changes a topic's ln α.
const MAX_STEP: f32 = 2.0;

/// Scratch space for one passage after another.
pub(super) struct FactorSolver<'a> {
    loadings: &'a Matrix,
    /// Four rows.
    scratch: Vec<f32x4>,
}

impl<'a> FactorSolver<'a> {
    pub fn new(loadings: &'a Matrix) -> Self {
        Self { loadings, scratch: vec![f32x4::ZERO; 4 * loadings.width()] }
    }

    /// Shifts `alpha` by the factors that maximize the multinomial likelihood of the passage's
    /// draws under their standard normal prior. It is gradient ascent, with Newton's step length.
    #[inline(never)]
    pub fn shift_alpha(&mut self, counts: &[f32x4], alpha: &mut [f32x4]) {
        let (loadings, width) = (self.loadings, alpha.len());
        let (draws, rest) = self.scratch.split_at_mut(width);
        let (expected, rest) = rest.split_at_mut(width);
        let (change, unshifted) = rest.split_at_mut(width);
        write_prior_draws(alpha, counts, draws);
        unshifted.copy_from_slice(alpha);
        let (total, mut scores, mut gradient) =
            (sum(draws), [0.0; MAX_FACTORS], [0.0; MAX_FACTORS]);
        let (scores, gradient) = (&mut scores[..loadings.rows()], &mut gradient[..loadings.rows()]);
        for _ in 0..ITERATIONS {
            expected.copy_from_slice(alpha);
            scale(expected, total / sum(alpha));
            change.copy_from_slice(draws);
            add_scaled(change, expected, -1.0);
            multiply_rows(loadings.vectors(), change, gradient);
            change.fill(f32x4::ZERO);
            let mut squared_length = 0.0;
            for (factor, (slope, score)) in gradient.iter_mut().zip(&*scores).enumerate() {
                *slope -= score;
                squared_length += *slope * *slope;
                add_scaled(change, loadings.padded_row(factor), *slope);
            }
            if squared_length < 1e-8 {
                break;
            }
            let (mut squares, mut largest) = (f32x4::ZERO, f32x4::ZERO);
            for (&change, &expected) in change.iter().zip(&*expected) {
                squares += expected * change * change;
                largest = largest.fast_max(change.abs());
            }
            let curvature = (squares.reduce_add() - dot(expected, change).powi(2) / total).max(0.0);
            let largest = largest.to_array().into_iter().fold(0.0, f32::max);
            let length = (squared_length / (squared_length + curvature)).min(MAX_STEP / largest);
            scores.iter_mut().zip(&*gradient).for_each(|(score, slope)| *score += length * slope);
            alpha.copy_from_slice(unshifted);
            PriorStructure::shift_alpha(loadings, scores, alpha, change);
        }
    }
}
