//! Embeds a list of texts in steps, between which the caller may report progress or stop.

use rayon::prelude::*;

use crate::encoder::{Encoder, Sequence};
use crate::error::Result;
use crate::prediction::{EPOCH_COUNT, Predictor};
use crate::vectors::allocate_matrix;

/// The tokens in an automatic sample: 2,048 texts of 256 tokens, or about 25,000 short answers.
const AUTOMATIC_SAMPLE_TOKENS: usize = 1 << 19;
/// What one thread does in one step: a few tenths of a second of either.
const ENCODED_TOKENS_PER_STEP: usize = 1024;
const PREDICTED_TEXTS_PER_STEP: usize = 1024;

/// Which distinct texts are encoded. The embeddings of the others are predicted from theirs.
///
/// Texts are chosen in the order of their hashes, so a sample does not depend on the order of the
/// rows, and contains every smaller one.
#[derive(Clone, Copy)]
pub enum Sample {
    /// All texts of a small corpus, and a fixed number of tokens of a large one.
    Automatic,
    /// At most this many texts, and at least one.
    Count(usize),
}

impl Sample {
    pub const ALL: Self = Self::Count(usize::MAX);
}

/// The work done, counted in what takes most of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub encoded_tokens: usize,
    /// Copies, predicted texts and texts that the encoder has seen before are not counted.
    pub total_tokens: usize,
}

pub struct EncodingJob {
    /// The distinct texts, sorted by hash. The sample comes first.
    sequences: Vec<Sequence>,
    sample_count: usize,
    /// For each row, its index in `sequences`.
    sequence_indices: Vec<usize>,
    /// The indices in `sequences` that are left to encode, with the longest last.
    pending_indices: Vec<usize>,
    progress: Progress,
    predictor: Option<Predictor>,
    epoch_count: usize,
    finished_row_count: usize,
    values: Vec<f32>,
}

impl EncodingJob {
    pub fn new(encoder: &Encoder, mut sequences: Vec<Sequence>, sample: Sample) -> Result<Self> {
        let values = allocate_matrix(sequences.len(), encoder.column_count())?;
        let row_hashes: Vec<_> = sequences.iter().map(|sequence| sequence.hash).collect();
        sequences.sort_unstable_by_key(|sequence| sequence.hash);
        sequences.dedup_by_key(|sequence| sequence.hash);
        let sequence_indices = (row_hashes.iter())
            .map(|&hash| sequences.partition_point(|sequence| sequence.hash < hash))
            .collect();
        let sample_count = count_sample(&sequences, sample);
        let mut pending_indices: Vec<_> = (0..sample_count)
            .filter(|&index| encoder.find_embedding(&sequences[index]).is_none())
            .collect();
        pending_indices.sort_by_key(|&index| sequences[index].token_ids.len());
        let total_tokens =
            pending_indices.iter().map(|&index| sequences[index].token_ids.len()).sum();
        Ok(Self {
            sequences,
            sample_count,
            sequence_indices,
            pending_indices,
            progress: Progress { encoded_tokens: 0, total_tokens },
            predictor: None,
            epoch_count: 0,
            finished_row_count: 0,
            values,
        })
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn is_finished(&self) -> bool {
        self.finished_row_count == self.sequence_indices.len()
    }

    /// `encoder` must be the one that `new` received.
    pub fn run_step(&mut self, encoder: &mut Encoder) {
        if !self.pending_indices.is_empty() {
            self.encode_pending(encoder);
        } else if self.sample_count < self.sequences.len() && self.epoch_count < EPOCH_COUNT {
            self.train_predictor(encoder);
        } else {
            self.write_rows(encoder);
        }
    }

    /// Row-major, with a row of length 1 for each text once the job is finished.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// For each text, whether its embedding is predicted and not encoded.
    pub fn list_predicted(&self) -> impl Iterator<Item = bool> {
        self.sequence_indices.iter().map(|&index| index >= self.sample_count)
    }

    fn encode_pending(&mut self, encoder: &mut Encoder) {
        let thread_count = rayon::current_num_threads();
        let step_end = self.progress.encoded_tokens + thread_count * ENCODED_TOKENS_PER_STEP;
        let mut sequences = Vec::new();
        // Long texts are a task each, so every thread gets as many.
        while (self.progress.encoded_tokens < step_end
            || !sequences.len().is_multiple_of(thread_count))
            && let Some(index) = self.pending_indices.pop()
        {
            self.progress.encoded_tokens += self.sequences[index].token_ids.len();
            sequences.push(&self.sequences[index]);
        }
        encoder.encode_sequences(&sequences);
    }

    fn train_predictor(&mut self, encoder: &Encoder) {
        let predictor = self.predictor.get_or_insert_with(|| {
            let sample = &self.sequences[..self.sample_count];
            let targets: Vec<_> =
                sample.iter().map(|sequence| get_embedding(encoder, sequence)).collect();
            Predictor::new(encoder.token_embeddings(), &self.sequences, &targets)
        });
        predictor.run_epoch();
        self.epoch_count += 1;
    }

    fn write_rows(&mut self, encoder: &Encoder) {
        let column_count = encoder.column_count();
        let indices = &self.sequence_indices[self.finished_row_count..];
        let row_count = indices.len().min(rayon::current_num_threads() * PREDICTED_TEXTS_PER_STEP);
        let rows =
            self.values[self.finished_row_count * column_count..].par_chunks_mut(column_count);
        rows.zip(&indices[..row_count]).for_each(|(row, &index)| {
            let sequence = &self.sequences[index];
            match self.predictor.as_ref().filter(|_| index >= self.sample_count) {
                Some(predictor) => {
                    predictor.predict_embedding(encoder.token_embeddings(), sequence, row)
                }
                None => row.copy_from_slice(get_embedding(encoder, sequence)),
            }
        });
        self.finished_row_count += row_count;
    }
}

fn get_embedding<'a>(encoder: &'a Encoder, sequence: &Sequence) -> &'a [f32] {
    encoder.find_embedding(sequence).expect("the sample was encoded")
}

fn count_sample(sequences: &[Sequence], sample: Sample) -> usize {
    match sample {
        Sample::Count(count) => count.max(1).min(sequences.len()),
        Sample::Automatic => {
            let mut token_count = 0;
            let fits_in_sample = |sequence: &&Sequence| {
                token_count += sequence.token_ids.len();
                token_count <= AUTOMATIC_SAMPLE_TOKENS
            };
            sequences.iter().take_while(fits_in_sample).count()
        }
    }
}
