//! Starts a topic from example documents. It takes the documents that are more like them than like
//! their own topic.

use super::directions::fit_directions;
use crate::coding::find_topic_members;
use crate::math::{Matrix, sum};
use crate::model::{Analysis, Model, Topic};
use crate::runtime::{OutOfMemory, try_filled};

/// The part of a word's probability that the old topics lose if all its tokens move.
const MAX_PROBABILITY_LOSS: f32 = 0.95;
/// A passage with a smaller share of the new topic keeps its counts.
const MIN_SHARE: f32 = 0.2;

/// The new topic comes last.
pub async fn add_example_topic(
    analysis: Analysis,
    examples: &[usize],
) -> Result<Analysis, OutOfMemory> {
    let is_member = find_topic_members(&analysis, examples).await?;
    let (old, terms) = (&analysis.model, analysis.corpus.document_terms());
    let (mut metadata, word_count) = (old.to_metadata(), old.vocabulary.words().len());
    let mut memberships = Matrix::zeros(terms.passage_count(), 1)?;
    let (mut word_counts, mut tokens) =
        (try_filled(0.0_f32, word_count)?, vec![0.0; old.word_priors.len()]);
    for document in (0..terms.document_count()).filter(|&document| is_member[document]) {
        for passage in terms.passages_of(document) {
            memberships.row_mut(passage)[0] = 1.0;
            let counts = &analysis.passage_topics;
            let total = sum(counts.padded_row(passage)).max(1e-9);
            for entry in terms.passage(passage) {
                let (language, count) =
                    (old.vocabulary.language_of(entry.word), entry.count as f32);
                word_counts[entry.word.index()] += count;
                tokens[language] += f64::from(count);
                for (topic, share) in metadata.topics.iter_mut().zip(counts.row(passage)) {
                    let remainder = topic.tokens[language] - f64::from(count * share / total);
                    topic.tokens[language] = remainder.max(0.0);
                }
            }
        }
    }
    let mut components = old.to_components()?.append(&Matrix::zeros(word_count, 1)?, None, &[0])?;
    let component = components.topic_columns.len() - 1;
    for (language, word_range) in old.vocabulary.word_ranges().into_iter().enumerate() {
        let eta = old.word_priors[language];
        let total = tokens[language] as f32 + eta * word_range.len() as f32;
        components.token_counts[language][component] = tokens[language];
        for word in word_range {
            let moved_fraction = word_counts[word] / old.vocabulary.counts()[word].max(1) as f32;
            let row = components.word_topics.row_mut(word);
            row.iter_mut()
                .for_each(|cell| *cell *= 1.0 - MAX_PROBABILITY_LOSS * moved_fraction.min(1.0));
            row[component] = (word_counts[word] + eta) / total;
        }
    }
    fit_directions(&mut components.document_prior, &[component], terms, &memberships).await?;
    metadata.add_topic(Topic { tokens, ..Topic::default() });
    let model = Model::from_components(metadata, components)?;
    let mut counts = model.infer_in_steps(&analysis.passages()).await?;
    for passage in 0..counts.rows() {
        let total = sum(counts.padded_row(passage));
        if let Some((count, row)) = counts.row_mut(passage).split_last_mut()
            && *count < MIN_SHARE * total
        {
            *count = 0.0;
            row.copy_from_slice(analysis.passage_topics.row(passage));
        }
    }
    Ok(Analysis { model, passage_topics: counts.into(), certainty: None, ..analysis })
}
