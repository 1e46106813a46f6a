//! From files to documents, in bounded memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use polytopic_core::corpus::{Corpus, CorpusBuilder, CorpusOptions, DocumentText};
use polytopic_core::history::{Encoding, History, InputHasher};
use polytopic_core::table::Row;
use polytopic_core::variables::{Variables, VariablesBuilder};
use walkdir::WalkDir;

use super::alignment::{Aligner, TranslationDetector};
use super::column_sampler::ColumnSampler;
use super::columns::Columns;
use super::document::{Document, push_documents, visit_texts};
use super::encoder::{DocumentEncoder, create_sample};
use super::flags::InputFlags;
use super::library_formats::{has_language_directories, is_metadata_table};
use super::row_stream::{RowStream, report_set_aside};
use crate::terminal::{notes, progress};

/// The text of one batch: enough to occupy many threads, and small relative to the model.
const BATCH_BYTES: usize = 2 << 20;
/// Roles are guessed from at least this many batches of rows, of about 1 MB each.
const MIN_SAMPLED_BATCHES: usize = 4;

#[derive(Clone)]
pub struct Source<'a> {
    flags: &'a InputFlags,
    pub files: Vec<PathBuf>,
    /// Whether the rows of an aligned document must be adjacent, so that none is buffered.
    is_streamed: bool,
    joins_rows: bool,
    /// The columns whose cells each document carries.
    variable_names: Vec<String>,
    /// The columns of the files that were read.
    column_names: RefCell<Vec<String>>,
    /// The roles of each file that was read ahead for them.
    sampled_columns: RefCell<HashMap<PathBuf, Columns>>,
}

