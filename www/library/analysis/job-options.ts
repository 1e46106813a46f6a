// The options that the caller's thread handles for every job.
import { asOptions } from "../engine/options.js";
import type * as wasm from "../generated/polytopic.js";
import type { Documents } from "../table/documents.js";
import type { AddedTopic, Assignment } from "./code-types.js";

/** How to follow and cancel a job. */
export interface JobOptions {
  /** Aborting rejects at once, with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called once a pass. */
  onProgress?: ((progress: wasm.TrainProgress) => void) | undefined;
}

export interface RefineOptions extends Omit<wasm.Refinement, "assign" | "addTopics">, JobOptions {
  /** Corrections. Each is binding for its row, and the other rows learn from it. */
  assign?: readonly Assignment[] | undefined;
  /** New topics, from example rows or from a description. They come last. */
  addTopics?: readonly AddedTopic[] | undefined;
  /**
   * More documents. Their rows follow the old ones, which keep their values. Their new words join
   * the vocabulary, and a subject that no topic covers gets a new topic.
   */
  addDocuments?: Documents;
}

export interface StabilityOptions extends wasm.StabilityCheck, JobOptions {}

export interface ExpansionOptions extends wasm.DictionaryExpansion, JobOptions {}

/** Separates what stays on this thread from what the core validates. */
export function splitOptions<Options extends JobOptions>(
  options: Options,
): [JobOptions, Omit<Options, keyof JobOptions>] {
  const { signal, onProgress, ...rest } = asOptions(options);
  return [{ signal, onProgress }, rest];
}
