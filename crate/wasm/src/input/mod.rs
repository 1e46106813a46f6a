//! Bindings for making corpora.

mod corpus;
mod text;
mod tokenized_corpus;

pub use corpus::CorpusHandle;
pub use tokenized_corpus::TokenizedCorpusHandle;
