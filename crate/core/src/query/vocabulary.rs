//! Views with a value for every word.

use serde::Serialize;
use wide::f32x4;

use crate::corpus::{Vocabulary, WordId};
use crate::math::{LANES, TopK};
use crate::model::Model;
use crate::runtime::{OutOfMemory, parallel, try_filled};

/// A task fills this many topics' rows, and so reads one cache line of each word.
const TOPICS_PER_TASK: usize = 16;

/// p(word | topic) for one language, with a row for each topic.
pub fn transpose_word_topics(model: &Model, language: usize) -> Result<Vec<f32>, OutOfMemory> {
    let (table, words) = (&model.word_topics, model.word_range(language));
    let length = words.len();
    let mut values = try_filled(0.0, length * table.columns())?;
    let tasks = values.chunks_mut((length * TOPICS_PER_TASK).max(1));
    parallel::for_each(tasks.enumerate(), |(task, rows)| {
        let first = task * TOPICS_PER_TASK;
        let vectorized_length = length - length % LANES;
        for index in (0..vectorized_length).step_by(LANES) {
            let source: [_; LANES] =
                std::array::from_fn(|lane| table.padded_row(words.start + index + lane));
            for (vector, rows) in rows.chunks_mut(length * LANES).enumerate() {
                let transposed = f32x4::transpose(source.map(|row| row[first / LANES + vector]));
                for (row, transposed) in rows.chunks_mut(length).zip(transposed) {
                    row[index..index + LANES].copy_from_slice(transposed.as_array());
                }
            }
        }
        for index in vectorized_length..length {
            for (row, &value) in
                rows.chunks_mut(length).zip(&table.row(words.start + index)[first..])
            {
                row[index] = value;
            }
        }
    });
    Ok(values)
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RareWord {
    pub word: String,
    /// Given only by aligned models.
    pub language: Option<String>,
    /// How many documents hold it.
    pub documents: u32,
    /// How often it occurs.
    pub count: f64,
}

/// The words in the fewest documents, which are the likeliest to identify someone.
pub fn find_rarest_words(vocabulary: &Vocabulary, limit: usize) -> Vec<RareWord> {
    let (documents, counts) = (vocabulary.document_frequencies(), vocabulary.counts());
    let mut rarest = TopK::new(limit);
    for (word, (&documents, &count)) in documents.iter().zip(counts).enumerate() {
        let tie_break = 1.0 / (count as f32 + 1.0);
        rarest.offer(tie_break - documents as f32, word);
    }
    let describe = |(_, word): (f32, usize)| RareWord {
        word: vocabulary.words()[word].clone(),
        language: vocabulary.languages()[vocabulary.language_of(WordId(word as u32))].name.clone(),
        documents: documents[word],
        count: counts[word] as f64,
    };
    rarest.into_sorted().map(describe).collect()
}
