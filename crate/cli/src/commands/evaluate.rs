//! `polytopic evaluate`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use polytopic_core::corpus::{Corpus, CovariatePassages, Encoded, count_incomplete_rows};
use polytopic_core::evaluation::{DiagnosticOptions, TopicDiagnostics, diagnose};
use polytopic_core::model::{Analysis, HeldOut};
use polytopic_encoder::Sample;
use serde::Serialize;

use super::prevalence;
use crate::input::{
    EncoderFlags, InputFlags, Source, list_prevalence_variables, load_model, push_documents,
};
use crate::output;

#[derive(Args)]
pub struct EvaluateArguments {
    pub model: PathBuf,
    #[command(flatten)]
    pub input: InputFlags,
    #[command(flatten)]
    encoder: EncoderFlags,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    documents: usize,
    unknown_words: u64,
    #[serde(flatten)]
    held_out: HeldOut,
    topics: Vec<TopicDiagnostics>,
}

pub fn run(arguments: &EvaluateArguments, json: bool) -> Result<()> {
    let model = load_model(&arguments.model)?;
    let mut encoder = arguments.encoder.load_for_model(&model)?;
    let mut tokenized = model.vocabulary.create_tokenized_corpus();
    let source = Source::new(&arguments.input, false)?;
    source.for_each_batch("Reading", |batch| {
        encoder.as_mut().map(|encoder| encoder.push_documents(batch)).transpose()?;
        push_documents(&mut tokenized, batch)
    })?;
    encoder.map(|mut encoder| encoder.embed_documents(&mut tokenized, Sample::ALL)).transpose()?;
    let Encoded { document_terms, unknown_words, .. } = model.encode(tokenized)?;
    let mut covariates = None;
    if let names @ [_, ..] = &list_prevalence_variables(&model)[..] {
        covariates = model.compute_covariates(&source.read_variables(names)?)?;
    }
    prevalence::add_inference_note(&model, covariates.as_ref().map_or(0, count_incomplete_rows));
    let held_out = model.held_out(&CovariatePassages::new(&document_terms, covariates.as_ref()))?;
    ensure!(
        held_out.tokens > 0.0,
        "no document has two words that the model knows; give more text"
    );
    let corpus = Arc::new(Corpus::from_subset(model.vocabulary.clone(), document_terms));
    let analysis = Analysis::deferred(model, corpus, covariates.map(Arc::new));
    analysis.complete()?;
    let report = Report {
        documents: unknown_words.len(),
        unknown_words: unknown_words.into_iter().map(u64::from).sum(),
        held_out,
        topics: diagnose(&analysis, &DiagnosticOptions::default())?,
    };
    if json {
        return output::print_json(&report);
    }
    output::print(|out| {
        writeln!(out, "topic   share    NPMI   UMass  exclusivity")?;
        for (scores, topic) in report.topics.iter().zip(&analysis.model.topics) {
            let TopicDiagnostics { share, npmi, umass, exclusivity, junk, .. } = *scores;
            let (number, share, flag) =
                (topic.number(), 100.0 * share, if junk { "  likely junk" } else { "" });
            writeln!(
                out,
                "{number:>5} {share:>6.1}% {npmi:>7.3} {umass:>7.2} {exclusivity:>12.2}{flag}"
            )?;
        }
        let (Report { documents, unknown_words, .. }, perplexity) = (&report, held_out.perplexity);
        Ok(writeln!(
            out,
            "Perplexity {perplexity:.1} on {documents} documents; {unknown_words} unknown words were skipped."
        )?)
    })
}
