//! The Dirichlet prior on each passage's topic proportions (α).

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::bounds::clamp_learned_prior;
use super::embedding_prior::EmbeddingPrior;
use super::prevalence_design::PrevalenceDesign;
use super::structure::PriorStructure;
use crate::corpus::ExcludedWords;
use crate::math::{Matrix, compute_median};
use crate::runtime::OutOfMemory;

const TOKENS_PER_UNIT_OF_CONCENTRATION: f64 = 1000.0;
const MIN_CONCENTRATION_LIMIT: f64 = 0.4;
const EMBEDDED_SHARED_ALPHA: f32 = 0.01;

/// Which of a prior's values training may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PriorLearning {
    /// A value for each topic.
    #[default]
    Asymmetric,
    /// One value for all topics.
    Symmetric,
    Fixed,
}

/// The source of each passage's α. It is updated between passes; inner loops read [`AlphaRows`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DocumentPrior {
    /// One row of `alpha` for all passages.
    Shared { alpha: Matrix, learning: PriorLearning },
    /// A small fixed `alpha` for all passages, plus a part from each one's embedding. Streamed jobs,
    /// which serialize their priors, have no embeddings.
    #[serde(skip)]
    Embedded { alpha: Matrix, embedding_prior: EmbeddingPrior },
    /// One of the above, which variables and correlations shift between topics. `base` is its mean.
    #[serde(skip)]
    Structured { base: Box<Self>, structure: Arc<PriorStructure> },
}

/// A padded row of α for each passage. A `row_stride` of 0 gives all passages the same row.
#[derive(Clone, Copy, Debug)]
pub struct AlphaRows<'a> {
    pub values: &'a [f32x4],
    pub row_stride: usize,
}

impl<'a> AlphaRows<'a> {
    pub fn shared(values: &'a [f32x4]) -> Self {
        Self { values, row_stride: 0 }
    }

    /// Returns the `width` vectors of the passage at `passage_index`.
    #[inline(always)]
    pub fn row(&self, passage_index: usize, width: usize) -> &'a [f32x4] {
        &self.values[passage_index * self.row_stride..][..width]
    }

    /// Returns the rows of the passages from `passage_index` on.
    pub fn skip(&self, passage_index: usize) -> Self {
        Self { values: &self.values[passage_index * self.row_stride..], ..*self }
    }
}

impl DocumentPrior {
    pub fn shared(alpha: &[f32], learning: PriorLearning) -> Self {
        Self::Shared { alpha: Matrix::from_row(alpha), learning }
    }

    pub fn embedded(embedding_prior: EmbeddingPrior) -> Self {
        let alpha =
            Matrix::from_row(&vec![EMBEDDED_SHARED_ALPHA; embedding_prior.directions.rows()]);
        Self::Embedded { alpha, embedding_prior }
    }

    pub fn embedding_prior(&self) -> Option<&EmbeddingPrior> {
        match self {
            Self::Shared { .. } => None,
            Self::Embedded { embedding_prior, .. } => Some(embedding_prior),
            Self::Structured { base, .. } => base.embedding_prior(),
        }
    }

    /// This prior with the variables and the topics' correlations averaged out.
    pub fn base(&self) -> &Self {
        if let Self::Structured { base, .. } = self { base } else { self }
    }

    pub fn base_mut(&mut self) -> &mut Self {
        if let Self::Structured { base, .. } = self { base } else { self }
    }

    pub fn structure(&self) -> Option<&PriorStructure> {
        if let Self::Structured { structure, .. } = self { Some(structure) } else { None }
    }

    pub fn set_structure(&mut self, structure: PriorStructure) {
        *self = Self::Structured { base: self.base().clone().into(), structure: structure.into() };
    }

    pub fn prevalence_design(&self) -> Option<&Arc<PrevalenceDesign>> {
        self.structure()?.design.as_ref()
    }

    /// Removes the prevalence levels that may not be shared.
    pub fn redact(
        &mut self,
        excluded: &ExcludedWords,
        omits_rare_levels: bool,
    ) -> Result<(), OutOfMemory> {
        if let Some(structure) = self.structure() {
            self.set_structure(structure.redact(excluded, omits_rare_levels)?);
        }
        Ok(())
    }

