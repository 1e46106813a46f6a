//! The forms that each word of a vocabulary stands for, for inspection.

use serde::Serialize;

use super::vocabulary::words::Vocabulary;
use super::word_id::WordId;

/// One of the spellings that stemming or `wordGroups` counts as the same word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct WordForm {
    pub form: String,
    pub count: f64,
}

impl Vocabulary {
    /// Returns the forms of `word`, starting with its display form.
    pub fn describe_forms(&self, word: WordId) -> Vec<WordForm> {
        let variants = self.get_variants(word.index());
        let mut forms = vec![WordForm {
            form: self.words[word.index()].clone(),
            count: self.counts[word.index()] as f64,
        }];
        for variant in variants {
            forms[0].count -= variant.count as f64;
            forms.push(WordForm { form: variant.form.clone(), count: variant.count as f64 });
        }
        forms
    }
}
