//! Builds a corpus again, with phrases that were not known when it was created.

use std::sync::Arc;

use super::builder::build_corpus;
use super::documents::Corpus;
use super::error::CorpusError;
use super::source::CorpusSource;
use crate::runtime::parallel;
use crate::text::Pattern;

impl Corpus {
    /// Returns the multi-word `patterns` that are not in `keep_phrases`, each once. With
    /// `skips_words`, those that are words of the vocabulary anyway are left out too.
    pub fn find_new_phrases(&self, patterns: &[&str], skips_words: bool) -> Vec<String> {
        let (vocabulary, mut phrases) = (&self.vocabulary, Vec::<String>::new());
        // A given token may contain spaces.
        let skips_words = skips_words || !vocabulary.config.has_text;
        for &pattern in patterns.iter().filter(|pattern| Pattern::is_phrase(pattern)) {
            let mut known = vocabulary.config.keep_phrases.iter().chain(&phrases);
            if !known.any(|phrase| phrase == pattern)
                && (!skips_words || vocabulary.find_exact_matches(pattern, None).is_empty())
            {
                phrases.push(pattern.into());
            }
        }
        phrases
    }

    /// Returns the corpus as if `phrases` had been in `keep_phrases`, which is itself if there are none.
    pub fn with_phrases(self: Arc<Self>, phrases: &[String]) -> Result<Arc<Self>, CorpusError> {
        let Some(phrase) = phrases.first() else { return Ok(self) };
        let source = self.source.as_ref();
        let source = source.ok_or_else(|| CorpusError::NoWordOrder { phrase: phrase.clone() })?;
        parallel::in_pool(|| rebuild_corpus(source, phrases)).map(Arc::new)
    }
}

fn rebuild_corpus(source: &CorpusSource, phrases: &[String]) -> Result<Corpus, CorpusError> {
    match source {
        CorpusSource::Built { options, documents } => {
            let mut options = (**options).clone();
            options.keep_phrases.extend_from_slice(phrases);
            build_corpus(options, documents.unpack()?)
        }
        CorpusSource::WithoutWords { parent, words } => {
            let corpus = rebuild_corpus(parent, phrases)?;
            corpus.vocabulary.prepare_index()?;
            let ids = words
                .iter()
                .filter_map(|(index, key)| corpus.vocabulary.find_key_id(*index as usize, key));
            corpus.without_words(&ids.collect::<Vec<_>>())
        }
        CorpusSource::WithDocuments { parent, documents } => {
            rebuild_corpus(parent, phrases)?.with_documents(documents.unpack()?)
        }
    }
}
