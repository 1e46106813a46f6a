//! One restart, from no topics to convergence.

use crate::corpus::{CorpusSubset, Passages};
use crate::model::{Method, TopicParameters};
use crate::optimizers::{Initialization, PassLimit};
use crate::training::context::{RunConfig, TrainingContext};
use crate::training::error::TrainError;
use crate::training::job_state::Checkpoint;
use crate::training::progress::RunPosition;

/// The short collapsed run that initializes another run.
const SAMPLE_PASSES: usize = 25;
const SAMPLE_ENTRIES: usize = 1_000_000;

pub async fn fit(
    context: &TrainingContext,
    topic_count: usize,
    stream_index: usize,
    position: RunPosition,
) -> Result<Checkpoint, TrainError> {
    let (subset, method) = (&context.subset, context.config.record.method);
    let initialization =
        if method == Method::Collapsed && select_translated_minority(subset)?.is_none() {
            Initialization::Fresh(context.create_priors(subset, topic_count)?)
        } else {
            Initialization::Topics(method, fit_sample(context, topic_count, stream_index).await?)
        };
    let pass_limit = PassLimit::UntilConverged { max_passes: context.config.max_passes };
    context
        .run(RunConfig {
            subset,
            initialization,
            pass_limit,
            stream_index,
            position: Some(position),
        })
        .await
}

/// Fits topics to a sample. Where few documents are translated the sample is of those, since only
/// they tie the languages together; among the rest, each language would form topics of its own.
pub async fn fit_sample(
    context: &TrainingContext,
    topic_count: usize,
    stream_index: usize,
) -> Result<TopicParameters, TrainError> {
    let translated = select_translated_minority(&context.subset)?;
    let subset = &translated.as_ref().unwrap_or(&context.subset).sample(SAMPLE_ENTRIES)?;
    let initialization = Initialization::Fresh(context.create_priors(subset, topic_count)?);
    let pass_limit = PassLimit::Exactly(SAMPLE_PASSES);
    let (topics, _) = context
        .run(RunConfig { subset, initialization, pass_limit, stream_index, position: None })
        .await?;
    let mut topics = topics.try_clone()?;
    topics.priors.word.boosts = context.word_prior.boosts.clone();
    Ok(topics)
}

/// Returns the passages with several languages, if they hold some of the entries but not most.
fn select_translated_minority(subset: &CorpusSubset) -> Result<Option<CorpusSubset>, TrainError> {
    let vocabulary = subset.corpus().vocabulary();
    if vocabulary.languages().len() == 1 {
        return Ok(None);
    }
    let translated = subset.select(|index| match subset.passage(index) {
        [first, .., last] => {
            vocabulary.language_of(first.word) != vocabulary.language_of(last.word)
        }
        _ => false,
    })?;
    let fraction = translated.entry_count() as f64 / subset.entry_count() as f64;
    Ok((0.01..0.8).contains(&fraction).then_some(translated))
}
