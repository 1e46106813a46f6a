//! The weights of a linear classifier of documents.

use crate::corpus::WordId;
use crate::math::Matrix;
use crate::runtime::OutOfMemory;

/// A score for each class. `coding` defines the features, and fits the weights.
#[derive(Debug, PartialEq)]
pub struct LinearModel {
    /// A row for each class, and a column for each dense feature.
    pub dense_weights: Matrix,
    /// A row for each word, and a column for each class.
    pub word_weights: Matrix,
}

impl LinearModel {
    pub fn zeros(
        class_count: usize,
        dense_count: usize,
        word_count: usize,
    ) -> Result<Self, OutOfMemory> {
        Ok(Self {
            dense_weights: Matrix::zeros(class_count, dense_count)?,
            word_weights: Matrix::zeros(word_count, class_count)?,
        })
    }

    pub fn class_count(&self) -> usize {
        self.dense_weights.rows()
    }

    /// Returns the weights for a vocabulary of `word_count` words, in which word `w` is `new_ids[w]`.
    pub(super) fn remap_words(
        &self,
        new_ids: &[Option<WordId>],
        word_count: usize,
    ) -> Result<Self, OutOfMemory> {
        let mut word_weights = Matrix::zeros(word_count, self.class_count())?;
        for (word, new_id) in new_ids.iter().enumerate() {
            if let Some(new_id) = new_id {
                word_weights.row_mut(new_id.index()).copy_from_slice(self.word_weights.row(word));
            }
        }
        Ok(Self { dense_weights: self.dense_weights.try_clone()?, word_weights })
    }
}
