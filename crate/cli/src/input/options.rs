//! Flags for the library's options. The core has the defaults, and checks the values.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use polytopic_core::corpus::{CorpusOptions, StopWords, WordGroup};
use polytopic_core::readers::{SeedFormat, read_seeds};
use polytopic_core::text::Pattern;
use serde::Serialize;
use serde_json::{Value, json};

use super::flags::{InputFlags, parse_enum};

const NO_STOP_WORDS: &str = "none";

/// The flags that determine a model: the documents, their preprocessing and the training options.
#[derive(Args)]
pub struct TrainingInput {
    #[command(flatten)]
    pub training: TrainingFlags,
    #[command(flatten)]
    pub documents: InputFlags,
    #[command(flatten)]
    words: WordFlags,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Training")]
#[serde(rename_all = "camelCase")]
pub struct TrainingFlags {
    /// From 1 to 1024, or auto [default: 20]
    #[arg(short = 'k', long, value_parser = parse_number_or_name)]
    topics: Option<Value>,
    /// [default: collapsed]
    #[arg(long, value_parser = ["collapsed", "mean-field"])]
    pub method: Option<String>,
    /// A LIWC dictionary, a Mr. LDA prior file, or lines of `label: word, word`
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    seed_words: Option<PathBuf>,
    /// liwc, dicx, mr-lda or list [default: guessed]
    #[arg(long, value_name = "FORMAT", value_parser = parse_enum::<SeedFormat>, requires = "seed_words")]
    #[serde(skip)]
    seed_format: Option<SeedFormat>,
    /// Words that the seeds match, but that no category should have; `polytopic audit` lists them
    #[arg(long, value_name = "WORDS", value_delimiter = ',', requires = "seed_words")]
    #[serde(skip)]
    exclude_seeds: Vec<String>,
    /// How strongly seed words are held in their topics [default: 1]
    #[arg(long, value_name = "NUMBER", value_parser = parse_finite)]
    seed_strength: Option<f64>,
    /// [default: 1]
    #[arg(long, value_name = "NUMBER")]
    random_seed: Option<u32>,
    /// A cap; training stops by itself when it has converged
    #[arg(long, value_name = "COUNT")]
    max_passes: Option<u32>,
    /// Train this many times, and give each topic a stability [default: 1]
    #[arg(long, value_name = "COUNT")]
    starts: Option<u32>,
    /// [default: consensus]
    #[arg(long, value_parser = ["consensus", "best"])]
    combine_starts: Option<String>,
    /// Each topic's document prior at the start
    #[arg(long, value_name = "NUMBER", value_parser = parse_finite)]
    alpha: Option<f64>,
    /// [default: asymmetric]
    #[arg(long, value_parser = ["asymmetric", "symmetric", "fixed"])]
    learn_alpha: Option<String>,
    /// Each word's prior at the start
    #[arg(long, value_name = "NUMBER", value_parser = parse_finite)]
    eta: Option<f64>,
    /// [default: true]
    #[arg(long, value_name = "BOOL")]
    learn_eta: Option<bool>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Words")]
#[serde(rename_all = "camelCase")]
pub struct WordFlags {
    /// `none`, or a file of words to replace the built-in lists
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    stop_words: Option<PathBuf>,
    /// Words to remove as well
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    extra_stop_words: Vec<String>,
    /// A file of words to remove as well
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    extra_stop_words_file: Option<PathBuf>,
    /// Words to keep, whatever else would remove them
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    keep_words: Vec<String>,
    /// Phrases that always become one word
    #[arg(long, value_name = "PHRASES", value_delimiter = ',')]
    keep_phrases: Vec<String>,
    /// Count words with one stem as one word
    #[arg(long)]
    stem: bool,
    /// Forms that count as one word, apart from the rest of their stems; repeat it for each group
    #[arg(long = "word-group", value_name = "WORDS", value_parser = parse_word_group)]
    word_groups: Vec<WordGroup>,
    /// Keep links and email addresses
    #[arg(long)]
    links: bool,
    /// Normalise words and put them in lower case [default: true]
    #[arg(long, value_name = "BOOL")]
    fold: Option<bool>,
    /// Join words that mostly occur together [default: true]
    #[arg(long, value_name = "BOOL")]
    phrases: Option<bool>,
    /// Which numbers to keep [default: short]
    #[arg(long, value_parser = ["none", "short", "all"])]
    numbers: Option<String>,
    /// The minimum length of a word, in characters [default: 2]
    #[arg(long, value_name = "COUNT")]
    min_length: Option<u32>,
    /// The usual length of a passage; 0 cuts no document [default: 300]
    #[arg(long, value_name = "COUNT")]
    passage_words: Option<u32>,
    /// Remove words that fewer documents hold
    #[arg(long, value_name = "COUNT")]
    min_documents: Option<u32>,
    /// Remove words that a greater share of the documents hold
    #[arg(long, value_name = "SHARE", value_parser = parse_finite)]
    max_document_share: Option<f64>,
    /// Keep only this many of each language's commonest words [default: 100000]
    #[arg(long, value_name = "COUNT")]
    max_words: Option<u32>,
}

impl TrainingInput {
    /// The seed and stop word files.
    pub fn word_list_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let stop_list =
            self.words.stop_words.iter().filter(|path| path.as_os_str() != NO_STOP_WORDS);
        self.training.seed_words.iter().chain(stop_list).chain(&self.words.extra_stop_words_file)
    }

