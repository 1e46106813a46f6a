// Reads files, pasted text and samples into a new project, or into the one that was open at the time.
import {
  loadSample,
  readDictionary,
  readTable,
  Table,
  type FileInput,
  type ReadProgress,
  type ReadTableOptions,
  type Recipe,
  type Sample,
} from "polytopic";
import { formatCount, pluralize } from "../components/format.js";
import { createBatch } from "../project/batches.js";
import { getErrorCode, type EngineApi } from "../project/engine.js";
import { readModelProject } from "../project/model-project.js";
import { createProjectData } from "../project/project-data.js";
import type { ProjectManager } from "../project/project-manager.js";
import type { Project } from "../project/project.js";
import { createCategory } from "../project/seed-categories.js";
import type { Router } from "./router.svelte.js";
import { transferRoles } from "./screens/data/roles.js";
import type { Session } from "./session.svelte.js";
import type { Activity } from "./shell/activity.svelte.js";
import { followTraining } from "./training-actions.js";

interface Services {
  readonly manager: ProjectManager;
  readonly router: Router;
  readonly activity: Activity;
  readonly session: Session | undefined;
}

type ReadOptions = Pick<ReadTableOptions, "signal" | "encoding">;

/** A recipe is looked for only among this many of the dropped files. */
const MAX_INSPECTED_FILES = 20;

export class ProjectImporter {
  /** A file that waits for the user to choose its encoding. */
  encodingPrompt = $state.raw<{ file: File; retry: (encoding: string) => void }>();

  readonly #services: Services;
  readonly #engine: EngineApi;

  constructor(services: Services, engine: EngineApi) {
    this.#services = services;
    this.#engine = engine;
  }

  /** Opens dropped or selected files of any kind. */
  async openFiles(files: File[]): Promise<void> {
    const [[first], { session }] = [files, this.#services];
    if (!first) return;
    const kinds = await Promise.all(files.slice(0, MAX_INSPECTED_FILES).map(detectSavedFile));
    const recipe = files[kinds.indexOf("recipe")];
    if (recipe)
      return this.#replayRecipe(
        recipe,
        files.filter((file) => file !== recipe),
      );
    if (files.length === 1 && kinds[0]) return this.openSavedFile(first);
    if (session?.table && !kinds[0] && files.every(isDictionary))
      return this.addDictionaries(session, files);
    const directory = /^(.+?)\//.exec(first.name)?.[1];
    await this.openDocuments(
      files,
      directory ?? (files.length > 1 ? pluralize(files.length, "file") : getBaseName(first)),
    );
  }

