import type { EngineApi } from "./engine.js";
import { createId } from "./id.js";
import { NO_EDITS } from "./inherited-edits.js";
import { LoadedModel } from "./loaded-model.js";
import { createProjectData, type ProjectData } from "./project-data.js";
import { identifyTopics } from "./topic-lineage.js";

/** Returns a project without documents, whose only history entry is the model in `file`. */
export async function readModelProject(
  engine: EngineApi,
  name: string,
  file: Blob,
): Promise<ProjectData> {
  // A copy, since the file on disk may be replaced.
  const source = { bytes: new Blob([await file.arrayBuffer()]), tableVersion: undefined };
  const loadedModel = await LoadedModel.load(engine, source);
  loadedModel.release();
  const id = createId();
  const entry = {
    ...source,
    id,
    previousId: undefined,
    createdAt: Date.now(),
    operations: [{ type: "open-model" as const }],
    topics: identifyTopics(id, loadedModel.topics),
    edits: NO_EDITS,
    reassignedDocuments: [],
  };
  return { ...createProjectData(name), history: { entries: [entry], currentId: id } };
}
