//! The order of a refinement's changes.

use std::rc::Rc;

use super::corrections::{remap_corrections, set_correction};
use super::example_topics::add_example_topic;
use super::merge::merge_topics;
use super::refit::refit;
use super::resolve::{ResolvedRefinement, find_column};
use super::rows::{Reassignment, carry_rows, find_reassignments, list_top_topics};
use super::split::split_topic;
use super::update::update_model;
use crate::coding::{apply_corrections, learn_corrections, remove_corrections};
use crate::model::{Analysis, Model};
use crate::training::error::TrainError;
use crate::training::job_state::JobState;
use crate::training::options::{DocumentAssignment, ExampleTopic, TopicSplit};

/// The topics change as if there were no corrections, which are then learned again.
pub async fn refine(
    state: Rc<JobState>,
    mut analysis: Analysis,
    refinement: ResolvedRefinement,
) -> Result<(Analysis, Vec<Reassignment>), TrainError> {
    let ResolvedRefinement { merges, changes, .. } = &refinement;
    let old_top_topics = list_top_topics(&analysis)?;
    let successors = merges.map_ids(&analysis.model);
    let mut corrections = remove_corrections(&mut analysis)?;
    for DocumentAssignment { document, topic } in &changes.assign {
        set_correction(&mut corrections, *document as usize, topic.clone());
    }
    remap_corrections(&mut corrections, &mut |_, id| successors[id as usize]);
    analysis = change_topics(state, analysis, &refinement).await?;
    analysis.complete()?;
    for TopicSplit { topic, part_count } in &changes.split {
        let column = find_column(&analysis.model, "split", successors[*topic as usize])?;
        record_refinement(&mut analysis.model);
        analysis = split_topic(analysis, &mut corrections, column, *part_count as usize).await?;
    }
    for ExampleTopic { label, documents, matches } in &changes.add_topics {
        let examples = Vec::from_iter(documents.iter().chain(matches).map(|&row| row as usize));
        let id = analysis.model.training.next_topic_id;
        record_refinement(&mut analysis.model);
        analysis = add_example_topic(analysis, &examples).await?;
        analysis.model.set_label(id, label.as_deref().unwrap_or_default()).expect("it was added");
        for &document in documents {
            set_correction(&mut corrections, document as usize, Some(vec![id]));
        }
    }
    analysis.model.classifier = learn_corrections(&analysis, &corrections).await?;
    let analysis = apply_corrections(analysis, corrections).await?;
    let reassignments = find_reassignments(&old_top_topics, &analysis, &successors)?;
    Ok((analysis, reassignments))
}

/// Merges topics, follows the corpus, and re-fits.
async fn change_topics(
    state: Rc<JobState>,
    previous: Analysis,
    refinement: &ResolvedRefinement,
) -> Result<Analysis, TrainError> {
    let ResolvedRefinement { corpus, merges, refit_passes, .. } = refinement;
    let is_corpus_changed = corpus.vocabulary().words() != previous.corpus.vocabulary().words()
        || corpus.document_terms().passage_count()
            != previous.corpus.document_terms().passage_count();
    if !is_corpus_changed && merges.is_empty() && refit_passes.is_none() {
        return Ok(previous);
    }
    let mut model = merge_topics(&previous.model, merges)?;
    record_refinement(&mut model);
    if is_corpus_changed {
        // The user's own new topics are their answer to what the added documents are about.
        let finds_subjects = refinement.seeds.iter().all(|seeds| seeds.column.is_some())
            && refinement.changes.add_topics.is_empty();
        model = update_model(model, &previous.corpus, refinement, finds_subjects).await?;
    }
    if let Some(pass_count) = refit_passes {
        return refit(state, model, refinement, *pass_count).await;
    }
    let analysis = Analysis::deferred(model, corpus.clone(), refinement.covariates.clone());
    Ok(carry_rows(&previous, analysis, &merges.new_columns).await?)
}

fn record_refinement(model: &mut Model) {
    model.training.refinements += 1;
    model.topics.iter_mut().for_each(|topic| topic.stability = None);
}
