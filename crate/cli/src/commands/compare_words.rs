//! `polytopic compare-words`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use polytopic_core::corpus::Corpus;
use polytopic_core::effects::compare_topic_words;
use polytopic_core::model::Analysis;

use crate::input::{InputFlags, Source, find_topic_column, load_model, read_with_variables};
use crate::output::{Destination, FileKind, OverwriteFlag};

#[derive(Args)]
pub struct CompareWordsArguments {
    model: PathBuf,
    #[command(flatten)]
    input: InputFlags,
    /// The topic's number
    #[arg(long, value_name = "NUMBER")]
    topic: u32,
    /// The column whose values are the groups
    #[arg(long, value_name = "COLUMN")]
    by: String,
    /// How many words to list for each group
    #[arg(long, default_value_t = 10, value_name = "COUNT")]
    words: usize,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
}

pub fn run(arguments: &CompareWordsArguments) -> Result<()> {
    let CompareWordsArguments { topic, by, words, output, overwrite, .. } = arguments;
    let source = Source::new(&arguments.input, false)?;
    let inputs = source.paths().chain([&arguments.model]);
    let destination =
        Destination::new(output.as_deref(), FileKind::GroupWordsJson, overwrite, inputs)?;
    let model = load_model(&arguments.model)?;
    let topic_id = model.topics[find_topic_column(&model, "--topic", *topic)?].id;
    let (documents, variables) = read_with_variables(&source, &model, &[by])?;
    let passage_topics = model.infer(&documents)?.into();
    let corpus = Arc::new(Corpus::from_subset(model.vocabulary.clone(), documents));
    let analysis = Analysis { passage_topics, ..Analysis::deferred(model, corpus, None) };
    let groups = compare_topic_words(&analysis, topic_id, (&variables, by), *words, None)?;
    destination.write(|out| {
        groups.iter().try_for_each(|group| Ok(writeln!(out, "{}", serde_json::to_string(group)?)?))
    })
}