    /// Returns `base` with the structure in which each topic is the mean of a group of (prior,
    /// column) members, weighted by their α.
    fn combine_structures(
        &self,
        mut base: Self,
        groups: &[Vec<(&Self, usize)>],
    ) -> Result<Self, OutOfMemory> {
        let Some(structure) = self.structure() else { return Ok(base) };
        let mut columns = vec![Vec::new(); base.topic_count()];
        for (columns, group) in columns.iter_mut().zip(groups) {
            columns.extend(group.iter().filter_map(|&(prior, column)| {
                Some((prior.structure()?, column, prior.shared_alpha()[column]))
            }));
        }
        base.set_structure(structure.combine(&columns)?);
        Ok(base)
    }

    fn list_own_columns(&self) -> Vec<Vec<(&Self, usize)>> {
        (0..self.topic_count()).map(|column| vec![(self, column)]).collect()
    }

    pub fn topic_count(&self) -> usize {
        self.shared_alpha().len()
    }

    pub fn learning(&self) -> PriorLearning {
        match self {
            Self::Shared { learning, .. } => *learning,
            Self::Embedded { .. } => PriorLearning::Fixed,
            Self::Structured { base, .. } => base.learning(),
        }
    }

    fn shared_row(&self) -> &Matrix {
        match self {
            Self::Shared { alpha, .. } | Self::Embedded { alpha, .. } => alpha,
            Self::Structured { base, .. } => base.shared_row(),
        }
    }

    /// The part of α that all passages have, before any structure shifts it.
    pub fn shared_alpha(&self) -> &[f32] {
        self.shared_row().row(0)
    }

    /// As [`Self::shared_alpha`], padded.
    pub fn padded_shared_alpha(&self) -> &[f32x4] {
        self.shared_row().vectors()
    }

    /// Returns the padded part of α that inferred counts leave out. A structure can take a topic's α
    /// almost to 0, so there it is none.
    pub fn compute_common_alpha(&self) -> Vec<f32x4> {
        let mut alpha = self.padded_shared_alpha().to_vec();
        if self.structure().is_some() {
            alpha.fill(f32x4::ZERO);
        }
        alpha
    }

    /// The sum of the shared part of α.
    pub fn concentration(&self) -> f64 {
        self.shared_alpha().iter().copied().map(f64::from).sum()
    }

    /// Rescales a learned `alpha` so that its sum is at most `max(token_count / 1000, 0.4)`. On very
    /// small corpora the maximum-likelihood estimate is large, which makes all proportions uniform.
    pub fn limit_concentration(&mut self, token_count: f64) {
        let limit = (token_count / TOKENS_PER_UNIT_OF_CONCENTRATION).max(MIN_CONCENTRATION_LIMIT);
        let excess = self.concentration() / limit;
        let Self::Shared { alpha, learning } = self.base_mut() else { return };
        if excess > 1.0 && *learning != PriorLearning::Fixed {
            alpha
                .row_mut(0)
                .iter_mut()
                .for_each(|alpha| *alpha = clamp_learned_prior(f64::from(*alpha) / excess));
        }
    }

    /// Follows a move in which topic `freed` joins `retained`, and then takes half of `split`.
    pub fn apply_split_merge(
        &mut self,
        retained: usize,
        freed: usize,
        split: usize,
    ) -> Result<(), OutOfMemory> {
        let mut groups = self.list_own_columns();
        groups[retained].push((self, freed));
        groups[freed] = groups[split].clone();
        *self = self.combine_structures(self.base().clone(), &groups)?;
        if let Self::Shared { alpha, learning: PriorLearning::Asymmetric } = self.base_mut() {
            let alpha = alpha.row_mut(0);
            alpha[retained] += alpha[freed];
            alpha[split] /= 2.0;
            alpha[freed] = alpha[split];
        }
        Ok(())
    }

    /// Returns the prior in which each topic has the mean α of a group of (prior, column) members.
    pub fn average(groups: &[Vec<(&Self, usize)>]) -> Result<Self, OutOfMemory> {
        groups[0][0].0.combine_structures(Self::average_bases(groups)?, groups)
    }

