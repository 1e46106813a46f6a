//! Estimates α without the discounts' bias.
//!
//! The discounts make passages look more concentrated than they are, so the α that training learns
//! is too small. The result's α is learned again by plain updates on a sample of passages, against
//! the final topics. Each passage's own tokens are first subtracted from those: in a small corpus
//! the topics overfit each passage, which would again make α too small.

use std::ops::Range;

use wide::f32x4;

use crate::corpus::{CorpusSubset, Passages, WordCount, WordId, count_tokens};
use crate::math::{ColumnSums, Matrix, add_scaled, dot, floats};
use crate::model::inference::sweep;
use crate::model::{TopicParameters, compute_inverse_topic_totals};
use crate::priors::fixed_point::{PriorDraws, compute_denominator};
use crate::priors::{AlphaWriter, DocumentPrior, PriorLearning, clamp_learned_prior};
use crate::runtime::{OutOfMemory, parallel, try_filled};

const SWEEPS: usize = 10;
const PASSAGES_PER_TASK: usize = 16;
/// Pseudo-counts that shrink each topic's update towards the overall one.
const SHRINKAGE: f64 = 20.0;

/// Some passages, whose words are numbered by their rows in a table of the task's own.
struct Task {
    passages: Vec<Vec<WordCount>>,
    word_topics: Matrix,
    /// With prevalence, a row for each passage: its α over the shared one.
    alpha_ratios: Option<Matrix>,
    /// For each passage, its counts and then its entries' responsibilities.
    state: Vec<f32x4>,
}

struct LanguageScale {
    inverse_totals: Vec<f32x4>,
    eta: f32,
}

/// `passage_topics` holds training's counts for `subset`, and `sample` lists the rows to use.
#[inline(never)]
pub fn calibrate_document_prior(
    topics: &mut TopicParameters,
    passage_topics: &Matrix,
    subset: &CorpusSubset,
    sample: &[usize],
) -> Result<(), OutOfMemory> {
    if topics.priors.document.learning() == PriorLearning::Fixed {
        return Ok(());
    }
    let create_scale = |(language, word_range): (usize, Range<usize>)| {
        let eta = topics.priors.word.eta[language];
        LanguageScale {
            inverse_totals: compute_inverse_topic_totals(
                &topics.token_counts[language],
                eta,
                word_range.len(),
            ),
            eta,
        }
    };
    let scales: Vec<_> = subset.word_ranges().into_iter().enumerate().map(create_scale).collect();
    let mut tasks = parallel::try_map(sample.chunks(PASSAGES_PER_TASK), |sample| {
        Task::new(topics, passage_topics, &scales, subset, sample)
    })?;
    let lengths: Vec<f32> =
        sample.iter().map(|&index| count_tokens(subset.passage(index)) as f32).collect();
    // The regression has set the topics' relative sizes, and only their sum is biased.
    let has_prevalence = topics.priors.document.prevalence_design().is_some();
    let prior = topics.priors.document.base_mut();
    for sweep_index in 0..SWEEPS {
        let concentration = prior.concentration();
        let DocumentPrior::Shared { alpha, learning } = prior else { break };
        let prior_draws = PriorDraws::new(alpha.row(0));
        let task_draws =
            parallel::map(&mut tasks, |task| task.sweep(alpha.vectors(), &prior_draws));
        let draws = ColumnSums::total(alpha.columns(), task_draws);
        let denominator = compute_denominator(&lengths, concentration);
        if sweep_index < 2 || denominator <= 0.0 {
            continue;
        }
        let overall_ratio = draws.iter().sum::<f64>() / (concentration * denominator);
        for (alpha, draws) in alpha.row_mut(0).iter_mut().zip(draws) {
            let own_ratio =
                (draws + SHRINKAGE * overall_ratio) / (f64::from(*alpha) * denominator + SHRINKAGE);
            let ratio = if has_prevalence || *learning == PriorLearning::Symmetric {
                overall_ratio
            } else {
                own_ratio
            };
            // The plain fixed point converges slowly, so each step is over-relaxed by half.
            *alpha = clamp_learned_prior(f64::from(*alpha) * ratio * ratio.sqrt());
        }
    }
    prior.limit_concentration(subset.token_count());
    Ok(())
}

