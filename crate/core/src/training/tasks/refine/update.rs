//! Follows a corpus that has lost words or gained documents, with the old topics frozen.
//!
//! An old topic keeps the probabilities of its old words, so its label stays true and an unchanged
//! text keeps its answer. It may gain words that the added documents brought.

use std::ops::Range;

use super::new_subjects::{Novelty, propose_topics};
use super::resolve::ResolvedRefinement;
use crate::corpus::{Corpus, CorpusSubset, Passages, WordId};
use crate::math::{Matrix, add_scaled, dot};
use crate::model::{Model, ModelMetadata, Topic, TopicComponents, inference};
use crate::optimizers::MAX_TOPICS;
use crate::priors::PriorStructure;
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::run_in_steps;
use crate::training::config::TrainingConfig;
use crate::training::error::TrainError;

/// Expectation-maximization rounds in which proposed topics give up what old topics explain.
const PROPOSAL_ROUNDS: usize = 4;

pub async fn update_model(
    model: Model,
    old_corpus: &Corpus,
    refinement: &ResolvedRefinement,
    finds_subjects: bool,
) -> Result<Model, TrainError> {
    let corpus = &refinement.corpus;
    let mut update = Update::new(&model, corpus)?;
    if let Some(structure) = update.components.document_prior.structure() {
        let structure =
            PriorStructure { design: refinement.prevalence.clone(), ..structure.clone() };
        update.components.document_prior.set_structure(structure);
    }
    let old_passage_count = old_corpus.document_terms().passage_count();
    let added = CorpusSubset::from_filter(corpus.clone(), |index| index >= old_passage_count)?;
    if added.passage_count() > 0 {
        let mut counts = update.count_words(&added).await?;
        if finds_subjects {
            let mut config = TrainingConfig::from_model(&model, corpus.clone(), None);
            config.is_correlated = false;
            if update.add_subjects(config, &added, &counts).await? {
                counts = update.count_words(&added).await?;
            }
        }
        update.fit_free_cells(&counts);
        update.add_tokens(&counts);
    }
    Ok(Model::from_components(update.metadata, update.components)?)
}

struct Update {
    metadata: ModelMetadata,
    components: TopicComponents,
    /// The components from this column on are new, and all their cells are free.
    old_component_count: usize,
    /// Indexed by word id. The cells of new words are free in all components.
    is_new_word: Vec<bool>,
}

impl Update {
    /// Lays out `model` for the vocabulary of `corpus`.
    fn new(model: &Model, corpus: &Corpus) -> Result<Self, OutOfMemory> {
        let (vocabulary, mut metadata, mut components) =
            (corpus.vocabulary(), model.to_metadata(), model.to_components()?);
        let (new_ids, language_count) =
            (model.vocabulary.map_ids_to(vocabulary), vocabulary.languages().len());
        let (word_count, component_count) =
            (vocabulary.words().len(), components.topic_columns.len());
        let mut is_new_word = vec![true; word_count];
        let mut word_topics = Matrix::zeros(word_count, component_count)?;
        // At first a new word says nothing about the topic.
        (0..word_count).for_each(|word| word_topics.row_mut(word).fill(1.0 / word_count as f32));
        for (old_word, new_id) in new_ids.iter().enumerate() {
            match new_id {
                Some(word) => {
                    word_topics
                        .row_mut(word.index())
                        .copy_from_slice(components.word_topics.row(old_word));
                    is_new_word[word.index()] = false;
                }
                None => subtract_tokens(model, old_word, &mut metadata.topics),
            }
        }
        components.word_topics = word_topics;
        components.token_counts.resize(language_count, vec![0.0; component_count]);
        for topic in &mut metadata.topics {
            topic.seeds = topic.seeds.iter().filter_map(|word| new_ids[word.index()]).collect();
            topic.tokens.resize(language_count, 0.0);
        }
        metadata.word_priors.resize(language_count, model.word_priors[0]);
        metadata.vocabulary = vocabulary.clone();
        metadata.document_count = Some(corpus.document_terms().document_count());
        Ok(Self { metadata, components, old_component_count: component_count, is_new_word })
    }

