//! Writes a job's files, in three scans of the input: sample it, count its words, encode it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use polytopic_core::corpus::{
    Corpus, CorpusBuilder, CorpusOptions, DocumentTermMatrix, StreamingVocabularyBuilder,
    Vocabulary,
};
use serde_json::{Value, json};

use super::job::{Checkpoint, Job, JobManifest};
use super::work_directory::{MANIFEST, SAMPLE, WorkDirectory, format_shard_name};
use crate::input::{Source, TrainingInput, push_documents};
use crate::output::RedactionFlags;

const DEFAULT_MAX_WORDS: u32 = 100_000;
/// The size of the sample that determines the language and the phrases.
const SAMPLE_BYTES: usize = 4 << 20;
/// The tokens that the first topics are fitted to.
const INITIALIZATION_TOKENS_PER_TOPIC: f64 = 10_000.0;
const MIN_INITIALIZATION_TOKENS: f64 = 300_000.0;

/// Resumes the job in `directory` if it has the same identity, and otherwise prepares a new one.
pub fn prepare_job(
    directory: WorkDirectory,
    arguments: &TrainingInput,
    source: &Source,
    redaction: RedactionFlags,
) -> Result<Job> {
    let is_collapsed = arguments.training.method.as_deref() == Some("collapsed");
    ensure!(
        !is_collapsed,
        "only mean-field training streams; leave out --method, or train in memory"
    );
    let (mut words, training) = arguments.resolve_options()?;
    words.max_words.get_or_insert(DEFAULT_MAX_WORDS);
    let identity = compute_identity(arguments, source, &words, &training)?;

    let lock = directory.lock()?;
    let old = Job::open(directory.path()).ok().filter(|old| old.shard_count() > 0);
    if old.as_ref().is_some_and(|old| old.manifest.identity != identity) {
        bail!(
            "{} holds a job with other files or options; remove it, or name another directory with --work",
            directory.path().display()
        );
    }
    let (shards, documents) =
        old.map_or((0, 0), |old| (old.manifest.shards, old.manifest.documents));
    let manifest = JobManifest { identity, training, shards, documents, redaction };
    let mut job = Job { directory, manifest, _lock: Some(lock) };
    if job.shard_count() == 0 {
        write_job_files(&mut job, source, words)
            .inspect_err(|_| drop(job.directory.remove_job_files()))?;
    }
    job.directory.write(MANIFEST, |out| Ok(out.write_all(&serde_json::to_vec(&job.manifest)?)?))?;
    job.directory.commit();
    Ok(job)
}

/// The cap on passes is left out, so that a job can be trained further.
fn compute_identity(
    arguments: &TrainingInput,
    source: &Source,
    words: &CorpusOptions,
    training: &Value,
) -> Result<Value> {
    let mut hasher = crc32fast::Hasher::new();
    for path in &source.files {
        let file = path.metadata()?;
        hasher.update(
            format!("{:?}", (path.canonicalize()?, file.len(), file.modified()?)).as_bytes(),
        );
    }
    let (mut training, mut input) = (training.clone(), serde_json::to_value(&arguments.documents)?);
    (training["maxPasses"], training["method"]) = (0.into(), "mean-field".into());
    input["files"] = hasher.finalize().into();
    // As text, since a float need not come back from JSON to the last bit.
    Ok(json!([env!("CARGO_PKG_VERSION"), input, words, training]).to_string().into())
}

fn write_job_files(job: &mut Job, source: &Source, words: CorpusOptions) -> Result<()> {
    let sample = sample_documents(source, &words)?;
    // Validates the options before the other two scans.
    job.create_trainer(Corpus::from_subset(
        sample.vocabulary().clone(),
        sample.document_terms().clone(),
    ))?;
    let mut vocabulary_builder = StreamingVocabularyBuilder::new(words, sample);
    source.for_each_batch("Counting words", |batch| {
        let mut tokenized = vocabulary_builder.create_tokenized_corpus();
        push_documents(&mut tokenized, batch)?;
        Ok(vocabulary_builder.add(tokenized)?)
    })?;
    let vocabulary = Arc::new(vocabulary_builder.finish()?);

    let tokens = vocabulary.counts().iter().sum::<u64>() as f64;
    let topics = job.manifest.training["topics"].as_f64().unwrap_or(0.0);
    let fraction =
        (topics * INITIALIZATION_TOKENS_PER_TOPIC).max(MIN_INITIALIZATION_TOKENS) / tokens;
    let initial_passages =
        Corpus::from_subset(vocabulary.clone(), write_shards(job, source, &vocabulary, fraction)?);
    job.store(SAMPLE, &initial_passages)?;
    let driver = job.create_trainer(initial_passages)?.start(tokens)?;
    job.save_checkpoint(&Checkpoint { driver, bounds: Vec::new() })
}

/// Documents from all through the input: those with the lowest random keys that fit.
fn sample_documents(source: &Source, words: &CorpusOptions) -> Result<Corpus> {
    let mut builder = CorpusBuilder::new(StreamingVocabularyBuilder::sample_options(words))?;
    let (mut sampled, mut bytes, mut random) = (BTreeMap::new(), 0, fastrand::Rng::with_seed(0));
    let mut row = 0_u64;
    source.for_each_document("Sampling", |document| {
        (bytes, row) = (bytes + document.size_in_bytes(), row + 1);
        sampled.insert((random.u64(..), row), document);
        while bytes > SAMPLE_BYTES && sampled.len() > 1 {
            bytes -= sampled.pop_last().map_or(0, |(_, document)| document.size_in_bytes());
        }
        Ok(())
    })?;
    let mut sampled: Vec<_> = sampled.into_iter().collect();
    sampled.sort_by_key(|((_, row), _)| *row);
    push_documents(
        builder.documents_mut(),
        &sampled.into_iter().map(|(_, document)| document).collect::<Vec<_>>(),
    )?;
    Ok(builder.finish()?)
}

/// Returns a random sample of about `fraction` of the passages.
fn write_shards(
    job: &mut Job,
    source: &Source,
    vocabulary: &Vocabulary,
    fraction: f64,
) -> Result<DocumentTermMatrix> {
    let (mut initial_passages, mut random) =
        (DocumentTermMatrix::default(), fastrand::Rng::with_seed(0));
    source.for_each_batch("Encoding", |batch| {
        let mut tokenized = vocabulary.create_tokenized_corpus();
        push_documents(&mut tokenized, batch)?;
        let document_terms = vocabulary.encode(tokenized)?.document_terms;
        for passage in (0..document_terms.passage_count())
            .map(|index| document_terms.passage(index))
            .filter(|it| !it.is_empty())
        {
            if random.f64() < fraction || initial_passages.passage_count() == 0 {
                initial_passages.push_document([passage]);
            }
        }
        job.store(&format_shard_name(job.manifest.shards), &document_terms)?;
        job.manifest.shards += 1;
        job.manifest.documents += batch.len();
        Ok(())
    })?;
    Ok(initial_passages)
}