impl Task {
    fn new(
        topics: &TopicParameters,
        passage_topics: &Matrix,
        scales: &[LanguageScale],
        subset: &CorpusSubset,
        sample: &[usize],
    ) -> Result<Self, OutOfMemory> {
        let entry_count: usize = sample.iter().map(|&index| subset.passage(index).len()).sum();
        let (mut word_topics, mut row) = (Matrix::zeros(entry_count, topics.topic_count())?, 0);
        let mut passages = Vec::new();
        let (prior, mut alpha_ratios) = (&topics.priors.document, None);
        if prior.prevalence_design().is_some() {
            alpha_ratios = Some(Matrix::zeros(sample.len(), topics.topic_count())?);
        }
        let mut writer = AlphaWriter::new(prior);
        for &passage_index in sample {
            let mut weights = writer.compute_row(subset, passage_index).to_vec();
            if let Some(ratios) = &mut alpha_ratios {
                let alphas = floats(&weights).iter().zip(prior.shared_alpha());
                for (ratio, (own, shared)) in ratios.row_mut(passages.len()).iter_mut().zip(alphas)
                {
                    *ratio = own / shared;
                }
            }
            add_scaled(&mut weights, passage_topics.padded_row(passage_index), 1.0);
            let mut entries = subset.passage(passage_index).to_vec();
            for entry in &mut entries {
                let word = topics.word_topics.padded_row(entry.word.index());
                let LanguageScale { inverse_totals, eta } =
                    &scales[subset.corpus().vocabulary().language_of(entry.word)];
                let own_scale = entry.count as f32 / dot(word, &weights);
                for (index, cell) in word_topics.padded_row_mut(row).iter_mut().enumerate() {
                    let others = word[index]
                        - word[index] * weights[index] * own_scale * inverse_totals[index];
                    *cell = others.fast_max(inverse_totals[index] * *eta);
                }
                entry.word = WordId(row as u32);
                row += 1;
            }
            passages.push(entries);
        }
        let state = try_filled(
            f32x4::ZERO,
            (entry_count + sample.len()).saturating_mul(word_topics.width()),
        )?;
        Ok(Self { passages, word_topics, alpha_ratios, state })
    }

    /// Sweeps each passage once, and returns the topics' draws from the prior.
    fn sweep(&mut self, alpha: &[f32x4], prior: &PriorDraws) -> Vec<f64> {
        let (width, mut state) = (alpha.len(), &mut self.state[..]);
        let (mut sums, mut draws) = (ColumnSums::new(self.word_topics.columns()), alpha.to_vec());
        let mut own_alpha = alpha.to_vec();
        for (passage_index, passage) in self.passages.iter().enumerate() {
            let own_prior = self.alpha_ratios.as_ref().map(|ratios| {
                let factors = alpha.iter().zip(ratios.padded_row(passage_index));
                own_alpha.iter_mut().zip(factors).for_each(|(own, (&a, &b))| *own = a * b);
                PriorDraws::new(floats(&own_alpha))
            });
            let (alpha, prior) = (&own_alpha, own_prior.as_ref().unwrap_or(prior));
            let rows =
                state.split_off_mut(..(1 + passage.len()) * width).expect("rows for each passage");
            let (counts, responsibilities) = rows.split_at_mut(width);
            sweep(&self.word_topics, alpha, passage, responsibilities, counts);
            let absent = &mut draws;
            absent.fill(f32x4::ONE);
            for (entry, responsibilities) in
                passage.iter().zip(responsibilities.chunks_exact(width))
            {
                for _ in 0..entry.count.min(8) {
                    for (absent, &responsibility) in absent.iter_mut().zip(responsibilities) {
                        *absent = (*absent * (1.0 - responsibility)).fast_max(f32x4::splat(1e-9));
                    }
                }
            }
            for (index, cell) in draws.iter_mut().enumerate() {
                *cell = prior.estimate(index, counts[index], 1.0 - *cell);
            }
            sums.add(&draws);
        }
        sums.finish()
    }
}
