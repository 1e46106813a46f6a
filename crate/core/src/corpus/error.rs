use crate::runtime::{ErrorCode, OutOfMemory};

/// Documents are numbered from 1 in the messages.
#[derive(Debug, thiserror::Error)]
pub enum CorpusError {
    #[error("the option {option} must be {expected}, not {given}")]
    InvalidOption { option: &'static str, expected: &'static str, given: String },
    #[error("there are no documents; give at least one text")]
    NoDocuments,
    #[error("the documents are empty: they hold no words; check that the right text was chosen")]
    NoWords,
    #[error(
        "the documents hold only stop words, numbers and single letters; add text, or keep those \
         with the options stopWords, numbers and minLength"
    )]
    OnlyStopWords,
    #[error(
        "no word occurs in {min_documents} documents or more (minDocuments); lower that minimum \
         or add text"
    )]
    NoWordIsFrequent { min_documents: u32 },
    #[error("no word is left after pruning; raise maxDocumentShare, or remove fewer words")]
    AllWordsRemoved,
    #[error(
        "document {} has two texts in the language \"{language}\"; an aligned document has one per language",
        document + 1
    )]
    DuplicateLanguage { document: usize, language: String },
    #[error(
        "document {} has no language, and the corpus is aligned; give its language, or give its \
         text as {{ en: \"…\" }}",
        document + 1
    )]
    LanguageMissing { document: usize },
    #[error("there is no language \"{language}\"; the languages are {known}")]
    UnknownLanguage { language: String, known: String },
    #[error(
        "document {} has texts in several languages, but the corpus is not aligned; give each \
         text as a document",
        document + 1
    )]
    NotAligned { document: usize },
    #[error(
        "there are more than {limit} languages; check that the right column gives the language"
    )]
    TooManyLanguages { limit: usize },
    #[error(
        "the seed \"{phrase}\" is not a word of the vocabulary, and a loaded analysis has no word \
         order to find the phrase in; train again with this seed, or give its words separately"
    )]
    NoWordOrder { phrase: String },
    #[error("expected {expected}, but got {given}")]
    InvalidEmbeddings { expected: String, given: String },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl ErrorCode for CorpusError {
    fn code(&self) -> &'static str {
        match self {
            Self::InvalidOption { .. } | Self::NoWordOrder { .. } => "invalid-option",
            Self::NoDocuments
            | Self::NoWords
            | Self::OnlyStopWords
            | Self::NoWordIsFrequent { .. }
            | Self::AllWordsRemoved => "empty-corpus",
            Self::DuplicateLanguage { .. }
            | Self::LanguageMissing { .. }
            | Self::UnknownLanguage { .. }
            | Self::InvalidEmbeddings { .. }
            | Self::NotAligned { .. } => "invalid-input",
            Self::TooManyLanguages { .. } => "too-large",
            Self::OutOfMemory(error) => error.code(),
        }
    }
}
