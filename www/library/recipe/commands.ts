import { finishTrainer, type JobTask } from "../analysis/jobs.js";
import { getMemoryLimit } from "../engine/shared-memory.js";
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";
import type { EncodedVariables } from "../variables/encode.js";

export function openChecker(task: Task, recipe: wasm.Recipe) {
  const checker = new wasm.RecipeChecker(recipe);
  return { ref: task.registerHandle(checker), releaseDifference: checker.compareRelease() };
}

export function checkDocumentCount(_task: Task, checker: wasm.RecipeChecker, count: number) {
  checker.checkDocumentCount(count);
}

export function compareInput(
  _task: Task,
  checker: wasm.RecipeChecker,
  operationIndex: number,
  tokenized: wasm.TokenizedCorpus,
) {
  return checker.compareInput(operationIndex, tokenized);
}

export function finishReplay(_task: Task, checker: wasm.RecipeChecker, result: wasm.Model) {
  return checker.finishReplay(result);
}

/** `analysis` is undefined only before the first training, which `RecipeChecker` ensures. */
export function runJob(
  task: JobTask,
  { type, options = {}, stoppedAfterSteps }: wasm.Operation,
  corpus: wasm.Corpus,
  analysis: wasm.Model | undefined,
  variables: EncodedVariables | undefined,
) {
  const memoryLimit = getMemoryLimit();
  const trainer =
    !analysis || type === "train"
      ? new wasm.Trainer(corpus, options, variables, memoryLimit)
      : type === "refine"
        ? wasm.Trainer.refine(analysis, corpus, options, variables, memoryLimit)
        : wasm.Trainer.checkStability(analysis, options, memoryLimit);
  return finishTrainer(task, trainer, stoppedAfterSteps ?? undefined);
}
