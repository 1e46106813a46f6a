//! Chooses the form in which each topic shows a stemmed word: "imports" in one, "important" in another.

use super::analysis::Analysis;
use super::redaction::MIN_DOCUMENTS_FOR_OMISSION;
use super::topic_model::Model;
use crate::corpus::{DocumentTermMatrix, WordForm, WordId};
use crate::math::Matrix;
use crate::runtime::{OutOfMemory, try_collect};

/// A topic with a smaller fraction of a passage's tokens is assigned none of its words.
const MIN_TOPIC_FRACTION: f32 = 0.01;
/// The minimum count of the form that a topic shows, as a fraction of its commonest form's.
const MIN_FORM_FRACTION: f32 = 0.25;

impl Analysis {
    /// Sets `Topic::forms`, if the corpus has variants.
    pub fn with_topic_forms(mut self) -> Result<Self, OutOfMemory> {
        let corpus = self.corpus.clone();
        let Some(variant_terms) = &corpus.variant_terms else { return Ok(self) };
        let vocabulary = corpus.vocabulary();
        let (counts, first_rows) = self.complete()?.count_forms(variant_terms)?;
        // A shared file omits the forms of only one document, and should show the same words.
        let min_documents =
            1 + u32::from(variant_terms.document_count() >= MIN_DOCUMENTS_FOR_OMISSION);
        self.model.topics.iter_mut().for_each(|topic| topic.forms.clear());
        for (word, variants) in vocabulary.variants.iter().enumerate().filter(|it| !it.1.is_empty())
        {
            let (id, first_row) = (WordId(word as u32), first_rows[word]);
            let forms = vocabulary.describe_forms(id);
            for (column, topic) in self.model.topics.iter_mut().enumerate() {
                let get_count = |index: usize| match index {
                    1.. if variants[index - 1].document_count < min_documents => 0.0,
                    _ => counts.row(first_row + index)[column],
                };
                let index = choose_form(&forms, get_count);
                if index > 0 {
                    topic
                        .forms
                        .push((vocabulary.language_of(id) as u32, forms[index].form.clone()));
                }
            }
        }
        self.model.topics.iter_mut().for_each(|topic| topic.forms.sort_unstable());
        Ok(self)
    }

    /// Returns each form's expected count in each topic, and the first row of each word. A word
    /// with variants has a row for its display form, and then one for each of them.
    fn count_forms(
        &self,
        variant_terms: &DocumentTermMatrix,
    ) -> Result<(Matrix, Vec<usize>), OutOfMemory> {
        let (vocabulary, topic_count) = (self.corpus.vocabulary(), self.model.topics.len());
        let starts = vocabulary.compute_variant_starts()?;
        let mut row_count = 0;
        let first_rows = try_collect(starts.windows(2).map(|range| {
            let (first_row, variant_count) = (row_count, (range[1] - range[0]) as usize);
            row_count += variant_count + usize::from(variant_count > 0);
            first_row
        }))?;
        let mut form_counts = Matrix::zeros(row_count, topic_count)?;
        let (mut topics, mut weights) = (Vec::new(), Vec::new());
        for passage in 0..variant_terms.passage_count() {
            let counts = self.passage_topics.row(passage);
            let min_count = MIN_TOPIC_FRACTION * counts.iter().sum::<f32>();
            topics.clear();
            topics.extend((0..topic_count).filter(|&topic| counts[topic] > min_count));
            let mut variants = variant_terms.passage(passage).iter().peekable();
            for entry in self.corpus.document_terms().passage(passage) {
                let word = entry.word.index();
                if starts[word] == starts[word + 1] {
                    continue;
                }
                let probabilities = self.model.word_topics.row(word);
                weights.clear();
                weights.extend(topics.iter().map(|&topic| counts[topic] * probabilities[topic]));
                let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
                let mut add_count = |index: u32, count: u32| {
                    let row = form_counts.row_mut(first_rows[word] + index as usize);
                    for (&topic, weight) in topics.iter().zip(&weights) {
                        row[topic] += count as f32 * weight / total;
                    }
                };
                let mut display_count = entry.count;
                while let Some(variant) = variants.next_if(|it| it.word.0 < starts[word + 1]) {
                    // Only a damaged file has a variant without its word.
                    if let Some(index) = variant.word.0.checked_sub(starts[word]) {
                        add_count(index + 1, variant.count);
                        display_count = display_count.saturating_sub(variant.count);
                    }
                }
                add_count(0, display_count);
            }
        }
        Ok((form_counts, first_rows))
    }
}

/// Returns the index of the form that a topic shows, given the topic's count of each.
///
/// Each count is weighted by the topic's share of that form. The commonest form would mislead: a
/// topic on trade divides its uses between "imports", "imported" and "importation", and may have
/// more of "important", as every topic has.
fn choose_form(forms: &[WordForm], get_count: impl Fn(usize) -> f32) -> usize {
    let max_count = (0..forms.len()).map(&get_count).fold(0.0, f32::max);
    let min_count = (MIN_FORM_FRACTION * max_count).max(0.5);
    let mut best = (0, 0.0);
    for (index, form) in forms.iter().enumerate() {
        let count = get_count(index);
        let score = count * count / form.count as f32;
        if count >= min_count && score > best.1 {
            best = (index, score);
        }
    }
    best.0
}

impl Model {
    /// Returns the form of `word` that the topic in `column` shows.
    pub fn get_topic_form(&self, column: usize, word: WordId) -> &str {
        let (forms, language) = (&self.topics[column].forms, self.vocabulary.language_of(word));
        let mut variants = self.vocabulary.get_variants(word.index()).iter().map(|it| &it.form);
        let is_used = |form: &&String| {
            forms.binary_search_by(|it| (it.0 as usize, &it.1).cmp(&(language, form))).is_ok()
        };
        variants.find(is_used).unwrap_or(&self.vocabulary.words()[word.index()])
    }
}
