//! Conversions for the sections on the forms of stemmed words.

use super::schema_v2::{PassageFormsRecord, WordFormsRecord};
use crate::corpus::{
    Corpus, DocumentTermMatrix, Variant, Vocabulary, WordCount, WordGroup, WordGroups, WordId,
};
use crate::model::{Model, Topic};
use crate::runtime::{OutOfMemory, try_collect};

pub(super) fn store_word_forms(model: &Model) -> Result<Option<WordFormsRecord>, OutOfMemory> {
    let vocabulary = &model.vocabulary;
    let groups = vocabulary.config.word_groups.as_slice();
    if vocabulary.variants.is_empty() && groups.is_empty() {
        return Ok(None);
    }
    vocabulary.ensure_memory_for_copies(1)?;
    let store_variant = |it: &Variant| (it.form.clone(), it.count, it.document_count);
    Ok(Some(WordFormsRecord {
        groups: groups.iter().map(|group| (group.language.clone(), group.words.clone())).collect(),
        variants: vocabulary
            .variants
            .iter()
            .map(|all| all.iter().map(store_variant).collect())
            .collect(),
        topic_forms: model.topics.iter().map(|topic| topic.forms.clone()).collect(),
    }))
}

pub(super) fn restore_word_forms(
    record: WordFormsRecord,
    vocabulary: &mut Vocabulary,
    topics: &mut [Topic],
) {
    let groups = record.groups.into_iter().map(|(language, words)| WordGroup { words, language });
    vocabulary.config.word_groups = WordGroups::new(groups.collect());
    let restore_variant = |(form, count, document_count)| Variant { form, count, document_count };
    vocabulary.variants = record
        .variants
        .into_iter()
        .map(|all| all.into_iter().map(restore_variant).collect())
        .collect();
    topics.iter_mut().zip(record.topic_forms).for_each(|(topic, forms)| topic.forms = forms);
}

pub(super) fn store_passage_forms(
    corpus: &Corpus,
) -> Result<Option<PassageFormsRecord>, OutOfMemory> {
    let Some(matrix) = &corpus.variant_terms else { return Ok(None) };
    Ok(Some(PassageFormsRecord {
        entries: try_collect(matrix.entries.iter().map(|entry| (entry.word.0, entry.count)))?,
        passage_starts: try_collect(matrix.passage_starts.iter().copied())?,
    }))
}

pub(super) fn restore_passage_forms(
    corpus: Corpus,
    record: Option<PassageFormsRecord>,
) -> Result<Corpus, OutOfMemory> {
    let Some(record) = record else { return Ok(corpus) };
    let restore_entry = |(column, count)| WordCount { word: WordId(column), count };
    let variant_terms = Some(DocumentTermMatrix {
        entries: try_collect(record.entries.into_iter().map(restore_entry))?,
        passage_starts: record.passage_starts,
        document_starts: try_collect(corpus.document_terms.document_starts.iter().copied())?,
        embeddings: None,
    });
    Ok(Corpus { variant_terms, ..corpus })
}
