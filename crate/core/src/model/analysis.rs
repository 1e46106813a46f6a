//! A model together with the corpus that it was trained on.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::corrections::{Correction, Corrections};
use super::topic_model::Model;
use super::topic_proportions::TopicProportions;
use crate::corpus::{Corpus, CovariatePassages};
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, try_collect};

#[derive(Debug)]
pub struct Analysis {
    pub model: Model,
    pub corpus: Arc<Corpus>,
    /// A document's proportions are the sum of its passages' rows, plus α, normalized.
    pub passage_topics: PassageTopics,
    /// A row for each document, if the model has a prevalence formula.
    pub covariates: Option<Arc<Matrix>>,
    /// For each document, from 0 to 1, how far several restarts agree on its topics.
    pub certainty: Option<Vec<f32>>,
    /// If present, `passage_topics` follows them and the model's classifier.
    pub corrections: Option<Arc<Corrections>>,
}

/// Each passage's expected number of tokens in each topic, without the shared prior. The part of α
/// that comes from an embedding is included, and all of α if the prior is structured.
///
/// The default value is deferred, and can be read only after [`Analysis::complete`].
#[derive(Debug, Default)]
pub struct PassageTopics(OnceLock<Matrix>);

impl From<Matrix> for PassageTopics {
    fn from(counts: Matrix) -> Self {
        Self(counts.into())
    }
}

impl Deref for PassageTopics {
    type Target = Matrix;

    fn deref(&self) -> &Matrix {
        self.0.get().expect("`Analysis::complete` was called")
    }
}

impl Analysis {
    /// An analysis whose passages are inferred on first use, so that stopping training is quick.
    pub fn deferred(model: Model, corpus: Arc<Corpus>, covariates: Option<Arc<Matrix>>) -> Self {
        Self {
            model,
            corpus,
            covariates,
            passage_topics: PassageTopics::default(),
            certainty: None,
            corrections: None,
        }
    }

    /// Infers the passages' topics, if they were deferred.
    pub fn complete(&self) -> Result<&Self, OutOfMemory> {
        if self.passage_topics.0.get().is_none() {
            let counts = self.model.infer(&self.passages())?;
            self.passage_topics.0.get_or_init(|| counts);
        }
        Ok(self)
    }

    /// A copy that reports a refused allocation instead of aborting.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self {
            model: self.model.try_clone()?,
            corpus: self.corpus.clone(),
            covariates: self.covariates.clone(),
            corrections: self.corrections.clone(),
            passage_topics: self.complete()?.passage_topics.try_clone()?.into(),
            certainty: self
                .certainty
                .as_ref()
                .map(|values| try_collect(values.iter().copied()))
                .transpose()?,
        })
    }

    pub fn get_corrections(&self) -> &[Correction] {
        self.corrections.as_ref().map_or(&[], |corrections| &corrections.entries)
    }

    /// The passages' counts as the topics alone give them.
    pub fn get_uncorrected_topics(&self) -> &Matrix {
        self.corrections.as_ref().map_or(&self.passage_topics, |it| &it.uncorrected_topics)
    }

    pub fn passages(&self) -> CovariatePassages<'_> {
        CovariatePassages::new(self.corpus.document_terms(), self.covariates.as_deref())
    }

    pub fn topic_proportions(&self, by_passage: bool) -> TopicProportions<'_> {
        TopicProportions::new(
            &self.model,
            self.corpus.document_terms(),
            &self.passage_topics,
            by_passage,
        )
    }
}
