// Runs in the worker. Advances the core's jobs, and holds the jobs that start from an analysis.
import { getMemoryLimit } from "../engine/shared-memory.js";
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";
import type { EncodedVariables } from "../variables/encode.js";
import { type RegisteredModel, registerModel } from "./registration.js";

export type JobTask = Task<wasm.TrainProgress>;

/** Steps `job` until it has finished or `shouldStop` returns true. Aborting throws between steps. */
export async function advanceJob(
  task: JobTask,
  job: wasm.Trainer | wasm.ReportJob,
  shouldStop = () => false,
): Promise<void> {
  do {
    const progress = job.step();
    if (progress) task.progress(progress);
    if (job.finished) return;
    await task.pause();
  } while (!shouldStop());
}

/** Registers the result of a finished `trainer`, or else its best analysis so far. */
export function registerResult(task: JobTask, trainer: wasm.Trainer): RegisteredModel {
  const reassignedDocuments = trainer.takeReassignments();
  return { ...registerModel(task, trainer.analysis()), reassignedDocuments };
}

/** Runs `trainer` to its end, or for `maxSteps` steps, and frees it. */
export async function finishTrainer(task: JobTask, trainer: wasm.Trainer, maxSteps = Infinity) {
  let stepCount = 0;
  try {
    await advanceJob(task, trainer, () => ++stepCount >= maxSteps && trainer.hasTopics);
    return registerResult(task, trainer);
  } finally {
    trainer.free();
  }
}

/** Runs `job` to its end, and frees it. */
export async function finishReportJob(task: JobTask, job: wasm.ReportJob): Promise<unknown> {
  try {
    await advanceJob(task, job);
    return job.result;
  } finally {
    job.free();
  }
}

export function refine(
  task: JobTask,
  analysis: wasm.Model,
  corpus: wasm.Corpus,
  changes: wasm.Refinement,
  addedVariables: EncodedVariables | undefined,
) {
  return finishTrainer(
    task,
    wasm.Trainer.refine(analysis, corpus, changes, addedVariables, getMemoryLimit()),
  );
}

export function checkStability(task: JobTask, analysis: wasm.Model, options: wasm.StabilityCheck) {
  return finishTrainer(task, wasm.Trainer.checkStability(analysis, options, getMemoryLimit()));
}

export function expandDictionary(
  task: JobTask,
  analysis: wasm.Model,
  options: wasm.DictionaryExpansion,
) {
  const job = wasm.ReportJob.expandDictionary(analysis, options, getMemoryLimit());
  return finishReportJob(task, job) as Promise<wasm.ExpandedCategory[]>;
}
