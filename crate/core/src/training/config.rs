//! Validated training options, bound to a corpus.

use std::sync::Arc;

use super::error::TrainError;
use super::options::{
    CombineStarts, MAX_PASSES, MAX_RESTARTS, TopicCount, TrainOptions, parse_float, parse_integer,
};
use super::seed_words::join_seed_phrases;
use crate::corpus::{Corpus, CorpusSubset};
use crate::math::Matrix;
use crate::model::{
    Analysis, Model, ModelMetadata, SeedCategoryRecord, Topic, TopicParameters, TrainingRecord,
};
use crate::optimizers::{Accelerations, ConvergenceStatus, MAX_TOPICS};
use crate::priors::{
    DocumentPrior, PRIOR_RANGE, PrevalenceDesign, PriorLearning, PriorStructure, WordPrior,
};
use crate::runtime::OutOfMemory;
use crate::variables::Formula;

/// Σα at the start, unless the option `alpha` is given.
const INITIAL_CONCENTRATION: f32 = 3.0;

#[derive(Clone)]
pub struct TrainingConfig {
    pub corpus: Arc<Corpus>,
    pub topic_count: TopicCount,
    /// The ids, labels and seeds of the first topics. Any others are unseeded.
    pub named_topics: Vec<Topic>,
    pub record: TrainingRecord,
    /// The categories of `record` from this index on are new, and the corpus may not support them.
    first_new_category: usize,
    /// The restarts that this job runs. `record.starts` counts those that made the model.
    pub restart_count: usize,
    pub max_passes: usize,
    pub combine_starts: CombineStarts,
    pub accelerations: Accelerations,
    pub eta: f32,
    alpha: Option<f32>,
    pub prevalence: Option<Arc<PrevalenceDesign>>,
    /// A row for each document, if there is `prevalence`.
    pub covariates: Option<Arc<Matrix>>,
    pub is_correlated: bool,
}

impl TrainingConfig {
    pub fn new(corpus: Arc<Corpus>, options: &TrainOptions) -> Result<Self, TrainError> {
        let corpus = join_seed_phrases(corpus, &options.seed_words)?;
        let topic_count = options.parse_topic_count()?;
        let restart_count = parse_integer("starts", options.starts, 1..=MAX_RESTARTS)?;
        let mut record = TrainingRecord {
            method: options.method,
            random_seed: parse_integer("randomSeed", options.random_seed, 0..=u32::MAX as usize)?
                as u32,
            starts: restart_count as u32,
            automatic_topics: matches!(topic_count, TopicCount::Automatic),
            learn_alpha: options.learn_alpha,
            learn_eta: options.learn_eta,
            seed_strength: parse_float("seedStrength", options.seed_strength, 0.001..=1000.0)?,
            ..TrainingRecord::default()
        };
        let max_topics =
            if let TopicCount::Exactly(count) = topic_count { count } else { MAX_TOPICS };
        if let Some(unassigned) = options.seed_words.get(max_topics) {
            return Err(TrainError::TooManyCategories {
                categories: options.seed_words.len(),
                topics: max_topics,
                first_unassigned: unassigned.name(max_topics),
            });
        }
        let named_topics = options.seed_words.iter().enumerate().map(|(index, category)| {
            let seeds = category.resolve_word_ids(corpus.vocabulary(), index)?;
            Ok(Topic { id: index as u32, label: category.label.clone(), seeds, ..Topic::default() })
        });
        let named_topics: Vec<_> = named_topics.collect::<Result<_, TrainError>>()?;
        record.seed_categories = named_topics.iter().map(SeedCategoryRecord::from_topic).collect();
        let mut config = Self {
            topic_count,
            named_topics,
            first_new_category: 0,
            record,
            restart_count,
            max_passes: parse_integer("maxPasses", options.max_passes, 1..=MAX_PASSES)?,
            combine_starts: options.combine_starts,
            accelerations: options.accelerations,
            alpha: options
                .alpha
                .map(|alpha| parse_float("alpha", alpha, PRIOR_RANGE))
                .transpose()?,
            eta: parse_float("eta", options.eta, PRIOR_RANGE)?,
            prevalence: None,
            covariates: None,
            is_correlated: options.correlated,
            corpus,
        };
        let document_terms = config.corpus.document_terms();
        if document_terms.entries().is_empty() {
            return Err(TrainError::EmptyCorpus);
        }
        if let Some(formula) = &options.prevalence {
            let (design, covariates) = PrevalenceDesign::fit(
                &Formula::parse(formula)?,
                &options.variables,
                document_terms,
            )?;
            (config.prevalence, config.covariates) = (Some(design.into()), Some(covariates.into()));
        }
        Ok(config)
    }

