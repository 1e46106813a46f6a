//! One document of the input, before tokenization.

use std::ops::Range;

use anyhow::Result;
use polytopic_core::corpus::{Content, DocumentText, TokenizedCorpus};
use polytopic_core::table::Cell;

/// What a document costs besides its text, so that a batch of tiny ones is bounded too.
const OVERHEAD_BYTES: usize = 200;

pub struct Document {
    pub id: Option<String>,
    /// Each text, after its language.
    pub texts: Vec<(Option<String>, String)>,
    /// The cells of the variables that its `Source` reads.
    pub variable_cells: Vec<Cell>,
    /// Whether the texts are split into words already.
    pub is_tokens: bool,
    pub is_aligned: bool,
    /// Whether its texts are in column order, and not in the order of joined rows.
    pub has_language_order: bool,
    /// Whether its file has columns for an id and a language.
    pub may_be_translation: bool,
}

impl Document {
    pub fn size_in_bytes(&self) -> usize {
        self.texts.iter().map(|(_, text)| text.len()).sum::<usize>() + OVERHEAD_BYTES
    }

    /// Returns the end offset and the text of each of `spans`. `None` spans the whole document.
    pub fn slice_passages(&self, spans: &[Option<Range<u32>>]) -> Vec<(usize, String)> {
        let texts =
            self.texts.iter().map(|(_, text)| text.as_str()).filter(|text| !text.is_empty());
        let text = texts.collect::<Vec<_>>().join("\n\n");
        let tokens = if self.is_tokens { split_tokens(&text) } else { Vec::new() };
        let units: Vec<u16> = text.encode_utf16().collect();
        let length = if self.is_tokens { tokens.len() } else { units.len() };
        let slice = |span: &Option<Range<u32>>| {
            let range =
                span.as_ref().map_or(0..length, |span| span.start as usize..span.end as usize);
            match self.is_tokens {
                true => (range.end, tokens[range].join(" ")),
                false => (range.end, String::from_utf16_lossy(&units[range])),
            }
        };
        spans.iter().map(slice).collect()
    }
}

/// Appends `documents` to `tokenized`.
pub fn push_documents(tokenized: &mut TokenizedCorpus, documents: &[Document]) -> Result<()> {
    if documents.iter().any(|document| document.is_aligned) {
        tokenized.mark_aligned();
    }
    if documents.iter().any(|document| document.has_language_order) {
        tokenized.mark_language_order();
    }
    Ok(visit_texts(documents, tokenized.document_count(), |texts| tokenized.push(texts))?)
}

/// Calls `visit` with all the texts of `documents`, the first of which has `first_index`.
pub fn visit_texts<T>(
    documents: &[Document],
    first_index: usize,
    visit: impl FnOnce(&[DocumentText]) -> T,
) -> T {
    let texts = (first_index..).zip(documents).flat_map(|(row, document)| {
        document.texts.iter().map(move |(language, text)| {
            (row, language.as_deref(), text, document.is_tokens.then(|| split_tokens(text)))
        })
    });
    let texts: Vec<_> = texts.collect();
    let texts = texts.iter().map(|(document, language, text, tokens)| DocumentText {
        document_index: *document,
        language: *language,
        content: tokens.as_deref().map_or(Content::Text(text), Content::Tokens),
    });
    visit(&texts.collect::<Vec<_>>())
}

/// The readers put a tab after each token, since a token may hold spaces.
fn split_tokens(cell: &str) -> Vec<&str> {
    let separator = if cell.contains('\t') { '\t' } else { ' ' };
    cell.split(separator).filter(|token| !token.is_empty()).collect()
}
