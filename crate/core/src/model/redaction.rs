//! The version of a model that may be shared: without words that could identify someone.

use std::sync::Arc;

use serde::Deserialize;

use super::error::QueryError;
use super::topic_model::Model;
use crate::corpus::ExcludedWords;
use crate::math::Matrix;
use crate::runtime::ensure_available;

/// Below this, most words occur in only one document, and omitting them would leave no model.
pub(super) const MIN_DOCUMENTS_FOR_OMISSION: usize = 20;
/// An allowance for the copies of a word's strings.
const BYTES_PER_WORD: usize = 400;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct RedactionOptions {
    /// Words to leave out, such as names. Phrases, list entries and parts of labels go with them.
    #[cfg_attr(feature = "typescript", tsify(type = "readonly string[]"))]
    pub without_words: Vec<String>,
    /// Keeps the words of only one document, which are left out from 20 documents up, and the
    /// `prevalence` levels of fewer than 5 documents.
    pub keep_rare_words: bool,
}

impl Model {
    /// Returns the model without the words that `options` leaves out, or `None` if it leaves out
    /// nothing. Topic shares stay, and so does inference on any text without those words.
    /// `Vocabulary::map_ids_to` maps word ids to the result's.
    pub fn redact(&self, options: &RedactionOptions) -> Result<Option<Self>, QueryError> {
        let omits_rare_words = !options.keep_rare_words
            && self.estimate_document_count() >= MIN_DOCUMENTS_FOR_OMISSION;
        let omits_rare_levels =
            !options.keep_rare_words && self.document_prior.prevalence_design().is_some();
        if !omits_rare_words && !omits_rare_levels && options.without_words.is_empty() {
            return Ok(None);
        }
        ensure_available(self.vocabulary.words().len().saturating_mul(BYTES_PER_WORD))?;
        let excluded = self.resolve_excluded_words(&options.without_words);
        let vocabulary = Arc::new(self.vocabulary.redact(&excluded, omits_rare_words));
        if vocabulary.words().is_empty() {
            return Err(if self.vocabulary.redact(&excluded, false).words().is_empty() {
                QueryError::invalid("withoutWords", "some of the words", "all of them")
            } else {
                QueryError::invalid(
                    "keepRareWords",
                    "true where every word occurs in only one document",
                    false,
                )
            });
        }
        let new_ids = self.vocabulary.map_ids_to(&vocabulary);
        let mut metadata = self.to_metadata();
        for topic in &mut metadata.topics {
            topic.seeds = topic.seeds.iter().filter_map(|seed| new_ids[seed.index()]).collect();
            topic.forms.retain(|(language, form)| {
                vocabulary.find_word_id(*language as usize, form).is_some()
            });
            topic.label = topic.label.as_deref().map(|label| excluded.mask(label));
            topic.theme = topic.theme.as_deref().map(|theme| excluded.mask(theme));
        }
        for category in &mut metadata.training.seed_categories {
            category.label = category.label.as_deref().map(|label| excluded.mask(label));
        }
        let word_count = vocabulary.words().len();
        metadata.vocabulary = vocabulary;
        let classifier = self.classifier.as_ref().map(|it| it.remap_words(&new_ids, word_count));
        let (classifier, min_typicality) =
            (classifier.transpose()?.map(Arc::new), self.min_typicality);
        if word_count == new_ids.len() {
            let Self { word_topics, mut document_prior, mut components, .. } = self.try_clone()?;
            document_prior.redact(&excluded, omits_rare_levels)?;
            if let Some(components) = &mut components {
                components.document_prior.redact(&excluded, omits_rare_levels)?;
            }
            return Ok(Some(Self {
                components,
                classifier,
                min_typicality,
                ..Self::new(metadata, word_topics, document_prior)
            }));
        }
        let mut components = self.to_components()?;
        let mut word_topics = Matrix::zeros(word_count, components.word_topics.columns())?;
        for (old_index, new_id) in new_ids.iter().enumerate() {
            if let Some(new_id) = new_id {
                word_topics
                    .row_mut(new_id.index())
                    .copy_from_slice(components.word_topics.row(old_index));
            }
        }
        components.word_topics = word_topics;
        components.document_prior.redact(&excluded, omits_rare_levels)?;
        Ok(Some(Self {
            classifier,
            min_typicality,
            ..Self::from_components(metadata, components)?
        }))
    }

    /// Returns the typed `words` together with the vocabulary's forms of them.
    pub fn resolve_excluded_words(&self, words: &[String]) -> ExcludedWords {
        let mut excluded = ExcludedWords::default();
        for word in words {
            excluded.insert(word);
            for word_id in self.vocabulary.find_exact_matches(word, None) {
                excluded.insert(&self.vocabulary.words()[word_id.index()]);
            }
        }
        excluded
    }

    /// Where no count is recorded, assumes that the commonest word is in a fifth of the documents.
    fn estimate_document_count(&self) -> usize {
        let max_frequency = || {
            self.vocabulary.document_frequencies().iter().max().map_or(0, |&count| count as usize)
        };
        self.document_count.unwrap_or_else(|| max_frequency().saturating_mul(5))
    }
}
