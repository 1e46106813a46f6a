//! The passages that a training run sees, in an order that depends on their content alone.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::corpus::{Corpus, DocumentTermMatrix, Embedding, WordCount};
use crate::math::{Matrix, random_stream};
use crate::runtime::{OutOfMemory, parallel, try_collect, try_with_capacity};

/// Random access to the entries of some passages.
pub trait Passages: Sync {
    fn passage_count(&self) -> usize;
    fn passage(&self, passage_index: usize) -> &[WordCount];
    fn entry_count(&self) -> usize;
    /// The embedding of the passage's document.
    fn embedding(&self, passage_index: usize) -> Option<Embedding<'_>>;
    /// The prevalence covariates of the passage's document, unless it has a missing value.
    fn covariates(&self, _passage_index: usize) -> Option<&[f32]> {
        None
    }
}

/// A row whose intercept is 0 stands for a missing value.
pub(super) fn get_covariates(covariates: &Matrix, document: usize) -> Option<&[f32]> {
    Some(covariates.row(document)).filter(|row| row[0] != 0.0)
}

impl Passages for DocumentTermMatrix {
    fn passage_count(&self) -> usize {
        self.passage_count()
    }

    fn passage(&self, passage_index: usize) -> &[WordCount] {
        self.passage(passage_index)
    }

    fn entry_count(&self) -> usize {
        self.entries().len()
    }

    fn embedding(&self, passage_index: usize) -> Option<Embedding<'_>> {
        self.embeddings()?.get(self.document_of(passage_index))
    }
}

/// A hash that is the same on every platform and in every release, since results depend on it.
pub fn hash_entries(entries: &[WordCount]) -> u64 {
    entries
        .iter()
        .map(|entry| u64::from(entry.count) << 32 | u64::from(entry.word.0))
        .fold(0, mix_hash)
}

/// As [`hash_entries`], with the passage's embedding if it has one.
pub fn hash_passage(passages: &dyn Passages, passage_index: usize) -> u64 {
    let values = passages.embedding(passage_index).map_or(&[][..], |embedding| embedding.values);
    values
        .iter()
        .map(|&value| value as u64)
        .fold(hash_entries(passages.passage(passage_index)), mix_hash)
}

/// It is 0 for a passage without covariates.
pub fn hash_covariates(passages: &dyn Passages, passage_index: usize) -> u64 {
    let values = passages.covariates(passage_index).unwrap_or_default();
    values.iter().map(|value| u64::from(value.to_bits())).fold(0, mix_hash)
}

