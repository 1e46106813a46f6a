import type { Ref } from "../engine/protocol.js";
import type { Task } from "../engine/task.js";
import type * as wasm from "../generated/polytopic.js";

/** What a command returns for the caller to make a `Model` or an `Analysis` of. */
export interface RegisteredModel {
  ref: Ref<wasm.Model>;
  summary: wasm.ModelSummary;
  documents: number;
  reassignedDocuments?: wasm.Reassignment[];
}

export function registerModel(
  task: Pick<Task, "registerHandle">,
  model: wasm.Model,
): RegisteredModel {
  return {
    ref: task.registerHandle(model),
    summary: model.summary(),
    documents: model.documents(),
  };
}
