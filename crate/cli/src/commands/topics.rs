//! `polytopic topics`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use polytopic_core::export::language_table::{self, LanguageTableOptions};
use polytopic_core::export::paper_table::PaperTable;
use polytopic_core::export::{csv, docx, latex, ldavis, mallet};
use polytopic_core::model::Model;
use polytopic_core::query::{TopicDescription, TopicOptions, describe_topics, summarize};

use crate::input::{find_topic_column, load_model};
use crate::output::{Destination, FileKind, OverwriteFlag, RedactionFlags, write_zip};
use crate::terminal::{notes, strip_control_characters};

#[derive(Args)]
#[command(mut_group("RedactionFlags", |group| group.requires("export")))]
pub struct TopicsArguments {
    model: PathBuf,
    /// How many words to list for each topic and language
    #[arg(long, default_value_t = 10, value_name = "COUNT")]
    words: u32,
    /// From 0 to 1. Lower values favour words that other topics lack
    #[arg(long, default_value_t = 1.0, value_name = "LAMBDA")]
    relevance: f32,
    /// One language of an aligned model
    #[arg(long)]
    language: Option<String>,
    /// For the languages table: the numbers of its topics [default: all]
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..))]
    topics: Option<Vec<u32>>,
    /// For the languages table: its columns [default: all]
    #[arg(long, value_delimiter = ',', conflicts_with = "language")]
    languages: Option<Vec<String>>,
    /// For the languages table: words to skip
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    skip_words: Vec<String>,
    /// Write a file for another tool
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    export: Option<ExportFormat>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteFlag,
    #[command(flatten)]
    redaction: RedactionFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportFormat {
    TopicsCsv,
    WordsCsv,
    TopicWordsCsv,
    LanguagesCsv,
    LanguagesDocx,
    LanguagesLatex,
    Ldavis,
    MalletTopicKeys,
}

pub fn run(arguments: &TopicsArguments, json: bool) -> Result<()> {
    let TopicsArguments { words, relevance, ref language, .. } = *arguments;
    let kind = match arguments.export {
        Some(ExportFormat::TopicsCsv) => FileKind::TopicsCsv,
        Some(ExportFormat::WordsCsv) => FileKind::WordsCsv,
        Some(ExportFormat::TopicWordsCsv) => FileKind::TopicWordsCsv,
        Some(ExportFormat::LanguagesCsv) => FileKind::LanguagesCsv,
        Some(ExportFormat::LanguagesDocx) => FileKind::LanguagesDocx,
        Some(ExportFormat::LanguagesLatex) => FileKind::LanguagesLatex,
        Some(ExportFormat::Ldavis) => FileKind::Ldavis,
        Some(ExportFormat::MalletTopicKeys) => FileKind::MalletTopicKeys,
        None if json => FileKind::TopicsJson,
        None => FileKind::TopicList,
    };
    let has_table_flags = arguments.topics.is_some()
        || arguments.languages.is_some()
        || !arguments.skip_words.is_empty();
    ensure!(
        !has_table_flags
            || matches!(
                kind,
                FileKind::LanguagesCsv | FileKind::LanguagesDocx | FileKind::LanguagesLatex
            ),
        "--topics, --languages and --skip-words need --export languages-csv, languages-docx or languages-latex"
    );
    let (path, inputs) = (arguments.output.as_deref(), [&arguments.model]);
    let destination = Destination::new(path, kind, &arguments.overwrite, inputs)?;
    let mut model = load_model(&arguments.model)?;
    if arguments.export.is_some() {
        model = arguments.redaction.redact(model)?;
    }
    let options =
        TopicOptions { words, relevance, language: language.clone(), learned_only: false };
    let topics = describe_topics(&model, &options)?;
    add_unsupported_notes(&model);
    let resolve_language = || model.resolve_language(language.as_deref());
    let create_table = || create_language_table(&model, arguments);
    destination.write(|out| {
        Ok(match arguments.export {
            Some(ExportFormat::TopicsCsv) => csv::write_topics(out, &topics, relevance, None),
            Some(ExportFormat::WordsCsv) => csv::write_words(out, &topics, relevance),
            Some(ExportFormat::TopicWordsCsv) => {
                csv::write_topic_words(out, &model, model.resolve_languages(language.as_deref())?)
            }
            Some(ExportFormat::LanguagesCsv) => csv::write_language_table(out, &create_table()?),
            Some(ExportFormat::LanguagesDocx) => {
                write_zip(out, &docx::list_parts(&create_table()?))
            }
            Some(ExportFormat::LanguagesLatex) => latex::write(out, &create_table()?),
            Some(ExportFormat::Ldavis) => ldavis::write(out, &model, resolve_language()?),
            Some(ExportFormat::MalletTopicKeys) => {
                mallet::write_topic_keys(out, &model, resolve_language()?)
            }
            None if json => writeln!(out, "{}", serde_json::to_string(&topics)?),
            None => write_list(out, &topics),
        }?)
    })
}

fn create_language_table(model: &Model, arguments: &TopicsArguments) -> Result<PaperTable> {
    for &number in arguments.topics.iter().flatten() {
        find_topic_column(model, "--topics", number)?;
    }
    let options = LanguageTableOptions {
        topics: arguments.topics.as_ref().map(|numbers| numbers.iter().map(|it| it - 1).collect()),
        languages: arguments.languages.clone().or(arguments.language.clone().map(|it| vec![it])),
        words: arguments.words,
        relevance: arguments.relevance,
        skip_words: arguments.skip_words.clone(),
    };
    Ok(language_table::create_language_table(model, &options)?)
}

/// Names the seed categories that have no topic.
pub fn add_unsupported_notes(model: &Model) {
    for category in summarize(model).seed_categories.iter().filter(|category| !category.supported) {
        let label = category.label.as_deref().unwrap_or_default();
        notes::add(&format!("the corpus says too little about \"{label}\" to give it a topic"));
    }
}

/// A line for each topic and language. Seed words are marked with `*`.
pub fn write_list(out: &mut dyn Write, topics: &[TopicDescription]) -> io::Result<()> {
    for topic in topics {
        let mut head = format!("{:>4} {:>5.1}%", topic.number, 100.0 * topic.share);
        if topic.labelled {
            writeln!(
                out,
                "{}  [{}]",
                std::mem::take(&mut head),
                strip_control_characters(&topic.label)
            )?;
        }
        for words in topic.words.chunk_by(|a, b| a.language == b.language) {
            let language =
                words[0].language.as_ref().map_or(String::new(), |name| format!("{name}: "));
            let words =
                words.iter().map(|it| format!("{}{}", it.word, if it.seed { "*" } else { "" }));
            let line = language + &words.collect::<Vec<_>>().join(", ");
            writeln!(out, "{:11}  {}", std::mem::take(&mut head), strip_control_characters(&line))?;
        }
    }
    Ok(())
}