    /// The configuration of one more run with the settings and documents of `analysis`.
    pub fn from_analysis(analysis: &Analysis) -> Self {
        Self::from_model(&analysis.model, analysis.corpus.clone(), analysis.covariates.clone())
    }

    /// The configuration of one more run with the settings that `model` was trained with. Without
    /// `covariates` it has no prevalence.
    pub fn from_model(model: &Model, corpus: Arc<Corpus>, covariates: Option<Arc<Matrix>>) -> Self {
        let defaults = TrainOptions::default();
        let mut prior = model.document_prior.clone();
        prior.restore_symmetry();
        Self {
            corpus,
            topic_count: TopicCount::Exactly(model.topics.len()),
            named_topics: model.topics.clone(),
            record: model.training.clone(),
            first_new_category: model.training.seed_categories.len(),
            restart_count: 1,
            max_passes: defaults.max_passes as usize,
            combine_starts: defaults.combine_starts,
            accelerations: defaults.accelerations,
            alpha: (model.training.learn_alpha == PriorLearning::Fixed)
                .then_some(prior.shared_alpha()[0]),
            eta: if model.training.learn_eta { defaults.eta as f32 } else { model.word_priors[0] },
            prevalence: covariates.as_ref().and(prior.prevalence_design()).cloned(),
            covariates,
            is_correlated: prior.structure().is_some_and(|structure| structure.is_correlated),
        }
    }

    pub fn is_new_category(&self, topic: &Topic) -> bool {
        let new_categories = &self.record.seed_categories[self.first_new_category..];
        new_categories.iter().any(|category| category.topic_id == Some(topic.id))
    }

    /// Whether the named topic in `column` is that of a new category which `prior` does not seed.
    pub fn is_unsupported(&self, column: usize, prior: &WordPrior) -> bool {
        self.is_new_category(&self.named_topics[column]) && !prior.is_seeded(column)
    }

    /// Returns the random seed of the run numbered `stream_index`, which is below 256.
    pub fn derive_random_seed(&self, stream_index: usize) -> u64 {
        u64::from(self.record.random_seed)
            | (stream_index as u64) << 32
            | u64::from(self.record.refinements) << 40
    }

    pub fn create_document_prior(&self, topic_count: usize) -> Result<DocumentPrior, OutOfMemory> {
        let alpha = self.alpha.unwrap_or(INITIAL_CONCENTRATION / topic_count as f32);
        let mut prior = DocumentPrior::shared(&vec![alpha; topic_count], self.record.learn_alpha);
        if self.prevalence.is_some() || self.is_correlated {
            let design = self.prevalence.clone();
            prior.set_structure(PriorStructure::new(design, self.is_correlated, topic_count)?);
        }
        Ok(prior)
    }

    /// All passages that have words.
    pub fn create_subset(&self) -> Result<CorpusSubset, OutOfMemory> {
        CorpusSubset::all(self.corpus.clone())?.with_covariates(self.covariates.clone())
    }

    /// Its passages are inferred on first use.
    pub fn create_deferred_analysis(&self, model: Model) -> Analysis {
        Analysis::deferred(model, self.corpus.clone(), self.covariates.clone())
    }

    pub fn create_model(&self, parameters: TopicParameters, status: ConvergenceStatus) -> Model {
        let topic_count = parameters.topic_count();
        let TopicParameters { word_topics, token_counts, priors } = parameters;
        let mut record = self.record.clone();
        let create_topic = |column: usize| {
            let topic = match self.named_topics.get(column) {
                Some(topic) if self.is_unsupported(column, &priors.word) => {
                    record.mark_unsupported(topic);
                    Topic { id: topic.id, ..Topic::default() }
                }
                Some(topic) => topic.clone(),
                None => Topic { id: column as u32, ..Topic::default() },
            };
            Topic { tokens: token_counts.iter().map(|counts| counts[column]).collect(), ..topic }
        };
        let metadata = ModelMetadata {
            vocabulary: self.corpus.vocabulary().clone(),
            topics: (0..topic_count).map(create_topic).collect(),
            word_priors: priors.word.eta,
            document_count: Some(self.corpus.document_terms().document_count()),
            training: TrainingRecord {
                passes: self.record.passes + status.passes as u32,
                converged: self.record.converged || status.converged,
                log_likelihood: status.log_likelihood,
                next_topic_id: self.record.next_topic_id.max(topic_count as u32),
                ..record
            },
        };
        Model::new(metadata, word_topics, priors.document)
    }
}
