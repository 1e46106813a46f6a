//! Loads a sentence encoder, and gives documents their embeddings.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use polytopic_core::corpus::{Embeddings, TokenizedCorpus};
use polytopic_core::model::Model;
use polytopic_encoder::{
    BUILT_IN_ENCODERS, Encoder, EncodingJob, ModelFiles, Sample, Sequence, TablePrecision,
    pack_model,
};

use super::document::{Document, push_documents};
use crate::terminal::progress;

/// Where `npm run build` puts the weights, in the checkout that this program was built from.
const DEFAULT_WEIGHTS_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../dist/encoders");

#[derive(Args)]
#[command(next_help_heading = "Embeddings")]
pub struct EncoderFlags {
    /// Use sentence embeddings: english, multilingual, or the directory of a sentence-transformers
    /// model [default: the built-in one that a model or recipe names]
    #[arg(long, value_name = "ENCODER")]
    pub encoder: Option<PathBuf>,
    /// The built-in encoders' weights [default: dist/encoders in the checkout]
    #[arg(long, value_name = "DIRECTORY")]
    encoder_weights: Option<PathBuf>,
}

impl EncoderFlags {
    /// Returns the encoder that `--encoder` names, if any.
    pub fn load_encoder(&self) -> Result<Option<DocumentEncoder>> {
        self.encoder.as_deref().map(|source| self.load_source(source)).transpose()
    }

    /// Returns the encoder that new documents need for `model`, if it has embeddings.
    pub fn load_for_model(&self, model: &Model) -> Result<Option<DocumentEncoder>> {
        match model.embedding_summary().map(|summary| summary.encoder.as_deref()) {
            Some(None) if self.encoder.is_none() => bail!(
                "the model was trained on embeddings that came with its documents; name the \
                 encoder that made them with --encoder"
            ),
            Some(None) => self.load_encoder(),
            name => self.load_by_name(name.flatten()),
        }
    }

    /// Returns the encoder that a model or a recipe names, and checks `--encoder` against it.
    pub fn load_by_name(&self, name: Option<&str>) -> Result<Option<DocumentEncoder>> {
        let Some(name) = name else {
            ensure!(self.encoder.is_none(), "the training used no encoder; leave out --encoder");
            return Ok(None);
        };
        let is_built_in = BUILT_IN_ENCODERS.iter().any(|(built_in, _)| *built_in == name);
        let source = (self.encoder.as_deref().or(is_built_in.then(|| Path::new(name))))
            .with_context(|| {
                format!("the training used the encoder {name}; name its directory with --encoder")
            })?;
        let encoder = self.load_source(source)?;
        let actual = encoder.name();
        ensure!(actual == name, "the training used the encoder {name}, but --encoder is {actual}");
        Ok(Some(encoder))
    }

    fn load_source(&self, source: &Path) -> Result<DocumentEncoder> {
        let load = || {
            let package = match BUILT_IN_ENCODERS.iter().find(|(name, _)| source == Path::new(name))
            {
                Some((name, checksum)) => self.read_built_in(&format!("{name}-{checksum:08x}"))?,
                None => pack_directory(source)?,
            };
            Ok::<_, anyhow::Error>(Encoder::load(&package)?)
        };
        let encoder =
            load().with_context(|| format!("can't load the encoder {}", source.display()))?;
        Ok(DocumentEncoder { encoder, sequences: Vec::new(), text_counts: Vec::new() })
    }

    /// Joins the files `PREFIX-1.bin`, `PREFIX-2.bin` and so on.
    fn read_built_in(&self, prefix: &str) -> Result<Vec<u8>> {
        let directory =
            self.encoder_weights.as_deref().unwrap_or(Path::new(DEFAULT_WEIGHTS_DIRECTORY));
        let mut package = Vec::new();
        for part_number in 1.. {
            let Some(part) =
                read_if_present(&directory.join(format!("{prefix}-{part_number}.bin")))?
            else {
                break;
            };
            package.extend(part);
        }
        ensure!(
            !package.is_empty(),
            "{} has no {prefix}-1.bin; download the weights with `node dist/fetch-encoders.js`, \
             or name their directory with --encoder-weights",
            directory.display()
        );
        Ok(package)
    }
}

