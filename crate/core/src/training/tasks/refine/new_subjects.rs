//! Finds the subjects of added documents that no old topic is about.
//!
//! A word is novel where the added passages hold it far more often than the old topics predict for
//! them. A subject is a group of novel words that occur together. One new word alone is none.

use std::rc::Rc;

use crate::corpus::{CorpusSubset, Passages, WordCount, count_tokens};
use crate::math::Matrix;
use crate::model::{TopicComponents, TopicParameters, find_top_two, find_top_words, inference};
use crate::runtime::OutOfMemory;
use crate::training::config::TrainingConfig;
use crate::training::context::TrainingContext;
use crate::training::error::TrainError;
use crate::training::tasks::fit::fit_sample;

/// The mean novelty of a passage's tokens from which it may belong to a new subject.
const MIN_PASSAGE_NOVELTY: f32 = 0.15;
const MIN_SUBJECT_PASSAGES: usize = 5;
/// A subject has this many novel words among its [`TOP_WORD_COUNT`] likeliest.
const MIN_NOVEL_WORDS: usize = 3;
const TOP_WORD_COUNT: usize = 10;
const MIN_WORD_NOVELTY: f32 = 0.4;

/// For each word id, the fraction of its added passages that the old topics can't account for.
pub struct Novelty(Vec<f32>);

impl Novelty {
    /// `counts` holds the expected counts of `added` in the old `components`.
    pub fn new(
        added: &CorpusSubset,
        counts: &Matrix,
        components: &TopicComponents,
        is_new_word: &[bool],
    ) -> Self {
        // The more passages are added, the more words have a burst by chance.
        let margin = (added.passage_count() as f64 / 50.0).ln().max(1.0);
        let mut novelties = Vec::with_capacity(is_new_word.len());
        for (word_range, old_totals) in
            added.word_ranges().into_iter().zip(&components.token_counts)
        {
            let totals = counts.column_sums(word_range.clone());
            // As if the old documents held each word once more: they may lack it by chance.
            let baseline =
                totals.iter().sum::<f64>() / old_totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            for word in word_range {
                let predictions = components
                    .word_topics
                    .row(word)
                    .iter()
                    .zip(&totals)
                    .map(|(&probability, total)| f64::from(probability) * total);
                let expected = baseline + if is_new_word[word] { 0.0 } else { predictions.sum() };
                // Passages are counted, not tokens, since a word repeats within one by chance.
                let observed = f64::from(added.frequencies()[word].passage_count);
                let excess = observed - 2.0 * expected - 2.0 * expected.sqrt() - margin;
                novelties.push(if excess > 0.0 { (excess / observed) as f32 } else { 0.0 });
            }
        }
        Self(novelties)
    }

    pub fn select_passages(&self, added: &CorpusSubset) -> Result<CorpusSubset, OutOfMemory> {
        let weigh = |entry: &WordCount| self.0[entry.word.index()] * entry.count as f32;
        added.select(|index| {
            let passage = added.passage(index);
            passage.iter().map(weigh).sum::<f32>()
                >= MIN_PASSAGE_NOVELTY * count_tokens(passage) as f32
        })
    }

    /// Returns the columns, from `first_proposed` on, that are about novel words and lead some of `novel`.
    pub async fn find_subjects(
        &self,
        components: &TopicComponents,
        first_proposed: usize,
        novel: &CorpusSubset,
    ) -> Result<Vec<usize>, OutOfMemory> {
        let word_topics = &components.word_topics;
        let counts = inference::infer(word_topics, components.document_prior.base(), novel).await?;
        let mut led_counts = vec![0; word_topics.columns()];
        for (column, _) in (0..counts.rows()).filter_map(|index| find_top_two(counts.row(index))[0])
        {
            led_counts[column] += 1;
        }
        let top_words = find_top_words(word_topics, 0..word_topics.rows(), TOP_WORD_COUNT);
        let is_subject = |&column: &usize| {
            let novel_words =
                top_words[column].iter().filter(|word| self.0[word.index()] >= MIN_WORD_NOVELTY);
            led_counts[column] >= MIN_SUBJECT_PASSAGES && novel_words.count() >= MIN_NOVEL_WORDS
        };
        Ok((first_proposed..word_topics.columns()).filter(is_subject).collect())
    }
}

/// Fits at most `max_count` topics to `novel`, each about as large as an old one.
pub async fn propose_topics(
    mut config: TrainingConfig,
    novel: &CorpusSubset,
    max_count: usize,
) -> Result<Option<TopicParameters>, TrainError> {
    let old_topics = std::mem::take(&mut config.named_topics);
    let mean_size =
        old_topics.iter().map(|topic| topic.total_tokens()).sum::<f64>() / old_topics.len() as f64;
    let count_by_size =
        ((novel.token_count() / mean_size).round() as usize).clamp(1, old_topics.len());
    let topic_count =
        count_by_size.min(novel.passage_count() / MIN_SUBJECT_PASSAGES).min(max_count);
    if topic_count == 0 {
        return Ok(None);
    }
    // These topics are no result that the job could stop at, so they get a state of their own.
    let context = TrainingContext::with_subset(Rc::default(), config, novel.clone()).await?;
    Ok(Some(fit_sample(&context, topic_count, 0).await?))
}
