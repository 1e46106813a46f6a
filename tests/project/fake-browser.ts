import { Table } from "polytopic";
import { createProjectData } from "../../www/project/project-data.js";
import { ProjectManager, type StorageConsent } from "../../www/project/project-manager.js";
import { WriteConflictError, type ProjectStore } from "../../www/project/storage/project-store.js";
import type { StoredProject } from "../../www/project/storage/schema-v2.js";
import { FakeEngine } from "./fake-engine.js";
import { Scheduler } from "./scheduler.js";

export function createTable(texts: string[]): Table {
  return new Table({
    columns: ["text"],
    cells: [texts],
    files: [{ name: "texts.csv", rows: texts.length }],
    lines: texts.map((_, row) => row + 2),
    roles: { text: ["text"], tokens: false },
    wordy: ["text"],
  });
}

/** Every text starts with the project's name. It trains without an encoder. */
export function createTestData(name: string) {
  const data = createProjectData(name, createTable([`${name} first`, `${name} second`]));
  return { ...data, settings: { ...data.settings, encoderMode: "off" as const } };
}

function createValue<T>(value?: T) {
  return { get: () => value, set: (next: T | undefined) => void (value = next) };
}

/** What the tabs of one browser share. */
export class FakeBrowser {
  readonly records = new Map<string, { project: StoredProject; writeCount: number }>();
  readonly consent = createValue<StorageConsent>("keep");
  /** The error that writes fail with. */
  writeError: unknown;
  readonly #lockHolders = new Map<string, () => void>();

  /** Pass the `openProjectId` of an earlier tab to reload that tab. */
  openTab(openProjectId = createValue<string>()) {
    const scheduler = new Scheduler();
    const engine = new FakeEngine(scheduler);
    const questions: string[] = [];
    const manager = new ProjectManager({
      engine: engine.api,
      store: this.#createStore(scheduler),
      consent: this.consent,
      openProjectId,
      acquireLock: async (id, onLost) => {
        this.#lockHolders.get(id)?.();
        this.#lockHolders.set(id, onLost);
        return () => this.#lockHolders.get(id) === onLost && this.#lockHolders.delete(id);
      },
      requestPersistence: async () => true,
      confirmDiscard: (name) => questions.push(name) < 0,
    });
    return { scheduler, engine, manager, openProjectId, questions };
  }

  #createStore(scheduler: Scheduler): ProjectStore {
    const schedule = <T>(compute: () => T) => scheduler.schedule("store", compute);
    return {
      listProjects: () =>
        schedule(() =>
          Array.from(this.records, ([id, { project }]) => ({
            id,
            name: project.state.name,
            savedAt: 0,
            documentCount: 0,
            topicCount: 0,
          })),
        ),
      getProject: (id) => schedule(() => this.records.get(id)),
      putProject: (id, project, expectedWriteCount) =>
        schedule(() => {
          if (this.writeError) throw this.writeError;
          if ((this.records.get(id)?.writeCount ?? 0) !== expectedWriteCount)
            throw new WriteConflictError();
          const state = JSON.parse(JSON.stringify(project.state));
          this.records.set(id, {
            project: { ...project, state },
            writeCount: expectedWriteCount + 1,
          });
        }),
      deleteProject: (id) => schedule(() => void this.records.delete(id)),
      deleteAllProjects: () => schedule(() => this.records.clear()),
    };
  }
}

export type Tab = ReturnType<FakeBrowser["openTab"]>;
