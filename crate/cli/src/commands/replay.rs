//! `polytopic replay`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use polytopic_core::corpus::{Corpus, CorpusBuilder};
use polytopic_core::history::{InputHasher, Operation, OperationKind};
use polytopic_core::model::Analysis;
use polytopic_core::query::{TopicOptions, describe_topics, summarize};
use polytopic_core::recipe::Recipe;
use polytopic_core::training::{Refinement, TrainOptions, Trainer};
use polytopic_core::variables::{Formula, Variables};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::topics;
use crate::input::{
    Document, DocumentEncoder, EncoderFlags, InputFlags, Source, create_sample,
    push_with_embeddings,
};
use crate::output::{self, Destination, FileKind, OverwriteFlag, RedactionFlags, save_model};
use crate::terminal::{notes, progress};

#[derive(Args)]
pub struct ReplayArguments {
    /// The JSON file that the page or `getRecipe` gave
    recipe: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    /// Go on if the release, the texts or the result differ from the recipe's, and say how
    #[arg(long)]
    allow_differences: bool,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
    #[command(flatten)]
    redaction: RedactionFlags,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RemovedWords {
    words: Vec<String>,
    language: Option<String>,
}

pub fn run(arguments: &ReplayArguments, json: bool) -> Result<()> {
    let recipe = read_recipe(&arguments.recipe)?;
    let source = Source::new(&arguments.input, false)?;
    let paths = source.paths().chain([&arguments.recipe]);
    let destination =
        Destination::new(Some(&arguments.output), FileKind::Model, &arguments.overwrite, paths)?;
    let report = |differences: Vec<String>| {
        ensure!(
            differences.is_empty() || arguments.allow_differences,
            "{}; to accept that, pass --allow-differences",
            differences.join("; ")
        );
        differences.iter().for_each(|difference| notes::add(difference));
        Ok(())
    };

    let formulas = recipe.operations.iter().filter_map(|it| it.options["prevalence"].as_str());
    let formulas = formulas.map(Formula::parse).collect::<Result<Vec<_>, _>>()?;
    let names: Vec<_> = formulas.iter().flat_map(Formula::variable_names).collect();
    let source = source.with_variables(&names);
    let inputs = read_inputs(&recipe, &source)?;
    let mut differences = Vec::from_iter(recipe.describe_release_difference());
    for (index, documents) in inputs.iter().enumerate() {
        let mut hasher = InputHasher::default();
        source.hash_documents(&mut hasher, documents, 0)?;
        differences.extend(recipe.describe_input_difference(index, &hasher.compute_checksum()));
    }
    report(differences)?;

    let encoding = recipe.operations[0].encoding.as_ref();
    let mut encoder =
        arguments.encoder.load_by_name(encoding.map(|encoding| encoding.encoder.as_str()))?;
    let mut state = (None, None);
    let mut earlier_documents = Vec::new();
    for (index, (operation, documents)) in recipe.operations.iter().zip(inputs).enumerate() {
        let collect_variables =
            |start: usize| source.collect_variables(&earlier_documents[start..]);
        state = run_operation(operation, &documents, &collect_variables, encoder.as_mut(), state)
            .with_context(|| format!("in `operations[{index}]` of the recipe"))?;
        earlier_documents
            .extend(documents.into_iter().map(|it| Document { texts: Vec::new(), ..it }));
    }
    let mut model = state.1.context("the recipe trains no model")?.model;
    report(Vec::from_iter(recipe.finish_replay(&mut model)?))?;

    let model = arguments.redaction.redact(model)?;
    save_model(&model, &destination)?;
    topics::add_unsupported_notes(&model);
    if json {
        return output::print_json(&summarize(&model));
    }
    output::print(|out| {
        topics::write_list(out, &describe_topics(&model, &TopicOptions::default())?)?;
        Ok(writeln!(out, "Wrote {}.", arguments.output.display())?)
    })
}

fn read_recipe(path: &Path) -> Result<Recipe> {
    let read = || {
        let text = std::fs::read_to_string(path)?;
        let recipe: Recipe = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        recipe.validate()?;
        Ok::<_, anyhow::Error>(recipe)
    };
    read().with_context(|| format!("can't open the recipe {}", path.display()))
}

/// Returns the documents that each operation reads.
fn read_inputs(recipe: &Recipe, source: &Source) -> Result<Vec<Vec<Document>>> {
    let languages = recipe.operations[0].resolved["languages"].as_array();
    let mut documents = Vec::new();
    source.for_each_document("Reading", |mut document| {
        // The library took the order of languages from the documents, so joined rows get it back.
        document.has_language_order = document.is_aligned;
        document.texts.sort_by_key(|(language, _)| {
            let index = languages.and_then(|names| {
                names.iter().position(|name| name.as_str() == language.as_deref())
            });
            index.unwrap_or(usize::MAX)
        });
        documents.push(document);
        Ok(())
    })?;
    recipe.check_document_count(documents.len())?;
    let mut documents = documents.into_iter();
    let counts = recipe
        .operations
        .iter()
        .map(|operation| operation.input.as_ref().map_or(0, |input| input.documents));
    Ok(counts.map(|count| documents.by_ref().take(count).collect()).collect())
}

/// The current corpus, and the current analysis.
type State = (Option<Arc<Corpus>>, Option<Analysis>);

/// `collect_variables` returns those of the corpus's documents from an index on.
fn run_operation(
    operation: &Operation,
    documents: &[Document],
    collect_variables: &dyn Fn(usize) -> Result<Variables>,
    encoder: Option<&mut DocumentEncoder>,
    (corpus, analysis): State,
) -> Result<State> {
    let get_corpus = || corpus.clone().context("there is no corpus");
    let get_analysis = || analysis.as_ref().context("there is no analysis");
    let sample =
        create_sample(operation.encoding.as_ref().and_then(|encoding| encoding.sample_size));
    let trainer = match operation.kind {
        OperationKind::CreateCorpus => {
            let mut builder = CorpusBuilder::new(parse_options(operation)?)?;
            push_with_embeddings(builder.documents_mut(), documents, encoder, sample)?;
            return Ok((Some(builder.finish()?.into()), analysis));
        }
        OperationKind::AddDocuments => {
            let mut tokenized = get_corpus()?.vocabulary().create_tokenized_corpus();
            push_with_embeddings(&mut tokenized, documents, encoder, sample)?;
            return Ok((Some(get_corpus()?.with_documents(tokenized)?.into()), analysis));
        }
        OperationKind::RemoveWords => {
            let RemovedWords { words, language } = parse_options(operation)?;
            let corpus = get_corpus()?.without_patterns(&words, language.as_deref())?;
            return Ok((Some(corpus.into()), analysis));
        }
        OperationKind::Train => {
            let variables = collect_variables(0)?.into();
            Trainer::new(
                get_corpus()?,
                &TrainOptions { variables, ..parse_options(operation)? },
                u64::MAX,
            )?
        }
        OperationKind::Refine => {
            let old_count = get_analysis()?.corpus.document_terms().document_count();
            let changes = Refinement {
                variables: collect_variables(old_count)?.into(),
                ..parse_options(operation)?
            };
            Trainer::refine(get_analysis()?, &changes, get_corpus()?, u64::MAX)?
        }
        OperationKind::CheckStability => {
            Trainer::check_stability(get_analysis()?, &parse_options(operation)?, u64::MAX)?
        }
    };
    let result = progress::run_trainer(trainer, operation.stopped_after_steps)?;
    Ok((Some(result.corpus.clone()), Some(result)))
}

fn parse_options<T: DeserializeOwned>(operation: &Operation) -> Result<T> {
    let options = operation.options.as_object().cloned().unwrap_or_default();
    Ok(serde_json::from_value(options.into())?)
}
