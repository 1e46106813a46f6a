//! A mean-field job that lives in a directory, for one machine or for many.
//!
//! Every file is written atomically, and a pass never changes what it reads. So a step
//! can be killed and repeated anywhere, and the directory is always a checkpoint.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use polytopic_core::corpus::{Corpus, DocumentTermMatrix};
use polytopic_core::math::Matrix;
use polytopic_core::model::Model;
use polytopic_core::optimizers::mean_field::{Driver, InnerLoop, Parameters, Statistics};
use polytopic_core::training::{StreamedTraining, TrainOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::encoding::encode;
use super::work_directory::{
    CHECKPOINT, MANIFEST, SAMPLE, WorkDirectory, format_gamma_name, format_shard_name,
};
use crate::output::RedactionFlags;

#[derive(Serialize, Deserialize)]
pub(super) struct JobManifest {
    /// The files and options, to tell whether a later command means the same job.
    pub(super) identity: Value,
    pub(super) training: Value,
    /// 0 until the job is prepared.
    pub(super) shards: usize,
    pub(super) documents: usize,
    /// Stored so that `step finish` applies the flags that `step prepare` was given.
    pub(super) redaction: RedactionFlags,
}

pub struct Job {
    pub(super) directory: WorkDirectory,
    pub(super) manifest: JobManifest,
    /// Excludes other commands while this one drives the job.
    pub(super) _lock: Option<File>,
}

/// The topics between two passes.
pub struct Checkpoint {
    pub driver: Driver,
    /// Of each pass so far.
    pub bounds: Vec<f64>,
}

impl Job {
    pub fn open(path: &Path) -> Result<Self> {
        let directory = WorkDirectory::new(path, false);
        let read = || anyhow::Ok(serde_json::from_slice(&directory.read(MANIFEST)?)?);
        let manifest = read().with_context(|| {
            format!("can't open a job in {}, which every node must see", path.display())
        })?;
        Ok(Self { directory, manifest, _lock: None })
    }

    /// Removes the job's files, and its directory if nothing else is in it.
    pub fn remove(self) -> Result<()> {
        let context = || format!("can't remove the job in {}", self.directory.path().display());
        self.directory.remove_job_files().with_context(context)
    }

    pub fn shard_count(&self) -> usize {
        self.manifest.shards
    }

    /// Returns the trainer, which tests convergence and builds the model.
    pub fn load_trainer(&self) -> Result<StreamedTraining> {
        self.create_trainer(self.load(SAMPLE)?)
    }

    pub(super) fn create_trainer(&self, sample: Corpus) -> Result<StreamedTraining> {
        Ok(StreamedTraining::new(Arc::new(sample), &self.parse_options()?)?)
    }

    pub fn parse_options(&self) -> Result<TrainOptions> {
        Ok(Deserialize::deserialize(&self.manifest.training)?)
    }

    pub fn redaction(&self) -> &RedactionFlags {
        &self.manifest.redaction
    }

    pub fn build_model(&self, checkpoint: &Checkpoint) -> Result<Model> {
        let model = self.load_trainer()?.model(&checkpoint.driver, &checkpoint.bounds)?;
        // The trainer knows only the sample.
        Ok(Model { document_count: Some(self.manifest.documents), ..model })
    }

    pub fn load_checkpoint(&self) -> Result<Checkpoint> {
        let (bounds, parameters): (Vec<f64>, Parameters) = self.load(CHECKPOINT)?;
        Ok(Checkpoint { driver: Driver::new(parameters)?, bounds })
    }

    /// Maps one shard from the γ that the last pass spilled, and spills the new γ.
    pub fn map(
        &self,
        checkpoint: &Checkpoint,
        shard: usize,
        statistics: &mut Statistics,
    ) -> Result<()> {
        let (document_terms, done): (DocumentTermMatrix, _) =
            (self.load(&format_shard_name(shard))?, checkpoint.bounds.len());
        let mut gammas = Matrix::zeros(
            document_terms.passage_count(),
            checkpoint.driver.priors().topic_count(),
        )?;
        if done > 0 {
            let name = format_gamma_name(done, shard);
            let (bytes, target) =
                (self.read(&name)?, bytemuck::cast_slice_mut(gammas.vectors_mut()));
            ensure!(bytes.len() == target.len(), self.describe_read_failure(&name));
            target.copy_from_slice(&bytes);
        }
        checkpoint.driver.map(
            &document_terms,
            0..document_terms.passage_count(),
            gammas.vectors_mut(),
            InnerLoop::default(),
            statistics,
        )?;
        self.directory.write(&format_gamma_name(done + 1, shard), |out| {
            Ok(out.write_all(bytemuck::cast_slice(gammas.vectors()))?)
        })
    }

    /// Ends a pass with a checkpoint. Only then is the γ that it started from removed.
    pub fn drive(&self, checkpoint: &mut Checkpoint, statistics: &mut Statistics) -> Result<()> {
        let done = checkpoint.bounds.len();
        checkpoint.bounds.push(checkpoint.driver.finish_pass(statistics));
        self.save_checkpoint(checkpoint)?;
        (0..self.shard_count())
            .for_each(|shard| drop(self.directory.remove(&format_gamma_name(done, shard))));
        Ok(())
    }

    pub(super) fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.store(CHECKPOINT, &(&checkpoint.bounds, checkpoint.driver.parameters()))
    }

    pub(super) fn store(&self, name: &str, record: &impl Serialize) -> Result<()> {
        self.directory.write(name, |out| encode(record, out))
    }

    fn load<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let bytes = self.read(name)?;
        let (record, rest) =
            postcard::take_from_bytes(&bytes).with_context(|| self.describe_read_failure(name))?;
        ensure!(rest.is_empty(), self.describe_read_failure(name));
        Ok(record)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.directory.read(name).with_context(|| self.describe_read_failure(name))
    }

    fn describe_read_failure(&self, name: &str) -> String {
        format!(
            "can't read {}; if it is lost or damaged, start again in a new directory",
            self.directory.path().join(name).display()
        )
    }
}