  async openDocuments(files: FileInput[], name: string): Promise<void> {
    const { manager, activity, router } = this.#services;
    const open = async (signal: AbortSignal, options: ReadOptions) => {
      const project = await manager.openNewProject(async () =>
        createProjectData(name, await this.#readTable(files, { ...options, signal })),
      );
      if (!project) return;
      recordSourceFiles(this.#services.session as Session, files, options);
      router.navigate("data");
    };
    const attempt = (options: ReadOptions): Promise<void> =>
      activity.runTask(
        "Reading",
        (signal) => open(signal, options).catch(this.#promptForEncoding(files, attempt)),
        { cancellable: true },
      );
    await attempt({});
  }

  async openSample({ name, title, credit }: Sample): Promise<void> {
    const { manager, activity, router } = this.#services;
    const project = await activity.runTask(
      "Loading the sample",
      (signal) =>
        manager.openNewProject(async () =>
          createProjectData(title, await loadSample(name, { signal }), credit),
        ),
      { cancellable: true },
    );
    if (!project) return;
    router.navigate("train");
    await followTraining(this.#services, project.train());
  }

  /** Opens a project file, a model file or a recipe. */
  async openSavedFile(file: File): Promise<void> {
    const [{ manager }, kind] = [this.#services, await detectSavedFile(file)];
    if (kind === "recipe") return this.#replayRecipe(file, []);
    return this.#openAndShow(`Opening ${file.name}`, () =>
      kind === "project"
        ? manager.openProjectFile(file)
        : manager.openNewProject(() => readModelProject(this.#engine, getBaseName(file), file)),
    );
  }

  openStoredProject(id: string): Promise<void> {
    return this.#openAndShow("Opening your work", () =>
      this.#services.manager.openStoredProject(id),
    );
  }

  async addDictionaries(session: Session, files: File[]): Promise<void> {
    const [[first], { project }] = [files, session];
    if (first && (await detectSavedFile(first))) return this.openFiles(files);
    this.#services.router.navigate("seeds");
    for (const file of files) {
      await this.#readIntoProject(project, [file], async ({ encoding, signal }) => {
        const dictionary = await readDictionary(file, { encoding });
        await project.prepareCorpus();
        signal?.throwIfAborted();
        const added = dictionary.map((category) =>
          createCategory(category, session.corpusLanguage),
        );
        project.edit({ categories: [...project.data.categories, ...added] });
      });
    }
  }

  /** Reads the session's source files again, with `change` applied to their options. */
  async rereadFiles(session: Session, change: ReadTableOptions): Promise<void> {
    const { project, sourceFiles } = session;
    if (!sourceFiles) return;
    const { files } = sourceFiles;
    project.jobs.cancel(["read"]);
    await this.#readIntoProject(project, files, async ({ signal, ...encoding }) => {
      const options = { ...sourceFiles.options, ...change, ...encoding };
      const table = await this.#readTable(files, { ...options, signal });
      const previous = options.format === sourceFiles.options.format ? session.table : undefined;
      const isRecoded = options.encoding !== sourceFiles.options.encoding;
      const keepNonAnswers = change.setAside === undefined ? undefined : !change.setAside;
      project.replaceTable(
        previous ? transferRoles(previous, table, isRecoded).withRoles({ keepNonAnswers }) : table,
      );
      recordSourceFiles(session, files, options);
    });
  }

  /** Asks for the encoding of the files that failed to decode, and appends their rows. */
  repairEncoding(session: Session): void {
    const { table, project, sourceFiles } = session;
    const files = sourceFiles?.files.filter((file) => file instanceof File) ?? [];
    const failed =
      table?.receipt.files.filter(({ error }) => error?.code === "wrong-encoding") ?? [];
    const failedFiles = files.filter((file) => failed.some(({ name }) => name === file.name));
    const file = failedFiles[0] ?? files[0];
    if (!table || !file) return;
    const retry = (encoding: string) => {
      // A file inside an archive cannot be read on its own.
      if (failedFiles.length < failed.length) return void this.rereadFiles(session, { encoding });
      void this.#readIntoProject(project, failedFiles, async ({ signal }) => {
        const rows = await this.#readTable(failedFiles, {
          ...sourceFiles?.options,
          encoding,
          signal,
        });
        const receipts = table.receipt.files.filter((receipt) => !failed.includes(receipt));
        project.replaceTable(new Table({ ...table.toData(), files: receipts }).concat(rows));
      });
    };
    this.encodingPrompt = { file, retry };
  }

  /** Adds documents to the table, and then to the analysis, unless that would cancel another job. */
  async addDocuments(session: Session, files: File[]): Promise<void> {
    const [[first], { project }] = [files, session];
    if (first && (isDictionary(first) || (await detectSavedFile(first))))
      return this.openFiles(files);
    await this.#readIntoProject(project, files, async (options) => {
      // Alone, a file would be split into paragraphs, unlike those that it joins.
      const isByFile = session.table?.receipt.files.some(({ split }) => split === "file");
      const rows = await this.#readTable(files, isByFile ? { ...options, split: "file" } : options);
      const before = project.data.tableVersion;
      project.addDocuments(rows);
      session.lastAddition = before && { before, afterId: project.data.tableVersion?.id ?? "" };
      if (!session.isModelBusy)
        void this.#services.activity.reportFailure(project.includeAddedDocuments());
    });
  }

  /** Stores the files as a batch, which the Codes screen codes against the topics as they are. */
  async addBatch({ project, view }: Session, files: File[]): Promise<void> {
    const [first] = files;
    if (!first || isDictionary(first) || (await detectSavedFile(first)))
      return this.openFiles(files);
    await this.#readIntoProject(project, files, async (options) => {
      const rows = await this.#readTable(files, options);
      options.signal?.throwIfAborted();
      const batch = createBatch(
        project.data.batches,
        getBaseName(first),
        rows,
        project.currentEntry?.tableVersion?.table,
      );
      project.edit({ batches: [...project.data.batches, batch] });
      Object.assign(view, { codesTab: "table", codesScope: batch.tableVersion.id });
    });
  }

  async scoreHeldOutFiles({ project }: Session, files: File[]): Promise<void> {
    await this.#readIntoProject(project, files, async (options) => {
      const table = await this.#readTable(files, options);
      void this.#services.activity.reportFailure(project.scoreHeldOut(table));
    });
  }

  /** Repeats the recipe in `file` on `documentFiles`, or else on the documents that are open. */
  async #replayRecipe(file: File, documentFiles: File[]): Promise<void> {
    const { activity, router, session: previous } = this.#services;
    await this.openFiles(documentFiles);
    const { session } = this.#services;
    if (documentFiles.length > 0 && session === previous) return;
    const replay = async () => {
      if (!session?.table)
        throw new Error("a recipe holds no texts; open its documents first, then drop it again");
      return session.project.replayRecipe(await readRecipe(file));
    };
    if (await activity.reportFailure(replay())) router.navigate("topics");
  }

  /** `readTable`, with its progress in the status area. */
  async #readTable(files: FileInput[], options: ReadTableOptions): Promise<Table> {
    const { activity } = this.#services;
    const onProgress = ({ files: readCount, totalFiles }: ReadProgress) => {
      if (totalFiles > 1)
        activity.readProgress = `${formatCount(readCount)} of ${pluralize(totalFiles, "file")}`;
    };
    try {
      return await readTable(files, { ...options, onProgress });
    } finally {
      activity.readProgress = undefined;
    }
  }

  async #openAndShow(label: string, open: () => Promise<Project | undefined>): Promise<void> {
    const { activity, router } = this.#services;
    const project = await activity.runTask(label, open);
    if (project) router.navigate(project.currentEntry ? "topics" : "data");
  }

  /** Runs `read` as a job of `project`, so that it cannot outlive that project. */
  #readIntoProject(
    project: Project,
    files: FileInput[],
    read: (options: ReadOptions) => Promise<void>,
  ): Promise<void> {
    const attempt = (options: ReadOptions): Promise<void> =>
      this.#services.activity.reportFailure(
        project
          .runJob("read", (signal) => read({ ...options, signal }))
          .catch(this.#promptForEncoding(files, attempt)),
      );
    return attempt({});
  }

  /** Returns a rejection handler that offers the encodings after a decoding error. */
  #promptForEncoding([file]: FileInput[], attempt: (options: ReadOptions) => Promise<void>) {
    return (error: unknown) => {
      if (getErrorCode(error) !== "wrong-encoding" || !(file instanceof File)) throw error;
      this.encodingPrompt = { file, retry: (encoding) => void attempt({ encoding }) };
    };
  }
}

function recordSourceFiles(session: Session, files: FileInput[], options: ReadTableOptions): void {
  session.sourceFiles = { tableId: session.project.data.tableVersion?.id ?? "", files, options };
}

async function readRecipe(file: File): Promise<Recipe> {
  try {
    return JSON.parse(await file.text());
  } catch (cause) {
    throw new Error(`“${file.name}” is cut short or damaged; use another copy of it`, { cause });
  }
}

const isDictionary = ({ name }: File) => /\.dicx?$/i.test(name);

const getBaseName = ({ name }: File) => name.replace(/(\.\w{1,9}){1,2}$/, "") || name;

/** Recognizes a project, a model or a recipe by its start, whatever the file's name. */
async function detectSavedFile(file: File): Promise<"project" | "model" | "recipe" | undefined> {
  // An unreadable file is reported when it is read as documents.
  const prefix = await file
    .slice(0, 64)
    .text()
    .catch(() => "");
  if (/^Polytopic project \d/.test(prefix)) return "project";
  if (/^\s*\{\s*"format":\s*"polytopic-recipe-/.test(prefix)) return "recipe";
  return prefix.startsWith("POLYTOPIC MODEL\n") ? "model" : undefined;
}