    /// Returns the expected counts of `subset`, with a row for each word and a column for each component.
    async fn count_words(&self, subset: &CorpusSubset) -> Result<Matrix, OutOfMemory> {
        let TopicComponents { word_topics, document_prior, .. } = &self.components;
        let (alpha, width) = (document_prior.padded_shared_alpha(), word_topics.width());
        let mut weights = inference::infer(word_topics, document_prior.base(), subset).await?;
        let mut counts = Matrix::zeros_in_steps(word_topics.rows(), word_topics.columns()).await?;
        let step = &mut |indices: Range<usize>| {
            for index in indices {
                let weights = weights.padded_row_mut(index);
                add_scaled(weights, alpha, 1.0);
                for entry in subset.passage(index) {
                    let probabilities = word_topics.padded_row(entry.word.index());
                    let scale = entry.count as f32 / dot(probabilities, weights);
                    for ((count, &probability), &weight) in counts
                        .padded_row_mut(entry.word.index())
                        .iter_mut()
                        .zip(probabilities)
                        .zip(&*weights)
                    {
                        *count += probability * weight * scale;
                    }
                }
            }
            Ok(())
        };
        run_in_steps(
            subset.passage_count(),
            subset.entry_count() as u64 * (4 * width as u64 + 8),
            step,
        )
        .await?;
        Ok(counts)
    }

    /// Sets the free cells from the expected `counts` of added documents.
    fn fit_free_cells(&mut self, counts: &Matrix) {
        for (language, word_range) in self.metadata.vocabulary.word_ranges().into_iter().enumerate()
        {
            let eta = self.metadata.word_priors[language];
            let smoothing = f64::from(eta) * word_range.len() as f64;
            let added_totals = counts.column_sums(word_range.clone());
            let totals: Vec<f32> =
                (added_totals.iter().zip(&self.components.token_counts[language]))
                    .map(|(added, old)| (added + old + smoothing) as f32)
                    .collect();
            for word in word_range {
                let first_free = if self.is_new_word[word] { 0 } else { self.old_component_count };
                let row = self.components.word_topics.row_mut(word);
                for column in first_free..row.len() {
                    row[column] = (counts.row(word)[column] + eta) / totals[column];
                }
            }
        }
    }

    fn add_tokens(&mut self, counts: &Matrix) {
        for (language, word_range) in self.metadata.vocabulary.word_ranges().into_iter().enumerate()
        {
            for (component, token_count) in counts.column_sums(word_range).into_iter().enumerate() {
                self.metadata.topics[self.components.topic_columns[component]].tokens[language] +=
                    token_count;
                if component >= self.old_component_count {
                    self.components.token_counts[language][component] = token_count;
                }
            }
        }
    }

    /// Adds a topic for each subject of `added` that the old topics lack. Returns whether there was one.
    async fn add_subjects(
        &mut self,
        config: TrainingConfig,
        added: &CorpusSubset,
        counts: &Matrix,
    ) -> Result<bool, TrainError> {
        let novelty = Novelty::new(added, counts, &self.components, &self.is_new_word);
        let novel = novelty.select_passages(added)?;
        let max_count = MAX_TOPICS.saturating_sub(self.old_component_count);
        let Some(proposed) = propose_topics(config, &novel, max_count).await? else {
            return Ok(false);
        };
        let frozen = self.components.try_clone()?;
        let mut directions = None;
        if let Some(prior) = frozen.document_prior.embedding_prior() {
            let counts =
                inference::infer(&proposed.word_topics, &proposed.priors.document, &novel).await?;
            directions = Some(prior.estimate_directions(&novel, &counts)?);
        }
        let columns = Vec::from_iter(0..proposed.topic_count());
        self.components = frozen.append(&proposed.word_topics, directions.as_ref(), &columns)?;
        for _ in 0..PROPOSAL_ROUNDS {
            self.fit_free_cells(&self.count_words(&novel).await?);
        }
        let accepted =
            novelty.find_subjects(&self.components, self.old_component_count, &novel).await?;
        let directions =
            self.components.document_prior.embedding_prior().map(|prior| &*prior.directions);
        self.components = frozen.append(&self.components.word_topics, directions, &accepted)?;
        for _ in &accepted {
            let tokens = vec![0.0; self.metadata.word_priors.len()];
            self.metadata.add_topic(Topic { tokens, ..Topic::default() });
        }
        Ok(!accepted.is_empty())
    }
}

/// Takes the tokens of a removed `word` from the topics that held them.
fn subtract_tokens(model: &Model, word: usize, topics: &mut [Topic]) {
    let language = model.vocabulary.language_of(WordId(word as u32));
    let weigh =
        |(&probability, topic): (&f32, &Topic)| f64::from(probability) * topic.tokens[language];
    let weights: Vec<f64> =
        model.word_topics.row(word).iter().zip(&model.topics).map(weigh).collect();
    let scale =
        model.vocabulary.counts()[word] as f64 / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for (topic, weight) in topics.iter_mut().zip(weights) {
        topic.tokens[language] = (topic.tokens[language] - weight * scale).max(0.0);
    }
}
