//! Version 2: tagged sections. Version 1 files are migrated to these types when they are read.
//!
//! A released record never changes. New data goes in a new section, with a default for its absence.

use serde::{Deserialize, Serialize};

use super::coding::{CodingRecord, CorrectionsRecord};
use super::error::FileError;
use super::fallible_vec::{self, decode_record};
use super::schema_v1::{
    self as v1, AnalyzerRecord, CertaintyRecord, DocumentsRecord, PruningRecord, TopicRecord,
    TrainingRecord, VocabularyRecord,
};
use super::sections::{SectionReader, SectionWriter};
use crate::math::Matrix;
use crate::runtime::OutOfMemory;

const VOCABULARY: &str = "vocabulary";
const ANALYZER: &str = "analyzer";
const TEXT_RULES: &str = "text-rules";
const ALIGNMENT: &str = "alignment";
const TOPICS: &str = "topics";
const DOCUMENT_PRIOR: &str = "document-prior";
const PRIOR_STRUCTURE: &str = "prior-structure";
const COVARIATES: &str = "covariates";
const WORD_PRIOR: &str = "word-prior";
const TRAINING: &str = "training";
const DOCUMENT_COUNT: &str = "document-count";
const SEED_CATEGORIES: &str = "seed-categories";
const COMPONENTS: &str = "components";
const WORD_TOPICS: &str = "word-topics";
const COMPOUNDS: &str = "compounds";
const WORD_FORMS: &str = "word-forms";
const PASSAGE_FORMS: &str = "passage-forms";
const DOCUMENTS: &str = "documents";
const EMBEDDINGS: &str = "embeddings";
const PRUNING: &str = "pruning";
const CERTAINTY: &str = "certainty";
const CODING: &str = "coding";
const CORRECTIONS: &str = "corrections";
const HISTORY: &str = "history";
const PASSAGE_TOPICS: &str = "passage-topics";

const KNOWN_TAGS: &[&str] = &[
    VOCABULARY,
    ANALYZER,
    TEXT_RULES,
    ALIGNMENT,
    TOPICS,
    DOCUMENT_PRIOR,
    PRIOR_STRUCTURE,
    COVARIATES,
    WORD_PRIOR,
    TRAINING,
    DOCUMENT_COUNT,
    SEED_CATEGORIES,
    COMPONENTS,
    WORD_TOPICS,
    COMPOUNDS,
    WORD_FORMS,
    PASSAGE_FORMS,
    DOCUMENTS,
    EMBEDDINGS,
    PRUNING,
    CERTAINTY,
    CODING,
    CORRECTIONS,
    HISTORY,
    PASSAGE_TOPICS,
];

#[derive(Serialize, Deserialize)]
pub(super) enum DocumentPriorRecord {
    Shared { alpha: Vec<f32> },
    Embedded { alpha: Vec<f32>, embedding_prior: EmbeddingPriorRecord },
}

