import { deleteDB, openDB, type DBSchema, type IDBPTransaction } from "idb";
import { WriteConflictError, type ProjectStore, type ProjectSummary } from "./project-store.js";
import { migrateStateV1, migrateV1, type StateV1 } from "./schema-v1.js";
import { FORMAT_VERSION, type StoredProject, type StoredState } from "./schema-v2.js";

/** A version 1 record is migrated when it is read, and replaced when its project next changes. */
type ProjectRecord = { id: string; savedAt: number; partNames: string[] } & (
  | { formatVersion?: undefined; writeCount?: undefined; state: StateV1 }
  | { formatVersion: 2; writeCount: number; release: string; state: StoredState }
);

interface Schema extends DBSchema {
  projects: { key: string; value: ProjectRecord };
  parts: { key: [projectId: string, sectionName: string]; value: Blob };
}

type Transaction = IDBPTransaction<Schema, ("projects" | "parts")[], "readwrite">;

const getWriteCount = (record: ProjectRecord | undefined) =>
  record ? (record.writeCount ?? 1) : 0;

export class IndexedDbStore implements ProjectStore {
  constructor(private readonly databaseName: string) {}

  async listProjects(): Promise<ProjectSummary[]> {
    const records = await this.#runTransaction("readonly", (transaction) =>
      transaction.objectStore("projects").getAll(),
    );
    return records.map(summarizeRecord).sort((first, second) => second.savedAt - first.savedAt);
  }

  getProject(id: string): ReturnType<ProjectStore["getProject"]> {
    return this.#runTransaction("readonly", async (transaction) => {
      const record = await transaction.objectStore("projects").get(id);
      if (!record) return undefined;
      const sections: Record<string, Blob> = {};
      for (const name of record.partNames) {
        const section = await transaction.objectStore("parts").get([id, name]);
        if (section) sections[name] = section;
      }
      const project = record.formatVersion
        ? { release: record.release, state: record.state, sections }
        : migrateV1(record.state, sections);
      return { project, writeCount: getWriteCount(record) };
    });
  }

  putProject(id: string, project: StoredProject, expectedWriteCount: number): Promise<void> {
    const { release, state, sections } = project;
    return this.#runTransaction("readwrite", async (transaction) => {
      const projects = transaction.objectStore("projects");
      const parts = transaction.objectStore("parts");
      const previous = await projects.get(id);
      if (getWriteCount(previous) !== expectedWriteCount) throw new WriteConflictError();
      const storedNames = previous?.partNames ?? [];
      for (const name of storedNames) if (!sections[name]) await parts.delete([id, name]);
      for (const [name, section] of Object.entries(sections)) {
        if (!storedNames.includes(name)) await parts.put(section, [id, name]);
      }
      await projects.put({
        id,
        formatVersion: FORMAT_VERSION,
        release,
        savedAt: Date.now(),
        writeCount: expectedWriteCount + 1,
        state,
        partNames: Object.keys(sections),
      });
    });
  }

  deleteProject(id: string): Promise<void> {
    return this.#runTransaction("readwrite", async (transaction) => {
      await transaction.objectStore("projects").delete(id);
      await transaction.objectStore("parts").delete(IDBKeyRange.bound([id], [id, []]));
    });
  }

  deleteAllProjects(): Promise<void> {
    return deleteDB(this.databaseName);
  }

  /** Opens the database for one transaction, so that no tab blocks its deletion or an upgrade. */
  async #runTransaction<T>(
    mode: "readonly" | "readwrite",
    task: (transaction: Transaction) => Promise<T>,
  ): Promise<T> {
    // The database's version stops an older release from misreading the records.
    const database = await openDB<Schema>(this.databaseName, FORMAT_VERSION, {
      upgrade(upgraded, oldVersion) {
        if (oldVersion > 0) return;
        upgraded.createObjectStore("projects", { keyPath: "id" });
        upgraded.createObjectStore("parts");
      },
    });
    try {
      const transaction = database.transaction(["projects", "parts"], mode as "readwrite");
      return (await Promise.all([task(transaction), transaction.done]))[0];
    } finally {
      database.close();
    }
  }
}

function summarizeRecord(record: ProjectRecord): ProjectSummary {
  const { name, table, entries, currentEntryId } = record.formatVersion
    ? record.state
    : migrateStateV1(record.state, false);
  return {
    id: record.id,
    name,
    savedAt: record.savedAt,
    documentCount: table?.documentCount,
    topicCount: entries.find(({ id }) => id === currentEntryId)?.topics.length,
  };
}
