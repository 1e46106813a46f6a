//! The regression against the textbook formulas, on dense n × n matrices.

use nalgebra::{DMatrix, DVector};

use super::intervals::adjust_p_values;
use super::regression::{Contrast, Regression};
use super::sample::{Sample, SampleOptions};
use crate::math::Matrix;
use crate::variables::{Variable, Variables};

struct Problem {
    design: DMatrix<f64>,
    response: DVector<f64>,
    clusters: Vec<f64>,
    weights: Vec<f64>,
}

impl Problem {
    /// Its columns are the intercept, a year, and indicators.
    fn generate(seed: u64, column_count: usize, cluster_count: usize) -> Self {
        let (mut random, row_count) = (fastrand::Rng::with_seed(seed), 60);
        let design = DMatrix::from_fn(row_count, column_count, |_, column| match column {
            0 => 1.0,
            1 => f64::from(random.u32(1990..2020)),
            _ => f64::from(random.f64() < 0.3),
        });
        let draw_cluster =
            |row: usize| if row < cluster_count { row } else { random.usize(..cluster_count) };
        let clusters = (0..row_count).map(draw_cluster).map(|cluster| cluster as f64).collect();
        let weights = (0..row_count).map(|_| 0.2 + 3.0 * random.f64()).collect();
        let response = DVector::from_fn(row_count, |_, _| f64::from(random.f32()));
        Self { design, response, clusters, weights }
    }

    fn estimate(&self, factors: &[f64]) -> Contrast {
        let row_count = self.response.len();
        let columns = [("cluster", &self.clusters), ("weights", &self.weights)]
            .map(|(name, values)| Variable::from_numbers(name, values.clone()).unwrap());
        let variables = Variables::new(row_count, columns.into(), Vec::new()).unwrap();
        let (cluster, weights) = (Some("cluster".into()), Some("weights".into()));
        let options = SampleOptions { cluster, weights, ..Default::default() };
        let rows = Vec::from_iter(0..row_count as u32);
        let sample = Sample::select(&options, &variables, &[], &rows, &|_| true).unwrap();
        let mut shares = Matrix::zeros(row_count, 1).unwrap();
        (0..row_count).for_each(|row| shares.row_mut(row)[0] = self.response[row] as f32);
        let write_row = |row: usize, values: &mut [f64]| {
            values.copy_from_slice(self.design.row(row).transpose().as_slice());
            Ok(())
        };
        let regression = Regression::fit(&shares, &sample, &sample.rows, factors.len(), &write_row);
        regression.unwrap().estimate_contrast(factors)
    }

    /// Returns the estimate, its variance and the degrees of freedom.
    fn estimate_densely(&self, factors: &[f64]) -> [f64; 3] {
        let row_count = self.response.len();
        let roots = DMatrix::from_diagonal(&DVector::from_vec(self.weights.clone()).map(f64::sqrt));
        let (design, response) = (&roots * &self.design, &roots * &self.response);
        let projection = design.clone().pseudo_inverse(1e-12).unwrap();
        let annihilator = DMatrix::identity(row_count, row_count) - &design * &projection;
        let influence = projection.transpose() * DVector::from_row_slice(factors);
        let cluster_count = self.clusters.iter().fold(0.0, |a: f64, &b| a.max(b)) as usize + 1;
        let mut scores = DMatrix::zeros(row_count, cluster_count);
        for cluster in 0..cluster_count {
            let rows =
                Vec::from_iter((0..row_count).filter(|&row| self.clusters[row] == cluster as f64));
            let columns = annihilator.select_columns(&rows);
            let mut eigen = columns.select_rows(&rows).symmetric_eigen();
            eigen
                .eigenvalues
                .apply(|value| *value = if *value > 1e-8 { value.powf(-0.5) } else { 0.0 });
            scores
                .set_column(cluster, &(columns * eigen.recompose() * influence.select_rows(&rows)));
        }
        let covariance = scores.transpose() * &scores;
        [
            influence.dot(&response),
            (scores.transpose() * response).norm_squared(),
            covariance.trace().powi(2) / covariance.norm_squared(),
        ]
    }

    fn assert_matches_dense(&self, factors: &[f64]) {
        let (found, [estimate, variance, degrees]) =
            (self.estimate(factors), self.estimate_densely(factors));
        assert!(
            (found.estimates[0] - estimate).abs() < 1e-4 * variance.sqrt(),
            "{found:?}, {estimate}"
        );
        assert!((found.variances[0] / variance - 1.0).abs() < 0.01, "{found:?}, {variance}");
        assert!((found.degrees_of_freedom / degrees - 1.0).abs() < 1e-3, "{found:?}, {degrees}");
    }
}

fn create_unit_vector(length: usize, index: usize) -> Vec<f64> {
    (0..length).map(|other| f64::from(other == index)).collect()
}

#[test]
fn estimates_variances_and_degrees_of_freedom_match_the_dense_formulas() {
    for (seed, (column_count, cluster_count)) in
        (0..).zip([(1, 60), (1, 3), (2, 8), (3, 60), (6, 5), (6, 25)])
    {
        let problem = Problem::generate(seed, column_count, cluster_count);
        for column in 0..column_count {
            problem.assert_matches_dense(&create_unit_vector(column_count, column));
        }
        problem.assert_matches_dense(&[1.0, 2005.0, 0.5, 0.0, 1.0, 0.0][..column_count]);
    }
}

#[test]
fn an_indicator_of_one_cluster_has_no_variance_and_leaves_the_slope_one() {
    let mut problem = Problem::generate(9, 3, 6);
    let indicator = DVector::from_fn(60, |row, _| f64::from(problem.clusters[row] == 2.0));
    problem.design.set_column(2, &indicator);
    let contrast = problem.estimate(&[0.0, 0.0, 1.0]);
    assert!(contrast.estimates[0].is_finite() && contrast.variances[0].is_nan());
    problem.assert_matches_dense(&[0.0, 1.0, 0.0]);
}

#[test]
fn p_values_are_adjusted_as_by_benjamini_and_hochberg() {
    let adjusted = adjust_p_values(&[0.04, f64::NAN, 0.01, 0.03, 0.5, 0.01]);
    assert!(adjusted[1].is_nan());
    for (index, expected) in [(0, 0.05), (2, 0.025), (3, 0.05), (4, 0.5), (5, 0.025)] {
        assert!((adjusted[index] - expected).abs() < 1e-12, "{adjusted:?}");
    }
}
