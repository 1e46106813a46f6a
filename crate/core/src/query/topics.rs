//! Descriptions of a model and of its topics.

use serde::{Deserialize, Serialize};

use super::Relevance;
use crate::corpus::{EmbeddingSummary, WordId};
use crate::model::{Model, QueryError, SeedCategoryRecord, Topic, TrainingRecord};
use crate::priors::PrevalenceSummary;
use crate::runtime::ensure_available;

/// A topic is thin in a language where its share is under this part of its highest.
const THIN_LANGUAGE_RATIO: f64 = 0.25;
/// Allowances for a listed word with its strings and its candidates, and for an unlisted one.
const BYTES_PER_LISTED_WORD: usize = 192;
const BYTES_PER_WORD: usize = 12;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TopicOptions {
    /// How many words to list for each language. The default is 10.
    pub words: u32,
    /// λ, from 0 to 1. At 1, the default, words rank by their probability in the topic. Lower
    /// values favour words that are rare in other topics; 0.6 often reads best.
    pub relevance: f32,
    /// Lists the words of this language alone.
    pub language: Option<String>,
    /// Leaves each topic's own seeds out of `words`, to show what the model added.
    pub learned_only: bool,
}

impl Default for TopicOptions {
    fn default() -> Self {
        Self { words: 10, relevance: 1.0, language: None, learned_only: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicDescription {
    /// Names the topic in calls, and stays the same through refining.
    pub id: u32,
    /// `id + 1`: what people call the topic in views and exports.
    pub number: u32,
    /// "Topic 3" until one is given.
    pub label: String,
    /// Whether the label was given, by `setLabel` or with seed words.
    pub labelled: bool,
    /// The group that `setTheme` put it in.
    pub theme: Option<String>,
    /// The topic's part of all training tokens.
    pub share: f64,
    /// The best words of each language, one language after another.
    pub words: Vec<TopicWord>,
    /// Every word that seeded the topic.
    pub seeds: Vec<TopicWord>,
    /// From 0 to 1, how alike the topic came out in several starts.
    pub stability: Option<f32>,
    /// Empty unless the model is aligned.
    pub languages: Vec<LanguageShare>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicWord {
    pub word: String,
    /// Given only by aligned models.
    pub language: Option<String>,
    /// p(word | topic), within its language.
    pub probability: f32,
    /// p(word) over all topics, within its language.
    pub overall_probability: f32,
    /// True for one of this topic's seeds, false for a word that it learned.
    pub seed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LanguageShare {
    pub language: String,
    /// The topic's part of this language's tokens.
    pub share: f64,
    pub tokens: f64,
    /// The language has little text on this topic, so its words for it are less sure.
    pub thin: bool,
}

pub fn describe_topics(
    model: &Model,
    options: &TopicOptions,
) -> Result<Vec<TopicDescription>, QueryError> {
    if !(0.0..=1.0).contains(&options.relevance) {
        return Err(QueryError::invalid("relevance", "from 0 to 1", options.relevance));
    }
    ensure_available(estimate_description_bytes(model, options))?;
    let shares = model.compute_topic_shares(model.resolve_languages(None)?);
    let topics = model.topics.iter().zip(shares).zip(compute_language_shares(model));
    let mut descriptions: Vec<_> = topics
        .map(|((topic, share), languages)| TopicDescription {
            id: topic.id,
            number: topic.number(),
            label: topic.display_label(),
            labelled: topic.label.is_some(),
            theme: topic.theme.clone(),
            share,
            words: Vec::new(),
            seeds: Vec::new(),
            stability: topic.stability,
            languages,
        })
        .collect();
    for language in model.resolve_languages(options.language.as_deref())? {
        add_words(&mut descriptions, model, language, options);
    }
    Ok(descriptions)
}

fn estimate_description_bytes(model: &Model, options: &TopicOptions) -> usize {
    let word_count = model.vocabulary.words().len();
    let max_seed_count = model.topics.iter().map(|topic| topic.seeds.len()).max().unwrap_or(0);
    let listed_count = (options.words as usize).saturating_mul(model.vocabulary.languages().len());
    let topic_bytes = (listed_count.min(word_count) + max_seed_count + 4) * BYTES_PER_LISTED_WORD;
    topic_bytes.saturating_mul(model.topics.len()).saturating_add(word_count * BYTES_PER_WORD)
}

fn add_words(
    descriptions: &mut [TopicDescription],
    model: &Model,
    language: usize,
    options: &TopicOptions,
) {
    let relevance = Relevance::new(model, language);
    let count = options.words as usize;
    let skipped = |topic: &Topic| if options.learned_only { topic.seeds.len() } else { 0 };
    let max_seed_count = model.topics.iter().map(skipped).max().unwrap_or(0);
    let best = relevance.find_top_words(options.relevance, count.saturating_add(max_seed_count));
    for (column, (description, topic)) in descriptions.iter_mut().zip(&model.topics).enumerate() {
        let describe = |&word: &WordId| TopicWord {
            word: model.get_topic_form(column, word).into(),
            language: model.vocabulary.languages()[language].name.clone(),
            probability: model.word_topics.row(word.index())[column],
            overall_probability: relevance.overall_probability(word),
            seed: topic.has_seed(word),
        };
        let listed = |word: &&WordId| !(options.learned_only && topic.has_seed(**word));
        description.words.extend(best[column].iter().filter(listed).take(count).map(describe));
        let in_language = |word: &&WordId| model.word_range(language).contains(&word.index());
        description.seeds.extend(topic.seeds.iter().filter(in_language).map(describe));
    }
}

fn compute_language_shares(model: &Model) -> Vec<Vec<LanguageShare>> {
    let names = model.language_names();
    let shares: Vec<_> =
        (0..names.len()).map(|index| model.compute_topic_shares(index..index + 1)).collect();
    let of_topic = |(column, topic): (usize, &Topic)| {
        let highest = shares.iter().map(|shares| shares[column]).fold(0.0, f64::max);
        let languages = names.iter().zip(&shares).zip(&topic.tokens);
        languages
            .map(|((name, shares), &tokens)| LanguageShare {
                language: name.clone(),
                share: shares[column],
                tokens,
                thin: shares[column] < THIN_LANGUAGE_RATIO * highest || tokens < 1.0,
            })
            .collect()
    };
    model.topics.iter().enumerate().map(of_topic).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ModelSummary {
    pub topics: u32,
    /// The topics' ids, in the order of every matrix.
    pub topic_ids: Vec<u32>,
    /// The size of the vocabulary, over all languages.
    pub words: u32,
    /// How many tokens the model was trained on.
    pub tokens: f64,
    /// Empty unless each language has its own words.
    pub languages: Vec<String>,
    /// Whether documents may have a text in each language. With embeddings, languages have their own words without that.
    pub aligned: bool,
    /// The document prior, with a value for each topic.
    pub alpha: Vec<f32>,
    /// The word prior, with a value for each language.
    pub eta: Vec<f32>,
    pub training: TrainingRecord,
    /// Present if embeddings set the documents' priors. `alpha` is then only the part that they share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embeddings: Option<EmbeddingSummary>,
    /// Present if variables set the documents' priors. `alpha` is then their mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prevalence: Option<PrevalenceSummary>,
    /// Present if the model was trained with `correlated`: how many factors of correlation it found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation_factors: Option<u32>,
    /// In the order given, followed by those that refinements added.
    pub seed_categories: Vec<SeedCategorySummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SeedCategorySummary {
    /// As it was given with the seeds.
    pub label: Option<String>,
    /// The id of its topic. An unsupported category has none.
    pub topic: Option<u32>,
    /// False if the corpus says too little about the category.
    pub supported: bool,
}

pub fn summarize(model: &Model) -> ModelSummary {
    let summarize_category = |category: &SeedCategoryRecord| SeedCategorySummary {
        label: category.label.clone(),
        topic: category.topic_id,
        supported: category.topic_id.is_some(),
    };
    ModelSummary {
        topics: model.topics.len() as u32,
        topic_ids: model.topics.iter().map(|topic| topic.id).collect(),
        words: model.vocabulary.words().len() as u32,
        tokens: model.topics.iter().map(Topic::total_tokens).sum::<f64>().round(),
        languages: model.language_names(),
        aligned: model.vocabulary.is_aligned(),
        alpha: model.document_prior.shared_alpha().to_vec(),
        eta: model.word_priors.clone(),
        training: model.training.clone(),
        embeddings: model.embedding_summary().cloned(),
        prevalence: model.document_prior.prevalence_design().map(|design| design.summarize()),
        correlation_factors: (model.document_prior.structure()).and_then(|structure| {
            structure.is_correlated.then(|| structure.loadings.rows() as u32)
        }),
        seed_categories: model.training.seed_categories.iter().map(summarize_category).collect(),
    }
}
