//! A document as a vector: its centred embedding, the square roots of its topic shares, and its tf-idf.

use wide::f32x4;

use crate::corpus::{DocumentTermMatrix, WordCount, hash_passage};
use crate::math::{LANES, add_scaled, dot, floats_mut, multiply_rows, scale};
use crate::model::{LinearModel, Model, TopicProportions};
use crate::runtime::{OutOfMemory, try_with_capacity};

/// Rarer words get no weights, since those are stored in model files and could identify a text.
pub(super) const MIN_WORD_DOCUMENTS: u32 = 5;

/// The squared length of each part of the vector.
#[derive(Clone, Copy)]
pub(super) struct FeatureScales {
    embedding: f32,
    shares: f32,
    words: f32,
    min_word_documents: u32,
}

impl FeatureScales {
    /// The scales are also the prior variances of the classifier's scores.
    pub fn for_classifier(model: &Model) -> Self {
        let (shares, words) =
            if model.embedding_summary().is_some() { (5.0, 10.0) } else { (10.0, 40.0) };
        Self { embedding: 20.0, shares, words, min_word_documents: MIN_WORD_DOCUMENTS }
    }

    /// The dot product of two such vectors is their cosine.
    pub fn for_similarity(model: &Model) -> Self {
        let words = if model.embedding_summary().is_some() { 1.0 / 3.0 } else { 1.0 };
        Self { embedding: 1.0 - words, shares: 0.0, words, min_word_documents: 2 }
    }
}

#[derive(Default)]
pub struct Features {
    pub dense: Vec<f32x4>,
    /// Word indices in ascending order, with their values.
    pub words: Vec<(usize, f32)>,
}

/// The embedding's dimensions, padded, and then one for each topic.
pub fn count_dense_features(model: &Model) -> usize {
    model.embedding_summary().map_or(0, |summary| summary.dimension().next_multiple_of(LANES))
        + model.topics.len()
}

impl Features {
    #[inline(never)]
    pub(super) fn extract(rows: &TopicProportions, document: usize, scales: FeatureScales) -> Self {
        let model = rows.model;
        let mut dense = vec![f32x4::ZERO; count_dense_features(model).div_ceil(LANES)];
        let share_start = dense.len() - model.topics.len().div_ceil(LANES);
        let (vector, shares) = dense.split_at_mut(share_start);
        if let Some((prior, embedding)) =
            model.document_prior.embedding_prior().zip(rows.embedding(document))
        {
            prior.centring.write_centred_vector(embedding, vector);
            scale(vector, scales.embedding.sqrt());
        }
        rows.compute_row(document, shares);
        shares.iter_mut().for_each(|share| *share = (*share * scales.shares).sqrt());

        let frequencies = model.vocabulary.document_frequencies();
        let document_count = model.document_count.unwrap_or_default() as f32;
        let mut entries: Vec<WordCount> = rows.words(document).copied().collect();
        entries.retain(|entry| frequencies[entry.word.index()] >= scales.min_word_documents);
        entries.sort_unstable_by_key(|entry| entry.word);
        let weigh = |entries: &[WordCount]| {
            let word = entries[0].word.index();
            let count: f32 = entries.iter().map(|entry| entry.count as f32).sum();
            (word, (1.0 + count.ln()) * (1.0 + document_count / frequencies[word] as f32).ln())
        };
        let mut words: Vec<_> = entries.chunk_by(|a, b| a.word == b.word).map(weigh).collect();
        let squared_length: f32 = words.iter().map(|(_, value)| value * value).sum();
        let factor = (scales.words / squared_length.max(1e-12)).sqrt();
        words.iter_mut().for_each(|(_, value)| *value *= factor);
        Self { dense, words }
    }

    #[inline(never)]
    pub(super) fn multiply(&self, other: &Self) -> f32 {
        let (mut product, mut others) = (dot(&self.dense, &other.dense), &other.words[..]);
        for &(word, value) in &self.words {
            while let [(other_word, other_value), rest @ ..] = others
                && *other_word <= word
            {
                product += if *other_word == word { value * other_value } else { 0.0 };
                others = rest;
            }
        }
        product
    }

    /// Writes the score of each class to `scores`, whose padding must be 0.
    #[inline(never)]
    pub(super) fn write_scores(&self, weights: &LinearModel, scores: &mut [f32x4]) {
        let classes = &mut floats_mut(scores)[..weights.class_count()];
        multiply_rows(weights.dense_weights.vectors(), &self.dense, classes);
        for &(word, value) in &self.words {
            add_scaled(scores, weights.word_weights.padded_row(word), value);
        }
    }

    /// Adds this vector, times `factor`, to the weights of `class`.
    #[inline(never)]
    pub(super) fn add_to(&self, weights: &mut LinearModel, class: usize, factor: f32) {
        add_scaled(weights.dense_weights.padded_row_mut(class), &self.dense, factor);
        for &(word, value) in &self.words {
            weights.word_weights.row_mut(word)[class] += factor * value;
        }
    }
}

/// Equal for documents with the same words and embedding.
fn hash_document(terms: &DocumentTermMatrix, document: usize) -> u64 {
    terms
        .passages_of(document)
        .map(|passage| hash_passage(terms, passage))
        .fold(0, u64::wrapping_add)
}

/// Returns the non-empty documents, each after its hash, in a random order that depends on their
/// content alone.
pub fn order_documents(terms: &DocumentTermMatrix) -> Result<Vec<(u64, usize)>, OutOfMemory> {
    let mut documents = try_with_capacity(terms.document_count())?;
    for document in (0..terms.document_count()).filter(|&index| !terms.is_document_empty(index)) {
        documents.push((hash_document(terms, document), document));
    }
    documents.sort_unstable();
    Ok(documents)
}
