import type {
  Analysis,
  ColumnOptions,
  Corpus,
  Encoder,
  Recipe,
  RefineOptions,
  SeedCategory,
  Table,
  Training,
} from "polytopic";
import { findFirstRow } from "./batches.js";
import { CorpusCache } from "./corpus-cache.js";
import {
  compactCorrections,
  hasCommonTopic,
  transferCorrections,
  type AccuracyCheck,
} from "./corrections.js";
import { computeExpansion } from "./dictionary-expansion.js";
import { createEmbeddedCorpus } from "./embedded-corpus.js";
import { isBuiltInEncoder, listTexts, planEncoding } from "./encoder-plan.js";
import { EncoderPool } from "./encoder-pool.js";
import { isEngineFailure, isRejected, type EngineApi } from "./engine.js";
import {
  createBase,
  createThemeEntry,
  draftContinuation,
  draftRefinement,
  draftStabilityCheck,
  draftTraining,
  type BaseAnalysis,
  type EntryDraft,
} from "./entry-drafts.js";
import {
  appendEntry,
  findEntry,
  getCurrentEntry,
  getUndoChain,
  removeEntry,
  type HistoryEntry,
} from "./history.js";
import { createId } from "./id.js";
import { NO_EDITS, subtract, switchEdits } from "./inherited-edits.js";
import { JobList } from "./jobs.js";
import { copyToBlob, LoadedModel } from "./loaded-model.js";
import { Observable } from "./observable.js";
import {
  EMPTY_REFINEMENT,
  toRefineOptions,
  type Correction,
  type Refinement,
} from "./operations.js";
import { selectChanges, toRefinement } from "./pending-changes.js";
import {
  getComparisonKey,
  isEncoded,
  resolveCorpusOptions,
  type ProjectData,
} from "./project-data.js";
import { getRecipeSetup, replayOnTable } from "./recipe-replay.js";
import { toSeedWords } from "./seed-categories.js";
import { getFitOptions } from "./settings.js";
import {
  appendRows,
  countAppendedDocuments,
  createTableVersion,
  getDocumentsKey,
  hasSameDocuments,
  type TableVersion,
} from "./table-version.js";
import { identifyTopics } from "./topic-lineage.js";
import { TrainingProgress } from "./training-progress.js";

/** The jobs that replace the current analysis. Starting one cancels the one that is running. */
export const MODEL_JOB_KINDS = ["train", "refine", "check-stability", "replay", "restore"] as const;
export type JobKind =
  | (typeof MODEL_JOB_KINDS)[number]
  | "compare"
  | "score"
  | "expand"
  | "code"
  | "sample"
  | "read"
  | "export";

export type TrainingStatus = "running" | "stopping" | "stopped" | "finished";

export interface ProjectState {
  data: ProjectData;
  /** The model of the current history entry. It is loaded whenever there is such an entry. */
  loadedModel: LoadedModel | undefined;
  /** Defined while a training runs, and for as long as it can be continued. */
  training: { status: TrainingStatus; progress: TrainingProgress } | undefined;
  /** Why `loadedModel` lacks some of the entry's corrections. They stay stored. */
  correctionError: unknown;
  /** Counts the changes of `data`, except those of its view state. */
  revision: number;
}

/** The fields that the user edits directly. The others change only through operations. */
export type ProjectEdit = Partial<
  Omit<
    ProjectData,
    "tableVersion" | "history" | "labels" | "comparison" | "encoderCache" | "viewState"
  >
>;

interface TrainingInput {
  corpus: Corpus;
  /** The project's data that `corpus` was built from. */
  data: ProjectData;
  seedWords: SeedCategory[];
}

/**
 * One project's data, engine handles and jobs. A job changes the data in one synchronous step at
 * its end, and only if it was not cancelled. Each async method resolves to undefined if it was.
 */
export class Project extends Observable<ProjectState> {
  readonly jobs = new JobList<JobKind>();
  readonly corpusCache: CorpusCache;
  readonly encoders: EncoderPool;

  readonly #engine: EngineApi;
  #trainingHandle: Training | undefined;
  #correcting: Promise<void> | undefined;
  #isClosed = false;

  private constructor(engine: EngineApi, data: ProjectData, loadedModel: LoadedModel | undefined) {
    super({ data, loadedModel, training: undefined, correctionError: undefined, revision: 0 });
    this.#engine = engine;
    this.corpusCache = new CorpusCache(engine);
    this.encoders = new EncoderPool(engine, (name) => {
      const { encoderCache } = this.data;
      return encoderCache?.encoder === name ? encoderCache.bytes : undefined;
    });
  }

