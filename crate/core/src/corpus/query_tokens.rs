//! The tokens of a search query, including those that are not in the vocabulary.

use super::analyzer::block::PHRASE_BOUNDARY_FLAG;
use super::analyzer::phrase_joining::join_phrases;
use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::error::CorpusError;
use super::vocabulary::words::Vocabulary;

/// A word or phrase that is not a stop word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct QueryToken {
    /// An index into `Vocabulary::languages`.
    pub language: usize,
    pub normalized_form: String,
    pub key: String,
}

pub struct QueryTokens {
    pub words: Vec<QueryToken>,
    /// The same tokens with phrases joined, as in a document.
    pub terms: Vec<QueryToken>,
}

impl Vocabulary {
    pub fn analyze_query(&self, mut query: TokenizedCorpus) -> Result<QueryTokens, CorpusError> {
        let mut table = self.resolve_words(&mut query, &mut self.create_layout(false))?;
        let words = collect_tokens(&query, &table);
        join_phrases(&mut query, &mut table, &self.config, &self.phrases)?;
        Ok(QueryTokens { words, terms: collect_tokens(&query, &table) })
    }
}

fn collect_tokens(query: &TokenizedCorpus, table: &TermTable) -> Vec<QueryToken> {
    let describe = |&token: &u32| {
        let term = table.get_retained_term(token)?;
        Some(QueryToken {
            language: table.keys.group(term) as usize,
            normalized_form: table.form_texts.text(token & !PHRASE_BOUNDARY_FLAG).into(),
            key: table.keys.text(term).into(),
        })
    };
    query.passages().flat_map(|(_, tokens)| tokens).filter_map(describe).collect()
}