    /// Returns the corpus options, and the training options as JSON for a job's manifest.
    pub fn resolve_options(&self) -> Result<(CorpusOptions, Value)> {
        let mut words = self.words.to_corpus_options(&self.documents)?;
        let mut training = serialize_flags(&self.training)?;
        if let Some(path) = &self.training.seed_words {
            let text = self.documents.read_text(path)?;
            let seeds = read_seeds(&path.to_string_lossy(), &text, self.training.seed_format)?;
            let entries = seeds.iter().flat_map(|category| &category.words);
            words.keep_phrases.extend(entries.filter(|entry| Pattern::is_phrase(entry)).cloned());
            let exclude = &self.training.exclude_seeds;
            let categories = seeds.iter().map(
                |seeds| json!({ "label": seeds.label, "words": seeds.words, "exclude": exclude }),
            );
            training["seedWords"] = categories.collect();
        }
        Ok((words, training))
    }
}

impl WordFlags {
    fn to_corpus_options(&self, input: &InputFlags) -> Result<CorpusOptions> {
        let stop_words = match &self.stop_words {
            None => None,
            Some(path) if path.as_os_str() == NO_STOP_WORDS => Some(StopWords::BuiltIn(false)),
            Some(path) => Some(StopWords::List(input.read_word_list(path)?)),
        };
        let mut options = CorpusOptions {
            language: input.language.clone(),
            stop_words,
            ..serde_json::from_value(serialize_flags(self)?)?
        };
        if let Some(path) = &self.extra_stop_words_file {
            options.extra_stop_words.extend(input.read_word_list(path)?);
        }
        Ok(options)
    }
}

/// Returns the flags that were set, under the library's option names.
fn serialize_flags(flags: &impl Serialize) -> Result<Value> {
    let Value::Object(mut options) = serde_json::to_value(flags)? else {
        bail!("flags must serialize to a JSON object")
    };
    options.retain(|_, value| !value.is_null());
    Ok(options.into())
}

fn parse_word_group(text: &str) -> Result<WordGroup, std::convert::Infallible> {
    Ok(WordGroup { words: text.split(',').map(String::from).collect(), language: None })
}

fn parse_number_or_name(text: &str) -> Result<Value, std::convert::Infallible> {
    Ok(text.parse::<u32>().map_or_else(|_| text.into(), Value::from))
}

/// JSON has no NaN, so it would serialize as null, like an absent flag.
fn parse_finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}
