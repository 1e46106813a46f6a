//! Conversions between the live structs and the stored records, field by field.

use super::fallible_vec::HEAP_BYTES_PER_ITEM;
use super::schema_v1 as v1;
use super::schema_v2::{self as v2, PhraseRecord};
use crate::corpus::{
    AnalyzerConfig, Corpus, DocumentTermMatrix, LanguageVocabulary, Numbers, Phrase, Pruning,
    TokenFilterConfig, Vocabulary, WordCount, WordId,
};
use crate::model::{Method, SeedCategoryRecord, Topic, TrainingRecord};
use crate::priors::PriorLearning;
use crate::runtime::{OutOfMemory, ensure_available, try_collect};
use crate::text::TextRules;

macro_rules! convert_variants {
    ($live:ty, $stored:ty, $($variant:ident),+) => {
        impl From<$live> for $stored {
            fn from(value: $live) -> Self {
                match value { $(<$live>::$variant => Self::$variant),+ }
            }
        }

        impl From<$stored> for $live {
            fn from(tag: $stored) -> Self {
                match tag { $(<$stored>::$variant => Self::$variant),+ }
            }
        }
    };
}

convert_variants!(Numbers, v1::NumbersTag, None, Short, All);
convert_variants!(Method, v1::MethodTag, Collapsed, MeanField);
convert_variants!(PriorLearning, v1::PriorLearningTag, Asymmetric, Symmetric, Fixed);

pub(super) fn store_vocabulary(
    vocabulary: &Vocabulary,
) -> Result<(v1::VocabularyRecord, v1::AnalyzerRecord), OutOfMemory> {
    let item_count = vocabulary.words.len() + vocabulary.phrases.len();
    ensure_available(item_count.saturating_mul(4 * HEAP_BYTES_PER_ITEM))?;
    let store_language =
        |language: &LanguageVocabulary| (language.name.clone(), language.words.clone());
    let record = v1::VocabularyRecord {
        words: vocabulary.words.clone(),
        stems: vocabulary.keys.clone(),
        counts: vocabulary.counts.clone(),
        document_frequencies: vocabulary.document_frequencies.clone(),
        languages: vocabulary.languages.iter().map(store_language).collect(),
    };
    let config = vocabulary.config.clone();
    let analyzer = v1::AnalyzerRecord {
        language: config.language,
        detects_language: config.detects_language,
        has_text: config.has_text,
        text_filter: (&config.text).into(),
        token_filter: (&config.tokens).into(),
        stop_lists: config.stop_lists,
        keep_words: config.keep_words,
        keep_phrases: config.keep_phrases,
        stem: config.stem,
        links: config.links,
        phrases: store_phrases(vocabulary, false),
    };
    Ok((record, analyzer))
}

/// Returns either the compounds or the other phrases.
pub(super) fn store_phrases(vocabulary: &Vocabulary, is_compound: bool) -> Vec<PhraseRecord> {
    let phrases = vocabulary.phrases.iter().filter(|phrase| phrase.is_compound == is_compound);
    phrases.map(|phrase| (phrase.vocabulary, phrase.first.clone(), phrase.second.clone())).collect()
}

pub(super) fn restore_vocabulary(
    record: v1::VocabularyRecord,
    analyzer: v1::AnalyzerRecord,
    compounds: Vec<PhraseRecord>,
    is_aligned: Option<bool>,
) -> Vocabulary {
    let restore_language = |(name, words)| LanguageVocabulary { name, words };
    let restore_phrases = |records: Vec<PhraseRecord>, is_compound| {
        records.into_iter().map(move |(vocabulary, first, second)| Phrase {
            vocabulary,
            first,
            second,
            is_compound,
        })
    };
    Vocabulary {
        is_aligned: is_aligned.unwrap_or(record.languages.iter().any(|(name, _)| name.is_some())),
        words: record.words,
        keys: record.stems,
        variants: Vec::new(),
        counts: record.counts,
        document_frequencies: record.document_frequencies,
        languages: record.languages.into_iter().map(restore_language).collect(),
        config: AnalyzerConfig {
            language: analyzer.language,
            detects_language: analyzer.detects_language,
            other_languages: Vec::new(),
            rules: TextRules::Version1,
            has_text: analyzer.has_text,
            text: analyzer.text_filter.into(),
            tokens: analyzer.token_filter.into(),
            stop_lists: analyzer.stop_lists,
            keep_words: analyzer.keep_words,
            keep_phrases: analyzer.keep_phrases,
            stem: analyzer.stem,
            word_groups: Default::default(),
            links: analyzer.links,
        },
        phrases: restore_phrases(analyzer.phrases, false)
            .chain(restore_phrases(compounds, true))
            .collect(),
        index: Default::default(),
    }
}

pub(super) fn store_documents(corpus: &Corpus) -> Result<v1::DocumentsRecord, OutOfMemory> {
    let matrix = &corpus.document_terms;
    Ok(v1::DocumentsRecord {
        entries: try_collect(matrix.entries.iter().map(|entry| (entry.word.0, entry.count)))?,
        passage_starts: try_collect(matrix.passage_starts.iter().copied())?,
        document_starts: try_collect(matrix.document_starts.iter().copied())?,
        spans: try_collect(corpus.spans.iter().cloned())?,
        languages: corpus.languages.clone(),
    })
}

