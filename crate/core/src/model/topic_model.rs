//! A trained model.

use std::ops::Range;
use std::sync::Arc;

use super::components::TopicComponents;
use super::error::QueryError;
use super::held_out::{HeldOut, score_held_out};
use super::inference;
use super::linear_model::LinearModel;
use super::topic::Topic;
use super::training_record::TrainingRecord;
use crate::corpus::{
    CorpusError, EmbeddingSummary, Encoded, Passages, TokenizedCorpus, Vocabulary, WordId,
};
use crate::math::Matrix;
use crate::priors::{DocumentPrior, UnknownLevels};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::block_on;
use crate::variables::{VariableError, Variables};

/// Topics, with all that inference needs. It holds no text and no rows for documents.
#[derive(Debug)]
pub struct Model {
    pub vocabulary: Arc<Vocabulary>,
    pub topics: Vec<Topic>,
    /// p(word | topic), a row for each word. A column sums to 1 within each language.
    pub word_topics: Matrix,
    pub document_prior: DocumentPrior,
    /// η of each language, for words that are not seeds.
    pub word_priors: Vec<f32>,
    /// Present after a redaction, or a refinement without a re-fit. `word_topics` and `document_prior` derive from it.
    pub components: Option<TopicComponents>,
    /// The number of training documents. Version 1 model files don't record it.
    pub document_count: Option<usize>,
    pub training: TrainingRecord,
    /// What corrections taught. `coding` applies it to inferred counts.
    pub classifier: Option<Arc<LinearModel>>,
    /// With embeddings: a document that is less typical than this fits no topic.
    pub min_typicality: Option<f32>,
}

/// The fields of a [`Model`] that do not derive from its components.
#[derive(Clone)]
pub struct ModelMetadata {
    pub vocabulary: Arc<Vocabulary>,
    pub topics: Vec<Topic>,
    pub word_priors: Vec<f32>,
    pub document_count: Option<usize>,
    pub training: TrainingRecord,
}

impl ModelMetadata {
    /// Appends `topic`, with the next id.
    pub fn add_topic(&mut self, topic: Topic) {
        self.topics.push(Topic { id: self.training.next_topic_id, ..topic });
        self.training.next_topic_id += 1;
    }
}

impl Model {
    pub fn new(
        metadata: ModelMetadata,
        word_topics: Matrix,
        document_prior: DocumentPrior,
    ) -> Self {
        let ModelMetadata { vocabulary, topics, word_priors, document_count, training } = metadata;
        Self {
            vocabulary,
            topics,
            word_topics,
            document_prior,
            word_priors,
            components: None,
            classifier: None,
            min_typicality: None,
            document_count,
            training,
        }
    }

    pub fn from_components(
        metadata: ModelMetadata,
        components: TopicComponents,
    ) -> Result<Self, OutOfMemory> {
        let topic_count = metadata.topics.len();
        let word_topics =
            components.mix_word_topics(&metadata.vocabulary.word_ranges(), topic_count)?;
        let document_prior =
            components.document_prior.remap_topics(&components.topic_columns, topic_count)?;
        Ok(Self {
            components: Some(components),
            ..Self::new(metadata, word_topics, document_prior)
        })
    }

    pub fn to_metadata(&self) -> ModelMetadata {
        ModelMetadata {
            vocabulary: self.vocabulary.clone(),
            topics: self.topics.clone(),
            word_priors: self.word_priors.clone(),
            document_count: self.document_count,
            training: self.training.clone(),
        }
    }

    /// Returns a copy of the components. Without any, each topic is its own only component.
    pub fn to_components(&self) -> Result<TopicComponents, OutOfMemory> {
        if let Some(components) = &self.components {
            return components.try_clone();
        }
        Ok(TopicComponents {
            word_topics: self.word_topics.try_clone()?,
            document_prior: self.document_prior.clone(),
            token_counts: self.collect_token_counts(),
            topic_columns: (0..self.topics.len()).collect(),
        })
    }