    fn average_bases(groups: &[Vec<(&Self, usize)>]) -> Result<Self, OutOfMemory> {
        let first = groups[0][0].0.base();
        let learning = match first.embedding_prior() {
            None => first.learning(),
            Some(embedding_prior) => {
                let directions = groups.iter().map(|group| {
                    let members = group.iter().filter_map(|&(prior, column)| {
                        Some(prior.embedding_prior()?.directions.padded_row(column))
                    });
                    members.collect()
                });
                return Ok(Self::embedded(
                    embedding_prior.combine(&directions.collect::<Vec<_>>())?,
                ));
            }
        };
        let average_group = |group: &Vec<(&Self, usize)>| {
            group.iter().map(|(prior, column)| prior.shared_alpha()[*column]).sum::<f32>()
                / group.len() as f32
        };
        Ok(match learning {
            PriorLearning::Asymmetric => {
                Self::shared(&groups.iter().map(average_group).collect::<Vec<_>>(), learning)
            }
            PriorLearning::Symmetric | PriorLearning::Fixed => first.clone(),
        })
    }

    /// Returns the prior of `topic_count` topics, of which the new ones have the median α. With
    /// embeddings they have `new_directions`, or none where those run out.
    pub fn extend_topics(
        &self,
        topic_count: usize,
        new_directions: &[&[f32x4]],
    ) -> Result<Self, OutOfMemory> {
        if let Self::Structured { base, .. } = self {
            let base = base.extend_topics(topic_count, new_directions)?;
            return self.combine_structures(base, &self.list_own_columns());
        }
        let mut extended = self.shared_alpha().to_vec();
        extended.resize(topic_count, compute_median(self.shared_alpha()));
        let Some(prior) = self.embedding_prior() else {
            return Ok(Self::shared(&extended, self.learning()));
        };
        let old_directions = prior.directions.vectors().chunks_exact(prior.directions.width());
        let mut groups: Vec<_> = old_directions
            .chain(new_directions.iter().copied())
            .map(|direction| vec![direction])
            .collect();
        groups.resize(topic_count, Vec::new());
        Ok(Self::embedded(prior.combine(&groups)?))
    }

    /// Undoes the sums that merging left in a prior that has one value for all topics.
    pub fn restore_symmetry(&mut self) {
        let Self::Shared { alpha, learning } = self.base_mut() else { return };
        if *learning != PriorLearning::Asymmetric {
            let value = alpha.row(0).iter().copied().fold(f32::MAX, f32::min);
            alpha.row_mut(0).fill(value);
        }
    }

    /// `table` is from `compute_alpha_table`.
    pub fn get_rows<'a>(&'a self, table: Option<&'a Matrix>) -> AlphaRows<'a> {
        match table {
            Some(table) => AlphaRows { values: table.vectors(), row_stride: table.width() },
            None => AlphaRows::shared(self.padded_shared_alpha()),
        }
    }

    /// Returns the prior of `topic_count` topics in which topic `k` has become `new_columns[k]`.
    /// Topics that share a column are summed, by the Dirichlet's aggregation property.
    pub fn remap_topics(
        &self,
        new_columns: &[usize],
        topic_count: usize,
    ) -> Result<Self, OutOfMemory> {
        if let Self::Structured { base, .. } = self {
            let mut groups = vec![Vec::new(); topic_count];
            new_columns.iter().enumerate().for_each(|(old, &new)| groups[new].push((self, old)));
            return self.combine_structures(base.remap_topics(new_columns, topic_count)?, &groups);
        }
        let mut summed = vec![0.0; topic_count];
        self.shared_alpha()
            .iter()
            .zip(new_columns)
            .for_each(|(alpha, &column)| summed[column] += alpha);
        let Some(prior) = self.embedding_prior() else {
            return Ok(Self::shared(&summed, self.learning()));
        };
        let mut groups = vec![Vec::new(); topic_count];
        new_columns
            .iter()
            .enumerate()
            .for_each(|(old, &new)| groups[new].push(prior.directions.padded_row(old)));
        Ok(Self::Embedded {
            alpha: Matrix::from_row(&summed),
            embedding_prior: prior.combine(&groups)?,
        })
    }
}
