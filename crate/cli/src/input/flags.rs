//! The flags that name the input files and say how to read them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use indicatif::ProgressBar;
use polytopic_core::readers::{Format, SeedFormat, Split, read_seeds};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::text_file::TextFile;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Input")]
pub struct InputFlags {
    /// Text, CSV, TSV, JSON, JSON Lines, Mr. LDA, MALLET, LDA-C or UCI files, gzipped or not, or
    /// directories of them
    #[arg(required = true, help_heading = None)]
    pub files: Vec<PathBuf>,
    /// text, markdown, csv, tsv, json, jsonl, mr-lda, mallet, lda-c or uci [default: guessed]
    #[arg(long, value_parser = parse_enum::<Format>)]
    pub format: Option<Format>,
    /// What one document of a text file is: file, line or paragraph [default: guessed]
    #[arg(long, value_parser = parse_enum::<Split>, value_name = "UNIT")]
    pub split: Option<Split>,
    /// The character between a table's cells [default: guessed]
    #[arg(long, value_name = "CHARACTER")]
    pub separator: Option<char>,
    /// Whether a table names its columns [default: guessed]
    #[arg(long, value_name = "BOOL")]
    pub header: Option<bool>,
    /// Whether to leave out extra header rows, totals, previews and non-answers [default: true]
    #[arg(long, value_name = "BOOL")]
    pub set_aside: Option<bool>,
    /// Of every input and word list, such as windows-1252. A byte-order mark overrules it [default: utf-8]
    #[arg(long)]
    pub encoding: Option<String>,
    /// A column of text; repeat it to join several [default: guessed]
    #[arg(long, value_name = "NAME")]
    pub text_column: Vec<String>,
    /// [default: guessed]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The column that names each row's language [default: guessed]
    #[arg(long, value_name = "NAME")]
    pub language_column: Option<String>,
    /// The language of documents that name none, such as de [default: detected]
    #[arg(long)]
    pub language: Option<String>,
    /// The languages of a polylingual Mr. LDA corpus, in order, such as en,fr
    #[arg(long, value_delimiter = ',')]
    pub languages: Vec<String>,
    /// Join rows that share an id, as translations of each other [default: guessed]
    #[arg(long)]
    pub aligned: bool,
    /// The words of an LDA-C or UCI file
    #[arg(long, value_name = "FILE")]
    pub vocabulary: Option<PathBuf>,
}

impl InputFlags {
    pub(super) fn open<'a>(&self, path: &'a Path, bar: &ProgressBar) -> Result<TextFile<'a>> {
        TextFile::open(path, self.encoding.as_deref(), bar)
    }

    pub(super) fn read_word_list(&self, path: &Path) -> Result<Vec<String>> {
        let text = self.read_text(path)?;
        let lists = read_seeds(&path.to_string_lossy(), &text, Some(SeedFormat::Words))?;
        Ok(lists.into_iter().flat_map(|list| list.words).collect())
    }

    /// Reads a whole small file, such as a word list.
    pub(super) fn read_text(&self, path: &Path) -> Result<String> {
        let mut file = self.open(path, &ProgressBar::hidden())?;
        std::iter::from_fn(|| file.read_chunk().transpose()).collect()
    }
}

/// Reads one of the core's enumerations by the name that the library uses.
pub(super) fn parse_enum<T: DeserializeOwned>(name: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(name.into())
}