    /// A copy that reports a refused allocation instead of aborting.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            components: self.components.as_ref().map(TopicComponents::try_clone).transpose()?,
            classifier: self.classifier.clone(),
            min_typicality: self.min_typicality,
            ..Self::new(
                self.to_metadata(),
                self.word_topics.try_clone()?,
                self.document_prior.clone(),
            )
        })
    }

    /// Returns, for each language, each topic's expected training tokens.
    pub fn collect_token_counts(&self) -> Vec<Vec<f64>> {
        let collect_language =
            |language| self.topics.iter().map(|topic| topic.tokens[language]).collect();
        (0..self.word_priors.len()).map(collect_language).collect()
    }

    /// The table and the prior that inference uses, with a column for each component.
    pub fn inference_parameters(&self) -> (&Matrix, &DocumentPrior) {
        match &self.components {
            Some(components) => (&components.word_topics, &components.document_prior),
            None => (&self.word_topics, &self.document_prior),
        }
    }

    /// The embeddings that the model was trained with, which new documents need too.
    pub fn embedding_summary(&self) -> Option<&EmbeddingSummary> {
        Some(&self.document_prior.embedding_prior()?.centring.summary)
    }

    /// Analyzes new documents as the training documents were. Any embeddings must be of the same kind.
    pub fn encode(&self, mut tokenized: TokenizedCorpus) -> Result<Encoded, CorpusError> {
        match self.embedding_summary().zip(tokenized.embeddings()) {
            Some((own, given)) => own.check_compatibility(given.summary())?,
            None => tokenized.embeddings = None,
        }
        self.vocabulary.encode(tokenized)
    }

    /// Returns each passage's expected number of tokens in each topic, without the shared prior.
    pub fn infer(&self, passages: &dyn Passages) -> Result<Matrix, OutOfMemory> {
        block_on(self.infer_in_steps(passages))
    }

    /// As [`Self::infer`], with the variables and the topics' correlations averaged out of the prior.
    pub fn infer_under_mean_prior(&self, passages: &dyn Passages) -> Result<Matrix, OutOfMemory> {
        block_on(self.infer_under(self.inference_parameters().1.base(), passages))
    }

    /// Returns the covariates of new documents, if the model has a prevalence formula.
    pub fn compute_covariates(
        &self,
        variables: &Variables,
    ) -> Result<Option<Matrix>, VariableError> {
        let design = self.document_prior.prevalence_design();
        design.map(|design| design.compute_covariates(variables, UnknownLevels::Refuse)).transpose()
    }

    pub(crate) async fn infer_in_steps(
        &self,
        passages: &dyn Passages,
    ) -> Result<Matrix, OutOfMemory> {
        self.infer_under(self.inference_parameters().1, passages).await
    }

    async fn infer_under(
        &self,
        prior: &DocumentPrior,
        passages: &dyn Passages,
    ) -> Result<Matrix, OutOfMemory> {
        let counts = inference::infer(self.inference_parameters().0, prior, passages).await?;
        match &self.components {
            Some(components) => {
                counts.sum_columns_into(&components.topic_columns, self.topics.len())
            }
            None => Ok(counts),
        }
    }

    pub fn held_out(&self, passages: &dyn Passages) -> Result<HeldOut, OutOfMemory> {
        score_held_out(&self.word_topics, &self.document_prior, passages)
    }

    pub fn find_topic_column(&self, id: u32) -> Result<usize, QueryError> {
        self.topics.iter().position(|topic| topic.id == id).ok_or(QueryError::UnknownTopic { id })
    }

    /// A blank label gives the topic its default one back.
    pub fn set_label(&mut self, id: u32, label: &str) -> Result<(), QueryError> {
        let column = self.find_topic_column(id)?;
        let label = label.trim();
        self.topics[column].label = (!label.is_empty()).then(|| label.to_owned());
        Ok(())
    }

    /// Makes `ids` the only topics of the theme `name`. Each leaves any other theme.
    pub fn set_theme(&mut self, name: &str, ids: &[u32]) -> Result<(), QueryError> {
        let name = name.trim();
        if name.is_empty() {
            return Err(QueryError::invalid("name", "a theme's name", "blank"));
        }
        ids.iter().try_for_each(|&id| self.find_topic_column(id).map(drop))?;
        for topic in &mut self.topics {
            let other_theme = topic.theme.take().filter(|theme| theme != name);
            topic.theme = if ids.contains(&topic.id) { Some(name.into()) } else { other_theme };
        }
        Ok(())
    }

    /// The language with this name, or the only one.
    pub fn resolve_language(&self, name: Option<&str>) -> Result<usize, QueryError> {
        match self.resolve_languages(name)? {
            chosen if chosen.len() == 1 => Ok(chosen.start),
            _ => Err(QueryError::LanguageNeeded { known: self.language_names().join(", ") }),
        }
    }

    /// The language with this name, or all of them.
    pub fn resolve_languages(&self, name: Option<&str>) -> Result<Range<usize>, QueryError> {
        let Some(name) = name else { return Ok(0..self.vocabulary.languages().len()) };
        let (names, given) = (self.language_names(), name.to_owned());
        match self.vocabulary.find_language(name) {
            Some(language) => Ok(language..language + 1),
            None if names.is_empty() => Err(QueryError::NotAligned { given }),
            None => Err(QueryError::UnknownLanguage { given, known: names.join(", ") }),
        }
    }

    /// Empty unless the model is aligned.
    pub fn language_names(&self) -> Vec<String> {
        self.vocabulary.languages().iter().filter_map(|language| language.name.clone()).collect()
    }

    pub fn word_range(&self, language: usize) -> Range<usize> {
        self.vocabulary.languages()[language].words.clone()
    }

    /// The words of the chosen languages that a typed word stands for, as a seed would.
    pub fn find_word(&self, word: &str, language: Option<&str>) -> Result<Vec<WordId>, QueryError> {
        let shown = |language| self.vocabulary.find_word_id(language, word);
        let exact: Vec<_> = self.resolve_languages(language)?.filter_map(shown).collect();
        Ok(if exact.is_empty() { self.vocabulary.find_matches(word, language) } else { exact })
    }

    /// Each topic's part of the training tokens in these languages.
    pub fn compute_topic_shares(&self, languages: Range<usize>) -> Vec<f64> {
        let tokens = |topic: &Topic| topic.tokens[languages.clone()].iter().sum::<f64>();
        let total: f64 = self.topics.iter().map(tokens).sum();
        let even = 1.0 / self.topics.len() as f64;
        let share = |topic| if total > 0.0 { tokens(topic) / total } else { even };
        self.topics.iter().map(share).collect()
    }
}
