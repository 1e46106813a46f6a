// The engine's work on a batch. It runs as a job of the project, so the user can cancel it.
import { suggestTopics, type Codes, type Table } from "polytopic";
import type { LoadedModel } from "../../../project/loaded-model.js";
import type { Project } from "../../../project/project.js";
import type { CodeSet } from "./code-sets.js";

const codesByModel = new WeakMap<LoadedModel, WeakMap<Table, Codes>>();

/** Resolves to undefined if the job was cancelled. */
export function codeBatch(project: Project, table: Table): Promise<Codes | undefined> {
  return project.runWithModel("code", async (loadedModel, _entry, signal) => {
    const cache = codesByModel.get(loadedModel) ?? new WeakMap<Table, Codes>();
    codesByModel.set(loadedModel, cache);
    if (!cache.has(table)) {
      await project.encoders.attachEncoder(loadedModel.model, signal);
      cache.set(table, await loadedModel.model.codeDocuments(table, { signal }));
    }
    return cache.get(table);
  });
}

/** The rows of the result are indices into `set.documents`. */
export function proposeTopics(project: Project, set: CodeSet, codes: Codes) {
  return project.runWithModel("code", async ({ model }, _entry, signal) => {
    await project.encoders.attachEncoder(model, signal);
    const documents = [...set.table.documents(set.documents)];
    return suggestTopics(documents, codes, { encoder: model.encoder, signal });
  });
}