  static async open(engine: EngineApi, data: ProjectData): Promise<Project> {
    const entry = getCurrentEntry(data.history);
    const project = new Project(engine, data, entry && (await LoadedModel.load(engine, entry)));
    await project.applyCorrections();
    return project;
  }

  get data(): ProjectData {
    return this.state.data;
  }

  get currentEntry(): HistoryEntry | undefined {
    return getCurrentEntry(this.data.history);
  }

  /** Cancels the jobs and frees the engine's memory. The data does not change afterwards. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.jobs.close();
    this.#discardTraining();
    this.corpusCache.clear();
    this.encoders.close();
    this.state.loadedModel?.release();
  }

  edit(change: ProjectEdit): void {
    this.#update(change);
  }

  setLabel(topicKey: string, label: string): void {
    this.#update({ labels: { ...this.data.labels, [topicKey]: label.trim() } });
  }

  updateViewState(change: Record<string, unknown>): void {
    const viewState = { ...this.data.viewState, ...change };
    if (!this.#isClosed) this.setState({ data: { ...this.data, viewState } });
  }

  /** A role that only describes the documents, such as the date, applies to the history too. */
  setRoles(changes: ColumnOptions): void {
    const { tableVersion: previous, history } = this.data;
    if (!previous) return;
    const tableVersion = { ...previous, table: previous.table.withRoles(changes) };
    const entries = history.entries.map((entry) =>
      entry.tableVersion && hasSameDocuments(entry.tableVersion, tableVersion)
        ? { ...entry, tableVersion }
        : entry,
    );
    this.#update({ tableVersion, history: { ...history, entries } });
  }

  replaceTable(table: Table): void {
    this.#update({ tableVersion: createTableVersion(table) });
  }

  /** Appends rows to the table. `includeAddedDocuments` then adds them to the analysis. */
  addDocuments(rows: Table): void {
    const { tableVersion } = this.data;
    if (tableVersion) this.#update({ tableVersion: appendRows(tableVersion, rows) });
  }

  /** Reverts `addDocuments`, given the table version from before it, and the analysis with it. */
  async revertTable(tableVersion: TableVersion): Promise<void> {
    this.jobs.cancel(MODEL_JOB_KINDS);
    const addedId = this.data.tableVersion?.id;
    const { history } = this.data;
    const entry = getUndoChain(history, history.currentId).find(
      (other) => other.tableVersion?.id !== addedId,
    );
    if (entry && entry !== this.currentEntry) await this.#restore(entry.id, tableVersion);
    else this.#update({ tableVersion });
  }

