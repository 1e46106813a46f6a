//! The tokens of one text with their offsets, for display.

use serde::Serialize;

use super::analyzer::block::PHRASE_BOUNDARY_FLAG;
use super::analyzer::config::AnalyzerConfig;
use super::analyzer::document_text::{Content, DocumentText};
use super::analyzer::language_detector::LanguageDetector;
use super::analyzer::term_table::TermTable;
use super::analyzer::tokenized_corpus::TokenizedCorpus;
use super::analyzer::vocabulary_layout::VocabularyLayout;
use super::error::CorpusError;
use super::options::CorpusOptions;
use super::vocabulary::words::Vocabulary;
use super::word_id::WordId;
use crate::runtime::{OutOfMemory, ensure_available_for, try_with_capacity};
use crate::text::Utf16Offsets;

/// A word of a text. Offsets are in UTF-16 units, as `String.slice` takes them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Token {
    /// The vocabulary's word for it, if there is one, and otherwise its folded form.
    pub word: String,
    pub start: u32,
    pub end: u32,
    /// Whether it counts: false for stop words, numbers and words outside the vocabulary.
    pub kept: bool,
    #[serde(skip)]
    pub id: Option<WordId>,
}

/// The words of a text, as a corpus with these options sees them before phrases and pruning.
pub fn tokenize(text: &str, options: &CorpusOptions) -> Result<Vec<Token>, CorpusError> {
    options.check()?;
    let mut config = AnalyzerConfig::new(options);
    let mut tokenized = tokenize_one_text(text, None, &config)?;
    let detector = LanguageDetector::new(&tokenized, &config)?;
    detector.resolve_main_language(&tokenized, &mut config)?;
    let mut layout = VocabularyLayout::new(false, false);
    let terms = TermTable::resolve(&mut tokenized, &config, &mut layout, detector)?;
    let blocklisted = terms.flag_stop_terms(&options.extra_stop_words, &tokenized, &config);
    let mut tokens = locate_tokens(text, tokenized.blocks[0].tokens.len(), &terms, &config)?;
    for (token, &form_id) in tokens.iter_mut().zip(&tokenized.blocks[0].tokens) {
        token.kept =
            terms.get_retained_term(form_id).is_some_and(|term| !blocklisted[term as usize]);
    }
    Ok(tokens)
}

impl Vocabulary {
    /// The words of a text, with the id of each that is in the vocabulary. A phrase is one token.
    pub fn tokenize(&self, text: &str, language: Option<&str>) -> Result<Vec<Token>, CorpusError> {
        let mut tokenized = tokenize_one_text(text, language, &self.config)?;
        let (terms, continuation_id) =
            self.resolve(&mut tokenized, &mut self.create_layout(false))?;
        let ids = self.map_terms_to_word_ids(&terms);
        let form_ids = &tokenized.blocks[0].tokens;
        let mut tokens: Vec<Token> = try_with_capacity(form_ids.len())?;
        let mut first_form_id = 0;
        for (token, &form_id) in
            locate_tokens(text, form_ids.len(), &terms, &self.config)?.into_iter().zip(form_ids)
        {
            if let Some(phrase) = tokens.last_mut().filter(|_| Some(form_id) == continuation_id) {
                if phrase.id.is_none() {
                    phrase.word = terms.form_texts.text(first_form_id).into();
                }
                phrase.end = token.end;
                continue;
            }
            first_form_id = form_id & !PHRASE_BOUNDARY_FLAG;
            let id = terms.get_retained_term(form_id).and_then(|term| ids[term as usize]);
            let word = id.map_or(token.word, |id| self.words[id.index()].clone());
            tokens.push(Token { word, kept: id.is_some(), id, ..token });
        }
        Ok(tokens)
    }
}

fn tokenize_one_text(
    text: &str,
    language: Option<&str>,
    config: &AnalyzerConfig,
) -> Result<TokenizedCorpus, CorpusError> {
    let mut tokenized = TokenizedCorpus::new(config);
    tokenized.preserves_positions = true;
    tokenized.push(&[DocumentText {
        document_index: 0,
        language,
        content: Content::Text(text),
    }])?;
    Ok(tokenized)
}

/// A tokenized corpus stores no offsets, so the text is tokenized again.
fn locate_tokens(
    text: &str,
    token_count: usize,
    terms: &TermTable,
    config: &AnalyzerConfig,
) -> Result<Vec<Token>, OutOfMemory> {
    let language = terms.contexts[0].language.unwrap_or(config.main_language());
    let mut offsets = Utf16Offsets::new(text);
    let mut tokens = try_with_capacity(token_count)?;
    // Each token owns a string.
    ensure_available_for(&[(token_count, 24), (text.len(), 2)])?;
    config.create_tokenizer().tokenize(text, |raw_token| {
        let word = if config.text.fold {
            config.rules.normalize(raw_token.text, language)
        } else {
            raw_token.text.into()
        };
        let (start, end) =
            (offsets.convert(raw_token.span.start), offsets.convert(raw_token.span.end));
        tokens.push(Token { word, start, end, kept: false, id: None });
    });
    Ok(tokens)
}
