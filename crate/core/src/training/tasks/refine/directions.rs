//! Gives new components directions under which the prior prefers them for their own documents.

use std::sync::Arc;

use crate::coding::{Example, Features, fit_softmax_regression, order_documents};
use crate::corpus::DocumentTermMatrix;
use crate::math::{Matrix, add_scaled, exp_rescaled, multiply_rows, padded, scale, sum};
use crate::model::LinearModel;
use crate::priors::{DocumentPrior, EmbeddingPrior, SHARPNESS};
use crate::runtime::{OutOfMemory, ensure_available_for};

/// The most documents in the sample of members, and in that of the others.
const MAX_SAMPLE_SIZE: usize = 1500;
/// The prior standard deviation of the change to a document's logit.
const FEATURE_SCALE: f32 = 5.0;

/// Replaces the directions of the components in `columns`, if `prior` has any. `memberships` has a
/// row for each passage, with its fraction in each of those components. The others keep theirs.
pub async fn fit_directions(
    prior: &mut DocumentPrior,
    columns: &[usize],
    terms: &DocumentTermMatrix,
    memberships: &Matrix,
) -> Result<(), OutOfMemory> {
    let Some(old) = prior.embedding_prior() else { return Ok(()) };
    let (means, mut directions) =
        (old.estimate_directions(terms, memberships)?, old.directions.try_clone()?);
    for (part, &column) in columns.iter().enumerate() {
        directions.padded_row_mut(column).copy_from_slice(means.padded_row(part));
    }
    let mut weights = LinearModel::zeros(columns.len() + 1, directions.columns(), 0)?;
    ensure_available_for(&[(
        2 * MAX_SAMPLE_SIZE,
        4 * directions.columns() + 16 * columns.len() + 256,
    )])?;
    let (mut examples, mut sample_sizes) = (Vec::new(), [0, 0]);
    for (_, document) in order_documents(terms)? {
        let Some(embedding) = terms.embeddings().and_then(|all| all.get(document)) else {
            continue;
        };
        let passages = terms.passages_of(document);
        let mut targets = vec![0.0; columns.len()];
        for passage in passages.clone() {
            for (target, fraction) in targets.iter_mut().zip(memberships.row(passage)) {
                *target += fraction / passages.len() as f32;
            }
        }
        let other_fraction = (1.0 - targets.iter().sum::<f32>()).max(0.0);
        targets.push(other_fraction);
        let sample_size = &mut sample_sizes[usize::from(other_fraction < 0.5)];
        *sample_size += 1;
        if *sample_size <= MAX_SAMPLE_SIZE {
            let mut dense = old.centring.create_vector();
            old.centring.write_centred_vector(embedding, &mut dense);
            let offsets = compute_offsets(&directions, columns, &dense);
            scale(&mut dense, FEATURE_SCALE);
            examples.push(Example {
                features: Features { dense, words: Vec::new() },
                offsets,
                targets,
                weight: 1.0,
            });
        }
    }
    fit_softmax_regression(&mut weights, &examples).await;
    // The other components can't change, so their class's weights are subtracted from the rest.
    let (changes, factor) = (&weights.dense_weights, FEATURE_SCALE / SHARPNESS);
    for (part, &column) in columns.iter().enumerate() {
        let direction = directions.padded_row_mut(column);
        add_scaled(direction, changes.padded_row(part), factor);
        add_scaled(direction, changes.padded_row(columns.len()), -factor);
    }
    let fitted =
        EmbeddingPrior { centring: old.centring.clone(), directions: Arc::new(directions) };
    *prior.base_mut() = DocumentPrior::embedded(fitted);
    Ok(())
}

/// Returns the logit of each of `columns`, and then that of all other components together.
fn compute_offsets(directions: &Matrix, columns: &[usize], vector: &[wide::f32x4]) -> Vec<f32> {
    let mut products = vec![0.0; directions.rows()];
    multiply_rows(directions.vectors(), vector, &mut products);
    let mut offsets = Vec::new();
    for &column in columns {
        offsets.push(SHARPNESS * std::mem::replace(&mut products[column], -1.0));
    }
    let mut others = padded(&products);
    scale(&mut others, SHARPNESS);
    offsets.push(exp_rescaled(&mut others, products.len()) + sum(&others).ln());
    offsets
}
