//! The documents of a comparison, with their clusters and weights.

use serde::Serialize;

use super::error::EffectError;
use crate::model::QueryError;
use crate::runtime::{try_collect, try_filled};
use crate::variables::{MissingCount, Variables};

#[derive(Clone, Debug)]
pub struct SampleOptions {
    /// The variable whose equal values mark documents that are not independent.
    pub cluster: Option<String>,
    /// The variable that holds sampling weights.
    pub weights: Option<String>,
    pub confidence: f64,
    /// The documents to include. By default, all.
    pub among: Option<Vec<u32>>,
}

impl Default for SampleOptions {
    fn default() -> Self {
        Self { cluster: None, weights: None, confidence: 0.95, among: None }
    }
}

/// Which of the documents that were asked for are used.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EffectSample {
    pub documents: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clusters: Option<usize>,
    /// Those that lack a value or words, or have weight 0.
    pub dropped: usize,
    /// Those that have every value, but no word that the model knows.
    pub without_words: usize,
    pub missing: Vec<MissingCount>,
}

pub(super) struct Sample<'a> {
    /// In order of cluster.
    pub rows: Vec<u32>,
    pub summary: EffectSample,
    /// For every document.
    clusters: Option<Vec<u32>>,
    weights: Option<&'a [f64]>,
}

impl SampleOptions {
    /// Validates `among`, and returns its distinct rows in order.
    pub(super) fn list_rows(&self, document_count: usize) -> Result<Vec<u32>, EffectError> {
        let mut is_included = try_filled(self.among.is_none(), document_count)?;
        for &row in self.among.iter().flatten() {
            let create_error = || {
                QueryError::invalid("each of among", format!("a row below {document_count}"), row)
            };
            *is_included.get_mut(row as usize).ok_or_else(create_error)? = true;
        }
        let mut rows = try_collect(0..document_count as u32)?;
        rows.retain(|&row| is_included[row as usize]);
        Ok(rows)
    }
}

impl<'a> Sample<'a> {
    /// Keeps those of `rows` that have words, a positive weight, a cluster and each of `names`.
    pub fn select(
        options: &SampleOptions,
        variables: &'a Variables,
        names: &[&str],
        rows: &[u32],
        has_words: &dyn Fn(usize) -> bool,
    ) -> Result<Self, EffectError> {
        let SampleOptions { cluster, weights, confidence, .. } = options;
        if !(0.5..=0.9999).contains(confidence) {
            return Err(QueryError::invalid("confidence", "from 0.5 to 0.9999", confidence).into());
        }
        let mut names = names.to_vec();
        names.extend([cluster, weights].into_iter().flatten().map(String::as_str));
        let (asked_count, selection) = (rows.len(), variables.select_complete_rows(&names, rows)?);
        let (complete_count, mut rows) = (selection.rows.len(), selection.rows);
        rows.retain(|&row| has_words(row as usize));
        let without_words = complete_count - rows.len();

        let mut weights = None;
        if let Some(name) = &options.weights {
            let values = *weights.insert(variables.get(name)?.get_numbers()?);
            if let Some(&row) = rows.iter().find(|&&row| values[row as usize] < 0.0) {
                let problem =
                    format!("has the negative weight {} in row {row}", values[row as usize]);
                return Err(EffectError::invalid_variable(name, problem));
            }
            rows.retain(|&row| values[row as usize] > 0.0);
        }
        let clusters = match cluster {
            Some(name) => Some(variables.get(name)?.to_factor()?.codes),
            None => None,
        };
        let summary = EffectSample {
            documents: rows.len(),
            clusters: None,
            dropped: asked_count - rows.len(),
            without_words,
            missing: selection.missing,
        };
        let mut sample = Self { rows: Vec::new(), summary, clusters, weights };
        sample.sort_by_cluster(&mut rows);
        sample.summary.clusters = cluster.as_ref().map(|_| sample.split_clusters(&rows).count());
        Ok(Self { rows, ..sample })
    }

    pub fn sort_by_cluster(&self, rows: &mut [u32]) {
        rows.sort_unstable_by_key(|&row| (self.get_cluster(row), row));
    }

    /// `rows` are in order of cluster.
    pub fn split_clusters<'r>(&self, rows: &'r [u32]) -> impl Iterator<Item = &'r [u32]> {
        rows.chunk_by(|&a, &b| self.get_cluster(a) == self.get_cluster(b))
    }

    /// Without clusters, each document is its own.
    fn get_cluster(&self, row: u32) -> u32 {
        self.clusters.as_ref().map_or(row, |clusters| clusters[row as usize])
    }

    pub fn get_weight(&self, row: u32) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row as usize])
    }
}
