//! Weighted least squares of every topic's share on one design, with cluster-robust variances.
//!
//! The variance is CR2 (Bell and McCaffrey 2002), which is HC2 when each document is a cluster, and
//! the degrees of freedom are theirs too. The design is held as an orthonormal basis Q.

use std::ops::Range;

use nalgebra::DMatrix;
use wide::f32x4;

use super::cluster_adjustment::adjust_basis;
use super::error::EffectError;
use super::sample::Sample;
use crate::math::{ColumnSums, Matrix, TopK, add_scaled, dot, padded};
use crate::runtime::{parallel, try_collect, try_with_capacity};

/// The degrees of freedom allow for the dependence among this many of the most influential
/// clusters. Where there are more, the rest change a t quantile by about 1% at most.
const MAX_PAIRED_CLUSTERS: usize = 64;
/// A contrast has no variance if more of it than this rests on what only one cluster shows.
const MAX_UNIDENTIFIED_PART: f64 = 0.01;

/// Writes the design's values for a document.
pub(super) type RowWriter<'a> = &'a dyn Fn(usize, &mut [f64]) -> Result<(), EffectError>;

pub(super) struct Regression {
    /// L⁻¹, where L Lᵀ = XᵀWX. It takes a row of the design to Q's coordinates.
    whitening: DMatrix<f64>,
    basis: Matrix,
    /// (I − H)^−½ Q, cluster by cluster.
    adjusted_basis: Matrix,
    /// For each column of Q, each topic's coefficient.
    coefficients: Vec<Vec<f64>>,
    residuals: Matrix,
    clusters: Vec<Range<usize>>,
    /// Unit vectors in Q's coordinates, along which one cluster determines the fit.
    unidentified_directions: Vec<Vec<f32x4>>,
}

/// A linear combination of the coefficients, for each topic.
#[derive(Debug)]
pub(super) struct Contrast {
    pub estimates: Vec<f64>,
    pub variances: Vec<f64>,
    /// NaN where the variances can't be estimated, and are NaN too.
    pub degrees_of_freedom: f64,
}

impl Regression {
    /// `rows` are some of the sample's, in its order. The design must have full rank in them.
    #[inline(never)]
    pub fn fit(
        shares: &Matrix,
        sample: &Sample,
        rows: &[u32],
        column_count: usize,
        write_row: RowWriter,
    ) -> Result<Self, EffectError> {
        let max_weight = rows.iter().map(|&row| sample.get_weight(row)).fold(0.0, f64::max);
        let roots =
            try_collect(rows.iter().map(|&row| (sample.get_weight(row) / max_weight).sqrt()))?;
        let mut values = vec![0.0; column_count];
        let mut gram = DMatrix::zeros(column_count, column_count);
        for (&row, root) in rows.iter().zip(&roots) {
            write_row(row as usize, &mut values)?;
            for (column, &value) in gram.as_mut_slice().chunks_exact_mut(column_count).zip(&values)
            {
                add_multiple(column, &values, value * root * root);
            }
        }
        let mut whitening = DMatrix::identity(column_count, column_count);
        nalgebra::Cholesky::new_unchecked(gram)
            .l_dirty()
            .solve_lower_triangular_unchecked_mut(&mut whitening);
        if !whitening.iter().all(|value: &f64| value.is_finite()) {
            return Err(EffectError::Overflow);
        }

        let mut basis = Matrix::zeros(rows.len(), column_count)?;
        let mut residuals = Matrix::zeros(rows.len(), shares.columns())?;
        let mut whitened = values.clone();
        for (index, (&row, &root)) in rows.iter().zip(&roots).enumerate() {
            write_row(row as usize, &mut values)?;
            whiten(&whitening, &values, &mut whitened);
            basis
                .row_mut(index)
                .iter_mut()
                .zip(&whitened)
                .for_each(|(cell, value)| *cell = (value * root) as f32);
            add_scaled(
                residuals.padded_row_mut(index),
                shares.padded_row(row as usize),
                root as f32,
            );
        }
        let coefficients = parallel::map(0..column_count, |column| {
            residuals.sum_scaled_rows(&|index| basis.row(index)[column])
        });
        let pad_negated =
            |values: &Vec<f64>| padded(&Vec::from_iter(values.iter().map(|&value| -value as f32)));
        let negated: Vec<_> = coefficients.iter().map(pad_negated).collect();
        residuals.update_rows(|index, row| {
            negated
                .iter()
                .zip(basis.row(index))
                .for_each(|(values, &factor)| add_scaled(row, values, factor));
        });

        let mut clusters: Vec<Range<usize>> = try_with_capacity(rows.len())?;
        for cluster in sample.split_clusters(rows) {
            let start = clusters.last().map_or(0, |previous| previous.end);
            clusters.push(start..start + cluster.len());
        }
        let (adjusted_basis, unidentified_directions) = adjust_basis(&basis, &clusters)?;
        Ok(Self {
            whitening,
            basis,
            adjusted_basis,
            coefficients,
            residuals,
            clusters,
            unidentified_directions,
        })
    }