pub(super) fn restore_corpus(
    vocabulary: std::sync::Arc<Vocabulary>,
    record: v1::DocumentsRecord,
    pruning: v1::PruningRecord,
) -> Result<Corpus, OutOfMemory> {
    let restore_entry = |(word, count)| WordCount { word: WordId(word), count };
    Ok(Corpus {
        vocabulary,
        document_terms: DocumentTermMatrix {
            entries: try_collect(record.entries.into_iter().map(restore_entry))?,
            passage_starts: record.passage_starts,
            document_starts: record.document_starts,
            embeddings: None,
        },
        spans: record.spans,
        languages: record.languages,
        pruning: pruning.into(),
        variant_terms: None,
        source: None,
    })
}

impl From<&TokenFilterConfig> for v1::TokenFilterRecord {
    fn from(value: &TokenFilterConfig) -> Self {
        Self {
            fold: value.fold,
            stop_words: value.stop_words,
            phrases: value.phrases,
            numbers: value.numbers.into(),
            min_length: value.min_length,
            passage_words: value.passage_words,
        }
    }
}

impl From<v1::TokenFilterRecord> for TokenFilterConfig {
    fn from(record: v1::TokenFilterRecord) -> Self {
        Self {
            fold: record.fold,
            stop_words: record.stop_words,
            phrases: record.phrases,
            numbers: record.numbers.into(),
            min_length: record.min_length,
            passage_words: record.passage_words,
        }
    }
}

impl From<&Pruning> for v1::PruningRecord {
    fn from(value: &Pruning) -> Self {
        Self {
            min_documents: value.min_documents,
            min_passages: value.min_passages,
            max_document_share: value.max_document_share,
            max_words: value.max_words,
            extra_stop_words: value.extra_stop_words.clone(),
            common_words: value.common_words.clone(),
            removed_words: value.removed_words.clone(),
            blocklist: value.blocklist.clone(),
        }
    }
}

impl From<v1::PruningRecord> for Pruning {
    fn from(record: v1::PruningRecord) -> Self {
        Self {
            min_documents: record.min_documents,
            min_passages: record.min_passages,
            max_document_share: record.max_document_share,
            max_words: record.max_words,
            extra_stop_words: record.extra_stop_words,
            common_words: record.common_words,
            removed_words: record.removed_words,
            blocklist: record.blocklist,
        }
    }
}

impl From<&Topic> for v1::TopicRecord {
    fn from(value: &Topic) -> Self {
        Self {
            id: value.id,
            label: value.label.clone(),
            token_counts: value.tokens.clone(),
            seed_word_ids: value.seeds.iter().map(|word| word.0).collect(),
            stability: value.stability,
        }
    }
}

impl From<v1::TopicRecord> for Topic {
    fn from(record: v1::TopicRecord) -> Self {
        Self {
            id: record.id,
            label: record.label,
            theme: None,
            tokens: record.token_counts,
            seeds: record.seed_word_ids.into_iter().map(WordId).collect(),
            stability: record.stability,
            forms: Vec::new(),
        }
    }
}

impl From<&TrainingRecord> for v1::TrainingRecord {
    fn from(value: &TrainingRecord) -> Self {
        Self {
            method: value.method.into(),
            random_seed: value.random_seed,
            restart_count: value.starts,
            automatic_topics: value.automatic_topics,
            learn_alpha: value.learn_alpha.into(),
            learn_eta: value.learn_eta,
            seed_strength: value.seed_strength,
            passes: value.passes,
            converged: value.converged,
            log_likelihood: value.log_likelihood,
            refinements: value.refinements,
            next_topic_id: value.next_topic_id,
        }
    }
}

impl From<v1::TrainingRecord> for TrainingRecord {
    fn from(record: v1::TrainingRecord) -> Self {
        Self {
            method: record.method.into(),
            random_seed: record.random_seed,
            starts: record.restart_count,
            automatic_topics: record.automatic_topics,
            learn_alpha: record.learn_alpha.into(),
            learn_eta: record.learn_eta,
            seed_strength: record.seed_strength,
            passes: record.passes,
            converged: record.converged,
            log_likelihood: record.log_likelihood,
            refinements: record.refinements,
            next_topic_id: record.next_topic_id,
            seed_categories: Vec::new(),
        }
    }
}

impl From<&SeedCategoryRecord> for v2::SeedCategoryRecord {
    fn from(value: &SeedCategoryRecord) -> Self {
        Self {
            label: value.label.clone(),
            topic_id: value.topic_id,
            is_confined: value.is_confined,
        }
    }
}

impl From<v2::SeedCategoryRecord> for SeedCategoryRecord {
    fn from(record: v2::SeedCategoryRecord) -> Self {
        Self { label: record.label, topic_id: record.topic_id, is_confined: record.is_confined }
    }
}
