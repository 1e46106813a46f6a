//! Summary statistics of a corpus.

use serde::Serialize;

use super::analyzer::config::AnalyzerConfig;
use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::documents::Corpus;
use super::embeddings::EmbeddingSummary;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CorpusSummary {
    /// Rows in the results: documents as given, or tuples.
    pub documents: usize,
    /// Documents with no word in the vocabulary, and no embedding to stand for their words. They keep their rows.
    pub empty_documents: usize,
    pub passages: usize,
    /// Occurrences of vocabulary words.
    pub tokens: f64,
    /// The size of the vocabulary, over all languages.
    pub words: usize,
    /// Whether a document may have a text per language. Each language then has its own vocabulary.
    pub aligned: bool,
    /// The languages of an aligned corpus, in order. Otherwise those named or detected,
    /// commonest first.
    pub languages: Vec<String>,
    /// In the order of `languages`.
    pub by_language: Vec<LanguageSummary>,
    /// Present if the documents have embeddings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embeddings: Option<EmbeddingSummary>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LanguageSummary {
    pub language: String,
    pub documents: usize,
    /// The size of its vocabulary, in an aligned corpus.
    pub words: Option<usize>,
}

impl Corpus {
    pub fn summary(&self) -> CorpusSummary {
        let (document_terms, vocabulary) = (&self.document_terms, &self.vocabulary);
        let mut by_language = Vec::new();
        for language in vocabulary.languages() {
            let Some(name) = language.name.clone() else { continue };
            let texts =
                self.languages.iter().filter(|(other, _)| other.eq_ignore_ascii_case(&name));
            let documents = texts.map(|(_, texts)| texts).sum();
            by_language.push(LanguageSummary {
                language: name,
                documents,
                words: Some(language.words.len()),
            });
        }
        if !vocabulary.has_language_vocabularies() {
            let found = self.languages.iter().cloned();
            by_language.extend(found.map(|(language, documents)| LanguageSummary {
                language,
                documents,
                words: None,
            }));
        }
        CorpusSummary {
            documents: document_terms.document_count(),
            empty_documents: (0..document_terms.document_count())
                .filter(|&row| document_terms.is_document_empty(row))
                .count(),
            passages: document_terms.passage_count(),
            tokens: vocabulary.counts().iter().sum::<u64>() as f64,
            words: vocabulary.words().len(),
            aligned: vocabulary.is_aligned(),
            languages: by_language.iter().map(|summary| summary.language.clone()).collect(),
            by_language,
            embeddings: document_terms.embeddings().map(|embeddings| embeddings.summary().clone()),
        }
    }
}

/// Adds the texts of `tokenized` to `counts` by language, and sorts them in descending order.
pub(super) fn count_languages(
    tokenized: &TokenizedCorpus,
    terms: &TermTable,
    config: &AnalyzerConfig,
    mut counts: Vec<(String, usize)>,
) -> Vec<(String, usize)> {
    let mut texts = vec![0; terms.contexts.len()];
    for (span, _) in tokenized.passages() {
        texts[span.context_index as usize] +=
            usize::from(span.starts_text() && span.word_count > 0);
    }
    for (context, texts) in terms.contexts.iter().zip(texts).filter(|&(_, texts)| texts > 0) {
        let Some(language) = context.get_language_name(tokenized, config) else { continue };
        match counts.iter_mut().find(|(known, _)| known == language) {
            Some((_, count)) => *count += texts,
            None => counts.push((language.into(), texts)),
        }
    }
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts
}
