// Runs in the worker. The commands of coding.
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";
import type { EncodedVariables } from "../variables/encode.js";
import { toRowIndices } from "./checks.js";
import { countCodes } from "./code-counts.js";
import type { Codes, ReviewQueueOptions } from "./code-types.js";

function addCounts(model: wasm.Model, rows: wasm.CodedRow[]): Codes {
  const topics = model.topics({ words: 0 }).map((topic) => ({ ...topic, topic: topic.id }));
  return { rows, counts: countCodes(rows, topics) };
}

export function getCodes(_task: Task, model: wasm.Model) {
  return addCounts(model, model.getCodes());
}

export function codeDocuments(
  _task: Task,
  model: wasm.Model,
  tokenized: wasm.TokenizedCorpus,
  variables: EncodedVariables | undefined,
) {
  return addCounts(model, model.codeDocuments(tokenized, variables));
}

export function getReviewQueue(
  _task: Task,
  model: wasm.Model,
  { count = 20, exclude }: ReviewQueueOptions,
) {
  const excluded = toRowIndices("exclude", exclude, model.documents()) ?? new Uint32Array();
  return Array.from(model.getReviewQueue(count, excluded));
}

export function setTheme(_task: Task, model: wasm.Model, name: string, ids: readonly number[]) {
  model.setTheme(name, ids);
}

/** Returns the low and the high end of the interval for each of `counts`, one after the other. */
export function computeIntervals(
  _task: Task,
  counts: Uint32Array,
  totals: Uint32Array,
  confidence: number,
) {
  return wasm.computeWilsonIntervals(counts, totals, confidence);
}

export function drawSample(_task: Task, size: number, count: number, randomSeed: number) {
  return wasm.drawSample(size, count, randomSeed);
}
