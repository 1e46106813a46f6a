//! Spherical k-means, the best of several starts.

use fastrand::Rng;

use crate::math::{Matrix, add_scaled, draw_index, multiply_rows, normalize};
use crate::runtime::OutOfMemory;

const MAX_ROUNDS: usize = 12;
/// Each new centre is the best of this many draws.
const CANDIDATES: usize = 3;

/// Returns the cluster of each row of `points`, which have length 1. `fixed_centres` has a row for
/// each cluster, which is 0 unless that cluster's centre is given.
pub async fn cluster_points(
    points: &Matrix,
    fixed_centres: &Matrix,
    start_count: usize,
    random: &mut Rng,
) -> Result<Vec<usize>, OutOfMemory> {
    let is_free = |&cluster: &usize| fixed_centres.row(cluster).iter().all(|&value| value == 0.0);
    let free_clusters: Vec<usize> = (0..fixed_centres.rows()).filter(is_free).collect();
    let mut best = (f32::MIN, Vec::new());
    for _ in 0..start_count {
        let mut centres = draw_centres(points, fixed_centres, &free_clusters, random).await?;
        let (mut score, mut clusters) = assign_points(points, &centres).await?;
        for _ in 0..MAX_ROUNDS {
            let mut sums = Matrix::zeros(centres.rows(), centres.columns())?;
            for (index, &cluster) in clusters.iter().enumerate() {
                add_scaled(sums.padded_row_mut(cluster), points.padded_row(index), 1.0);
            }
            for &cluster in &free_clusters {
                centres.padded_row_mut(cluster).copy_from_slice(sums.padded_row(cluster));
                normalize(centres.padded_row_mut(cluster));
            }
            let previous_score = score;
            (score, clusters) = assign_points(points, &centres).await?;
            if score - previous_score < 2e-4 * points.rows() as f32 {
                break;
            }
        }
        if score > best.0 {
            best = (score, clusters);
        }
    }
    Ok(best.1)
}

/// Returns the sum of the points' similarities to their nearest centres, and those centres.
async fn assign_points(
    points: &Matrix,
    centres: &Matrix,
) -> Result<(f32, Vec<usize>), OutOfMemory> {
    let similarities = points.multiply_transposed(centres).await?;
    let (mut total, mut clusters) = (0.0, Vec::new());
    for index in 0..points.rows() {
        let row = similarities.row(index);
        let nearest = (0..row.len())
            .fold(0, |best, cluster| if row[cluster] > row[best] { cluster } else { best });
        total += row[nearest];
        clusters.push(nearest);
    }
    Ok((total, clusters))
}

/// Greedy k-means++.
async fn draw_centres(
    points: &Matrix,
    fixed_centres: &Matrix,
    free_clusters: &[usize],
    random: &mut Rng,
) -> Result<Matrix, OutOfMemory> {
    let mut centres = fixed_centres.try_clone()?;
    let mut distances = vec![1.0; points.rows()];
    for cluster in (0..centres.rows()).filter(|cluster| !free_clusters.contains(cluster)) {
        let mut similarities = vec![0.0; points.rows()];
        multiply_rows(points.vectors(), centres.padded_row(cluster), &mut similarities);
        distances = reduce_distances(&distances, &similarities);
    }
    let mut candidates = Matrix::zeros(CANDIDATES, points.columns())?;
    for &cluster in free_clusters {
        for candidate in 0..CANDIDATES {
            let drawn = draw_index(&distances, distances.iter().sum(), random);
            candidates.padded_row_mut(candidate).copy_from_slice(points.padded_row(drawn));
        }
        let similarities = candidates.multiply_transposed(points).await?;
        let mut best = (f32::MAX, Vec::new());
        for candidate in 0..CANDIDATES {
            let reduced = reduce_distances(&distances, similarities.row(candidate));
            let total: f32 = reduced.iter().sum();
            if total < best.0 {
                best = (total, reduced);
                centres.padded_row_mut(cluster).copy_from_slice(candidates.padded_row(candidate));
            }
        }
        distances = best.1;
    }
    Ok(centres)
}

fn reduce_distances(distances: &[f32], similarities: &[f32]) -> Vec<f32> {
    distances
        .iter()
        .zip(similarities)
        .map(|(distance, similarity)| distance.min(1.0 - similarity).max(0.0))
        .collect()
}
