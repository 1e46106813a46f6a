//! The paper's driver: it holds λ and the priors between passes, and sums the bound.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use statrs::function::gamma;
use wide::f32x4;

use super::mapper::{InnerLoop, Mapper, positive};
use super::reducer::Statistics;
use crate::corpus::Passages;
use crate::math::{Matrix, digamma_and_entropy, exp_rescaled, floats_mut, padded, sum};
use crate::model::TopicParameters;
use crate::priors::newton::{self, SharedPrior};
use crate::priors::{Priors, WordPriorBoost, compute_excess_count};
use crate::runtime::{OutOfMemory, parallel};

/// Here boosts are part of a true Dirichlet prior, where they crowd out a topic's other words.
/// Small ones are enough, since the initialization has placed the topic.
const BOOST_SCALE: f32 = 0.05;
/// The entries of one mapper's task.
const ENTRIES_PER_TASK: usize = 1500;
const WORDS_PER_TASK: usize = 256;

/// All that a driver is made from: what a checkpoint holds, and what a cluster's mappers are sent.
#[derive(Serialize, Deserialize)]
pub struct Parameters {
    /// λ − η, a row for each word, before the prior's maximum shares are applied.
    pub counts: Matrix,
    pub languages: Vec<Range<usize>>,
    pub priors: Priors,
}

impl Parameters {
    /// λ for a corpus of `token_count` tokens, from `topics` that may have seen only a sample of it.
    pub fn from_topics(
        topics: TopicParameters,
        languages: Vec<Range<usize>>,
        token_count: f64,
    ) -> Self {
        let scale = token_count / topics.token_counts.iter().flatten().sum::<f64>().max(1.0);
        let mut priors = topics.priors.clone();
        priors.word.scale_boosts(BOOST_SCALE);
        Self { counts: topics.into_counts(&languages, scale), languages, priors }
    }
}

/// Splits `range` into ranges of about `entry_count` entries, with 10 for each passage's overhead.
pub(super) fn split_passages(
    passages: &dyn Passages,
    mut range: Range<usize>,
    entry_count: usize,
) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let (start, mut cost) = (range.start, 0);
        while cost < entry_count
            && let Some(index) = range.next()
        {
            cost += passages.passage(index).len() + 10;
        }
        (cost > 0).then_some(start..range.start)
    })
}

pub struct Driver {
    parameters: Parameters,
    /// A row for each passage, if α differs between them. It stays as the initialization left it.
    pub(super) alpha_table: Option<Matrix>,
    /// β̃_vk = exp E[ln β_kv], with each word's row scaled so that its largest is 1.
    word_weights: Matrix,
    word_log_scales: Vec<f32>,
    /// For each language, what Newton-Raphson needs for η.
    word_priors: Vec<SharedPrior>,
    /// The topics' part of the bound.
    topic_terms: f64,
}