fn mix_hash(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub fn count_tokens(entries: &[WordCount]) -> u64 {
    entries.iter().map(|entry| u64::from(entry.count)).sum()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct WordFrequency {
    pub token_count: f64,
    pub passage_count: u32,
}

/// Non-empty passages of a corpus, sorted by their hashes. The order of the input's rows therefore
/// has no effect on training, and a file sorted by subject or date is shuffled.
#[derive(Clone)]
pub struct CorpusSubset {
    corpus: Arc<Corpus>,
    source_indices: Arc<Vec<u32>>,
    /// With the document of each passage of the corpus.
    covariates: Option<(Arc<Matrix>, Arc<Vec<u32>>)>,
    entry_count: usize,
    frequencies: Arc<OnceLock<Vec<WordFrequency>>>,
}

impl Passages for CorpusSubset {
    fn passage_count(&self) -> usize {
        self.source_indices.len()
    }

    #[inline]
    fn passage(&self, passage_index: usize) -> &[WordCount] {
        self.corpus.document_terms().passage(self.source_index(passage_index))
    }

    fn entry_count(&self) -> usize {
        self.entry_count
    }

    fn embedding(&self, passage_index: usize) -> Option<Embedding<'_>> {
        self.corpus.document_terms().embedding(self.source_index(passage_index))
    }

    fn covariates(&self, passage_index: usize) -> Option<&[f32]> {
        let (covariates, documents) = self.covariates.as_ref()?;
        get_covariates(covariates, documents[self.source_index(passage_index)] as usize)
    }
}

impl CorpusSubset {
    pub fn all(corpus: Arc<Corpus>) -> Result<Self, OutOfMemory> {
        Self::from_filter(corpus, |_| true)
    }

    /// The non-empty passages whose indices in `corpus` satisfy `predicate`.
    pub fn from_filter(
        corpus: Arc<Corpus>,
        predicate: impl Fn(usize) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let document_terms = corpus.document_terms();
        Self::from_filter_with_empty(corpus.clone(), |index| {
            !document_terms.passage(index).is_empty() && predicate(index)
        })
    }

    /// As [`Self::from_filter`], for inference: a passage without words may still have an embedding.
    pub fn from_filter_with_empty(
        corpus: Arc<Corpus>,
        predicate: impl Fn(usize) -> bool,
    ) -> Result<Self, OutOfMemory> {
        const PASSAGES_PER_TASK: usize = 512;
        let document_terms = corpus.document_terms();
        let mut keys = try_with_capacity(document_terms.passage_count())?;
        let indices = (0..document_terms.passage_count()).filter(|&index| predicate(index));
        keys.extend(indices.map(|index| (0, index)));
        parallel::for_each(keys.chunks_mut(PASSAGES_PER_TASK), |keys| {
            keys.iter_mut().for_each(|(hash, index)| *hash = hash_passage(document_terms, *index));
        });
        keys.sort_unstable();
        let source_indices = try_collect(keys.iter().map(|&(_, index)| index as u32))?;
        Ok(Self::from_indices(corpus, source_indices))
    }

    /// Attaches a row for each document of the corpus, and sorts identical passages by those.
    pub fn with_covariates(mut self, covariates: Option<Arc<Matrix>>) -> Result<Self, OutOfMemory> {
        let Some(covariates) = covariates else { return Ok(self) };
        let terms = self.corpus.document_terms();
        let documents = (0..terms.passage_count()).map(|index| terms.document_of(index) as u32);
        self.covariates = Some((covariates, try_collect(documents)?.into()));
        let hashes =
            try_collect((0..self.passage_count()).map(|index| hash_passage(&self, index)))?;
        let create_key = |index| (hash_covariates(&self, index), self.source_index(index));
        let mut keys = try_collect((0..self.passage_count()).map(create_key))?;
        let mut unsorted = &mut keys[..];
        for run in hashes.chunk_by(|left, right| left == right) {
            unsorted.split_off_mut(..run.len()).unwrap_or_default().sort_unstable();
        }
        self.source_indices = try_collect(keys.iter().map(|&(_, index)| index as u32))?.into();
        Ok(self)
    }

    fn from_indices(corpus: Arc<Corpus>, source_indices: Vec<u32>) -> Self {
        let get_length = |&index: &u32| corpus.document_terms().passage(index as usize).len();
        let entry_count = source_indices.iter().map(get_length).sum();
        Self {
            corpus,
            source_indices: Arc::new(source_indices),
            covariates: None,
            entry_count,
            frequencies: Arc::default(),
        }
    }

    /// Returns the passages whose indices in this subset satisfy `predicate`.
    pub fn select(&self, mut predicate: impl FnMut(usize) -> bool) -> Result<Self, OutOfMemory> {
        let mut source_indices = try_collect(self.source_indices.iter().copied())?;
        let mut indices = 0..;
        source_indices.retain(|_| indices.next().is_some_and(&mut predicate));
        let covariates = self.covariates.clone();
        Ok(Self { covariates, ..Self::from_indices(self.corpus.clone(), source_indices) })
    }

    /// Returns a sample of about `entry_count` entries, or all passages if they hold under twice that.
    pub fn sample(&self, entry_count: usize) -> Result<Self, OutOfMemory> {
        let fraction = entry_count as f64 / self.entry_count as f64;
        if fraction > 0.5 {
            return Ok(self.clone());
        }
        let mut random = random_stream(0, &[]);
        self.select(|index| index == 0 || random.f64() < fraction)
    }

    pub fn corpus(&self) -> &Arc<Corpus> {
        &self.corpus
    }

    /// Returns the index in the corpus of the passage at `passage_index`.
    #[inline]
    pub fn source_index(&self, passage_index: usize) -> usize {
        self.source_indices[passage_index] as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = &[WordCount]> + Clone {
        (0..self.passage_count()).map(|index| self.passage(index))
    }

    /// Each language's word ids.
    pub fn word_ranges(&self) -> Vec<Range<usize>> {
        self.corpus.vocabulary().word_ranges()
    }

    pub fn word_count(&self) -> usize {
        self.corpus.vocabulary().words().len()
    }

    /// Indexed by word id.
    pub fn frequencies(&self) -> &[WordFrequency] {
        self.frequencies.get_or_init(|| {
            // Each task has a table of its own, which must be small beside its entries.
            let task_count = (self.entry_count / (8 * self.word_count() + 1))
                .clamp(1, rayon::current_num_threads());
            let task_length = self.passage_count().div_ceil(task_count).max(1);
            let mut tables = parallel::map(
                parallel::split_range(0..self.passage_count(), task_length),
                |indices| {
                    let mut frequencies = vec![WordFrequency::default(); self.word_count()];
                    indices
                        .for_each(|index| add_frequencies(self.passage(index), &mut frequencies));
                    frequencies
                },
            );
            let mut totals =
                tables.pop().unwrap_or_else(|| vec![WordFrequency::default(); self.word_count()]);
            for table in tables {
                for (total, frequency) in totals.iter_mut().zip(table) {
                    total.token_count += frequency.token_count;
                    total.passage_count += frequency.passage_count;
                }
            }
            totals
        })
    }

    pub fn token_count(&self) -> f64 {
        self.frequencies().iter().map(|frequency| frequency.token_count).sum()
    }
}

#[inline(never)]
fn add_frequencies(entries: &[WordCount], frequencies: &mut [WordFrequency]) {
    for entry in entries {
        let frequency = &mut frequencies[entry.word.index()];
        frequency.token_count += f64::from(entry.count);
        frequency.passage_count += 1;
    }
}
