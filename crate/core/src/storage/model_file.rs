//! Saving and loading models and analyses.

use std::sync::Arc;

use super::coding::{restore_coding, restore_corrections, store_coding, store_corrections};
pub use super::container::VERSION;
use super::container::{ANALYSIS_SIGNATURE, MODEL_SIGNATURE, read_body};
use super::conversion::{
    restore_corpus, restore_vocabulary, store_documents, store_phrases, store_vocabulary,
};
use super::embeddings::{
    restore_embedding_prior, restore_embeddings, store_embedding_prior, store_embeddings,
};
pub use super::error::FileError;
use super::error::require;
use super::schema_v1::CertaintyRecord;
use super::schema_v2::{
    ComponentsRecord, DocumentPriorRecord, HistoryRecord, StoredAnalysis, StoredModel,
    TextRulesRecord,
};
use super::structure::{restore_covariates, restore_structure, store_covariates, store_structure};
use super::validation::{
    MAX_MAGNITUDE, read_matrix, validate_components, validate_metadata, validate_prior,
};
use super::word_forms::{
    restore_passage_forms, restore_word_forms, store_passage_forms, store_word_forms,
};
use crate::history::History;
use crate::math::Matrix;
use crate::model::{Analysis, Model, ModelMetadata, TopicComponents, TrainingRecord};
use crate::priors::DocumentPrior;
use crate::runtime::{OutOfMemory, try_collect};
use crate::text::{Language, TextRules};

/// 1, with a margin for rounding.
const MAX_PROBABILITY: f32 = 1.001;

/// Writes `model` exactly. A file that will be shared should get a redacted model.
pub fn save(model: &Model) -> Result<Vec<u8>, OutOfMemory> {
    store_model(model)?.into_sections()?.finish(MODEL_SIGNATURE)
}

pub fn load(file: &[u8]) -> Result<Model, FileError> {
    let (version, body) = read_body(MODEL_SIGNATURE, file)?;
    restore_model(StoredModel::read(version, body)?)
}

/// Unlike a model file, this one holds the word counts of every passage.
pub fn save_analysis(analysis: &Analysis) -> Result<Vec<u8>, OutOfMemory> {
    save_analysis_with_history(analysis, &History::default())
}

pub fn save_analysis_with_history(
    analysis: &Analysis,
    history: &History,
) -> Result<Vec<u8>, OutOfMemory> {
    let History { release, operations } = history.clone();
    let certainty = analysis.certainty.as_ref().map(|values| try_collect(values.iter().copied()));
    let stored = StoredAnalysis {
        model: store_model(&analysis.model)?,
        documents: store_documents(&analysis.corpus)?,
        passage_forms: store_passage_forms(&analysis.corpus)?,
        embeddings: store_embeddings(&analysis.corpus)?,
        covariates: analysis.covariates.as_deref().map(store_covariates).transpose()?,
        pruning: (&analysis.corpus.pruning).into(),
        certainty: certainty.transpose()?.map(CertaintyRecord),
        history: (!operations.is_empty()).then_some(HistoryRecord { release, operations }),
        corrections: store_corrections(analysis),
        passage_topics: analysis.complete()?.get_uncorrected_topics(),
    };
    stored.into_sections()?.finish(ANALYSIS_SIGNATURE)
}

pub fn load_analysis(file: &[u8]) -> Result<Analysis, FileError> {
    Ok(load_analysis_with_history(file)?.0)
}

pub fn load_analysis_with_history(file: &[u8]) -> Result<(Analysis, History), FileError> {
    let (version, body) = read_body(ANALYSIS_SIGNATURE, file)?;
    let stored = StoredAnalysis::read(version, body)?;
    let model = restore_model(stored.model)?;
    let mut corpus = restore_corpus(model.vocabulary.clone(), stored.documents, stored.pruning)?;
    corpus.document_terms.embeddings = restore_embeddings(stored.embeddings, &model)?;
    let corpus = Arc::new(restore_passage_forms(corpus, stored.passage_forms)?);
    require(corpus.is_consistent(), "its documents are inconsistent")?;
    let document_terms = corpus.document_terms();
    let shape = [document_terms.passage_count(), model.topics.len()];
    let passage_topics = read_matrix(stored.passage_topics, shape, MAX_MAGNITUDE)?.into();
    let certainty = stored.certainty.map(|record| record.0);
    let has_all_rows =
        certainty.as_ref().is_none_or(|values| values.len() == document_terms.document_count());
    require(has_all_rows, "its results do not match its documents")?;
    let history =
        stored.history.map(|HistoryRecord { release, operations }| History { release, operations });
    let restore = |design: &Arc<_>| {
        restore_covariates(stored.covariates, design, document_terms.document_count())
    };
    let covariates = model.document_prior.prevalence_design().map(restore).transpose()?;
    let analysis =
        Analysis { passage_topics, certainty, ..Analysis::deferred(model, corpus, covariates) };
    Ok((restore_corrections(analysis, stored.corrections)?, history.unwrap_or_default()))
}

