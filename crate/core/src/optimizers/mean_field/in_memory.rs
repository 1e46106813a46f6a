//! Mean-field passes over a corpus that is in memory.

use super::driver::{Driver, Parameters, split_passages};
use super::mapper::InnerLoop;
use super::reducer::Statistics;
use crate::corpus::{CorpusSubset, Passages};
use crate::math::Matrix;
use crate::model::{TopicParameters, inference};
use crate::optimizers::initialization::create_passage_table;
use crate::priors::{compute_alpha_table, update_structure};
use crate::runtime::OutOfMemory;
use crate::runtime::cooperative::{STEP_COST, end_step};

/// Newton steps for a structured prior, which the passes then leave as it is.
const STRUCTURE_UPDATES: usize = 4;

pub struct MeanField {
    subset: CorpusSubset,
    driver: Driver,
    gammas: Matrix,
    statistics: Statistics,
    next_passage: usize,
}

impl MeanField {
    pub async fn new(
        subset: &CorpusSubset,
        mut topics: TopicParameters,
    ) -> Result<Self, OutOfMemory> {
        let alpha_table = fit_alpha_table(subset, &mut topics).await?;
        let gammas = create_passage_table(subset.passage_count(), topics.topic_count()).await?;
        let mut driver = Driver::new(Parameters::from_topics(
            topics,
            subset.word_ranges(),
            subset.token_count(),
        ))?;
        driver.alpha_table = alpha_table;
        end_step().await;
        let statistics = driver.empty_statistics()?;
        Ok(Self { subset: subset.clone(), driver, gammas, statistics, next_passage: 0 })
    }

    /// Runs a short part of a pass. At the end of one, returns the bound per token.
    pub fn step(&mut self) -> Result<Option<f64>, OutOfMemory> {
        let (passage_count, width) = (self.subset.passage_count(), self.gammas.width());
        let entry_count = STEP_COST as usize / (8 * (width + 2));
        let range = split_passages(&self.subset, self.next_passage..passage_count, entry_count)
            .next()
            .unwrap_or_default();
        self.next_passage = range.end % passage_count;
        let gammas = &mut self.gammas.vectors_mut()[range.start * width..range.end * width];
        self.driver.map(&self.subset, range, gammas, InnerLoop::default(), &mut self.statistics)?;
        Ok((self.next_passage == 0).then(|| self.driver.finish_pass(&mut self.statistics)))
    }

    pub fn get_current_topics(&self) -> Result<TopicParameters, OutOfMemory> {
        self.driver.topics()
    }
}

/// Fits any structure of the prior to the initial `topics`, and returns each passage's α.
async fn fit_alpha_table(
    subset: &CorpusSubset,
    topics: &mut TopicParameters,
) -> Result<Option<Matrix>, OutOfMemory> {
    let prior = &mut topics.priors.document;
    if prior.structure().is_none() {
        return compute_alpha_table(prior, subset, None);
    }
    let counts = inference::infer_counts(&topics.word_topics, prior, subset).await?;
    for _ in 0..STRUCTURE_UPDATES {
        update_structure(prior, subset, &counts)?;
        end_step().await;
    }
    prior.limit_concentration(subset.token_count());
    compute_alpha_table(prior, subset, Some(&counts))
}
