// Runs in the worker.
import type { Ref } from "../engine/protocol.js";
import type { Task } from "../engine/task.js";
import type * as wasm from "../generated/polytopic.js";

export interface RegisteredCorpus {
  ref: Ref<wasm.Corpus>;
  summary: wasm.CorpusSummary;
  settings: wasm.CorpusSettings;
}

/** What the caller needs to make a `Corpus`. */
export function registerCorpus(
  task: Pick<Task, "registerHandle">,
  corpus: wasm.Corpus,
): RegisteredCorpus {
  return {
    ref: task.registerHandle(corpus),
    summary: corpus.summary(),
    settings: corpus.settings(),
  };
}
