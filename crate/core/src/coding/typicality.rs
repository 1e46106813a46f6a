//! Tells whether a new document is like those that the model was trained on.

use super::features::order_documents;
use crate::corpus::{Embedding, Vocabulary};
use crate::math::{compute_median, dot};
use crate::model::{Analysis, Model};
use crate::runtime::OutOfMemory;

const MAX_SAMPLE_SIZE: usize = 2000;
/// The threshold is this quantile of the training documents' typicality. Where even those documents
/// fit well, it is the fraction of the median.
const OUTLIER_FRACTION: f32 = 0.025;
const MAX_FRACTION_OF_MEDIAN: f32 = 0.75;
/// A text is atypical if the model knows less than this fraction of the words that it usually does.
const MIN_KNOWN_RATIO: f32 = 0.4;

/// Returns the embedding's largest product with a topic's direction, plus its cosine with the mean
/// embedding. The first finds a new subject of the same field, and the second another field.
#[inline(never)]
pub(super) fn compute_typicality(model: &Model, embedding: Embedding) -> Option<f32> {
    let prior = model.inference_parameters().1.embedding_prior()?;
    let (mut vector, mean) = (prior.centring.create_vector(), prior.centring.get_mean(embedding));
    embedding.write_unit_vector(&mut vector);
    let cosine = dot(&vector, mean) / dot(mean, mean).max(1e-12).sqrt();
    prior.centring.write_centred_vector(embedding, &mut vector);
    let directions = prior.directions.vectors().chunks_exact(prior.directions.width());
    Some(cosine + directions.map(|direction| dot(direction, &vector)).fold(f32::MIN, f32::max))
}

/// Sets `Model::min_typicality`, if the model has embeddings and lacks it.
pub fn calibrate_typicality(mut analysis: Analysis) -> Result<Analysis, OutOfMemory> {
    let (model, terms) = (&mut analysis.model, analysis.corpus.document_terms());
    let Some(embeddings) = terms.embeddings().filter(|_| model.min_typicality.is_none()) else {
        return Ok(analysis);
    };
    let mut documents = order_documents(terms)?;
    documents.dedup_by_key(|(hash, _)| *hash);
    let score =
        |&(_, document): &(u64, usize)| compute_typicality(model, embeddings.get(document)?);
    let mut scores = Vec::from_iter(documents.iter().take(MAX_SAMPLE_SIZE).filter_map(score));
    if !scores.is_empty() {
        let rank = (OUTLIER_FRACTION * scores.len() as f32) as usize;
        let quantile = *scores.select_nth_unstable_by(rank, f32::total_cmp).1;
        model.min_typicality = Some(quantile.min(MAX_FRACTION_OF_MEDIAN * compute_median(&scores)));
    }
    Ok(analysis)
}

/// Returns the fraction of a text's tokens that must be in `vocabulary` for the text to be typical.
///
/// The usual fraction is a Good-Turing estimate. Shared models lack the words of one document, so
/// there are taken to be three of those for each word of two documents, as Zipf's law has it.
pub(super) fn compute_min_known_fraction(vocabulary: &Vocabulary) -> f32 {
    let (mut token_count, mut rare_count) = (1.0, 0.0);
    for (&count, &frequency) in vocabulary.counts().iter().zip(vocabulary.document_frequencies()) {
        token_count += if frequency > 1 { count as f64 } else { 0.0 };
        rare_count += f64::from(frequency == 2);
    }
    MIN_KNOWN_RATIO * (1.0 - 5.0 * rare_count / (token_count + 3.0 * rare_count)) as f32
}
