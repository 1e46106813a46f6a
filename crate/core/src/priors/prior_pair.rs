//! Both priors of a training run.

use serde::{Deserialize, Serialize};

use super::document_prior::DocumentPrior;
use super::word_prior::WordPrior;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Priors {
    pub document: DocumentPrior,
    pub word: WordPrior,
}

impl Priors {
    pub fn topic_count(&self) -> usize {
        self.document.topic_count()
    }
}
