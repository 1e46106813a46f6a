//! Resolves what a user types into words of the vocabulary.

use foldhash::HashMap;

use super::word_matching::match_tokens;
use crate::corpus::{DocumentTermMatrix, QueryToken, TokenizedCorpus, WordCount, WordId};
use crate::math::Matrix;
use crate::model::{Model, QueryError};

pub struct SearchQuery {
    /// For each distinct word and phrase of the query that is known, the ids that contain it.
    pub terms: Vec<Vec<WordId>>,
    /// One row: the query's expected number of tokens in each topic.
    pub topic_counts: Matrix,
    /// The number of its words, other than stop words, that match nothing.
    pub unknown_word_count: u32,
    /// Present if both the query and the model have embeddings.
    pub embedding: Option<Vec<i8>>,
}

impl SearchQuery {
    pub fn new(model: &Model, query: TokenizedCorpus) -> Result<Self, QueryError> {
        let vocabulary = &model.vocabulary;
        let mut embedding = None;
        if let Some((own, given)) = model.embedding_summary().zip(query.embeddings()) {
            own.check_compatibility(given.summary())?;
            embedding = (!given.rows().is_empty()).then(|| given.get_values(0).to_vec());
        }
        let tokens = vocabulary.analyze_query(query)?;
        let (mut indices, mut distinct) = (HashMap::default(), Vec::new());
        for token in tokens.words.iter().chain(&tokens.terms) {
            indices.entry(token).or_insert_with(|| {
                distinct.push(token);
                distinct.len() - 1
            });
        }
        let mut terms = match_tokens(vocabulary, &distinct);
        // A query is too short to detect its language by.
        for language in (0..vocabulary.languages().len())
            .filter(|_| vocabulary.has_language_vocabularies() && !vocabulary.is_aligned())
        {
            let others: Vec<_> =
                distinct.iter().map(|&token| QueryToken { language, ..token.clone() }).collect();
            for (ids, found) in
                terms.iter_mut().zip(match_tokens(vocabulary, &Vec::from_iter(&others)))
            {
                ids.extend(found);
                ids.sort_unstable();
                ids.dedup();
            }
        }
        let unknown_word_count =
            tokens.words.iter().filter(|token| terms[indices[token]].is_empty()).count() as u32;

        // For inference, a token is the word with its key, or else its most frequent match.
        let choose_id = |token: &QueryToken| {
            let rank = |id: &WordId| {
                (vocabulary.key(id.index()) == token.key, vocabulary.counts()[id.index()])
            };
            terms[indices[token]].iter().copied().max_by_key(rank)
        };
        let mut ids: Vec<_> = tokens.terms.iter().filter_map(choose_id).collect();
        if ids.is_empty() {
            // The query's only phrases were pruned, but their words may be known.
            ids.extend(tokens.words.iter().filter_map(choose_id));
        }
        let mut document_terms = DocumentTermMatrix::default();
        document_terms.push_document([&count_words(ids)[..]]);

        terms.retain(|ids| !ids.is_empty());
        terms.sort_unstable();
        terms.dedup();
        Ok(Self {
            terms,
            topic_counts: model.infer_under_mean_prior(&document_terms)?,
            unknown_word_count,
            embedding,
        })
    }
}

/// Returns the ids that `word` matches as a seed word would, and those that contain it. A phrase
/// that the vocabulary lacks matches its words, if it has them all.
pub fn find_word_ids(
    model: &Model,
    word: &str,
    language: Option<&str>,
) -> Result<Vec<WordId>, QueryError> {
    let vocabulary = &model.vocabulary;
    let mut ids = model.find_word(word, language)?;
    let create_token = |language| {
        let own_id = vocabulary
            .find_exact_matches(word, None)
            .into_iter()
            .find(|&id| vocabulary.language_of(id) == language);
        let key =
            own_id.filter(|_| !word.contains('*')).map_or(word, |id| vocabulary.key(id.index()));
        QueryToken { language, normalized_form: word.trim().into(), key: key.trim().into() }
    };
    let tokens: Vec<_> = model.resolve_languages(language)?.map(create_token).collect();
    ids.extend(match_tokens(vocabulary, &tokens.iter().collect::<Vec<_>>()).concat());
    if ids.is_empty() && word.split_whitespace().nth(1).is_some() {
        let find_part = |part| find_word_ids(model, part, language);
        let parts = word.split_whitespace().map(find_part).collect::<Result<Vec<_>, _>>()?;
        if parts.iter().all(|ids| !ids.is_empty()) {
            ids = parts.concat();
        }
    }
    Ok(ids)
}

pub(super) fn count_words(mut ids: Vec<WordId>) -> Vec<WordCount> {
    ids.sort_unstable();
    let count = |same: &[WordId]| WordCount { word: same[0], count: same.len() as u32 };
    ids.chunk_by(|a, b| a == b).map(count).collect()
}
