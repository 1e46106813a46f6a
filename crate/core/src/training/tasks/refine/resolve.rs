//! Validates a refinement against its analysis, before any work is done.

use std::sync::Arc;

use super::corrections::{check_assignments, check_document};
use super::merge::Merges;
use crate::corpus::{Corpus, WordId};
use crate::math::Matrix;
use crate::model::{Analysis, Model};
use crate::optimizers::MAX_TOPICS;
use crate::priors::PrevalenceDesign;
use crate::training::error::TrainError;
use crate::training::options::{AddedSeeds, ExampleTopic, MAX_PASSES, Refinement, parse_integer};
use crate::training::seed_words::{SeedCategory, SeedLists};
use crate::variables::Variables;

const DEFAULT_REFIT_PASSES: f64 = 6.0;

pub struct ResolvedSeeds {
    /// The column after merging, or `None` for a new topic.
    pub column: Option<usize>,
    pub label: Option<String>,
    pub words: Vec<WordId>,
}

pub struct ResolvedRefinement {
    /// With the added documents, and without the removed words.
    pub corpus: Arc<Corpus>,
    /// With the counts of the added documents' missing values.
    pub(super) prevalence: Option<Arc<PrevalenceDesign>>,
    /// A row for each document of `corpus`, if there is `prevalence`.
    pub covariates: Option<Arc<Matrix>>,
    pub(super) merges: Merges,
    pub(super) seeds: Vec<ResolvedSeeds>,
    pub refit_passes: Option<usize>,
    /// For the changes that need no resolving, which have been checked.
    pub(super) changes: Refinement,
}

impl ResolvedRefinement {
    pub fn new(
        analysis: &Analysis,
        changes: &Refinement,
        corpus: Arc<Corpus>,
    ) -> Result<Self, TrainError> {
        let pass_count = parse_integer(
            "passes",
            changes.passes.unwrap_or(DEFAULT_REFIT_PASSES),
            1..=MAX_PASSES,
        )?;
        let is_refit = changes.refit || changes.passes.is_some() || !changes.seed_words.is_empty();
        let patterns = changes.seed_words.iter().flat_map(|seeds| seeds.words.list_all_patterns());
        let phrases = corpus.find_new_phrases(&patterns.collect::<Vec<_>>(), true);
        let corpus = corpus.with_phrases(&phrases)?;
        let (model, corpus) = (&analysis.model, remove_words(corpus, &changes.remove_words)?);
        let (prevalence, covariates) =
            extend_covariates(analysis, &corpus, &changes.variables)?.unzip();
        let find_columns =
            |ids: &Vec<u32>| ids.iter().map(|&id| find_column(model, "merge", id)).collect();
        let groups: Vec<Vec<usize>> =
            changes.merge.iter().map(find_columns).collect::<Result<_, _>>()?;
        let merges = Merges::new(model.topics.len(), &groups);
        check_coding_changes(changes, model, corpus.document_terms().document_count())?;
        let mut seeds = Vec::new();
        for (index, AddedSeeds { topic, label, words, exclude }) in
            changes.seed_words.iter().cloned().enumerate()
        {
            let column = topic.map(|id| find_column(model, "seedWords", id)).transpose()?;
            let category = SeedCategory { label, words, exclude };
            let words = category.resolve_word_ids(corpus.vocabulary(), index)?;
            seeds.push(ResolvedSeeds {
                column: column.map(|column| merges.new_columns[column]),
                label: category.label,
                words,
            });
        }
        let refinement = Self {
            corpus,
            prevalence,
            covariates,
            merges,
            seeds,
            refit_passes: is_refit.then_some(pass_count),
            changes: changes.clone(),
        };
        parse_integer("topics", refinement.count_topics() as f64, 1..=MAX_TOPICS)?;
        Ok(refinement)
    }

    /// The number of topics afterwards, without those of any new subjects.
    pub fn count_topics(&self) -> usize {
        self.merges.groups.len()
            + self.seeds.iter().filter(|seeds| seeds.column.is_none()).count()
            + self.changes.add_topics.len()
            + self.changes.split.iter().map(|split| split.part_count as usize - 1).sum::<usize>()
    }
}

fn check_coding_changes(
    changes: &Refinement,
    model: &Model,
    document_count: usize,
) -> Result<(), TrainError> {
    check_assignments(&changes.assign, model, document_count)?;
    for split in &changes.split {
        find_column(model, "split", split.topic)?;
        parse_integer("into", split.part_count.into(), 2..=MAX_TOPICS)?;
    }
    for ExampleTopic { documents, matches, .. } in &changes.add_topics {
        if documents.is_empty() && matches.is_empty() {
            let (expected, given) = ("example documents or a description".into(), "neither".into());
            return Err(TrainError::InvalidOption { name: "addTopics", expected, given });
        }
        for &document in documents.iter().chain(matches) {
            check_document("addTopics", document, document_count)?;
        }
    }
    Ok(())
}

fn remove_words(corpus: Arc<Corpus>, patterns: &SeedLists) -> Result<Arc<Corpus>, TrainError> {
    let mut words = Vec::new();
    for (language, pattern) in patterns.list_patterns(corpus.vocabulary(), "`removeWords`")? {
        let matches = corpus.vocabulary().find_exact_matches(pattern, language);
        if matches.is_empty() {
            return Err(TrainError::UnknownWord { word: pattern.into() });
        }
        words.extend(matches);
    }
    Ok(if words.is_empty() { corpus } else { Arc::new(corpus.without_words(&words)?) })
}

pub(super) fn find_column(
    model: &Model,
    option: &'static str,
    id: u32,
) -> Result<usize, TrainError> {
    model.find_topic_column(id).map_err(|_| TrainError::UnknownTopic { option, id })
}

type DesignWithCovariates = (Arc<PrevalenceDesign>, Arc<Matrix>);

/// Appends the covariates of the documents that `corpus` has beyond those of `analysis`.
fn extend_covariates(
    analysis: &Analysis,
    corpus: &Corpus,
    variables: &Variables,
) -> Result<Option<DesignWithCovariates>, TrainError> {
    let design = analysis.model.document_prior.prevalence_design();
    let Some((design, old)) = design.zip(analysis.covariates.as_ref()) else { return Ok(None) };
    let document_count = corpus.document_terms().document_count();
    if document_count <= old.rows() {
        return Ok(Some((design.clone(), old.clone())));
    }
    variables.check_row_count(document_count - old.rows())?;
    let mut design = PrevalenceDesign::clone(design);
    let added = design.add_documents(variables)?;
    let mut covariates = Matrix::zeros(document_count, old.columns())?;
    let (old_rows, added_rows) = covariates.vectors_mut().split_at_mut(old.vectors().len());
    old_rows.copy_from_slice(old.vectors());
    added_rows.copy_from_slice(added.vectors());
    Ok(Some((design.into(), covariates.into())))
}
