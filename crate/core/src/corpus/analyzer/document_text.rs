//! The input of the analyzer.

/// The text of one document in one language. An aligned document has one per language.
#[derive(Clone, Copy, Debug)]
pub struct DocumentText<'a> {
    /// The texts of an aligned document share this index, and may arrive in any order.
    pub document_index: usize,
    pub language: Option<&'a str>,
    pub content: Content<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Content<'a> {
    Text(&'a str),
    Tokens(&'a [&'a str]),
    /// Indices into the tokens passed to `TokenizedCorpus::register_tokens`.
    TokenIds(&'a [u32]),
}

impl<'a> Content<'a> {
    pub fn text(&self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Tokens(tokens) => tokens.len(),
            Self::TokenIds(tokens) => tokens.len(),
        }
    }

    pub(crate) fn max_token_count(&self) -> usize {
        if let Self::Text(text) = self { text.len().div_ceil(2) } else { self.size() }
    }
}