fn store_model(model: &Model) -> Result<StoredModel<&Matrix>, OutOfMemory> {
    let (vocabulary, analyzer) = store_vocabulary(&model.vocabulary)?;
    let (word_topics, prior) = model.inference_parameters();
    let alpha = prior.shared_alpha().to_vec();
    let document_prior = match prior.embedding_prior().map(store_embedding_prior) {
        Some(embedding_prior) => DocumentPriorRecord::Embedded { alpha, embedding_prior },
        None => DocumentPriorRecord::Shared { alpha },
    };
    let config = &model.vocabulary.config;
    let other_languages = config.other_languages.iter().map(|it| it.code().into()).collect();
    Ok(StoredModel {
        vocabulary,
        analyzer,
        text_rules: (config.rules == TextRules::Version2)
            .then_some(TextRulesRecord { other_languages }),
        compounds: store_phrases(&model.vocabulary, true),
        word_forms: store_word_forms(model)?,
        is_aligned: Some(model.vocabulary.is_aligned())
            .filter(|&is_aligned| is_aligned != model.vocabulary.has_language_vocabularies()),
        topics: model.topics.iter().map(Into::into).collect(),
        eta: model.word_priors.clone(),
        training: (&model.training).into(),
        document_count: model.document_count,
        seed_categories: model.training.seed_categories.iter().map(Into::into).collect(),
        components: model.components.as_ref().map(|components| ComponentsRecord {
            token_counts: components.token_counts.clone(),
            topic_columns: components.topic_columns.clone(),
        }),
        document_prior,
        structure: prior.structure().map(store_structure).transpose()?,
        coding: store_coding(model)?,
        word_topics,
    })
}

fn restore_model(stored: StoredModel<&[u8]>) -> Result<Model, FileError> {
    let mut vocabulary =
        restore_vocabulary(stored.vocabulary, stored.analyzer, stored.compounds, stored.is_aligned);
    if let Some(TextRulesRecord { other_languages }) = stored.text_rules {
        vocabulary.config.rules = TextRules::Version2;
        vocabulary.config.other_languages =
            other_languages.iter().filter_map(|code| Language::from_name(code)).collect();
    }
    let mut topics: Vec<_> = stored.topics.into_iter().map(Into::into).collect();
    if let Some(record) = stored.word_forms {
        restore_word_forms(record, &mut vocabulary, &mut topics);
    }
    let metadata = ModelMetadata {
        vocabulary: Arc::new(vocabulary),
        topics,
        word_priors: stored.eta,
        document_count: stored.document_count,
        training: TrainingRecord {
            seed_categories: stored.seed_categories.into_iter().map(Into::into).collect(),
            ..stored.training.into()
        },
    };
    validate_metadata(&metadata)?;
    let mut column_count = metadata.topics.len();
    if let Some(components) = &stored.components {
        validate_components(components, &metadata)?;
        column_count = components.topic_columns.len();
    }
    let (DocumentPriorRecord::Shared { alpha } | DocumentPriorRecord::Embedded { alpha, .. }) =
        &stored.document_prior;
    validate_prior(alpha, column_count)?;
    let mut document_prior = match stored.document_prior {
        DocumentPriorRecord::Shared { alpha } => {
            DocumentPrior::shared(&alpha, metadata.training.learn_alpha)
        }
        DocumentPriorRecord::Embedded { alpha, embedding_prior } => DocumentPrior::Embedded {
            alpha: Matrix::from_row(&alpha),
            embedding_prior: restore_embedding_prior(embedding_prior, column_count)?,
        },
    };
    if let Some(record) = stored.structure {
        document_prior.set_structure(restore_structure(record, column_count)?);
    }

    let shape = [metadata.vocabulary.words().len(), column_count];
    let word_topics = read_matrix(stored.word_topics, shape, MAX_PROBABILITY)?;
    let model = match stored.components {
        Some(ComponentsRecord { token_counts, topic_columns }) => Model::from_components(
            metadata,
            TopicComponents { word_topics, document_prior, token_counts, topic_columns },
        )?,
        None => Model::new(metadata, word_topics, document_prior),
    };
    restore_coding(model, stored.coding)
}