fn pack_directory(directory: &Path) -> Result<Vec<u8>> {
    ensure!(directory.is_dir(), "expected english, multilingual or a directory");
    let mut files = ModelFiles::default();
    for path in ModelFiles::PATHS {
        if let Some(bytes) = read_if_present(&directory.join(path))? {
            files.insert(path, bytes);
        }
    }
    Ok(pack_model(&files, TablePrecision::EightBits)?)
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("can't read {}", path.display())),
    }
}

/// An encoder, and the documents that are waiting for their embeddings.
pub struct DocumentEncoder {
    encoder: Encoder,
    sequences: Vec<Sequence>,
    /// For each document, how many of `sequences` it has: one for each language, and at least one.
    text_counts: Vec<usize>,
}

impl DocumentEncoder {
    pub fn name(&self) -> String {
        self.encoder.name()
    }

    pub fn push_documents(&mut self, documents: &[Document]) -> Result<()> {
        let mut texts = Vec::new();
        for document in documents {
            let start = texts.len();
            let own_texts = document.texts.iter().map(|(_, text)| text.as_str());
            texts.extend(own_texts.filter(|text| !text.trim().is_empty()));
            texts.resize(texts.len().max(start + 1), "");
            self.text_counts.push(texts.len() - start);
        }
        self.sequences.extend(self.encoder.tokenize_texts(&texts)?);
        Ok(())
    }

    /// Encodes the documents that were pushed since the last call, which are those of `tokenized`.
    /// An aligned document gets the mean of its languages' embeddings.
    pub fn embed_documents(
        &mut self,
        tokenized: &mut TokenizedCorpus,
        sample: Sample,
    ) -> Result<()> {
        let mut job = EncodingJob::new(&self.encoder, std::mem::take(&mut self.sequences), sample)?;
        let bar = progress::create_encoding_bar(job.progress().total_tokens as u64);
        while !job.is_finished() {
            job.run_step(&mut self.encoder);
            bar.set_position(job.progress().encoded_tokens as u64);
        }
        let column_count = self.encoder.column_count();
        let mut text_rows = job.values().chunks_exact(column_count).zip(job.list_predicted());
        let mut values = vec![0.0; self.text_counts.len() * column_count];
        let mut predicted = vec![false; self.text_counts.len()];
        let rows = values.chunks_exact_mut(column_count).zip(&mut predicted);
        for ((mean, is_predicted), text_count) in rows.zip(self.text_counts.drain(..)) {
            for (embedding, is_text_predicted) in text_rows.by_ref().take(text_count) {
                mean.iter_mut()
                    .zip(embedding)
                    .for_each(|(sum, value)| *sum += value / text_count as f32);
                *is_predicted |= is_text_predicted;
            }
        }
        let embeddings = Embeddings::new(&values, column_count, &predicted, Some(self.name()))?;
        Ok(tokenized.set_embeddings(embeddings)?)
    }
}

/// Reads `all`, or a count from 2.
pub fn parse_sample_size(text: &str) -> Result<u32> {
    match text {
        "all" => Ok(u32::MAX),
        _ => text
            .parse()
            .ok()
            .filter(|&count| count >= 2)
            .context("expected all, or a whole number from 2"),
    }
}

pub fn create_sample(sample_size: Option<u32>) -> Sample {
    sample_size.map_or(Sample::Automatic, |count| Sample::Count(count as usize))
}

/// Appends `documents` to `tokenized`, which has none yet, with their embeddings if there is an encoder.
pub fn push_with_embeddings(
    tokenized: &mut TokenizedCorpus,
    documents: &[Document],
    encoder: Option<&mut DocumentEncoder>,
    sample: Sample,
) -> Result<()> {
    push_documents(tokenized, documents)?;
    let Some(encoder) = encoder else { return Ok(()) };
    encoder.push_documents(documents)?;
    encoder.embed_documents(tokenized, sample)
}
