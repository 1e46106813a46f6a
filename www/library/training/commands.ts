import {
  advanceJob,
  finishReportJob,
  finishTrainer,
  type JobTask,
  registerResult,
} from "../analysis/jobs.js";
import { getMemoryLimit } from "../engine/shared-memory.js";
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";
import type { EncodedVariables } from "../variables/encode.js";

const stopRequests = new WeakSet<wasm.Trainer>();

export function train(
  task: JobTask,
  corpus: wasm.Corpus,
  options: wasm.TrainOptions,
  variables: EncodedVariables | undefined,
) {
  return finishTrainer(task, new wasm.Trainer(corpus, options, variables, getMemoryLimit()));
}

/** Returns once `trainer` has topics to show and to stop at, which is before its first pass. */
async function registerTrainer(task: JobTask, trainer: wasm.Trainer) {
  const ref = task.registerHandle(trainer);
  await advanceJob(task, trainer, () => trainer.hasTopics);
  return ref;
}

export function open(
  task: JobTask,
  corpus: wasm.Corpus,
  options: wasm.TrainOptions,
  variables: EncodedVariables | undefined,
) {
  return registerTrainer(task, new wasm.Trainer(corpus, options, variables, getMemoryLimit()));
}

export function openContinuation(task: JobTask, analysis: wasm.Model, passes: number) {
  const corpus = analysis.corpus();
  try {
    return registerTrainer(
      task,
      wasm.Trainer.refine(analysis, corpus, { passes }, undefined, getMemoryLimit()),
    );
  } finally {
    corpus.free();
  }
}

/** Trains until the end, or until `stop`. */
export async function run(task: JobTask, trainer: wasm.Trainer) {
  stopRequests.delete(trainer);
  await advanceJob(task, trainer, () => stopRequests.has(trainer));
  const finished = trainer.finished;
  return { finished, result: registerResult(task, trainer) };
}

export function stop(_task: Task, trainer: wasm.Trainer) {
  stopRequests.add(trainer);
}

export function topics(_task: Task, trainer: wasm.Trainer, options: wasm.TopicOptions) {
  return trainer.topics(options);
}

export function compare(
  task: JobTask,
  corpus: wasm.Corpus,
  options: wasm.TrainOptions,
  variables: EncodedVariables | undefined,
  counts: wasm.TopicCounts,
) {
  const job = wasm.ReportJob.compareTopicCounts(
    corpus,
    counts,
    options,
    variables,
    getMemoryLimit(),
  );
  return finishReportJob(task, job) as Promise<wasm.CountScore[]>;
}

export function auditSeeds(_task: Task, corpus: wasm.Corpus, categories: wasm.SeedCategory[]) {
  return wasm.auditSeeds(corpus, categories);
}

export function memory() {
  return { used: wasm.memoryInUse(), peak: wasm.takePeakMemory(), limit: getMemoryLimit() };
}
