import type { CorpusOptions, FileInput, ReadTableOptions } from "polytopic";
import { createContext, untrack } from "svelte";
import { planEncoding } from "../project/encoder-plan.js";
import { getCurrentEntry } from "../project/history.js";
import { resolveLabel } from "../project/labels.js";
import type { ProjectData } from "../project/project-data.js";
import { MODEL_JOB_KINDS, type Project } from "../project/project.js";
import { createRedactor } from "../project/redaction.js";
import type { Category } from "../project/seed-categories.js";
import type { TrainingSettings } from "../project/settings.js";
import type { TableVersion } from "../project/table-version.js";
import { DocumentTable } from "../views/document-table.js";
import { DEFAULT_VIEW_STATE, type ViewState } from "../views/view-state.js";
import { createAnalysisSource } from "./analysis-source.js";
import { createComparisonExports } from "./comparison-exports.js";
import { createReactiveRecord } from "./reactive-record.js";

/** The views' selections, and those of the page's own screens. */
interface PageViewState extends ViewState {
  dataTab: "table" | "vocabulary" | "preparation";
  /** The language of the corpus whose vocabulary, stop list or dictionary is being edited. */
  corpusLanguage?: string | undefined;
  comparisonCounts: string;
  reportHasQuotations: boolean;
  reportHasTrends: boolean;
  exportsByPassage: boolean;
  dictionaryWordCount: number;
  codesTab: "table" | "review";
  /** The id of the batch that is counted, or "all". By default, the documents of the training. */
  codesScope?: string | undefined;
  crosstabColumn?: string | undefined;
  crosstabHasQuotations: boolean;
  /** The rows that the review passed over, and the id of the first version of their table. */
  skippedRows?: { tableId: string; rows: number[] } | undefined;
  /** The history entry whose notice was dismissed. */
  dismissedEntryId?: string | undefined;
}

const DEFAULT_PAGE_VIEW_STATE: PageViewState = {
  ...DEFAULT_VIEW_STATE,
  dataTab: "table",
  comparisonCounts: "10, 20, 40",
  reportHasQuotations: false,
  reportHasTrends: false,
  exportsByPassage: false,
  dictionaryWordCount: 20,
  codesTab: "table",
  crosstabHasQuotations: true,
};

/** The reactive view of one open project. A screen holds one session for its whole life. */
export class Session {
  readonly project: Project;
  readonly data: Readonly<ProjectData>;
  readonly state: Project["state"];
  readonly corpusState: Project["corpusCache"]["state"];
  readonly encoderState: Project["encoders"]["state"];
  readonly jobState: Project["jobs"]["state"];
  /** An assignment to a property of these two changes the project. */
  readonly settings: TrainingSettings;
  readonly view: PageViewState;

  /** The files that a table version was read from, for reading them with other options. */
  sourceFiles = $state.raw<{ tableId: string; files: FileInput[]; options: ReadTableOptions }>();
  /** The table versions before and after the last addition of documents, for undoing it. */
  lastAddition = $state.raw<{ before: TableVersion; afterId: string }>();
  /** The categories that were removed last, for undoing it. */
  removedCategories = $state.raw<Category[]>([]);

  constructor(project: Project) {
    this.project = project;
    this.data = createReactiveRecord(project, () => project.data);
    this.state = createReactiveRecord(project, () => project.state);
    this.corpusState = createReactiveRecord(project.corpusCache, () => project.corpusCache.state);
    this.encoderState = createReactiveRecord(project.encoders, () => project.encoders.state);
    this.jobState = createReactiveRecord(project.jobs, () => project.jobs.state);
    this.settings = createReactiveRecord(
      project,
      () => project.data.settings,
      (change) => project.edit({ settings: { ...project.data.settings, ...change } }),
    );
    this.view = createReactiveRecord(
      project,
      () => ({ ...DEFAULT_PAGE_VIEW_STATE, ...project.data.viewState }),
      (change) => project.updateViewState(change),
    );
  }

  readonly table = $derived.by(() => this.data.tableVersion?.table);
  readonly corpus = $derived.by(() => this.corpusState.corpus);
  /** Empty unless the corpus is aligned. */
  readonly corpusLanguages = $derived(
    this.corpus?.summary.aligned ? this.corpus.summary.languages : [],
  );
  readonly corpusLanguage = $derived.by(
    () =>
      this.corpusLanguages.find((language) => language === this.view.corpusLanguage) ??
      this.corpusLanguages[0],
  );
  /** Undefined until there is a corpus. */
  readonly encoderPlan = $derived.by(
    () =>
      this.table &&
      this.corpus &&
      planEncoding(this.table, this.corpus.summary, this.settings.encoderMode),
  );
  readonly entry = $derived.by(() => getCurrentEntry(this.data.history));
  readonly isModelBusy = $derived.by(() =>
    this.jobState.jobs.some(({ kind }) => MODEL_JOB_KINDS.some((other) => other === kind)),
  );
  readonly isTraining = $derived.by(() => this.jobState.jobs.some(({ kind }) => kind === "train"));
  readonly redact = $derived.by(() => createRedactor(this.data.excludedWords));
  /** The library's options for an export without raw text. */
  readonly sharingOptions = $derived.by(() => ({
    withoutWords: this.data.excludedWords,
    keepRareWords: this.data.keepRareWords,
  }));

  readonly #analysisTable = $derived(this.entry?.tableVersion?.table);
  readonly #documentTable = $derived(
    this.#analysisTable && new DocumentTable(this.#analysisTable, () => this.view.citationColumns),
  );
  readonly #labelsById = $derived.by(() =>
    Object.fromEntries(
      this.entry?.topics.map((topic) => [topic.id, resolveLabel(topic, this.data.labels)]) ?? [],
    ),
  );

  readonly source = $derived.by(() => {
    // The loaded model changes with the entry's topics. Other changes of the entry do not matter.
    const [entry, { loadedModel }] = [untrack(() => this.entry), this.state];
    if (!entry || !loadedModel) return undefined;
    return createAnalysisSource({
      id: entry.id,
      loadedModel,
      identities: entry.topics,
      attachEncoder: () => this.project.encoders.attachEncoder(loadedModel.model),
      table: this.#documentTable,
      getLabel: (topicId) => this.#labelsById[topicId] ?? "",
      getTheme: (topicId) => this.entry?.topics.find(({ id }) => id === topicId)?.theme,
      exportLanguageTable: (format, options) =>
        this.project.runWithModel("export", async ({ model }, _entry, signal) =>
          model.export(format, { ...options, ...this.sharingOptions, signal }),
        ),
      comparisonExports: createComparisonExports(this.project, () => this.sharingOptions),
    });
  });

  updateCorpusOptions(change: CorpusOptions): void {
    this.project.edit({ corpusOptions: { ...this.data.corpusOptions, ...change } });
  }
}

export const [getSession, setSession] = createContext<Session>();
