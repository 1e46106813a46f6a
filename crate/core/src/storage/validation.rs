//! A checksum detects accidents. These checks keep a file that another program wrote from causing a panic.

use super::error::{FileError, require};
use super::schema_v2::ComponentsRecord;
use crate::math::Matrix;
use crate::model::ModelMetadata;

/// Exports have a position for every id up to the highest, so ids must be bounded.
const MAX_TOPIC_ID: u32 = 1 << 16;
/// An upper bound for priors and counts, far below overflow.
pub(super) const MAX_MAGNITUDE: f32 = 1e30;

fn are_valid_counts(counts: &[f64], expected_length: usize) -> bool {
    counts.len() == expected_length
        && counts.iter().all(|count| (0.0..MAX_MAGNITUDE.into()).contains(count))
}

pub(super) fn validate_prior(values: &[f32], expected_length: usize) -> Result<(), FileError> {
    let is_valid = values.len() == expected_length
        && values.iter().all(|&value| value > 0.0 && value < MAX_MAGNITUDE);
    require(is_valid, "a prior is missing or out of range")
}

pub(super) fn validate_metadata(metadata: &ModelMetadata) -> Result<(), FileError> {
    let (languages, word_count) =
        (metadata.vocabulary.languages(), metadata.vocabulary.words().len());
    let has_names =
        languages.len() == 1 || languages.iter().all(|language| language.name.is_some());
    require(
        metadata.vocabulary.is_consistent() && word_count > 0 && has_names,
        "its vocabulary is inconsistent",
    )?;
    validate_prior(&metadata.word_priors, languages.len())?;

    let mut is_id_used = vec![false; MAX_TOPIC_ID as usize];
    let are_topics_valid = metadata.topics.iter().all(|topic| {
        is_id_used
            .get_mut(topic.id as usize)
            .is_some_and(|is_used| !std::mem::replace(is_used, true))
            && are_valid_counts(&topic.tokens, languages.len())
            && topic.seeds.is_sorted()
            && topic.seeds.iter().all(|seed| seed.index() < word_count)
    });
    require(
        are_topics_valid && !metadata.topics.is_empty(),
        "a topic's id, size or seeds are out of range",
    )?;
    let mut topic_ids =
        metadata.training.seed_categories.iter().filter_map(|category| category.topic_id);
    require(
        topic_ids.all(|id| is_id_used.get(id as usize) == Some(&true)),
        "a seed category's topic is missing",
    )
}

pub(super) fn validate_components(
    components: &ComponentsRecord,
    metadata: &ModelMetadata,
) -> Result<(), FileError> {
    let mut columns = components.topic_columns.clone();
    columns.sort_unstable();
    columns.dedup();
    let is_valid = columns.into_iter().eq(0..metadata.topics.len())
        && components.token_counts.len() == metadata.word_priors.len()
        && components
            .token_counts
            .iter()
            .all(|counts| are_valid_counts(counts, components.topic_columns.len()));
    require(is_valid, "its components do not match its topics")
}

/// Reads a matrix of little-endian `f32` values from 0 to `max_value`.
#[inline(never)]
pub(super) fn read_matrix(
    bytes: &[u8],
    [row_count, column_count]: [usize; 2],
    max_value: f32,
) -> Result<Matrix, FileError> {
    let expected_length = row_count.saturating_mul(column_count).saturating_mul(size_of::<f32>());
    require(bytes.len() == expected_length, "a matrix has the wrong size")?;
    let mut matrix = Matrix::zeros(row_count, column_count)?;
    for (row_index, values) in bytes.as_chunks().0.chunks_exact(column_count).enumerate() {
        let row = matrix.row_mut(row_index);
        row.iter_mut().zip(values).for_each(|(cell, &bytes)| *cell = f32::from_le_bytes(bytes));
        require(
            row.iter().all(|cell| (0.0..=max_value).contains(cell)),
            "a number is out of range",
        )?;
    }
    Ok(matrix)
}
