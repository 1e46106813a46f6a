import type { StoredProject } from "./schema-v2.js";

export interface ProjectSummary {
  id: string;
  name: string;
  /** In milliseconds since 1970. */
  savedAt: number;
  documentCount: number | undefined;
  topicCount: number | undefined;
}

/** Another tab has written or deleted the project since this one read it. */
export class WriteConflictError extends Error {}

/** The projects that are stored in the browser. */
export interface ProjectStore {
  /** The most recently saved first. */
  listProjects(): Promise<ProjectSummary[]>;
  /** `writeCount` is the number of times that the project has been written. */
  getProject(id: string): Promise<{ project: StoredProject; writeCount: number } | undefined>;
  /**
   * Writes atomically. Rejects with `WriteConflictError` unless the stored project has
   * `expectedWriteCount`, which is 0 for a new one.
   */
  putProject(id: string, project: StoredProject, expectedWriteCount: number): Promise<void>;
  deleteProject(id: string): Promise<void>;
  deleteAllProjects(): Promise<void>;
}