impl Driver {
    pub fn new(parameters: Parameters) -> Result<Self, OutOfMemory> {
        let word_weights = Matrix::zeros(parameters.counts.rows(), parameters.counts.columns())?;
        let word_log_scales = vec![0.0; word_weights.rows()];
        let mut driver = Self {
            parameters,
            alpha_table: None,
            word_weights,
            word_log_scales,
            word_priors: Vec::new(),
            topic_terms: 0.0,
        };
        driver.update_word_weights();
        Ok(driver)
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn priors(&self) -> &Priors {
        &self.parameters.priors
    }

    pub fn empty_statistics(&self) -> Result<Statistics, OutOfMemory> {
        Statistics::zeros(self.word_weights.rows(), self.word_weights.columns())
    }

    /// Maps some passages in parallel, and reduces them into `statistics`.
    ///
    /// `gammas` has a padded row for each of them: zeros at first, and then as the last pass left
    /// it. Carrying γ over is what keeps the bound from ever falling.
    pub fn map(
        &self,
        passages: &dyn Passages,
        range: Range<usize>,
        mut gammas: &mut [f32x4],
        inner_loop: InnerLoop,
        statistics: &mut Statistics,
    ) -> Result<(), OutOfMemory> {
        let width = self.word_weights.width();
        let mapper = Mapper {
            word_weights: &self.word_weights,
            word_log_scales: &self.word_log_scales,
            alpha: self.priors().document.get_rows(self.alpha_table.as_ref()),
            inner_loop,
        };
        let attach_gammas = |task: Range<usize>| {
            (gammas.split_off_mut(..task.len() * width).expect("a row for each passage"), task)
        };
        let tasks = split_passages(passages, range, ENTRIES_PER_TASK).map(attach_gammas);
        let outputs = parallel::try_map(tasks, |(gammas, task)| {
            Ok((task.clone(), mapper.map(passages, task, gammas)?))
        })?;
        statistics.reduce(passages, &outputs);
        Ok(())
    }

    /// Ends a pass over all documents: updates the priors and λ, and empties `statistics`.
    /// Returns the bound per token, at the λ and priors that the pass was mapped against.
    pub fn finish_pass(&mut self, statistics: &mut Statistics) -> f64 {
        let Statistics { word_topics, log_proportion_sums, bound, passages, tokens } = statistics;
        let Priors { document, word } = &mut self.parameters.priors;
        let alpha_terms = newton::update_document_prior(document, log_proportion_sums, *passages);
        let per_token = (*bound + alpha_terms + self.topic_terms) / *tokens;
        for (eta, prior) in word.eta.iter_mut().zip(&self.word_priors) {
            if word.is_learned && prior.cell_count > 1.0 {
                *eta = prior.estimate((*eta).into()) as f32;
            }
        }

        let size = WORDS_PER_TASK * word_topics.width();
        let tasks = (self.parameters.counts.vectors_mut().chunks_mut(size))
            .zip(word_topics.vectors_mut().chunks_mut(size))
            .zip(self.word_weights.vectors().chunks(size));
        parallel::for_each(tasks, |((counts, sums), weights)| {
            for ((count, sum), &weight) in counts.iter_mut().zip(sums).zip(weights) {
                *count = std::mem::take(sum) * weight;
            }
        });
        log_proportion_sums.fill(0.0);
        (*bound, *passages, *tokens) = (0.0, 0.0, 0.0);
        self.update_word_weights();
        per_token
    }

    pub fn topics(&self) -> Result<TopicParameters, OutOfMemory> {
        let Parameters { counts, languages, priors } = &self.parameters;
        Ok(TopicParameters::from_counts(counts.try_clone()?, languages, priors.clone()))
    }

    /// Works out, from λ, the mappers' weights and the topics' part of the bound.
    fn update_word_weights(&mut self) {
        let Parameters { counts, languages, priors } = &self.parameters;
        let (topics, width) = (counts.columns(), counts.width());
        self.word_weights.vectors_mut().copy_from_slice(counts.vectors());
        if let Some(max_shares) = &priors.word.max_shares {
            self.word_weights.update_rows(|word, counts| {
                let total = sum(counts);
                for (count, &max_share) in counts.iter_mut().zip(max_shares.padded_row(word)) {
                    *count -= compute_excess_count(*count, total, max_share);
                }
            });
        }
        (self.word_priors, self.topic_terms) = (Vec::new(), 0.0);
        for (language, words) in languages.iter().enumerate() {
            let eta = priors.word.eta[language];
            let (boosts, smoothing) =
                (priors.word.sum_boosts(words, topics), f64::from(eta) * words.len().max(1) as f64);
            let totals = self.word_weights.column_sums(words.clone()).into_iter().zip(&boosts);
            let add_boost = |cell: &WordPriorBoost| {
                let count = &mut self.word_weights.row_mut(cell.word)[cell.topic];
                *count += cell.boost;
                f64::from(*count + eta)
            };
            let boosted_lambdas: Vec<f64> =
                priors.word.boosts_within(words).map(add_boost).collect();
            let totals: Vec<f64> =
                totals.map(|(tokens, boosts)| tokens + boosts + smoothing).collect();
            let total_digammas: Vec<f64> =
                totals.iter().map(|&total| gamma::digamma(total)).collect();
            let rounded: Vec<f32> = total_digammas.iter().map(|&value| value as f32).collect();
            let rows = &mut self.word_weights.vectors_mut()[words.start * width..words.end * width];
            let tasks = rows
                .chunks_mut(WORDS_PER_TASK * width)
                .zip(self.word_log_scales[words.clone()].chunks_mut(WORDS_PER_TASK));
            let sums = parallel::map(tasks, |(rows, log_scales)| {
                weigh_words(rows, log_scales, eta, &rounded)
            });

            let prior = SharedPrior {
                cell_count: words.len() as f64,
                distributions: boosts.into_iter().map(|boosts| (1.0, boosts)).collect(),
                boosts: priors.word.boosts_within(words).map(|cell| cell.boost.into()).collect(),
                log_sum: sums.iter().map(|[log_sum, _]| log_sum).sum(),
            };
            if !words.is_empty() {
                let total_entropy =
                    |k: usize| gamma::ln_gamma(totals[k]) - totals[k] * (total_digammas[k] - 1.0);
                let boost_terms =
                    priors.word.boosts_within(words).zip(boosted_lambdas).map(|(cell, lambda)| {
                        f64::from(cell.boost)
                            * (gamma::digamma(lambda) - total_digammas[cell.topic])
                    });
                self.topic_terms += prior.compute_terms(eta.into())
                    + boost_terms.sum::<f64>()
                    + sums.iter().map(|[_, entropy]| entropy).sum::<f64>()
                    - (0..topics).map(total_entropy).sum::<f64>();
            }
            self.word_priors.push(prior);
        }
    }
}

/// Turns rows of λ − η into β̃. Returns their sums of E[ln β] and of the entropy terms.
fn weigh_words(
    rows: &mut [f32x4],
    log_scales: &mut [f32],
    eta: f32,
    total_digammas: &[f32],
) -> [f64; 2] {
    let topics = total_digammas.len();
    let total_digammas = padded(total_digammas);
    let (mut entropies, mut log_sum, mut entropy) = (total_digammas.clone(), 0.0, 0.0);
    for (row, log_scale) in rows.chunks_exact_mut(entropies.len()).zip(log_scales) {
        for ((cell, entropy), &total) in row.iter_mut().zip(&mut entropies).zip(&total_digammas) {
            (*cell, *entropy) = digamma_and_entropy(positive(*cell + eta));
            *cell -= total;
        }
        floats_mut(row)[topics..].fill(0.0);
        floats_mut(&mut entropies)[topics..].fill(0.0);
        log_sum += f64::from(sum(row));
        entropy += f64::from(sum(&entropies));
        *log_scale = exp_rescaled(row, topics);
    }
    [log_sum, entropy]
}