/// Both matrices have a column for each value of the document prior's `alpha`.
#[derive(Serialize, Deserialize)]
pub(super) struct StructureRecord {
    pub prevalence: Option<PrevalenceRecord>,
    pub is_correlated: bool,
    pub coefficients: Vec<f32>,
    pub loadings: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PrevalenceRecord {
    pub formula: String,
    /// In the order in which they first occur in `formula`.
    pub predictors: Vec<PredictorRecord>,
    pub documents_with_mean_prior: u32,
    /// Variables, each with the number of documents that lack it.
    pub missing: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum PredictorRecord {
    Numeric { centre: f64, scale: f64 },
    Levels { levels: Vec<String>, is_rare: Vec<bool> },
    Spline { knots: Vec<f64> },
}

/// A row for each document, with a value for each row of the coefficients.
#[derive(Serialize, Deserialize)]
pub(super) struct CovariatesRecord(
    #[serde(deserialize_with = "fallible_vec::deserialize")] pub Vec<f32>,
);

/// Both matrices have rows of `columns` numbers, or of 1,024 if that is fewer.
#[derive(Serialize, Deserialize)]
pub(super) struct EmbeddingPriorRecord {
    pub columns: usize,
    pub encoder: Option<String>,
    pub predicted_rows: usize,
    pub language_means: Vec<f32>,
    pub directions: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct EmbeddingsRecord {
    pub columns: usize,
    pub encoder: Option<String>,
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub values: Vec<i8>,
    /// By document: whether its embedding is predicted, its vocabulary, and its language.
    #[serde(deserialize_with = "fallible_vec::deserialize")]
    pub rows: Vec<(bool, Option<u8>, Option<String>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ComponentsRecord {
    /// For each language, each component's expected tokens.
    pub token_counts: Vec<Vec<f64>>,
    pub topic_columns: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct HistoryRecord {
    pub release: String,
    /// Each is a JSON object, as in a recipe.
    pub operations: Vec<String>,
}

/// Its presence means `TextRules::Version2`.
#[derive(Serialize, Deserialize)]
pub(super) struct TextRulesRecord {
    pub other_languages: Vec<String>,
}

/// A language index, the leading keys joined by spaces, and the last key.
pub(super) type PhraseRecord = (u32, String, String);

#[derive(Serialize, Deserialize)]
pub(super) struct WordFormsRecord {
    /// Each word group's language and forms.
    pub groups: Vec<(Option<String>, Vec<String>)>,
    /// By word: each variant, with its count and document frequency.
    pub variants: Vec<Vec<(String, u64, u32)>>,
    /// By topic: the language index and form of each variant that it shows.
    pub topic_forms: Vec<Vec<(u32, String)>>,
}

/// The counts of variants, in the passages of the section `documents`.
#[derive(Serialize, Deserialize)]
pub(super) struct PassageFormsRecord {
    pub entries: Vec<(u32, u32)>,
    pub passage_starts: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SeedCategoryRecord {
    pub label: Option<String>,
    pub topic_id: Option<u32>,
    pub is_confined: bool,
}

/// `M` is a matrix: `&Matrix` when writing, and its bytes when reading.
pub(super) struct StoredModel<M> {
    pub vocabulary: VocabularyRecord,
    pub analyzer: AnalyzerRecord,
    pub text_rules: Option<TextRulesRecord>,
    pub compounds: Vec<PhraseRecord>,
    pub word_forms: Option<WordFormsRecord>,
    /// If absent, a corpus is aligned exactly if it has a vocabulary per language.
    pub is_aligned: Option<bool>,
    pub topics: Vec<TopicRecord>,
    pub eta: Vec<f32>,
    pub training: TrainingRecord,
    pub document_count: Option<usize>,
    pub seed_categories: Vec<SeedCategoryRecord>,
    /// If present, the next two fields have a column for each component, not for each topic.
    pub components: Option<ComponentsRecord>,
    pub document_prior: DocumentPriorRecord,
    pub structure: Option<StructureRecord>,
    pub coding: Option<CodingRecord>,
    pub word_topics: M,
}

pub(super) struct StoredAnalysis<M> {
    pub model: StoredModel<M>,
    pub documents: DocumentsRecord,
    pub passage_forms: Option<PassageFormsRecord>,
    pub embeddings: Option<EmbeddingsRecord>,
    pub covariates: Option<CovariatesRecord>,
    pub pruning: PruningRecord,
    pub certainty: Option<CertaintyRecord>,
    pub history: Option<HistoryRecord>,
    pub corrections: CorrectionsRecord,
    /// Without the corrections.
    pub passage_topics: M,
}

impl<'a> StoredModel<&'a Matrix> {
    pub fn into_sections(self) -> Result<SectionWriter<'a>, OutOfMemory> {
        let mut writer = SectionWriter::new()?;
        writer.add_record(VOCABULARY, &self.vocabulary)?;
        writer.add_record(ANALYZER, &self.analyzer)?;
        if let Some(text_rules) = &self.text_rules {
            writer.add_record(TEXT_RULES, text_rules)?;
        }
        if !self.compounds.is_empty() {
            writer.add_record(COMPOUNDS, &self.compounds)?;
        }
        if let Some(word_forms) = &self.word_forms {
            writer.add_record(WORD_FORMS, word_forms)?;
        }
        if let Some(is_aligned) = &self.is_aligned {
            writer.add_record(ALIGNMENT, is_aligned)?;
        }
        writer.add_record(TOPICS, &self.topics)?;
        writer.add_record(DOCUMENT_PRIOR, &self.document_prior)?;
        if let Some(structure) = &self.structure {
            writer.add_record(PRIOR_STRUCTURE, structure)?;
        }
        writer.add_record(WORD_PRIOR, &self.eta)?;
        writer.add_record(TRAINING, &self.training)?;
        if let Some(document_count) = &self.document_count {
            writer.add_record(DOCUMENT_COUNT, document_count)?;
        }
        if !self.seed_categories.is_empty() {
            writer.add_record(SEED_CATEGORIES, &self.seed_categories)?;
        }
        if let Some(components) = &self.components {
            writer.add_record(COMPONENTS, components)?;
        }
        if let Some(coding) = &self.coding {
            writer.add_record(CODING, coding)?;
        }
        writer.add_matrix(WORD_TOPICS, self.word_topics);
        Ok(writer)
    }
}

impl<'a> StoredAnalysis<&'a Matrix> {
    pub fn into_sections(self) -> Result<SectionWriter<'a>, OutOfMemory> {
        let mut writer = self.model.into_sections()?;
        write_documents(&mut writer, &self.documents)?;
        if let Some(passage_forms) = &self.passage_forms {
            writer.add_record(PASSAGE_FORMS, passage_forms)?;
        }
        if let Some(embeddings) = &self.embeddings {
            writer.add_record(EMBEDDINGS, embeddings)?;
        }
        if let Some(covariates) = &self.covariates {
            writer.add_record(COVARIATES, covariates)?;
        }
        writer.add_record(PRUNING, &self.pruning)?;
        if let Some(certainty) = &self.certainty {
            writer.add_record(CERTAINTY, certainty)?;
        }
        if let Some(history) = &self.history {
            writer.add_record(HISTORY, history)?;
        }
        if !self.corrections.is_empty() {
            writer.add_record(CORRECTIONS, &self.corrections)?;
        }
        writer.add_matrix(PASSAGE_TOPICS, self.passage_topics);
        Ok(writer)
    }
}

impl<'a> StoredModel<&'a [u8]> {
    pub fn read(version: u32, body: &'a [u8]) -> Result<Self, FileError> {
        if version > 1 {
            return Self::from_sections(&SectionReader::new(body, KNOWN_TAGS)?);
        }
        let (description, word_topics) = decode_record(body)?;
        Ok(Self::migrate(description, word_topics))
    }

    fn from_sections(reader: &SectionReader<'a>) -> Result<Self, FileError> {
        Ok(Self {
            vocabulary: reader.read_record(VOCABULARY)?,
            analyzer: reader.read_record(ANALYZER)?,
            text_rules: reader.read_optional_record(TEXT_RULES)?,
            compounds: reader.read_optional_record(COMPOUNDS)?.unwrap_or_default(),
            word_forms: reader.read_optional_record(WORD_FORMS)?,
            is_aligned: reader.read_optional_record(ALIGNMENT)?,
            topics: reader.read_record(TOPICS)?,
            eta: reader.read_record(WORD_PRIOR)?,
            training: reader.read_record(TRAINING)?,
            document_count: reader.read_optional_record(DOCUMENT_COUNT)?,
            seed_categories: reader.read_optional_record(SEED_CATEGORIES)?.unwrap_or_default(),
            components: reader.read_optional_record(COMPONENTS)?,
            document_prior: reader.read_record(DOCUMENT_PRIOR)?,
            structure: reader.read_optional_record(PRIOR_STRUCTURE)?,
            coding: reader.read_optional_record(CODING)?,
            word_topics: reader.read_payload(WORD_TOPICS)?,
        })
    }

    fn migrate(description: v1::ModelDescription, word_topics: &'a [u8]) -> Self {
        let v1::ModelDescription { vocabulary, analyzer, parameters } = description;
        let v1::ParameterRecord { topics, alpha, eta, training } = parameters;
        let document_prior = DocumentPriorRecord::Shared { alpha };
        let seeded_topics = topics.iter().filter(|topic| !topic.seed_word_ids.is_empty());
        let seed_categories = seeded_topics
            .map(|topic| SeedCategoryRecord {
                label: topic.label.clone(),
                topic_id: Some(topic.id),
                is_confined: false,
            })
            .collect();
        Self {
            vocabulary,
            analyzer,
            text_rules: None,
            compounds: Vec::new(),
            word_forms: None,
            topics,
            eta,
            training,
            is_aligned: None,
            document_count: None,
            seed_categories,
            components: None,
            document_prior,
            structure: None,
            coding: None,
            word_topics,
        }
    }
}

impl<'a> StoredAnalysis<&'a [u8]> {
    pub fn read(version: u32, body: &'a [u8]) -> Result<Self, FileError> {
        if version == 1 {
            return Self::migrate(body);
        }
        let reader = SectionReader::new(body, KNOWN_TAGS)?;
        Ok(Self {
            model: StoredModel::from_sections(&reader)?,
            documents: read_documents(&reader)?,
            passage_forms: reader.read_optional_record(PASSAGE_FORMS)?,
            embeddings: reader.read_optional_record(EMBEDDINGS)?,
            covariates: reader.read_optional_record(COVARIATES)?,
            pruning: reader.read_record(PRUNING)?,
            certainty: reader.read_optional_record(CERTAINTY)?,
            history: reader.read_optional_record(HISTORY)?,
            corrections: reader.read_optional_record(CORRECTIONS)?.unwrap_or_default(),
            passage_topics: reader.read_payload(PASSAGE_TOPICS)?,
        })
    }

    fn migrate(body: &'a [u8]) -> Result<Self, FileError> {
        let (description, matrices) = decode_record(body)?;
        let v1::AnalysisDescription {
            vocabulary,
            analyzer,
            documents,
            pruning,
            parameters,
            certainty,
        } = description;
        let byte_count =
            vocabulary.words.len().saturating_mul(parameters.topics.len() * size_of::<f32>());
        let (word_topics, passage_topics) = matrices.split_at(byte_count.min(matrices.len()));
        let mut model = StoredModel::migrate(
            v1::ModelDescription { vocabulary, analyzer, parameters },
            word_topics,
        );
        model.document_count = Some(documents.document_starts.len().saturating_sub(1));
        Ok(Self {
            model,
            documents,
            passage_forms: None,
            embeddings: None,
            covariates: None,
            pruning,
            certainty,
            history: None,
            corrections: Vec::new(),
            passage_topics,
        })
    }
}

#[inline(never)]
fn write_documents(
    writer: &mut SectionWriter,
    documents: &DocumentsRecord,
) -> Result<(), OutOfMemory> {
    writer.add_record(DOCUMENTS, documents)
}

#[inline(never)]
fn read_documents(reader: &SectionReader) -> Result<DocumentsRecord, FileError> {
    reader.read_record(DOCUMENTS)
}
