//! Splits the distinct passages of a corpus, so that copies of a text never straddle the split. A
//! model that has seen a copy of a test text is rewarded for memorizing, which favours many topics.

use crate::corpus::{
    CorpusSubset, CovariatePassages, DocumentTermMatrix, Passages, WordCount, count_tokens,
    hash_entries,
};
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, ensure_available, try_collect, try_filled};
use crate::training::error::TrainError;

const MAX_TEST_ENTRIES: usize = 100_000;
const MIN_FOLD_COUNT: usize = 10;
/// With fewer documents, passages are held out instead.
const MIN_DOCUMENTS: usize = 100;

pub struct HeldOutSplit {
    pub training: CorpusSubset,
    pub test: TestPassages,
}

/// Each passage is a document.
pub struct TestPassages {
    document_terms: DocumentTermMatrix,
    covariates: Option<Matrix>,
}

impl TestPassages {
    pub fn passages(&self) -> CovariatePassages<'_> {
        CovariatePassages::new(&self.document_terms, self.covariates.as_ref())
    }
}

/// Returns the folds of a cross-validation: as many as hold `entry_budget` entries, and at least 1.
/// Each holds out about a tenth of the documents.
pub fn split_held_out(
    subset: &CorpusSubset,
    entry_budget: usize,
) -> Result<Vec<HeldOutSplit>, TrainError> {
    let (distinct, keys) = deduplicate(subset)?;
    let mut ranked_keys = try_collect(keys.iter().copied())?;
    ranked_keys.sort_unstable();
    ranked_keys.dedup();
    let fold_count = (distinct.entry_count() / MAX_TEST_ENTRIES).max(MIN_FOLD_COUNT);
    let get_fold =
        |index: usize| ranked_keys.partition_point(|&key| key < keys[index]) % fold_count;
    let mut splits = Vec::new();
    for fold in 0..(entry_budget / distinct.entry_count()).clamp(1, fold_count) {
        let training = distinct.select(|index| get_fold(index) != fold)?;
        let test =
            collect_test_passages(&distinct.select(|index| get_fold(index) == fold)?, &training)?;
        if test.document_terms.passage_count() > 0 && training.passage_count() > 0 {
            splits.push(HeldOutSplit { training, test });
        }
    }
    if splits.is_empty() {
        return Err(TrainError::NothingToHoldOut {
            document_count: subset.corpus().document_terms().document_count(),
        });
    }
    Ok(splits)
}

/// Returns each distinct passage once, and for each a key that the passages of its document share.
fn deduplicate(subset: &CorpusSubset) -> Result<(CorpusSubset, Vec<u64>), OutOfMemory> {
    let document_terms = subset.corpus().document_terms();
    let document_count = document_terms.document_count();
    let document_hashes =
        try_collect((0..document_count).map(|index| hash_entries(document_terms.document(index))))?;
    let get_key = |index: usize| match document_count {
        ..MIN_DOCUMENTS => hash_entries(subset.passage(index)),
        _ => document_hashes[document_terms.document_of(subset.source_index(index))],
    };
    // Identical passages are adjacent in a subset.
    let is_first_copy =
        |index: usize| index == 0 || subset.passage(index) != subset.passage(index - 1);
    let distinct = subset.select(is_first_copy)?;
    let (mut keys, mut distinct_count) = (try_filled(u64::MAX, distinct.passage_count())?, 0);
    for index in 0..subset.passage_count() {
        distinct_count += usize::from(is_first_copy(index));
        keys[distinct_count - 1] = keys[distinct_count - 1].min(get_key(index));
    }
    Ok((distinct, keys))
}

/// Omits the words that `training` lacks, unless it lacks all of them. Only smoothing predicts those
/// words, and best in an empty topic.
fn collect_test_passages(
    held_out: &CorpusSubset,
    training: &CorpusSubset,
) -> Result<TestPassages, OutOfMemory> {
    ensure_available(
        32 * (held_out.entry_count() + held_out.passage_count()) + 48 * held_out.word_count(),
    )?;
    let is_known = |entry: &WordCount| training.frequencies()[entry.word.index()].passage_count > 0;
    let has_known_word = held_out.iter().flatten().any(is_known);
    let mut test = DocumentTermMatrix::default();
    let (source, mut documents) = (held_out.corpus().document_terms(), Vec::new());
    let mut covariates = None;
    for (index, passage) in held_out.iter().enumerate() {
        let entries: Vec<_> =
            passage.iter().copied().filter(|entry| is_known(entry) || !has_known_word).collect();
        if count_tokens(&entries) >= 2 {
            if let Some(values) = held_out.covariates(index) {
                let table = match &mut covariates {
                    Some(table) => table,
                    None => {
                        covariates.insert(Matrix::zeros(held_out.passage_count(), values.len())?)
                    }
                };
                table.row_mut(documents.len()).copy_from_slice(values);
            }
            test.push_document([&entries[..]]);
            documents.push(source.document_of(held_out.source_index(index)));
        }
    }
    if let Some(embeddings) = source.embeddings() {
        let rows = &mut documents.iter().map(|&document| (embeddings, document));
        test.embeddings = Some(embeddings.collect_rows(documents.len(), rows)?.into());
    }
    Ok(TestPassages { document_terms: test, covariates })
}
