//! How far a fresh run would agree with an analysis: topic stability and document certainty.
//!
//! Topics are compared only with runs that had no part in making them. The restarts of a consensus
//! agree with it better than any fresh run would.

use std::ops::Range;

use super::fit::fit;
use crate::corpus::DocumentTermMatrix;
use crate::math::Matrix;
use crate::model::topic_matching::{Match, match_columns};
use crate::model::{Analysis, TopicParameters, inference};
use crate::runtime::cooperative::{end_step, run_in_steps};
use crate::runtime::{OutOfMemory, parallel, try_filled};
use crate::training::context::TrainingContext;
use crate::training::error::TrainError;
use crate::training::options::MAX_RESTARTS;
use crate::training::progress::RunPosition;

/// Above the random streams of every restart and of the consensus.
pub const FIRST_CHECK_STREAM: usize = MAX_RESTARTS + 1;
const DOCUMENTS_PER_TASK: usize = 256;

/// Trains `run_count` fresh runs beside `analysis`, which keeps its topics and gains their stability.
pub async fn check(
    context: &TrainingContext,
    analysis: Analysis,
    run_count: usize,
    get_position: impl Fn(usize) -> RunPosition,
) -> Result<Analysis, TrainError> {
    let topic_count = analysis.model.topics.len();
    let mut agreement = Agreement::new(analysis)?;
    for index in 0..run_count {
        let (topics, _) =
            fit(context, topic_count, FIRST_CHECK_STREAM + index, get_position(index)).await?;
        agreement.add_run(&topics).await?;
    }
    Ok(agreement.finish())
}

pub struct Agreement {
    analysis: Analysis,
    /// For each topic, the sum of its cosines.
    cosine_sums: Vec<f32>,
    /// For each document, the sum of its overlaps.
    overlap_sums: Vec<f32>,
    comparison_count: usize,
}

impl Agreement {
    pub fn new(analysis: Analysis) -> Result<Self, OutOfMemory> {
        analysis.complete()?;
        let overlap_sums = try_filled(0.0, analysis.corpus.document_terms().document_count())?;
        Ok(Self {
            cosine_sums: vec![0.0; analysis.model.topics.len()],
            overlap_sums,
            comparison_count: 0,
            analysis,
        })
    }

    pub async fn add_run(&mut self, run: &TopicParameters) -> Result<(), OutOfMemory> {
        end_step().await;
        let matches = match_columns(&self.analysis.model.word_topics, &run.word_topics)?;
        self.cosine_sums.iter_mut().zip(&matches).for_each(|(sum, found)| *sum += found.similarity);
        let document_terms = self.analysis.corpus.document_terms();

        let counts = [
            self.analysis.get_uncorrected_topics(),
            &inference::infer(&run.word_topics, &run.priors.document, &self.analysis.passages())
                .await?,
        ];
        self.comparison_count += 1;
        add_overlaps(&mut self.overlap_sums, document_terms, counts, &matches).await
    }

    pub fn finish(mut self) -> Analysis {
        let compute_mean = |sum: f32| (sum / self.comparison_count as f32).min(1.0);
        for (topic, sum) in self.analysis.model.topics.iter_mut().zip(self.cosine_sums) {
            topic.stability = Some(compute_mean(sum));
        }
        self.overlap_sums.iter_mut().for_each(|sum| *sum = compute_mean(*sum));
        Analysis { certainty: Some(self.overlap_sums), ..self.analysis }
    }
}

/// Adds to `sums` the fraction of each document's tokens that both tables give to matching topics.
async fn add_overlaps(
    sums: &mut [f32],
    document_terms: &DocumentTermMatrix,
    [left, right]: [&Matrix; 2],
    matches: &[Match],
) -> Result<(), OutOfMemory> {
    let compute_overlap = |document: usize| {
        let sum_tokens = |table: &Matrix, topic: usize| {
            document_terms
                .passages_of(document)
                .map(|passage| table.row(passage)[topic])
                .sum::<f32>()
        };
        let (mut shared, mut total) = (0.0, 0.0);
        for (topic, found) in matches.iter().enumerate() {
            let token_count = sum_tokens(left, topic);
            shared += token_count.min(sum_tokens(right, found.topic));
            total += token_count;
        }
        if total > 0.0 { shared / total } else { 0.0 }
    };
    let step = &mut |documents: Range<usize>| {
        let tasks = sums[documents.clone()]
            .chunks_mut(DOCUMENTS_PER_TASK)
            .zip(documents.step_by(DOCUMENTS_PER_TASK));
        parallel::for_each(tasks, |(sums, first)| {
            sums.iter_mut()
                .zip(first..)
                .for_each(|(sum, document)| *sum += compute_overlap(document))
        });
        Ok(())
    };
    let cost = 6 * document_terms.passage_count() as u64 * matches.len() as u64;
    run_in_steps(document_terms.document_count(), cost, step).await
}
