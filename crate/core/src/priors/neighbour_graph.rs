//! Smooths embeddings over the graph of their nearest neighbours, which brings out their clusters.

use crate::corpus::{CorpusSubset, Passages, WordCount};
use crate::math::{Matrix, TopK, add_scaled, floats_mut, normalize};
use crate::runtime::{OutOfMemory, ensure_available_for, parallel};

const MAX_NEIGHBOURS: usize = 25;
/// A small sample has fewer neighbours, since its clusters are small too.
const ROWS_PER_NEIGHBOUR: usize = 30;
const SMOOTHING_ROUNDS: usize = 6;
/// The part of its first value that a vector keeps in each round.
const RETAINED_FRACTION: f32 = 0.2;
const ROWS_PER_TASK: usize = 64;

/// Returns `vectors`, a row for each passage of `sample`, smoothed, centred and at length 1.
pub async fn smooth_vectors(
    sample: &CorpusSubset,
    vectors: &Matrix,
) -> Result<Matrix, OutOfMemory> {
    ensure_available_for(&[
        (vectors.rows(), 64 * MAX_NEIGHBOURS),
        (sample.entry_count(), 32),
        (sample.word_count(), 32),
    ])?;
    let edges = weigh_edges(&find_neighbours(sample, vectors).await?);
    let mut smoothed = vectors.try_clone()?;
    let row_cost = 2 * (MAX_NEIGHBOURS * vectors.width()) as u64;
    for _ in 0..SMOOTHING_ROUNDS {
        let previous = smoothed.try_clone()?;
        smoothed
            .update_rows_in_steps(row_cost, &|index, row| {
                row.fill(Default::default());
                add_scaled(row, vectors.padded_row(index), RETAINED_FRACTION);
                for &(neighbour, weight) in &edges[index] {
                    add_scaled(
                        row,
                        previous.padded_row(neighbour),
                        (1.0 - RETAINED_FRACTION) * weight,
                    );
                }
            })
            .await?;
    }
    let sums: Vec<f32> =
        smoothed.column_sums(0..smoothed.rows()).into_iter().map(|sum| sum as f32).collect();
    let (sums, row_count) = (Matrix::from_row(&sums), smoothed.rows() as f32);
    smoothed.update_rows(|_, row| {
        add_scaled(row, sums.vectors(), -row_count.recip());
        normalize(row);
    });
    Ok(smoothed)
}

/// Returns each row's links in both directions, by the sum of two cosines: the vectors' and tf-idf's.
async fn find_neighbours(
    sample: &CorpusSubset,
    vectors: &Matrix,
) -> Result<Vec<Vec<usize>>, OutOfMemory> {
    let row_count = vectors.rows();
    let mut postings = vec![Vec::new(); sample.word_count()];
    for index in 0..row_count {
        for (word, weight) in compute_tf_idf(sample, index) {
            postings[word].push((index, weight));
        }
    }
    let mut similarities = vectors.multiply_transposed(vectors).await?;
    let row_cost = (sample.entry_count() / 4 + row_count) as u64;
    similarities
        .update_rows_in_steps(row_cost, &|index, row| {
            let row = floats_mut(row);
            for (word, weight) in compute_tf_idf(sample, index) {
                postings[word]
                    .iter()
                    .for_each(|&(other, other_weight)| row[other] += weight * other_weight);
            }
            row[index] = f32::NAN;
        })
        .await?;
    let neighbour_count = (row_count / ROWS_PER_NEIGHBOUR).clamp(2, MAX_NEIGHBOURS);
    let nearest = parallel::map_range(
        0..row_count,
        ROWS_PER_TASK,
        || (),
        |index, _| {
            let mut nearest = TopK::new(neighbour_count);
            similarities
                .row(index)
                .iter()
                .enumerate()
                .for_each(|(other, &similarity)| nearest.offer(similarity, other));
            nearest
        },
    );
    let mut links = vec![Vec::new(); row_count];
    for (index, nearest) in nearest.into_iter().enumerate() {
        for (_, other) in nearest.into_sorted() {
            links[index].push(other);
            links[other].push(index);
        }
    }
    Ok(links)
}

/// Yields the words of a passage, with weights whose squares sum to 1.
fn compute_tf_idf(sample: &CorpusSubset, index: usize) -> impl Iterator<Item = (usize, f32)> {
    let (passage, frequencies) = (sample.passage(index), sample.frequencies());
    let weigh = move |entry: &WordCount| {
        let rarity =
            sample.passage_count() as f32 / frequencies[entry.word.index()].passage_count as f32;
        (1.0 + (entry.count as f32).ln()) * (1.0 + rarity.ln())
    };
    let length = passage.iter().map(|entry| weigh(entry).powi(2)).sum::<f32>().sqrt();
    passage.iter().map(move |entry| (entry.word.index(), weigh(entry) / length))
}

/// A link weighs as much as its two ends have neighbours in common, so those between clusters
/// count for little. Each row's weights sum to 1.
#[inline(never)]
fn weigh_edges(links: &[Vec<usize>]) -> Vec<Vec<(usize, f32)>> {
    const MIN_WEIGHT: f32 = 0.1;
    parallel::map_range(
        0..links.len(),
        ROWS_PER_TASK,
        || vec![0.0; links.len()],
        |index, link_counts| {
            links[index].iter().for_each(|&other| link_counts[other] += 1.0);
            let count_shared = |other: usize| {
                MIN_WEIGHT + links[other].iter().map(|&third| link_counts[third]).sum::<f32>()
            };
            let mut edges: Vec<_> =
                links[index].iter().map(|&other| (other, count_shared(other))).collect();
            links[index].iter().for_each(|&other| link_counts[other] = 0.0);
            let total: f32 = edges.iter().map(|(_, weight)| weight).sum();
            edges.iter_mut().for_each(|(_, weight)| *weight /= total);
            edges
        },
    )
}
