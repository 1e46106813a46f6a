import type { EngineApi } from "./engine.js";
import { createId } from "./id.js";
import { Observable } from "./observable.js";
import type { ProjectData } from "./project-data.js";
import { Project } from "./project.js";
import { readProjectFile, writeProjectFile } from "./storage/project-file.js";
import {
  WriteConflictError,
  type ProjectStore,
  type ProjectSummary,
} from "./storage/project-store.js";
import { deserializeProject, serializeProject } from "./storage/serialization.js";

/** The user's answer to whether projects may be stored in the browser. */
export type StorageConsent = "keep" | "nothing";

export interface StoredValue<T> {
  get(): T | undefined;
  set(value: T | undefined): void;
}

export interface ManagerEnvironment {
  engine: EngineApi;
  store: ProjectStore;
  /** Shared by all tabs. */
  consent: StoredValue<StorageConsent>;
  /** The id of the project that this tab reopens after a reload. */
  openProjectId: StoredValue<string>;
  /**
   * Takes a project's lock from whichever tab holds it, and resolves to the function that releases
   * it. `onLost` is called if another tab takes it.
   */
  acquireLock(projectId: string, onLost: () => void): Promise<() => void>;
  /** Asks the browser not to evict the store, and resolves to its answer. */
  requestPersistence(): Promise<boolean>;
  /** Asks the user whether a project with unsaved work may be closed. */
  confirmDiscard(projectName: string): boolean;
}

/** "detached": another tab has opened, changed or deleted the project, so this one stopped saving. */
export type SaveStatus = "disabled" | "saving" | "saved" | "failed" | "detached";

interface ManagerState {
  project: Project | undefined;
  consent: StorageConsent | undefined;
  storedProjects: ProjectSummary[];
  saveStatus: SaveStatus;
  /** The cause of the status "failed". */
  saveError: unknown;
  /** Whether there is work that is neither in the store nor in a project file. */
  hasUnsavedWork: boolean;
  /** Undefined until the browser has answered. */
  isPersistent: boolean | undefined;
}

/** The open project's relation to the store. */
interface StoreLink {
  id: string;
  writeCount: number;
  /** The project's state at the last successful write. */
  saved?: { data: ProjectData; revision: number };
  releaseLock?: () => void;
  isDetached?: boolean;
  error?: unknown;
}

const createStoreLink = (): StoreLink => ({ id: createId(), writeCount: 0 });

/** Owns the open project, saves it after each change, and coordinates with other tabs. */
export class ProjectManager extends Observable<ManagerState> {
  readonly #environment: ManagerEnvironment;
  #link = createStoreLink();
  /** The project's revision when it was last written to, or read from, a file. */
  #fileRevision: number | undefined;
  #storeQueue: Promise<unknown> = Promise.resolve();
  #openRequestCount = 0;

  constructor(environment: ManagerEnvironment) {
    super({
      project: undefined,
      consent: environment.consent.get(),
      storedProjects: [],
      saveStatus: "disabled",
      saveError: undefined,
      hasUnsavedWork: false,
      isPersistent: undefined,
    });
    this.#environment = environment;
  }

