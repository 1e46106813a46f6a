//! Grows a few example documents into the members of a new topic.
//!
//! This is spherical k-means in which documents move only into and out of the new cluster. The examples
//! stay half of its centre, so that it can't drift away from them.

use std::ops::Range;

use wide::f32x4;

use super::features::{FeatureScales, Features, count_dense_features, order_documents};
use crate::math::{LANES, dot, floats};
use crate::model::{Analysis, LinearModel, find_top_two};
use crate::runtime::cooperative::run_in_steps;
use crate::runtime::{OutOfMemory, try_filled};

const ROUNDS: usize = 6;
/// A document that fits its topic badly still needs this cosine with the new one.
const MIN_COSINE: f32 = 0.15;

/// Returns, for each document, whether it belongs with `examples`.
pub async fn find_topic_members(
    analysis: &Analysis,
    examples: &[usize],
) -> Result<Vec<bool>, OutOfMemory> {
    let (model, rows) = (&analysis.model, analysis.topic_proportions(false));
    let (documents, scales) =
        (order_documents(rows.document_terms)?, FeatureScales::for_similarity(model));
    let (new_class, dense_count) = (model.topics.len(), count_dense_features(model));
    let cost = (documents.len() * (new_class + 8) * dense_count / LANES
        + rows.document_terms.entries().len() * (new_class + 40)) as u64;
    let mut is_example = try_filled(false, rows.all().len())?;
    examples.iter().for_each(|&document| is_example[document] = true);
    let (mut is_member, mut scratch) =
        (try_filled(false, is_example.len())?, rows.create_scratch());
    let mut find_top_column =
        |document| find_top_two(rows.compute_row(document, &mut scratch))[0].unwrap_or_default().0;
    for _ in 0..ROUNDS {
        let member_count = is_member.iter().filter(|&&is_member| is_member).count();
        let example_weight = (member_count as f32 / examples.len() as f32).max(1.0);
        let mut centres =
            LinearModel::zeros(new_class + 1, dense_count, model.vocabulary.words().len())?;
        let get_weight = |document: usize| if is_example[document] { example_weight } else { 1.0 };
        let add_documents = &mut |range: Range<usize>| {
            for &(_, document) in &documents[range] {
                let is_new = is_member[document] || is_example[document];
                let class = if is_new { new_class } else { find_top_column(document) };
                let features = Features::extract(&rows, document, scales);
                features.add_to(&mut centres, class, get_weight(document));
            }
            Ok(())
        };
        run_in_steps(documents.len(), cost, add_documents).await?;
        let squared_lengths = compute_squared_lengths(&centres);
        let mut scores = vec![f32x4::ZERO; squared_lengths.len().div_ceil(LANES)];
        let assign_documents = &mut |range: Range<usize>| {
            for &(_, document) in &documents[range] {
                let features = Features::extract(&rows, document, scales);
                features.write_scores(&centres, &mut scores);
                // A document is left out of its own centre, or a small cluster would never lose one.
                let compute_cosine = |class: usize, is_inside: bool| {
                    let own = if is_inside { features.multiply(&features) } else { 0.0 };
                    let product = floats(&scores)[class];
                    let squared_length =
                        squared_lengths[class] - 2.0 * product * f32::from(is_inside) + own;
                    (product - own) / squared_length.max(1e-3).sqrt()
                };
                let was_member = is_member[document];
                is_member[document] = !is_example[document]
                    && compute_cosine(new_class, was_member)
                        > compute_cosine(find_top_column(document), !was_member).max(MIN_COSINE);
            }
            Ok(())
        };
        run_in_steps(documents.len(), cost, assign_documents).await?;
    }
    examples.iter().for_each(|&document| is_member[document] = true);
    Ok(is_member)
}

fn compute_squared_lengths(centres: &LinearModel) -> Vec<f32> {
    let dense_rows =
        (0..centres.class_count()).map(|class| centres.dense_weights.padded_row(class));
    let mut lengths: Vec<f32> = dense_rows.map(|row| dot(row, row)).collect();
    for word in 0..centres.word_weights.rows() {
        for (length, weight) in lengths.iter_mut().zip(centres.word_weights.row(word)) {
            *length += weight * weight;
        }
    }
    lengths
}
