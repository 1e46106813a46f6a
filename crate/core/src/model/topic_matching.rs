//! One-to-one matching of topics by the cosines of their word distributions.

use pathfinding::kuhn_munkres::kuhn_munkres;
use serde::Serialize;

use super::topic::Topic;
use super::topic_model::Model;
use crate::math::{Matrix, add_scaled, floats, padded};
use crate::runtime::{OutOfMemory, ensure_available, parallel};

/// A word this unlikely adds nothing to a cosine, and most words are.
const NEGLIGIBLE_PROBABILITY: f32 = 2e-5;
/// Sixteen topics share a cache line of each row.
const TOPICS_PER_TASK: usize = 16;

/// A column's counterpart in another matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub topic: usize,
    /// The cosine of the two word distributions, from 0 to 1.
    pub similarity: f32,
}

/// A topic, and its counterpart in another model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TopicMatch {
    pub topic: u32,
    /// The id in the other model. Where that has fewer topics, some topics have none.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<u32>,
    /// The cosine of their word distributions, from 0 to 1.
    pub similarity: f32,
}

impl Model {
    /// Matches topics by their words, so the two models may have different corpora.
    pub fn match_topics(&self, other: &Self) -> Result<Vec<TopicMatch>, OutOfMemory> {
        let mut shared_words = Matrix::zeros(self.word_topics.rows(), other.topics.len())?;
        for (word, other_id) in
            self.vocabulary.map_ids_to(&other.vocabulary).into_iter().enumerate()
        {
            if let Some(other_id) = other_id {
                shared_words.row_mut(word).copy_from_slice(other.word_topics.row(other_id.index()));
            }
        }
        let cosines =
            compute_cosines(&self.word_topics, &shared_words, &compute_norms(&other.word_topics))?;
        let describe = |(found, topic): (Match, &Topic)| TopicMatch {
            topic: topic.id,
            match_id: other.topics.get(found.topic).map(|topic| topic.id),
            similarity: found.similarity,
        };
        Ok(find_best_matches(&cosines).into_iter().zip(&self.topics).map(describe).collect())
    }
}

/// Matches each column of `left` with one of `right`, over the same words.
pub fn match_columns(left: &Matrix, right: &Matrix) -> Result<Vec<Match>, OutOfMemory> {
    Ok(find_best_matches(&compute_cosines(left, right, &compute_norms(right))?))
}

#[inline(never)]
fn compute_cosines(
    left: &Matrix,
    right: &Matrix,
    right_norms: &[f32],
) -> Result<Vec<Vec<f32>>, OutOfMemory> {
    // The products, the cosines, and the assignment's weights.
    ensure_available(16 * left.columns().max(right.columns()).pow(2))?;
    let left_norms = compute_norms(left);
    let rows = parallel::map(parallel::split_range(0..left.columns(), TOPICS_PER_TASK), |topics| {
        let mut products = vec![padded(&vec![0.0; right.columns()]); topics.len()];
        for word in 0..left.rows() {
            for (products, &probability) in products.iter_mut().zip(&left.row(word)[topics.start..])
            {
                if probability > NEGLIGIBLE_PROBABILITY {
                    add_scaled(products, right.padded_row(word), probability);
                }
            }
        }
        let normalize = |(products, topic): (Vec<_>, usize)| {
            let divide =
                |(product, norm): (&f32, &f32)| (product / (norm * left_norms[topic])).min(1.0);
            floats(&products).iter().zip(right_norms).map(divide).collect()
        };
        products.into_iter().zip(topics).map(normalize).collect::<Vec<_>>()
    });
    Ok(rows.into_iter().flatten().collect())
}

/// Maximizes the sum of the cosines. Surplus rows get columns past the last, at a cosine of 0.
fn find_best_matches(cosines: &[Vec<f32>]) -> Vec<Match> {
    let get_cosine = |row: usize, column: usize| cosines[row].get(column).copied().unwrap_or(0.0);
    let column_count = cosines.len().max(cosines[0].len());
    let weights =
        pathfinding::matrix::Matrix::from_fn(cosines.len(), column_count, |(row, column)| {
            (get_cosine(row, column) * 1e6) as i64
        });
    let columns = kuhn_munkres(&weights).1.into_iter().enumerate();
    columns.map(|(row, topic)| Match { topic, similarity: get_cosine(row, topic) }).collect()
}

fn compute_norms(word_topics: &Matrix) -> Vec<f32> {
    let mut squares = padded(&vec![0.0; word_topics.columns()]);
    for row in word_topics.vectors().chunks_exact(word_topics.width()) {
        squares.iter_mut().zip(row).for_each(|(square, &cell)| *square += cell * cell);
    }
    floats(&squares)[..word_topics.columns()].iter().map(|square| square.sqrt()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matching_maximizes_the_sum_where_greedy_does_not() {
        let matches = find_best_matches(&[vec![0.9, 0.8], vec![0.7, 0.1]]);
        assert_eq!(
            matches,
            [Match { topic: 1, similarity: 0.8 }, Match { topic: 0, similarity: 0.7 }]
        );
    }

    #[test]
    fn cosines_match_known_values() {
        let mut topics = Matrix::zeros(2, 2).unwrap();
        topics.row_mut(0).copy_from_slice(&[1.0, 0.5]);
        topics.row_mut(1).copy_from_slice(&[0.0, 0.5]);
        let table = compute_cosines(&topics, &topics, &compute_norms(&topics)).unwrap();
        assert!((table[0][1] - 0.5_f32.sqrt()).abs() < 1e-6 && (table[1][1] - 1.0).abs() < 1e-6);
    }
}