  /** Reopens the project that this tab had open before a reload. */
  async restoreSession(): Promise<void> {
    if (this.state.consent !== "keep") return;
    this.#requestPersistence();
    const requestCount = this.#openRequestCount;
    await this.refreshProjectList();
    const id = this.#environment.openProjectId.get();
    const isStored = this.state.storedProjects.some((project) => project.id === id);
    if (id && isStored && requestCount === this.#openRequestCount) await this.openStoredProject(id);
  }

  /**
   * Replaces the open project with the data that `load` resolves to. Like the other `open` methods,
   * it resolves to undefined if the user declines, or if a later request supersedes it.
   */
  openNewProject(load: () => Promise<ProjectData>): Promise<Project | undefined> {
    return this.#open(load, createStoreLink());
  }

  async openProjectFile(file: File): Promise<Project | undefined> {
    const project = await this.openNewProject(() => readProjectFile(file));
    if (project) this.#markSavedToFile(project, 0);
    return project;
  }

  async openStoredProject(id: string): Promise<Project | undefined> {
    if (id === this.#link.id && !this.#link.isDetached) {
      this.#openRequestCount++;
      return this.state.project;
    }
    const link: StoreLink = { id, writeCount: 0 };
    return this.#open(async () => {
      await this.#lock(link);
      const stored = await this.#enqueue((store) => store.getProject(id));
      if (!stored) throw new Error("this project is no longer in the browser");
      const data = await deserializeProject(stored.project);
      Object.assign(link, { writeCount: stored.writeCount, saved: { data, revision: 0 } });
      return data;
    }, link);
  }

  /** Resolves a detached project by discarding this tab's state in favour of the stored one. */
  reloadProject(): Promise<Project | undefined> {
    return this.openStoredProject(this.#link.id);
  }

  /** Resolves a detached project by storing this tab's state as a new project. */
  saveAsCopy(): Promise<void> {
    const { project } = this.state;
    this.#setLink(createStoreLink());
    project?.edit({ name: `${project.data.name} (copy)` });
    return this.save();
  }

  /** `deliver` receives the project file, which then counts as a saved copy. */
  async exportProjectFile(deliver: (file: Blob, projectName: string) => void): Promise<void> {
    const { project } = this.state;
    if (!project) return;
    const { data, revision } = project.state;
    deliver(await writeProjectFile(data), data.name);
    this.#markSavedToFile(project, revision);
  }

  async setConsent(consent: StorageConsent): Promise<void> {
    this.#environment.consent.set(consent);
    this.syncConsent();
    if (consent === "keep") this.#requestPersistence();
    await this.save();
  }

  /** Reads the consent again, since another tab may have changed it or erased the store. */
  syncConsent(): void {
    const consent = this.#environment.consent.get();
    if (consent === this.state.consent) return;
    this.#setLink(createStoreLink());
    this.setState({ consent, storedProjects: [] });
    this.#updateStatus();
    void this.save();
  }

  async refreshProjectList(): Promise<void> {
    await this.#enqueue((store) => this.#listProjects(store));
  }

  async deleteStoredProject(id: string): Promise<void> {
    if (id === this.#link.id) this.#replaceProject(undefined, createStoreLink());
    // Taking the lock tells a tab that has the project open.
    const releaseLock = await this.#environment.acquireLock(id, () => {});
    await this.#enqueue((store) => store.deleteProject(id)).finally(releaseLock);
    await this.refreshProjectList();
  }

  /** Deletes the store and the consent. The open project stays open. */
  async eraseStorage(): Promise<void> {
    this.#environment.consent.set(undefined);
    this.syncConsent();
    await this.#enqueue((store) => store.deleteAllProjects());
    this.#environment.openProjectId.set(undefined);
  }

  /** Stores the open project if it has changed. A failure sets the status, and does not reject. */
  save(): Promise<void> {
    return this.#enqueue(async (store) => {
      const [{ project }, link] = [this.state, this.#link];
      if (!project || !this.#isSaveEnabled() || link.saved?.data === project.data) return;
      const { data, revision } = project.state;
      try {
        if (!link.releaseLock) await this.#lock(link);
        await store.putProject(link.id, await serializeProject(data), link.writeCount);
        Object.assign(link, { saved: { data, revision }, error: undefined });
        if (link === this.#link) this.#environment.openProjectId.set(link.id);
        if (++link.writeCount === 1) await this.#listProjects(store);
      } catch (error) {
        if (error instanceof WriteConflictError) link.isDetached = true;
        else link.error = error;
      }
      if (link !== this.#link) link.releaseLock?.();
      this.#updateStatus();
    });
  }

  async #open(load: () => Promise<ProjectData>, link: StoreLink): Promise<Project | undefined> {
    const requestNumber = ++this.#openRequestCount;
    let project: Project | undefined;
    try {
      project = await Project.open(this.#environment.engine, await load());
      // The open project can change during a write, so repeat until nothing is left to store.
      do await this.save();
      while (this.state.saveStatus === "saving");
      if (requestNumber !== this.#openRequestCount || !this.#mayCloseProject()) return undefined;
      this.#replaceProject(project, link);
      return project;
    } finally {
      if (link !== this.#link) {
        project?.close();
        link.releaseLock?.();
      }
    }
  }

  /** Documents alone are not at risk, since they came from the user's files. */
  #mayCloseProject(): boolean {
    const { project, hasUnsavedWork } = this.state;
    if (!project || !hasUnsavedWork) return true;
    const { name, history, categories } = project.data;
    const isAtRisk = history.entries.length > 0 || categories.length > 0;
    return !isAtRisk || this.#environment.confirmDiscard(name);
  }

  #replaceProject(project: Project | undefined, link: StoreLink): void {
    this.state.project?.close();
    this.#setLink(link);
    this.#fileRevision = undefined;
    if (this.state.consent === "keep")
      this.#environment.openProjectId.set(link.saved ? link.id : undefined);
    this.setState({ project });
    const handleChange = () => {
      this.#updateStatus();
      void this.save();
    };
    project?.subscribe(handleChange);
    handleChange();
  }

  #setLink(link: StoreLink): void {
    this.#link.releaseLock?.();
    this.#link = link;
  }

  async #lock(link: StoreLink): Promise<void> {
    link.releaseLock = await this.#environment.acquireLock(link.id, () => {
      link.isDetached = true;
      this.#updateStatus();
    });
  }

  #markSavedToFile(project: Project, revision: number): void {
    if (project === this.state.project) this.#fileRevision = revision;
    this.#updateStatus();
  }

  #isSaveEnabled(): boolean {
    return this.state.consent === "keep" && !this.#link.isDetached;
  }

  #updateStatus(): void {
    const { project, consent } = this.state;
    const { saved, isDetached, error } = this.#link;
    const revision = project?.state.revision;
    let saveStatus: SaveStatus = saved?.data === project?.data ? "saved" : "saving";
    if (error !== undefined) saveStatus = "failed";
    if (isDetached) saveStatus = "detached";
    if (consent !== "keep") saveStatus = "disabled";
    const hasUnsavedWork = revision !== saved?.revision && revision !== this.#fileRevision;
    this.setState({ saveStatus, saveError: error, hasUnsavedWork });
  }

  #requestPersistence(): void {
    // Not awaited, since the browser may prompt the user.
    void this.#environment
      .requestPersistence()
      .then((isPersistent) => this.setState({ isPersistent }));
  }

  /** Listing creates the database, which needs consent. */
  async #listProjects(store: ProjectStore): Promise<void> {
    if (this.state.consent === "keep")
      this.setState({ storedProjects: await store.listProjects() });
  }

  /** Runs this tab's store operations one at a time, in order. */
  #enqueue<T>(task: (store: ProjectStore) => Promise<T>): Promise<T> {
    const result = this.#storeQueue.then(() => task(this.#environment.store));
    this.#storeQueue = result.catch(() => undefined);
    return result;
  }
}