    /// `factors` has one for each of the design's columns.
    #[inline(never)]
    pub fn estimate_contrast(&self, factors: &[f64]) -> Contrast {
        let topic_count = self.residuals.columns();
        let (mut whitened, mut estimates) = (factors.to_vec(), vec![0.0; topic_count]);
        whiten(&self.whitening, factors, &mut whitened);
        for (coefficients, &factor) in self.coefficients.iter().zip(&whitened) {
            add_multiple(&mut estimates, coefficients, factor);
        }
        let squared_length: f64 = whitened.iter().map(|value| value * value).sum();
        let normalize = |value: &f64| (value / squared_length.sqrt()) as f32;
        let direction = padded(&Vec::from_iter(whitened.iter().map(normalize)));
        let get_part = |other: &Vec<f32x4>| f64::from(dot(other, &direction)).powi(2);
        if self.unidentified_directions.iter().map(get_part).sum::<f64>() > MAX_UNIDENTIFIED_PART {
            let variances = vec![f64::NAN; topic_count];
            return Contrast { estimates, variances, degrees_of_freedom: f64::NAN };
        }

        let (mut squares, mut score) =
            (ColumnSums::new(topic_count), vec![f32x4::ZERO; self.residuals.width()]);
        let (mut influential, mut squared_parts) = (TopK::new(MAX_PAIRED_CLUSTERS), 0.0);
        for (cluster, rows) in self.clusters.iter().enumerate() {
            score.fill(f32x4::ZERO);
            let mut part = 0.0;
            for index in rows.clone() {
                let influence = dot(self.adjusted_basis.padded_row(index), &direction);
                add_scaled(&mut score, self.residuals.padded_row(index), influence);
                part += dot(self.basis.padded_row(index), &direction).powi(2);
            }
            score.iter_mut().for_each(|value| *value *= *value);
            squares.add(&score);
            influential.offer(part, cluster);
            squared_parts += f64::from(part).powi(2);
        }
        let mut variances = squares.finish();
        variances.iter_mut().for_each(|variance| *variance *= squared_length);
        let dependence = self.sum_dependence(influential, &direction);
        Contrast { estimates, variances, degrees_of_freedom: (squared_parts + dependence).recip() }
    }

    /// Returns the sum of the squared covariances between the scores of different `clusters`.
    fn sum_dependence(&self, clusters: TopK, direction: &[f32x4]) -> f64 {
        let (mut projections, mut total) = (Vec::<Vec<f32x4>>::new(), 0.0);
        for (_, cluster) in clusters.into_sorted() {
            let mut projection = vec![f32x4::ZERO; direction.len()];
            for index in self.clusters[cluster].clone() {
                let influence = dot(self.adjusted_basis.padded_row(index), direction);
                add_scaled(&mut projection, self.basis.padded_row(index), influence);
            }
            let get_square = |other: &Vec<f32x4>| f64::from(dot(other, &projection)).powi(2);
            total += 2.0 * projections.iter().map(get_square).sum::<f64>();
            projections.push(projection);
        }
        total
    }
}

fn whiten(whitening: &DMatrix<f64>, values: &[f64], whitened: &mut [f64]) {
    whitened.fill(0.0);
    for (column, &value) in whitening.as_slice().chunks_exact(values.len()).zip(values) {
        add_multiple(whitened, column, value);
    }
}

/// Most of a row of indicators is 0, and is skipped.
#[inline]
pub(super) fn add_multiple(target: &mut [f64], values: &[f64], factor: f64) {
    if factor != 0.0 {
        target.iter_mut().zip(values).for_each(|(target, value)| *target += factor * value);
    }
}