  /** Brings `corpusCache` up to date. Only training and the screens that lead to it need it. */
  async prepareCorpus(): Promise<void> {
    if (this.#isClosed) return;
    await this.corpusCache.request(this.data);
    if (isEngineFailure(this.corpusCache.state.error)) await this.recover();
  }

  train(): Promise<TrainingStatus | undefined> {
    this.jobs.cancel(MODEL_JOB_KINDS);
    this.#discardTraining();
    const progress = new TrainingProgress();
    const fit = async ({ corpus, data, seedWords }: TrainingInput, signal: AbortSignal) => {
      const { settings } = data;
      const handle = await this.#engine.startTraining(corpus, {
        ...getFitOptions(settings),
        seedWords,
        topics: settings.automatic ? "auto" : settings.topics,
        starts: settings.starts ?? undefined,
        combineStarts: settings.combineStarts,
        onProgress: (event) => progress.record(event, this.#trainingHandle),
      });
      if (signal.aborted) return handle.dispose();
      this.#trainingHandle = handle;
      if (this.state.training?.status === "stopping") this.stopTraining();
      const analysis = await handle.result;
      await this.#commit(analysis, signal, ({ topics }) =>
        draftTraining(data, corpus, analysis, topics),
      );
    };
    return this.#runTraining(progress, (signal) => this.#runWithCorpus(fit, signal, progress));
  }

  /** The running `train` or `continueTraining` ends with the result so far: none while encoding. */
  stopTraining(): void {
    const { training } = this.state;
    if (training?.status !== "running" && training?.status !== "stopping") return;
    if (training.progress.state.isEncoding) return this.jobs.cancel(["train"]);
    this.setState({ training: { ...training, status: "stopping" } });
    // A failure also rejects the training's result, which reports it.
    this.#trainingHandle?.stop().catch(() => undefined);
  }

  async continueTraining(): Promise<TrainingStatus | undefined> {
    const [handle, { training, loadedModel }] = [this.#trainingHandle, this.state];
    // The training knows no corrections, so all of them are applied to its result.
    const base = createBase(this.currentEntry, loadedModel?.uncorrected);
    if (!handle || !base || !training) return undefined;
    if (training.status === "running" || training.status === "stopping") return undefined;
    this.jobs.cancel(MODEL_JOB_KINDS);
    return this.#runTraining(training.progress, async (signal) => {
      const analysis = await handle.resume();
      await this.#commit(analysis, signal, () => draftContinuation(this.data, base, analysis));
    });
  }

  /** Changes that are made while the job runs stay pending. */
  async applyPendingChanges(): Promise<HistoryEntry | undefined> {
    const topics = this.currentEntry?.topics ?? [];
    const applied = selectChanges(this.data.pendingChanges, topics);
    const entry = await this.#refine(toRefinement(applied, topics));
    if (!entry) return undefined;
    const { removeWords, seeds, mergeKeys } = this.data.pendingChanges;
    const pendingChanges = {
      removeWords: subtract(removeWords, applied.removeWords),
      seeds: subtract(seeds, applied.seeds),
      mergeKeys: subtract(mergeKeys, applied.mergeKeys),
    };
    this.#update({ pendingChanges });
    return entry;
  }

  /** Adds the documents that the table has beyond the analysis. The old rows do not change. */
  async includeAddedDocuments(): Promise<HistoryEntry | undefined> {
    const [modelled, { tableVersion }] = [this.currentEntry?.tableVersion, this.data];
    const addedDocumentCount =
      modelled && tableVersion && countAppendedDocuments(modelled, tableVersion);
    if (!addedDocumentCount) return undefined;
    return this.#refine({ ...EMPTY_REFINEMENT, addedDocumentCount }, tableVersion);
  }

  /** Fits the current topics to all rows again. The entry lists the rows that changed topic. */
  refit(): Promise<HistoryEntry | undefined> {
    return this.#refine({ ...EMPTY_REFINEMENT, refit: true });
  }

  /** Stores the corrections at once, even during a job. The model follows in the background. */
  correctDocuments(corrections: Correction[]): void {
    const entry = this.currentEntry;
    if (!entry) return;
    this.#updateEntry(entry.id, { corrections: [...(entry.corrections ?? []), ...corrections] });
    void this.applyCorrections();
  }

  /** Resolves when the model has all corrections, or `correctionError` says why it does not. */
  applyCorrections(): Promise<void> | undefined {
    if (this.#hasUnappliedCorrections()) this.#correcting ??= this.#runCorrectionLoop();
    return this.#correcting;
  }

  setAccuracyCheck(accuracyCheck: AccuracyCheck): void {
    if (this.currentEntry) this.#updateEntry(this.currentEntry.id, { accuracyCheck });
  }

  splitTopic(topic: number, into: number): Promise<HistoryEntry | undefined> {
    return this.#refine({ ...EMPTY_REFINEMENT, split: [{ topic, into }] });
  }

  /** Starts a topic from the rows `examples`, from `description`, or from both. */
  addTopic(description: string, examples: number[]): Promise<HistoryEntry | undefined> {
    const origin = description ? "description" : undefined;
    return this.#refine({ ...EMPTY_REFINEMENT, addTopics: [{ examples, origin }] }, undefined, [
      { description: description || undefined, documents: examples },
    ]);
  }

  /** Starts a topic from `rows` of a batch. The batch joins the project's documents. */
  async addBatchTopic(
    batchId: string,
    label: string,
    rows: number[],
  ): Promise<HistoryEntry | undefined> {
    const [modelled, { batches }] = [this.currentEntry?.tableVersion, this.data];
    const batch = batches.find(({ tableVersion }) => tableVersion.id === batchId);
    if (!modelled || !batch) return undefined;
    const { table } = batch.tableVersion;
    const includedRow = findFirstRow(batch, modelled);
    const firstRow = includedRow ?? modelled.table.length;
    const extended = includedRow === undefined ? appendRows(modelled, table) : undefined;
    if (extended) {
      if (this.data.tableVersion?.id !== modelled.id)
        throw new Error(
          "the table under Data has changed; add it to the topics or train again first",
        );
      const inclusions = [...batch.inclusions, { tableId: extended.id, firstRow }];
      this.#update({ batches: batches.with(batches.indexOf(batch), { ...batch, inclusions }) });
    }
    return this.#refine(
      {
        ...EMPTY_REFINEMENT,
        addedDocumentCount: extended ? table.length : 0,
        addTopics: [{ examples: [], origin: "proposal" }],
      },
      extended,
      [{ label, matches: rows.map((row) => firstRow + row) }],
    );
  }

  /** Groups the topics `ids` into the theme `name`. A blank name takes them out of their themes. */
  groupTopics(ids: number[], name: string): void {
    const [current, { loadedModel }] = [this.currentEntry, this.state];
    if (!current || !loadedModel) return;
    this.jobs.cancel(MODEL_JOB_KINDS);
    const entry = createThemeEntry(current, ids, name);
    const history = appendEntry(this.data.history, entry, this.data.labels);
    this.#switchEntry(entry, loadedModel, { history });
  }

  checkStability(starts: number): Promise<HistoryEntry | undefined> {
    return this.#runOnBase("check-stability", async (base, signal) => {
      const result = await base.analysis.checkStability({ starts, signal });
      return this.#commit(result, signal, () => draftStabilityCheck(base, starts));
    });
  }

  /** Repeats `recipe` on the table. A project without topics or seeds also takes its set-up. */
  async replayRecipe(recipe: Recipe): Promise<HistoryEntry | undefined> {
    const { tableVersion } = this.data;
    if (!tableVersion) return undefined;
    this.jobs.cancel(MODEL_JOB_KINDS);
    return this.runJob("replay", async (signal) => {
      const { analysis, operations } = await replayOnTable(
        this.#engine,
        this.encoders,
        recipe,
        tableVersion.table,
        signal,
      );
      await this.#saveEncoderCache(analysis.encoder, tableVersion);
      const entry = await this.#commit(analysis, signal, () => ({
        operations,
        tableVersion,
        edits: this.currentEntry?.edits ?? NO_EDITS,
      }));
      const { history, categories } = this.data;
      if (history.entries.length === 1 && categories.length === 0)
        this.#update(getRecipeSetup(recipe));
      return entry;
    });
  }

  async undo(): Promise<HistoryEntry | undefined> {
    const previousId = this.currentEntry?.previousId;
    return previousId === undefined ? undefined : this.restoreEntry(previousId);
  }

  /** Makes an entry current. The table follows, unless it has changed since the current entry. */
  restoreEntry(id: string): Promise<HistoryEntry | undefined> {
    return this.#restore(id, undefined);
  }

  /** The current entry cannot be deleted. */
  deleteEntry(id: string): void {
    const { history } = this.data;
    const entry = findEntry(history, id);
    if (entry && id !== history.currentId) this.#update({ history: removeEntry(history, entry) });
  }

  async compareTopicCounts(counts: number[]): Promise<void> {
    this.jobs.cancel(["compare"]);
    const compare = async ({ corpus, data, seedWords }: TrainingInput, signal: AbortSignal) => {
      const scores = await this.#engine.compareTopicCounts(corpus, {
        ...getFitOptions(data.settings),
        seedWords,
        counts: [...new Set(counts)].sort((first, second) => first - second),
        signal,
      });
      signal.throwIfAborted();
      this.#update({ comparison: { corpusKey: getComparisonKey(data), scores } });
    };
    await this.runJob("compare", (signal) => this.#runWithCorpus(compare, signal));
  }

  /** Records the perplexity of `table` in the entry that is current when the job starts. */
  async scoreHeldOut(table: Table): Promise<void> {
    await this.runWithModel("score", async ({ model }, { id }, signal) => {
      await this.encoders.attachEncoder(model, signal);
      const { perplexity } = await model.heldOut(table, { signal });
      signal.throwIfAborted();
      this.#updateEntry(id, { heldOutScore: { perplexity, documentCount: table.length } });
    });
  }

  /** Records each seed category's words in the entry that is current when the job starts. */
  async expandDictionary(wordCount: number): Promise<void> {
    this.jobs.cancel(["expand"]);
    await this.runWithModel("expand", async ({ analysis }, { id }, signal) => {
      const expansion = analysis && (await computeExpansion(analysis, wordCount, signal));
      signal.throwIfAborted();
      this.#updateEntry(id, { expansion });
    });
  }

  /** Runs `task` as a job that ends with the project, and recovers if the engine fails in it. */
  async runJob<T>(
    kind: JobKind,
    task: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    try {
      return await this.jobs.run(kind, task);
    } catch (error) {
      if (isEngineFailure(error)) await this.recover();
      throw error;
    }
  }

  /**
   * Runs `task` on the current model, which has its labels, themes and corrections, and stays valid
   * until `task` ends.
   */
  async runWithModel<T>(
    kind: JobKind,
    task: (loadedModel: LoadedModel, entry: HistoryEntry, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    if (this.#hasUnappliedCorrections()) await this.applyCorrections();
    if (this.#hasUnappliedCorrections()) throw this.state.correctionError;
    const [entry, { loadedModel }] = [this.currentEntry, this.state];
    if (!entry || !loadedModel) return undefined;
    return this.runJob(kind, async (signal) => {
      loadedModel.retain();
      try {
        await Promise.all([
          loadedModel.writeLabels(entry.topics, this.data.labels),
          loadedModel.writeThemes(entry.topics),
        ]);
        return await task(loadedModel, entry, signal);
      } finally {
        loadedModel.release();
      }
    });
  }

  /** Replaces the handles that an engine restart has invalidated. The data was never in them. */
  async recover(): Promise<void> {
    const [entry, { loadedModel: previous }] = [this.currentEntry, this.state];
    const isCurrent = () => this.state.loadedModel === previous && !this.#isClosed;
    await this.corpusCache.clearIfInvalid();
    if (!entry || !previous || !(await isRejected(previous.model.topics({ words: 1 })))) return;
    if (!isCurrent()) return;
    if (!this.jobs.state.jobs.some(({ kind }) => kind === "train")) this.#discardTraining();
    const loadedModel = await LoadedModel.load(this.#engine, entry);
    if (!isCurrent()) return loadedModel.release();
    previous.release();
    this.setState({ loadedModel });
    await this.applyCorrections();
  }

  #update(change: Partial<ProjectData>, stateChange: Partial<ProjectState> = {}): void {
    if (this.#isClosed) return;
    const { data, revision } = this.state;
    this.setState({ ...stateChange, data: { ...data, ...change }, revision: revision + 1 });
  }

  #updateEntry(id: string, change: Partial<HistoryEntry>): void {
    const { history } = this.data;
    const entries = history.entries.map((entry) =>
      entry.id === id ? { ...entry, ...change } : entry,
    );
    this.#update({ history: { ...history, entries } });
  }

  #hasUnappliedCorrections(): boolean {
    const appliedCount = this.state.loadedModel?.corrections.length ?? 0;
    return !this.#isClosed && appliedCount < (this.currentEntry?.corrections?.length ?? 0);
  }

  /** One call is in flight at a time, and takes all corrections that were made during the last. */
  async #runCorrectionLoop(): Promise<void> {
    this.setState({ correctionError: undefined });
    while (this.#hasUnappliedCorrections()) {
      const previous = this.state.loadedModel as LoadedModel;
      const isCurrent = () => this.state.loadedModel === previous && !this.#isClosed;
      try {
        const loadedModel = await previous.withCorrections(this.currentEntry?.corrections ?? []);
        const obsolete = isCurrent() ? previous : loadedModel;
        if (isCurrent()) this.setState({ loadedModel });
        obsolete.release();
      } catch (correctionError) {
        if (!isCurrent()) continue;
        this.setState({ correctionError });
        break;
      }
    }
    this.#correcting = undefined;
  }

  /** Runs `task` on the cached corpus, or on one with embeddings if the plan uses an encoder. */
  async #runWithCorpus(
    task: (input: TrainingInput, signal: AbortSignal) => Promise<void>,
    signal: AbortSignal,
    progress?: TrainingProgress,
  ): Promise<void> {
    const input = await this.#waitForCorpus(signal);
    const { corpus: wordCorpus, data, seedWords } = input;
    const tableVersion = data.tableVersion as TableVersion;
    const plan = planEncoding(tableVersion.table, wordCorpus.summary, data.settings.encoderMode);
    if (!plan.isUsed) return task(input, signal);

    progress?.setEncoding(true);
    if (progress && this.state.training?.status === "stopping") return this.stopTraining();
    const corpus = await createEmbeddedCorpus(this.#engine, this.encoders, {
      table: tableVersion.table,
      options: resolveCorpusOptions(data),
      plan,
      signal,
      preview:
        progress && !isEncoded(data, plan.name)
          ? {
              wordCorpus,
              trainOptions: { topics: data.settings.topics, seedWords },
              show: (topics) => progress.setTopics(topics),
            }
          : undefined,
    });
    try {
      await this.#saveEncoderCache(corpus.encoder, tableVersion);
      signal.throwIfAborted();
      progress?.setEncoding(false);
      await task({ ...input, corpus }, signal);
    } finally {
      corpus.dispose();
    }
  }

  /** `encoder` has just encoded `tableVersion`. A failure only means encoding again after a reload. */
  async #saveEncoderCache(encoder: Encoder | undefined, tableVersion: TableVersion): Promise<void> {
    const name = encoder?.summary.name;
    if (!isBuiltInEncoder(name) || isEncoded({ ...this.data, tableVersion }, name)) return;
    const texts = listTexts(tableVersion.table);
    const bytes = await encoder?.saveCache(texts).then(copyToBlob, () => undefined);
    const documentsKey = getDocumentsKey(tableVersion);
    if (bytes)
      this.#update({ encoderCache: { id: createId(), encoder: name, documentsKey, bytes } });
  }

  /** Resolves when the corpus matches the data, which may change during a build. */
  async #waitForCorpus(signal: AbortSignal): Promise<TrainingInput> {
    if (isEngineFailure(this.corpusCache.state.error)) this.corpusCache.clear();
    await this.corpusCache.clearIfInvalid();
    let data: ProjectData;
    do {
      signal.throwIfAborted();
      data = this.data;
      await this.prepareCorpus();
    } while (data !== this.data);
    signal.throwIfAborted();
    const { corpus, error } = this.corpusCache.state;
    if (!corpus) throw error ?? new Error("the project has no documents");
    const { aligned, languages } = corpus.summary;
    return { corpus, data, seedWords: toSeedWords(data.categories, aligned ? languages : []) };
  }

  #runTraining(
    progress: TrainingProgress,
    task: (signal: AbortSignal) => Promise<void>,
  ): Promise<TrainingStatus | undefined> {
    return this.runJob("train", async (signal) => {
      signal.addEventListener("abort", () => this.#discardTraining());
      this.setState({ training: { status: "running", progress } });
      try {
        await task(signal);
      } catch (error) {
        if (!signal.aborted) this.#discardTraining();
        throw error;
      }
      signal.throwIfAborted();
      const { training, loadedModel } = this.state;
      const status = training?.status === "stopping" ? "stopped" : "finished";
      progress.finish(loadedModel?.topics ?? []);
      this.setState({ training: { status, progress } });
      return status;
    });
  }

  #discardTraining(): void {
    this.#trainingHandle?.dispose();
    this.#trainingHandle = undefined;
    this.setState({ training: undefined });
  }

  async #runOnBase(
    kind: JobKind,
    task: (base: BaseAnalysis, signal: AbortSignal) => Promise<HistoryEntry>,
  ): Promise<HistoryEntry | undefined> {
    const { loadedModel } = this.state;
    const base = createBase(this.currentEntry, loadedModel);
    if (!base || !loadedModel) return undefined;
    this.jobs.cancel(MODEL_JOB_KINDS);
    return this.runJob(kind, async (signal) => {
      // A correction replaces the loaded model while the job runs.
      loadedModel.retain();
      try {
        // The parts of a split topic inherit its theme.
        await loadedModel.writeThemes(base.entry.topics);
        return await task(base, signal);
      } finally {
        loadedModel.release();
      }
    });
  }

  /** `extendedTable` holds the documents to add, after those of the analysis. */
  #refine(
    refinement: Refinement,
    extendedTable?: TableVersion,
    addTopics?: RefineOptions["addTopics"],
  ): Promise<HistoryEntry | undefined> {
    return this.#runOnBase("refine", async (base, signal) => {
      const firstRow = base.tableVersion.table.length;
      const rows = Array.from(
        { length: refinement.addedDocumentCount },
        (_, index) => firstRow + index,
      );
      const options = {
        ...toRefineOptions(refinement),
        addDocuments: extendedTable?.table.documents(rows),
        addTopics,
        signal,
      };
      if (extendedTable || addTopics?.some(({ description }) => description))
        await this.encoders.attachEncoder(base.analysis, signal);
      const result = await base.analysis.refine(options);
      // The cache covers the extended table only if it covered the rows before the added ones.
      if (
        extendedTable &&
        this.data.encoderCache?.documentsKey === getDocumentsKey(base.tableVersion)
      )
        await this.#saveEncoderCache(result.encoder, extendedTable);
      return this.#commit(result, signal, () => ({
        ...draftRefinement(this.data, base, refinement, result),
        tableVersion: extendedTable ?? base.tableVersion,
      }));
    });
  }

  /**
   * Appends `analysis` to the history, and takes ownership of it. It is serialized first, so an
   * entry never depends on the engine.
   */
  async #commit(
    analysis: Analysis,
    signal: AbortSignal,
    createDraft: (loadedModel: LoadedModel) => EntryDraft | Promise<EntryDraft>,
  ): Promise<HistoryEntry> {
    const loadedModel = await LoadedModel.create(analysis, analysis);
    try {
      signal.throwIfAborted();
      const bytes = await copyToBlob(await analysis.saveAnalysis());
      const draft = await createDraft(loadedModel);
      const { lineage, tableVersion, appliedCorrectionCount = 0, ...fields } = draft;
      signal.throwIfAborted();
      const { history, labels, tableVersion: latest } = this.data;
      const id = createId();
      const entry: HistoryEntry = {
        reassignedDocuments: [],
        ...fields,
        id,
        previousId: history.currentId,
        createdAt: Date.now(),
        bytes,
        // The date or group role may have changed while the job ran.
        tableVersion:
          tableVersion && latest && hasSameDocuments(tableVersion, latest) ? latest : tableVersion,
        topics: identifyTopics(id, loadedModel.topics, lineage),
      };
      const previous = this.currentEntry;
      if (previous && hasCommonTopic(previous.topics, entry.topics)) {
        entry.corrections = transferCorrections(previous, appliedCorrectionCount, entry);
        entry.accuracyCheck = previous.accuracyCheck;
      }
      // A batch joins the table only together with the analysis.
      const isTableExtended =
        latest &&
        latest.id === previous?.tableVersion?.id &&
        tableVersion?.prefixIds.includes(latest.id);
      this.#switchEntry(entry, loadedModel, {
        history: appendEntry(history, entry, labels),
        ...(isTableExtended && { tableVersion }),
      });
      return entry;
    } finally {
      loadedModel.release();
    }
  }

  async #restore(id: string, table: TableVersion | undefined): Promise<HistoryEntry | undefined> {
    const target = findEntry(this.data.history, id);
    if (!target) return undefined;
    this.jobs.cancel(MODEL_JOB_KINDS);
    const initialTableId = this.data.tableVersion?.id;
    const source = this.currentEntry;
    // Undo keeps the corrections that were made since the undone change.
    const startIndex = source?.previousId === id ? 0 : (source?.corrections?.length ?? 0);
    return this.runJob("restore", async (signal) => {
      const loadedModel = await LoadedModel.load(this.#engine, target);
      try {
        signal.throwIfAborted();
        const { history, tableVersion: latest } = this.data;
        const entry = findEntry(history, id);
        if (!entry) return undefined;
        const followsHistory =
          latest?.id === this.currentEntry?.tableVersion?.id &&
          latest?.id !== entry.tableVersion?.id;
        const requested = latest?.id === initialTableId ? table : undefined;
        const transferred = transferCorrections(this.currentEntry ?? entry, startIndex, entry);
        const corrections = compactCorrections([...(entry.corrections ?? []), ...transferred]);
        const entries = history.entries.map((other) =>
          other === entry && transferred.length > 0 ? { ...entry, corrections } : other,
        );
        this.#switchEntry(entry, loadedModel, {
          history: { entries, currentId: id },
          tableVersion: requested ?? (followsHistory ? entry.tableVersion : latest),
        });
        return entry;
      } finally {
        loadedModel.release();
      }
    });
  }

  #switchEntry(entry: HistoryEntry, loadedModel: LoadedModel, change: Partial<ProjectData>): void {
    const { loadedModel: previous, training } = this.state;
    // Continuing the training would discard this entry's operation.
    if (training?.status === "stopped" || training?.status === "finished") this.#discardTraining();
    const edited = switchEdits(this.data, this.currentEntry?.edits ?? NO_EDITS, entry.edits);
    this.#update(
      { ...edited, ...change },
      { loadedModel: loadedModel.retain(), correctionError: undefined },
    );
    previous?.release();
    void this.applyCorrections();
  }
}
