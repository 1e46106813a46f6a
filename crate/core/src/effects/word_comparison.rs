//! How each group of documents words one topic.

use serde::Serialize;

use super::error::EffectError;
use super::sample::{Sample, SampleOptions};
use crate::math::{TopK, dot};
use crate::model::{Analysis, TopicProportions};
use crate::runtime::{OutOfMemory, ensure_available_for, parallel, try_filled, try_reserve};
use crate::variables::Variables;

const MAX_GROUP_COUNT: usize = 500;
/// A listed word, and its copies in a result.
const BYTES_PER_WORD: usize = 400;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GroupWords {
    pub group: String,
    pub documents: usize,
    /// The expected number of the group's tokens that are in the topic.
    pub tokens: f64,
    /// Those that it uses more than the other groups do, by falling `score`.
    pub words: Vec<ComparedWord>,
}

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ComparedWord {
    pub word: String,
    /// The z-score of `share` against `otherShare`. One document alone gives at most 1.
    pub score: f32,
    /// The word's part of the topic's tokens in its language: in this group, and in the others.
    pub share: f32,
    pub other_share: f32,
}

/// The sums, over documents, of a word's expected tokens in the topic and of their squares.
type Moments = [f64; 2];

/// The groups are the levels of the variable `by`.
pub fn compare_topic_words(
    analysis: &Analysis,
    topic_id: u32,
    (variables, by): (&Variables, &str),
    word_count: usize,
    among: Option<Vec<u32>>,
) -> Result<Vec<GroupWords>, EffectError> {
    let (model, proportions) = (&analysis.model, analysis.topic_proportions(true));
    let (column, documents) = (model.find_topic_column(topic_id)?, proportions.document_terms);
    let options = SampleOptions { cluster: Some(by.to_owned()), among, ..SampleOptions::default() };
    let rows = options.list_rows(documents.document_count())?;
    let sample = Sample::select(&options, variables, &[], &rows, &|row| {
        !documents.document(row).is_empty()
    })?;
    let group_count = sample.summary.clusters.unwrap_or_default();
    if !(2..=MAX_GROUP_COUNT).contains(&group_count) {
        let problem =
            format!("has {group_count} different values, and `by` needs 2 to {MAX_GROUP_COUNT}");
        return Err(EffectError::invalid_variable(by, problem));
    }
    let groups = Vec::from_iter(sample.split_clusters(&sample.rows));
    let group_moments = parallel::try_map(&groups, |rows| sum_moments(&proportions, column, rows))?;

    let vocabulary = &model.vocabulary;
    let word_count = word_count.min(vocabulary.words().len());
    ensure_available_for(&[(group_count.saturating_mul(word_count), BYTES_PER_WORD)])?;
    let find_language =
        |word| vocabulary.languages().partition_point(|language| language.words.end <= word);
    let mut all_moments = try_filled([0.0; 2], vocabulary.words().len())?;
    let mut all_tokens = vec![0.0; vocabulary.languages().len()];
    for &(word, [sum, squares]) in group_moments.iter().flatten() {
        all_moments[word] = [all_moments[word][0] + sum, all_moments[word][1] + squares];
        all_tokens[find_language(word)] += sum;
    }
    let (variable, mut results) = (variables.get(by)?, Vec::new());
    for (rows, moments) in groups.iter().zip(&group_moments) {
        let mut own_tokens = vec![0.0; all_tokens.len()];
        moments.iter().for_each(|&(word, [sum, _])| own_tokens[find_language(word)] += sum);
        let compare = |index: usize| {
            let (word, [sum, squares]) = moments[index];
            let tokens = own_tokens[find_language(word)];
            let other_tokens = (all_tokens[find_language(word)] - tokens).max(1.0);
            let (share, other_share) = (sum / tokens, (all_moments[word][0] - sum) / other_tokens);
            // A fraction of a token is a chance of a whole one, so it varies as a count does.
            let other_squares = (all_moments[word][1] - squares).max(all_moments[word][0] - sum);
            let variance = squares.max(sum) / tokens.powi(2) + other_squares / other_tokens.powi(2);
            [(share - other_share) / variance.sqrt(), share, other_share].map(|value| value as f32)
        };
        let mut best = TopK::new(word_count);
        for index in 0..moments.len() {
            let [score, ..] = compare(index);
            if score > 0.0 {
                best.offer(score, index);
            }
        }
        let create_word = |(_, index): (f32, usize)| {
            let [score, share, other_share] = compare(index);
            ComparedWord {
                word: vocabulary.words()[moments[index].0].clone(),
                score,
                share,
                other_share,
            }
        };
        results.push(GroupWords {
            group: variable.format_value(rows[0] as usize),
            documents: rows.len(),
            tokens: own_tokens.iter().sum(),
            words: best.into_sorted().map(create_word).collect(),
        });
    }
    Ok(results)
}

/// Returns the moments of each word of the documents `rows`, in the topic of `column`.
#[inline(never)]
fn sum_moments(
    passages: &TopicProportions,
    column: usize,
    rows: &[u32],
) -> Result<Vec<(usize, Moments)>, OutOfMemory> {
    let word_topics = &passages.model.word_topics;
    let mut moments = try_filled([0.0; 2], word_topics.rows())?;
    let mut document_tokens = try_filled(0.0_f32, word_topics.rows())?;
    let mut shares = passages.create_scratch();
    for &row in rows {
        for passage in passages.of_document(row as usize) {
            let share = passages.compute_row(passage, &mut shares)[column];
            for entry in passages.words(passage) {
                let word = entry.word.index();
                let probability = dot(&shares, word_topics.padded_row(word)).max(1e-30);
                document_tokens[word] +=
                    entry.count as f32 * share * word_topics.row(word)[column] / probability;
            }
        }
        for entry in passages.document_terms.document(row as usize) {
            let tokens = f64::from(std::mem::take(&mut document_tokens[entry.word.index()]));
            let [sum, squares] = &mut moments[entry.word.index()];
            (*sum, *squares) = (*sum + tokens, *squares + tokens * tokens);
        }
    }
    let used = moments.iter().copied().enumerate().filter(|(_, [sum, _])| *sum > 0.0);
    let mut sparse = Vec::new();
    try_reserve(&mut sparse, used.clone().count())?;
    sparse.extend(used);
    Ok(sparse)
}
