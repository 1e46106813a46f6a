use std::mem::MaybeUninit;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use wide::f32x4;

use super::{ColumnSums, LANES};
use crate::runtime::cooperative::{FRESH_VECTOR_COST, run_in_steps};
use crate::runtime::{OutOfMemory, parallel, try_with_capacity};

/// Fresh pages are slow to touch, so even filling and copying are worth sharing among threads.
const VECTORS_PER_TASK: usize = 1 << 15;
const ROWS_PER_TASK: usize = 512;

/// A row for each word or passage and a column for each topic.
///
/// Rows are padded with zeros to whole SIMD vectors, because kernels read a row at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    columns: usize,
    width: usize,
    vectors: Vec<f32x4>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Result<Self, OutOfMemory> {
        let mut zeros = Self::with_capacity(rows, columns)?;
        zeros.add_rows(rows, None);
        Ok(zeros)
    }

    /// As [`Self::zeros`], in steps.
    pub(crate) async fn zeros_in_steps(rows: usize, columns: usize) -> Result<Self, OutOfMemory> {
        Self::zeros_with_capacity(rows, rows, columns).await
    }

    /// As [`Self::zeros_in_steps`], with capacity for `row_capacity` rows.
    pub(crate) async fn zeros_with_capacity(
        rows: usize,
        row_capacity: usize,
        columns: usize,
    ) -> Result<Self, OutOfMemory> {
        let mut zeros = Self::with_capacity(row_capacity, columns)?;
        let cost = rows as u64 * zeros.width as u64 * FRESH_VECTOR_COST;
        let step = &mut |rows: Range<usize>| {
            zeros.add_rows(rows.len(), None);
            Ok(())
        };
        run_in_steps(rows, cost, step).await?;
        Ok(zeros)
    }

    pub fn from_row(values: &[f32]) -> Self {
        let vectors = super::padded(values);
        Self { columns: values.len(), width: vectors.len().max(1), vectors }
    }

    /// Returns a matrix of `column_count` columns to which column `k` is added at `new_columns[k]`.
    pub fn sum_columns_into(
        &self,
        new_columns: &[usize],
        column_count: usize,
    ) -> Result<Self, OutOfMemory> {
        let mut sums = Self::zeros(self.rows(), column_count)?;
        sums.update_rows(|row_index, row| {
            for (value, &column) in self.row(row_index).iter().zip(new_columns) {
                super::floats_mut(row)[column] += value;
            }
        });
        Ok(sums)
    }

    pub fn transpose(&self) -> Result<Self, OutOfMemory> {
        let mut transposed = Self::zeros(self.columns, self.rows())?;
        transposed.update_rows(|column, row| {
            for (row_index, cell) in super::floats_mut(row)[..self.rows()].iter_mut().enumerate() {
                *cell = self.row(row_index)[column];
            }
        });
        Ok(transposed)
    }

    /// Returns the product with the transpose of `other`: the dot product of each pair of rows.
    pub(crate) async fn multiply_transposed(&self, other: &Self) -> Result<Self, OutOfMemory> {
        let mut products = Self::zeros(self.rows(), other.rows())?;
        let cost = other.vectors.len() as u64;
        products
            .update_rows_in_steps(cost, &|index, row| {
                let products = &mut super::floats_mut(row)[..other.rows()];
                super::multiply_rows(&other.vectors, self.padded_row(index), products);
            })
            .await?;
        Ok(products)
    }

    /// As [`Self::update_rows`], for rows that each cost `row_cost`, in the units of `STEP_COST`.
    pub(crate) async fn update_rows_in_steps(
        &mut self,
        row_cost: u64,
        update: &(dyn Fn(usize, &mut [f32x4]) + Sync),
    ) -> Result<(), OutOfMemory> {
        let (row_count, width) = (self.rows(), self.width);
        let task_length = (VECTORS_PER_TASK as u64).div_ceil(row_cost.max(1)) as usize;
        let step = &mut |rows: Range<usize>| {
            let tasks =
                self.vectors[rows.start * width..rows.end * width].chunks_mut(task_length * width);
            parallel::for_each(tasks.zip(rows.step_by(task_length)), |(rows, first)| {
                rows.chunks_exact_mut(width)
                    .zip(first..)
                    .for_each(|(row, index)| update(index, row));
            });
            Ok(())
        };
        run_in_steps(row_count, row_count as u64 * row_cost, step).await
    }

    /// Multiplies the rows in `row_range` by one factor for each column.
    pub fn scale_columns(&mut self, row_range: Range<usize>, factors: &[f32]) {
        let (factors, width) = (super::padded(factors), self.width);
        let rows = &mut self.vectors[row_range.start * width..row_range.end * width];
        parallel::for_each(rows.chunks_mut(ROWS_PER_TASK * width), |rows| {
            for row in rows.chunks_exact_mut(width) {
                row.iter_mut().zip(&factors).for_each(|(cell, &factor)| *cell *= factor);
            }
        });
    }

    /// A copy that reports a refused allocation instead of aborting.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let mut copy = Self::with_capacity(self.rows(), self.columns)?;
        copy.add_rows(self.rows(), Some(self));
        Ok(copy)
    }

    /// An empty matrix with capacity for `rows` rows.
    fn with_capacity(rows: usize, columns: usize) -> Result<Self, OutOfMemory> {
        let width = columns.div_ceil(LANES).max(1);
        Ok(Self { columns, width, vectors: try_with_capacity(rows.saturating_mul(width))? })
    }

    /// Appends `rows` rows within the capacity: the same rows of `source`, or else zeros.
    #[inline(never)]
    fn add_rows(&mut self, rows: usize, source: Option<&Self>) {
        let (start, length) = (self.vectors.len(), rows * self.width);
        let chunks = self.vectors.spare_capacity_mut()[..length].chunks_mut(VECTORS_PER_TASK);
        parallel::for_each(chunks.zip((start..).step_by(VECTORS_PER_TASK)), |(chunk, first)| {
            match source {
                Some(source) => {
                    _ = chunk.write_copy_of_slice(&source.vectors[first..][..chunk.len()])
                }
                None => chunk.fill(MaybeUninit::new(f32x4::ZERO)),
            }
        });
        // SAFETY: the parts cover that length, and each has been written whole.
        unsafe { self.vectors.set_len(start + length) };
    }

    pub fn rows(&self) -> usize {
        self.vectors.len() / self.width
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Vectors in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &bytemuck::cast_slice(self.padded_row(row))[..self.columns]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let columns = self.columns;
        &mut bytemuck::cast_slice_mut(self.padded_row_mut(row))[..columns]
    }

    #[inline]
    pub fn padded_row(&self, row: usize) -> &[f32x4] {
        &self.vectors[row * self.width..][..self.width]
    }

    #[inline]
    pub fn padded_row_mut(&mut self, row: usize) -> &mut [f32x4] {
        &mut self.vectors[row * self.width..][..self.width]
    }

    /// Every padded row, one after another.
    pub fn vectors(&self) -> &[f32x4] {
        &self.vectors
    }

    pub fn vectors_mut(&mut self) -> &mut [f32x4] {
        &mut self.vectors
    }

    /// Each column's sum over some rows. It is the same at any number of threads.
    #[inline(never)]
    pub fn column_sums(&self, rows: Range<usize>) -> Vec<f64> {
        let rows = &self.vectors[rows.start * self.width..rows.end * self.width];
        let chunks = parallel::map(rows.chunks(self.width * 2048), |chunk| {
            let mut sums = ColumnSums::new(self.columns);
            chunk.chunks_exact(self.width).for_each(|row| sums.add(row));
            sums.finish()
        });
        ColumnSums::total(self.columns, chunks)
    }

    /// Returns the sum of the rows, each multiplied by the factor for its index.
    #[inline(never)]
    pub fn sum_scaled_rows(&self, get_factor: &dyn Fn(usize) -> f32) -> Vec<f64> {
        const ROWS_PER_BLOCK: usize = 16;
        let (mut sums, mut block) = (ColumnSums::new(self.columns), vec![f32x4::ZERO; self.width]);
        for rows in parallel::split_range(0..self.rows(), ROWS_PER_BLOCK) {
            block.fill(f32x4::ZERO);
            rows.for_each(|row| {
                super::add_scaled(&mut block, self.padded_row(row), get_factor(row))
            });
            sums.add(&block);
        }
        sums.finish()
    }

    /// Cuts the rows into consecutive blocks of the given sizes, for threads to own.
    pub fn split_mut(&mut self, rows: impl IntoIterator<Item = usize>) -> Vec<&mut [f32x4]> {
        let (width, mut rest) = (self.width, &mut self.vectors[..]);
        let take = |rows| rest.split_off_mut(..rows * width).expect("the blocks fit the matrix");
        rows.into_iter().map(take).collect()
    }

    /// Changes each padded row, given with its number, in parallel.
    pub fn update_rows(&mut self, update: impl Fn(usize, &mut [f32x4]) + Sync) {
        let width = self.width;
        let tasks = self.vectors.chunks_mut(ROWS_PER_TASK * width);
        parallel::for_each(tasks.zip((0..).step_by(ROWS_PER_TASK)), |(rows, first)| {
            rows.chunks_exact_mut(width)
                .zip(first..)
                .for_each(|(row, row_index)| update(row_index, row));
        });
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.columns, super::floats(&self.vectors)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (columns, values) = <(usize, Vec<f32>)>::deserialize(deserializer)?;
        let width = columns.div_ceil(LANES).max(1);
        if values.len() % width.saturating_mul(LANES) != 0 {
            return Err(serde::de::Error::custom("a matrix ends in the middle of a row"));
        }
        Ok(Self { columns, width, vectors: super::padded(&values) })
    }
}
