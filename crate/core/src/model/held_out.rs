//! How well topics predict text that they were not trained on.

use serde::Serialize;
use wide::f32x4;

use super::inference::{PASSAGES_PER_TASK, PassageInference};
use crate::corpus::{Passages, WordCount, count_tokens};
use crate::math::{Matrix, add_scaled, dot, random_stream, sum};
use crate::priors::{AlphaWriter, DocumentPrior};
use crate::runtime::{OutOfMemory, parallel};

/// By document completion: half of each passage's tokens give its topics, which predict the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct HeldOut {
    /// The mean for each predicted token, in nats. It is NaN if no token could be predicted.
    pub log_likelihood: f64,
    /// exp(−logLikelihood). Lower is better.
    pub perplexity: f64,
    /// How many tokens were predicted.
    pub tokens: f64,
}

pub fn score_held_out(
    word_topics: &Matrix,
    prior: &DocumentPrior,
    passages: &dyn Passages,
) -> Result<HeldOut, OutOfMemory> {
    let width = word_topics.width();
    let tasks = parallel::split_range(0..passages.passage_count(), PASSAGES_PER_TASK);
    let scores = parallel::try_map(tasks, |indices| {
        let (mut inference, mut writer) =
            (PassageInference::new(word_topics), AlphaWriter::new(prior));
        let (mut halves, mut weights) = ([Vec::new(), Vec::new()], vec![f32x4::ZERO; width]);
        let (mut log_likelihood, mut token_count) = (0.0, 0.0);
        for index in indices {
            split_tokens(passages.passage(index), &mut halves);
            let [observed, hidden] = &halves;
            writer.compute_row(passages, index);
            inference.infer_with_factors(observed, &mut writer, &mut weights)?;
            add_scaled(&mut weights, writer.row(), 1.0);
            let total = sum(&weights);
            for entry in hidden {
                let probability = dot(word_topics.padded_row(entry.word.index()), &weights) / total;
                log_likelihood += f64::from(entry.count) * f64::from(probability).ln();
                token_count += f64::from(entry.count);
            }
        }
        Ok((log_likelihood, token_count))
    })?;
    let tokens: f64 = scores.iter().map(|(_, token_count)| token_count).sum();
    let log_likelihood = scores.iter().map(|(score, _)| score).sum::<f64>() / tokens;
    Ok(HeldOut { log_likelihood, perplexity: (-log_likelihood).exp(), tokens })
}

/// Splits the tokens in half at random, keyed by the passage's words so that batches don't matter.
pub(super) fn split_tokens(passage: &[WordCount], [observed, hidden]: &mut [Vec<WordCount>; 2]) {
    observed.clear();
    hidden.clear();
    let key = passage.iter().fold(0_u64, |key, entry| key.rotate_left(7) ^ u64::from(entry.word.0));
    let mut random = random_stream(key, &[]);
    let mut remaining = count_tokens(passage);
    let mut remaining_to_hide = remaining / 2;
    for entry in passage {
        let mut hidden_count = 0;
        for _ in 0..entry.count {
            let is_hidden = random.u64(..remaining) < remaining_to_hide;
            hidden_count += u32::from(is_hidden);
            remaining_to_hide -= u64::from(is_hidden);
            remaining -= 1;
        }
        for (half, count) in
            [(&mut *observed, entry.count - hidden_count), (&mut *hidden, hidden_count)]
        {
            if count > 0 {
                half.push(WordCount { count, ..*entry });
            }
        }
    }
}
