//! Bindings for training, refining and seeds.

mod memory;
mod progress;
mod report_job;

use polytopic_core::history::{History, Operation, OperationKind};
use polytopic_core::model::Analysis;
use polytopic_core::query::describe_topics;
use polytopic_core::training::{self, Refinement, TrainOptions, Trainer};
use wasm_bindgen::prelude::*;

use self::progress::convert_step;
use crate::analysis::ModelHandle;
use crate::convert::{Result, from_js, to_js};
use crate::input::CorpusHandle;
use crate::variables::{JsVariables, read_optional_variables};

/// Training that its owner advances step by step.
#[wasm_bindgen(js_name = Trainer)]
pub struct TrainerHandle {
    trainer: Trainer,
    result: Option<Analysis>,
    /// What preceded `operation`, which is this job.
    history: History,
    operation: Operation,
    step_count: u32,
}

impl TrainerHandle {
    fn start(trainer: Trainer, history: &History, operation: Operation) -> Self {
        Self { trainer, result: None, history: history.clone(), operation, step_count: 0 }
    }
}

#[wasm_bindgen(js_class = Trainer)]
impl TrainerHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(
        corpus: &CorpusHandle,
        #[wasm_bindgen(unchecked_param_type = "TrainOptions")] options: JsValue,
        variables: Option<JsVariables>,
        memory_limit: f64,
    ) -> Result<Self> {
        let options =
            TrainOptions { variables: read_optional_variables(variables)?, ..from_js(options)? };
        let memory = memory::available(memory_limit);
        let trainer = Trainer::new(corpus.corpus().clone(), &options, memory)?;
        Ok(Self::start(trainer, corpus.history(), Operation::new(OperationKind::Train, &options)))
    }

    /// `corpus` is the analysis's own, or that with documents added.
    pub fn refine(
        analysis: &ModelHandle,
        corpus: &CorpusHandle,
        #[wasm_bindgen(unchecked_param_type = "Refinement")] changes: JsValue,
        added_variables: Option<JsVariables>,
        memory_limit: f64,
    ) -> Result<Self> {
        let changes = Refinement {
            variables: read_optional_variables(added_variables)?,
            ..from_js(changes)?
        };
        let memory = memory::available(memory_limit);
        let trainer =
            Trainer::refine(analysis.analysis()?, &changes, corpus.corpus().clone(), memory)?;
        Ok(Self::start(trainer, corpus.history(), Operation::new(OperationKind::Refine, &changes)))
    }

    #[wasm_bindgen(js_name = checkStability)]
    pub fn check_stability(
        analysis: &ModelHandle,
        #[wasm_bindgen(unchecked_param_type = "StabilityCheck")] options: JsValue,
        memory_limit: f64,
    ) -> Result<Self> {
        let (options, memory) = (from_js(options)?, memory::available(memory_limit));
        let trainer = Trainer::check_stability(analysis.analysis()?, &options, memory)?;
        Ok(Self::start(
            trainer,
            analysis.history(),
            Operation::new(OperationKind::CheckStability, &options),
        ))
    }

    #[wasm_bindgen(unchecked_return_type = "TrainProgress | undefined")]
    pub fn step(&mut self) -> Result<JsValue> {
        self.step_count += 1;
        convert_step(self.trainer.step()?, &mut self.result)
    }

    #[wasm_bindgen(getter)]
    pub fn finished(&self) -> bool {
        self.result.is_some()
    }

    #[wasm_bindgen(getter, js_name = hasTopics)]
    pub fn has_topics(&self) -> bool {
        self.trainer.has_topics()
    }

    #[wasm_bindgen(js_name = takeReassignments, unchecked_return_type = "Reassignment[]")]
    pub fn take_reassignments(&self) -> Result<JsValue> {
        to_js(&self.trainer.take_reassignments())
    }

    /// The result, which can be taken once; or, before the end, the best that there is so far.
    pub fn analysis(&mut self) -> Result<ModelHandle> {
        let stopped_after_steps = self.result.is_none().then_some(self.step_count);
        let analysis = self.result.take().map_or_else(|| self.trainer.get_best_analysis(), Ok)?;
        let operation = Operation { stopped_after_steps, ..self.operation.clone() };
        Ok(ModelHandle::new(analysis, self.history.with_operation(operation)))
    }

    #[wasm_bindgen(unchecked_return_type = "TopicDescription[]")]
    pub fn topics(
        &self,
        #[wasm_bindgen(unchecked_param_type = "TopicOptions")] options: JsValue,
    ) -> Result<JsValue> {
        to_js(&describe_topics(&self.trainer.get_current_model()?, &from_js(options)?)?)
    }
}

#[wasm_bindgen(js_name = auditSeeds, unchecked_return_type = "SeedAudit[]")]
pub fn audit_seeds(
    corpus: &CorpusHandle,
    #[wasm_bindgen(unchecked_param_type = "SeedCategory[]")] categories: JsValue,
) -> Result<JsValue> {
    let categories: Vec<_> = from_js(categories)?;
    let corpus = training::join_seed_phrases(corpus.corpus().clone(), &categories)?;
    to_js(&training::audit_seeds(corpus.vocabulary(), &categories)?)
}
