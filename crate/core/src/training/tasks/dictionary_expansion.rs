//! The words that each seed category has learned, with how far fresh starts agree on them.

use serde::Serialize;

use super::fit::fit;
use super::stability::FIRST_CHECK_STREAM;
use crate::corpus::{Vocabulary, WordId};
use crate::math::{Matrix, TopK};
use crate::model::{Model, SeedCategoryRecord};
use crate::priors::WordPrior;
use crate::runtime::{OutOfMemory, ensure_available};
use crate::training::context::TrainingContext;
use crate::training::error::TrainError;
use crate::training::progress::RunPosition;

/// A word that a topic holds fewer tokens of is there by chance.
const MIN_LEARNED_TOKENS: f32 = 1.5;
/// Words with no proven association are listed last, in the order of their shares.
const MIN_ASSOCIATION: f32 = 0.01;
/// An allowance for a listed word with its strings.
const BYTES_PER_LEARNED_WORD: usize = 128;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ExpandedCategory {
    /// As it was given with the seeds.
    pub label: Option<String>,
    /// The id of its topic. An unsupported category has none.
    pub topic: Option<u32>,
    /// False if the corpus says too little about the category.
    pub supported: bool,
    /// The best words of each language, one language after another. None of them is a seed.
    pub words: Vec<LearnedWord>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LearnedWord {
    pub word: String,
    /// Given only if each language has its own words.
    pub language: Option<String>,
    /// From 0 to 1, how particular the word is to the category: the geometric mean of its association
    /// with the seeds and of the fraction of its uses that are in the topic, averaged over the starts.
    pub score: f32,
    /// The fraction of the starts that gave the word at least half of its highest score.
    pub stability: f32,
}

/// Trains `run_count` fresh runs beside `model`, and lists up to `word_count` words for each of its categories.
pub async fn expand(
    context: &TrainingContext,
    model: &Model,
    run_count: usize,
    word_count: usize,
) -> Result<Vec<ExpandedCategory>, TrainError> {
    let categories = &model.training.seed_categories;
    let find_column =
        |category: &SeedCategoryRecord| model.find_topic_column(category.topic_id?).ok();
    let columns = categories.iter().map(find_column).collect();
    let vocabulary = &model.vocabulary;
    let scorer = WordScorer::new(vocabulary, &context.word_prior, columns)?;
    let mut runs = vec![scorer.score_words(&model.word_topics, &model.collect_token_counts())?];
    for index in (0..run_count).filter(|_| scorer.topic_columns.iter().any(Option::is_some)) {
        let position = RunPosition::in_series(index, run_count);
        let (topics, _) =
            fit(context, model.topics.len(), FIRST_CHECK_STREAM + index, position).await?;
        runs.push(scorer.score_words(&topics.word_topics, &topics.token_counts)?);
    }
    let mut is_seed = vec![false; vocabulary.words().len()];
    model
        .topics
        .iter()
        .flat_map(|topic| &topic.seeds)
        .for_each(|word| is_seed[word.index()] = true);
    let listed_count = word_count.saturating_mul(vocabulary.languages().len()).min(is_seed.len());
    ensure_available(listed_count.saturating_mul(categories.len() * BYTES_PER_LEARNED_WORD))?;
    let expand_category = |(index, category): (usize, &SeedCategoryRecord)| ExpandedCategory {
        label: category.label.clone(),
        topic: category.topic_id,
        supported: category.topic_id.is_some(),
        words: (scorer.topic_columns[index])
            .map(|column| rank_words(model, column, &runs, index, &is_seed, word_count))
            .unwrap_or_default(),
    };
    Ok(categories.iter().enumerate().map(expand_category).collect())
}

struct WordScorer<'a> {
    vocabulary: &'a Vocabulary,
    /// By category.
    topic_columns: Vec<Option<usize>>,
    /// With the seeds: a row for each word and a column for each category.
    associations: Matrix,
}

impl<'a> WordScorer<'a> {
    fn new(
        vocabulary: &'a Vocabulary,
        prior: &WordPrior,
        topic_columns: Vec<Option<usize>>,
    ) -> Result<Self, OutOfMemory> {
        let mut associations = Matrix::zeros(vocabulary.words().len(), topic_columns.len())?;
        for (index, &column) in topic_columns.iter().enumerate() {
            for cell in prior.boosts.iter().filter(|cell| Some(cell.topic) == column) {
                associations.row_mut(cell.word)[index] = cell.seed_association;
            }
        }
        Ok(Self { vocabulary, topic_columns, associations })
    }

    /// Returns one run's scores, in the shape of `associations`.
    fn score_words(
        &self,
        word_topics: &Matrix,
        token_counts: &[Vec<f64>],
    ) -> Result<Matrix, OutOfMemory> {
        let mut scores = self.associations.try_clone()?;
        for word in 0..word_topics.rows() {
            let token_counts = &token_counts[self.vocabulary.language_of(WordId(word as u32))];
            let count_tokens =
                |column: usize| word_topics.row(word)[column] * token_counts[column] as f32;
            let total: f32 = (0..token_counts.len()).map(count_tokens).sum();
            // The larger the topic, the more of its rare words are wholly in it by chance.
            let compute_share = |column: usize| {
                count_tokens(column) / (total + 0.5 * (token_counts[column] as f32).sqrt())
            };
            for (cell, column) in scores.row_mut(word).iter_mut().zip(&self.topic_columns) {
                let column = column.filter(|&column| count_tokens(column) >= MIN_LEARNED_TOKENS);
                *cell = (column.map_or(0.0, compute_share) * cell.max(MIN_ASSOCIATION)).sqrt();
            }
        }
        Ok(scores)
    }
}

/// Ranks by the product of score and stability.
fn rank_words(
    model: &Model,
    topic_column: usize,
    runs: &[Matrix],
    category_index: usize,
    is_seed: &[bool],
    word_count: usize,
) -> Vec<LearnedWord> {
    let summarize_runs = |word: usize| {
        let scores = runs.iter().map(|run| run.row(word)[category_index]);
        let highest = scores.clone().fold(0.0, f32::max);
        let agreeing_count = scores.clone().filter(|&score| score >= highest / 2.0).count();
        (scores.sum::<f32>() / runs.len() as f32, agreeing_count as f32 / runs.len() as f32)
    };
    let mut words = Vec::new();
    for language in model.vocabulary.languages() {
        let mut best = TopK::new(word_count);
        for word in language.words.clone().filter(|&word| !is_seed[word]) {
            let (score, stability) = summarize_runs(word);
            if score > 0.0 {
                best.offer(score * stability, word);
            }
        }
        words.extend(best.into_sorted().map(|(_, word)| {
            let (score, stability) = summarize_runs(word);
            let word = model.get_topic_form(topic_column, WordId(word as u32)).into();
            LearnedWord { word, language: language.name.clone(), score, stability }
        }));
    }
    words
}
