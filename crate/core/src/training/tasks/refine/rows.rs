//! The documents' rows across a refinement.

use foldhash::HashMap;
use serde::Serialize;

use crate::corpus::{CorpusSubset, Passages, hash_covariates, hash_passage};
use crate::math::Matrix;
use crate::model::Analysis;
use crate::runtime::{OutOfMemory, ensure_available};

/// A document whose top topic a refinement changed. An id is −1 for a document without words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Reassignment {
    pub document: usize,
    pub from: i32,
    pub to: i32,
}

/// Completes the deferred `refined`. Keeps the counts of every passage that is unchanged, and infers those of the others.
pub async fn carry_rows(
    previous: &Analysis,
    refined: Analysis,
    new_columns: &[usize],
) -> Result<Analysis, OutOfMemory> {
    let Analysis { model, corpus, covariates, .. } = &refined;
    let (old_terms, new_terms) = (previous.corpus.document_terms(), corpus.document_terms());
    let mut counts = Matrix::zeros_in_steps(new_terms.passage_count(), model.topics.len()).await?;
    // Old passages can only lose words.
    let is_unchanged = |index: usize| {
        index < old_terms.passage_count()
            && old_terms.passage(index).len() == new_terms.passage(index).len()
    };
    let changed =
        CorpusSubset::from_filter_with_empty(corpus.clone(), |index| !is_unchanged(index))?
            .with_covariates(covariates.clone())?;
    let inferred = model.infer_in_steps(&changed).await?;
    ensure_available(changed.passage_count().saturating_mul(64))?;
    let mut changed_by_hash = HashMap::<u64, Vec<usize>>::default();
    for index in 0..changed.passage_count() {
        counts.row_mut(changed.source_index(index)).copy_from_slice(inferred.row(index));
        changed_by_hash
            .entry(compute_key(&changed, index))
            .or_default()
            .push(changed.source_index(index));
    }
    for index in (0..old_terms.passage_count()).filter(|&index| is_unchanged(index)) {
        // A copy of an old text gets that text's row, even where new topics would now compete for it.
        let copies =
            changed_by_hash.remove(&compute_key(&refined.passages(), index)).unwrap_or_default();
        for target in copies.into_iter().chain([index]) {
            let row = counts.row_mut(target);
            row.fill(0.0);
            previous
                .passage_topics
                .row(index)
                .iter()
                .zip(new_columns)
                .for_each(|(count, &column)| row[column] += count);
        }
    }
    Ok(Analysis { passage_topics: counts.into(), ..refined })
}

fn compute_key(passages: &dyn Passages, index: usize) -> u64 {
    hash_passage(passages, index) ^ hash_covariates(passages, index)
}

pub fn list_top_topics(analysis: &Analysis) -> Result<Vec<i32>, OutOfMemory> {
    let rows = analysis.topic_proportions(false);
    ensure_available(rows.all().len().saturating_mul(128))?;
    Ok(rows.find_top_topics(rows.all()).top)
}

/// A document that only follows its topic into a merge is not reassigned. `successors` is indexed
/// by the old ids.
pub fn find_reassignments(
    old_ids: &[i32],
    refined: &Analysis,
    successors: &[u32],
) -> Result<Vec<Reassignment>, OutOfMemory> {
    let rows = old_ids.iter().zip(list_top_topics(refined)?).enumerate();
    let rows = rows.map(|(document, (&from, to))| Reassignment { document, from, to });
    let find_successor = |id: i32| successors.get(id as usize).map_or(id, |&id| id as i32);
    Ok(rows.filter(|row| find_successor(row.from) != row.to).collect())
}