impl<'a> Source<'a> {
    pub fn new(flags: &'a InputFlags, is_streamed: bool) -> Result<Self> {
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        let mut files = Vec::new();
        for path in &flags.files {
            let kind = path.metadata().with_context(|| format!("can't read {}", path.display()))?;
            let can_repeat = kind.is_file() || kind.is_dir();
            ensure!(
                can_repeat || !is_streamed,
                "streaming reads {} three times; give a file",
                path.display()
            );
            for entry in WalkDir::new(path)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_visible)
            {
                let entry = entry?;
                files.extend((!entry.file_type().is_dir()).then(|| entry.into_path()));
            }
        }
        if files.iter().any(|file| !is_metadata_table(file)) {
            for file in files.extract_if(.., |file| is_metadata_table(file)) {
                let file = file.display();
                notes::add(&format!(
                    "skipped {file}; only the library and the page join it to the texts"
                ));
            }
        }
        if has_language_directories(&files) {
            notes::add(
                "each file is a document; only the library and the page align a directory for each language",
            );
        }
        ensure!(!files.is_empty(), "{} holds no files", flags.files[0].display());
        let source = Self {
            flags,
            files,
            is_streamed,
            joins_rows: false,
            variable_names: Vec::new(),
            column_names: RefCell::default(),
            sampled_columns: RefCell::default(),
        };
        let can_look_ahead = source.files.iter().all(|file| file.is_file());
        let joins_rows = flags.aligned || (can_look_ahead && source.contains_translations()?);
        Ok(Self { joins_rows, ..source })
    }

    /// Every file that reading the documents opens.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(&self.flags.vocabulary)
    }

    /// Returns the source whose documents carry the cells of the columns `names`.
    pub fn with_variables(&self, names: &[&str]) -> Self {
        Self { variable_names: names.iter().map(|&name| name.to_owned()).collect(), ..self.clone() }
    }

    /// Reads the files for the columns `names`, with a row for each document.
    pub fn read_variables(&self, names: &[&str]) -> Result<Variables> {
        if let Some(path) = self.files.iter().find(|file| !file.is_file()) {
            bail!("a formula's variables need {} to be read twice; give a file", path.display());
        }
        let (source, mut builder) = (self.with_variables(names), VariablesBuilder::new(names));
        source.for_each_document("Reading variables", |document| {
            Ok(builder.push_row(&document.variable_cells)?)
        })?;
        Ok(builder.finish(source.column_names.take())?)
    }

    /// Returns the variables of `documents`, which this source has read.
    pub fn collect_variables(&self, documents: &[Document]) -> Result<Variables> {
        let mut builder = VariablesBuilder::new(&self.variable_names);
        documents.iter().try_for_each(|document| builder.push_row(&document.variable_cells))?;
        Ok(builder.finish(self.column_names.borrow().clone())?)
    }

    pub fn build_corpus(&self, options: CorpusOptions) -> Result<Corpus> {
        Ok(self.build_corpus_with_history(options, None, None)?.0)
    }

    pub fn build_corpus_with_history(
        &self,
        options: CorpusOptions,
        mut encoder: Option<DocumentEncoder>,
        sample_size: Option<u32>,
    ) -> Result<(Corpus, History)> {
        let (mut builder, mut hasher) =
            (CorpusBuilder::new(options.clone())?, InputHasher::default());
        self.for_each_batch("Reading", |batch| {
            self.hash_documents(&mut hasher, batch, builder.documents_mut().document_count())?;
            encoder.as_mut().map(|encoder| encoder.push_documents(batch)).transpose()?;
            push_documents(builder.documents_mut(), batch)
        })?;
        let mut encoding = None;
        if let Some(mut encoder) = encoder {
            encoder.embed_documents(builder.documents_mut(), create_sample(sample_size))?;
            encoding = Some(Encoding { encoder: encoder.name(), sample_size });
        }
        let corpus = builder.finish()?;
        let history = History::new(&corpus, &options, hasher.compute_checksum(), encoding);
        Ok((corpus, history))
    }

    /// `--language` is an option in the library, so it does not count as the documents' own.
    pub fn hash_documents(
        &self,
        hasher: &mut InputHasher,
        documents: &[Document],
        first_index: usize,
    ) -> Result<()> {
        let is_own = |language: &&str| Some(*language) != self.flags.language.as_deref();
        Ok(visit_texts(documents, first_index, |texts| {
            let texts = texts
                .iter()
                .map(|&text| DocumentText { language: text.language.filter(is_own), ..text });
            hasher.push(&texts.collect::<Vec<_>>())
        })?)
    }

    pub fn for_each_batch(
        &self,
        task: &'static str,
        mut visit: impl FnMut(&[Document]) -> Result<()>,
    ) -> Result<()> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        self.for_each_document(task, |document| {
            bytes += document.size_in_bytes();
            batch.push(document);
            if bytes >= BATCH_BYTES {
                visit(&batch)?;
                batch.clear();
                bytes = 0;
            }
            Ok(())
        })?;
        if batch.is_empty() { Ok(()) } else { visit(&batch) }
    }

    pub fn for_each_document(
        &self,
        task: &'static str,
        mut visit: impl FnMut(Document) -> Result<()>,
    ) -> Result<()> {
        let sizes = self.files.iter().filter_map(|file| file.metadata().ok());
        let bar = progress::create_reading_bar(task, sizes.map(|file| file.len()).sum());
        let mut aligner = Aligner::new(self.is_streamed);
        for path in &self.files {
            self.read_file(path, &bar, &mut |row| {
                let complete = if self.joins_rows { aligner.add(row, path)? } else { Some(row) };
                complete.map(&mut visit).transpose().map(|_| true)
            })?;
        }
        aligner.into_remaining().try_for_each(visit)
    }

    /// Whether some id occurs in two languages. Without id and language columns, it reads one row.
    fn contains_translations(&self) -> Result<bool> {
        let (mut detector, mut answer) = (TranslationDetector::default(), None);
        for path in &self.files {
            detector.start_file();
            self.read_file(path, &ProgressBar::hidden(), &mut |row| {
                answer = if row.may_be_translation {
                    detector.is_translation(&row).then_some(true)
                } else {
                    Some(false)
                };
                Ok(answer.is_none())
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        if detector.shares_ids {
            notes::add(
                "the files each number their rows from the start, so these are separate documents; \
                 if they are translations, give --aligned",
            );
        }
        Ok(false)
    }

    fn record_column_names(&self, names: &[String]) {
        let mut recorded = self.column_names.borrow_mut();
        if !self.variable_names.is_empty() && !recorded.starts_with(names) {
            for name in names {
                if !recorded.contains(name) {
                    recorded.push(name.clone());
                }
            }
        }
    }

    /// Stops at the first document for which `visit` returns false.
    fn read_file(
        &self,
        path: &Path,
        bar: &ProgressBar,
        visit: &mut dyn FnMut(Document) -> Result<bool>,
    ) -> Result<()> {
        let mut stream = RowStream::open(path, self.flags, self.files.len(), bar)?;
        let mut rows = stream.read_rows()?;
        if rows.is_empty() {
            return Ok(());
        }
        let mut columns = self.choose_columns(path, &stream, &rows)?;
        while !rows.is_empty() {
            columns.update_indices(&stream.reader);
            self.record_column_names(stream.reader.columns());
            for row in rows {
                if !visit(columns.create_document(row, &self.variable_names))? {
                    return Ok(());
                }
            }
            rows = stream.read_rows()?;
        }
        stream.report();
        report_set_aside(&stream.name, "non-answers", columns.non_answer_count);
        Ok(())
    }

    /// A column may be blank in all of `first_rows`, so a longer file is read ahead until each
    /// column has enough values. A pipe can't be.
    fn choose_columns(
        &self,
        path: &Path,
        stream: &RowStream,
        first_rows: &[Row],
    ) -> Result<Columns> {
        let mut sampler = ColumnSampler::default();
        let choose = |sampler: ColumnSampler, stream: &RowStream| {
            let samples = sampler.into_samples(stream.reader.columns());
            Columns::choose(&stream.name, &samples, &stream.reader.detected_format(), self.flags)
        };
        if stream.is_finished() || !path.is_file() {
            sampler.push_rows(first_rows);
            return choose(sampler, stream);
        }
        if let Some(columns) = self.sampled_columns.borrow().get(path) {
            return Ok(columns.clone());
        }
        let mut ahead =
            RowStream::open(path, self.flags, self.files.len(), &ProgressBar::hidden())?;
        for batch_count in 1.. {
            sampler.push_rows(&ahead.read_rows()?);
            let is_full = sampler.is_full(ahead.reader.columns().len());
            if ahead.is_finished() || (is_full && batch_count >= MIN_SAMPLED_BATCHES) {
                break;
            }
        }
        let columns = choose(sampler, &ahead)?;
        self.sampled_columns.borrow_mut().insert(path.to_owned(), columns.clone());
        Ok(columns)
    }
}
