//! Trains on from a model's topics, with any new seeds.

use std::rc::Rc;

use super::resolve::ResolvedRefinement;
use crate::model::{Analysis, Model, SeedCategoryRecord, Topic, TopicParameters};
use crate::optimizers::{Initialization, PassLimit};
use crate::priors::{DocumentPrior, Priors};
use crate::training::config::TrainingConfig;
use crate::training::context::{RunConfig, TrainingContext};
use crate::training::error::TrainError;
use crate::training::job_state::JobState;
use crate::training::progress::RunPosition;

/// `model` has the vocabulary of `refinement.corpus`.
pub async fn refit(
    state: Rc<JobState>,
    model: Model,
    refinement: &ResolvedRefinement,
    pass_count: usize,
) -> Result<Analysis, TrainError> {
    let mut config = TrainingConfig::from_model(
        &model,
        refinement.corpus.clone(),
        refinement.covariates.clone(),
    );
    let mut seeded_ids = Vec::new();
    for seeds in &refinement.seeds {
        let column = seeds.column.unwrap_or_else(|| {
            let (id, label) = (config.record.next_topic_id, seeds.label.clone());
            let topic = Topic { id, label, ..Topic::default() };
            config.record.next_topic_id += 1;
            config.record.seed_categories.push(SeedCategoryRecord::from_topic(&topic));
            config.named_topics.push(topic);
            config.named_topics.len() - 1
        });
        let topic = &mut config.named_topics[column];
        topic.add_seeds(&seeds.words);
        topic.label = seeds.label.clone().or(topic.label.take());
        seeded_ids.push(topic.id);
    }
    let context = create_supported_context(state, config).await?;
    let run = RunConfig {
        subset: &context.subset,
        initialization: Initialization::Topics(
            model.training.method,
            create_initial_topics(&context, model, &seeded_ids)?,
        ),
        pass_limit: PassLimit::Exactly(pass_count),
        stream_index: 0,
        position: Some(RunPosition::in_series(0, 1)),
    };
    context.create_analysis(context.run(run).await?).await
}

/// A new category that the corpus does not support adds no topic.
async fn create_supported_context(
    state: Rc<JobState>,
    mut config: TrainingConfig,
) -> Result<TrainingContext, TrainError> {
    let context = TrainingContext::new(state.clone(), config.clone()).await?;
    for column in (0..config.named_topics.len()).rev() {
        if config.is_unsupported(column, &context.word_prior) {
            config.record.mark_unsupported(&config.named_topics.remove(column));
        }
    }
    if config.named_topics.len() == context.config.named_topics.len() {
        return Ok(context);
    }
    TrainingContext::with_subset(state, config, context.subset).await
}

fn create_initial_topics(
    context: &TrainingContext,
    model: Model,
    seeded_ids: &[u32],
) -> Result<TopicParameters, TrainError> {
    let (subset, topic_count) = (&context.subset, context.config.named_topics.len());
    let mut word = context.create_priors(subset, topic_count)?.word;
    word.eta.clone_from(&model.word_priors);
    let mut document = model.document_prior.clone();
    document.restore_symmetry();
    document = document.extend_topics(topic_count, &[])?;
    if let Some((space, prior)) = context.embedding_space.as_ref().zip(document.embedding_prior()) {
        *document.base_mut() = DocumentPrior::embedded(space.orient_seeded_topics(prior)?);
    }
    let priors = Priors { document, word };

    let (word_ranges, columns) = (subset.word_ranges(), Vec::from_iter(0..model.topics.len()));
    let (token_counts, word_topics) = (model.collect_token_counts(), model.word_topics);
    let counts = TopicParameters { word_topics, token_counts, priors: priors.clone() }
        .into_counts(&word_ranges, 1.0);
    let mut counts = counts.sum_columns_into(&columns, topic_count)?;
    // Newly seeded topics get their words at once. A new one would be too small to attract any.
    let topics = &context.config.named_topics;
    for cell in priors.word.boosts.iter().filter(|cell| seeded_ids.contains(&topics[cell.topic].id))
    {
        let row = counts.row_mut(cell.word);
        row.iter_mut().for_each(|count| *count *= 1.0 - cell.seed_association);
        row[cell.topic] +=
            cell.seed_association * subset.frequencies()[cell.word].token_count as f32;
    }
    Ok(TopicParameters::from_counts(counts, &word_ranges, priors))
}
