//! The thresholds that select the vocabulary, and the words that they removed.

use serde::{Deserialize, Serialize};

use crate::corpus::options::CorpusOptions;

const DEFAULT_MAX_WORDS: u32 = 100_000;
/// A minority language gets the default threshold of a corpus this many times smaller.
const MINORITY_SIZE_DIVISOR: u32 = 5;

/// How the vocabulary was selected. It names removed words, so a saved model omits it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pruning {
    pub min_documents: u32,
    /// The threshold of the main language. See `get_min_passages` for the others.
    pub min_passages: u32,
    pub max_document_share: Option<f64>,
    pub max_words: Option<u32>,
    pub extra_stop_words: Vec<String>,
    pub common_words: Vec<String>,
    pub removed_words: Vec<String>,
    /// The vocabulary index and key of each common or removed word, which added documents can't
    /// restore.
    pub blocklist: Vec<(u32, String)>,
}

/// Returns the default minimum passage frequency for a corpus of `passages` passages.
fn get_default_min_passages(passages: u32) -> u32 {
    match passages {
        ..100 => 1,
        100..2_000 => 2,
        2_000..10_000 => 3,
        10_000.. => 5,
    }
}

impl Pruning {
    pub fn new(options: &CorpusOptions, passages: u32, has_text: bool) -> Self {
        let is_default = has_text && options.min_documents.is_none();
        Self {
            min_documents: options.min_documents.unwrap_or(1),
            min_passages: if is_default { get_default_min_passages(passages) } else { 1 },
            max_document_share: options.max_document_share,
            max_words: options.max_words.or(has_text.then_some(DEFAULT_MAX_WORDS)),
            extra_stop_words: options.extra_stop_words.clone(),
            ..Self::default()
        }
    }

    /// Returns the minimum passage frequency in a language of `passage_count` passages, where the
    /// main language has `max_passage_count`. It scales with the language's size, since a small
    /// language repeats few of its words; a large one still loses its singletons.
    pub fn get_min_passages(&self, passage_count: u32, max_passage_count: u32) -> u32 {
        // A few added documents can't reach the whole corpus's threshold either.
        let main_threshold = self.min_passages.min(get_default_min_passages(max_passage_count));
        let scaled = (u64::from(main_threshold) * u64::from(passage_count))
            .div_ceil(max_passage_count.max(1).into());
        let floor = get_default_min_passages(passage_count / MINORITY_SIZE_DIVISOR);
        (scaled as u32).max(floor).min(main_threshold)
    }
}
