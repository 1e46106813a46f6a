import type { CorpusOptions, CountScore, EncoderName, Table } from "polytopic";
import type { Batch } from "./batches.js";
import type { History } from "./history.js";
import type { Labels } from "./labels.js";
import { NO_CHANGES, type PendingChanges } from "./pending-changes.js";
import { getSeedPhrases, type Category } from "./seed-categories.js";
import { getDefaultSettings, type TrainingSettings } from "./settings.js";
import {
  createTableVersion,
  getDocumentsKey,
  getTextRolesKey,
  type TableVersion,
} from "./table-version.js";

/** Everything in a project that is stored. It holds no engine handle. */
export interface ProjectData {
  name: string;
  /** The attribution of a sample. */
  credit: string | undefined;
  /** Undefined in a project that was opened from a model file. */
  tableVersion: TableVersion | undefined;
  /** `stopWords` is a boolean here. The edited lists are separate, so that they outlive it. */
  corpusOptions: CorpusOptions;
  /** The edited stop lists, by language. */
  stopLists: Record<string, string[]>;
  /** The words that refinements removed, which later trainings omit too. */
  removedWords: string[];
  categories: Category[];
  settings: TrainingSettings;
  history: History;
  labels: Labels;
  pendingChanges: PendingChanges;
  batches: Batch[];
  /** The words that exports without raw text omit. */
  excludedWords: string[];
  /** Whether those exports retain the words that occur in only one document. */
  keepRareWords: boolean;
  /** The last comparison of topic counts, and the `getComparisonKey` of the corpus that it scored. */
  comparison?: { corpusKey: string; scores: CountScore[] } | undefined;
  /** The embeddings of the last table that was encoded, so that a reload encodes no text again. */
  encoderCache?: SavedEncoderCache | undefined;
  /** The selections of the views, as JSON values. The project does not interpret them. */
  viewState: Readonly<Record<string, unknown>>;
}

export interface SavedEncoderCache {
  id: string;
  encoder: EncoderName;
  /** The `getDocumentsKey` of that table. */
  documentsKey: string;
  bytes: Blob;
}

export function createProjectData(name: string, table?: Table, credit?: string): ProjectData {
  return {
    name,
    credit,
    tableVersion: table && createTableVersion(table),
    corpusOptions: {},
    stopLists: {},
    removedWords: [],
    categories: [],
    settings: getDefaultSettings(table),
    history: { entries: [], currentId: undefined },
    labels: {},
    pendingChanges: NO_CHANGES,
    batches: [],
    excludedWords: [],
    keepRareWords: false,
    viewState: {},
  };
}

/** Returns the options of `createCorpus` for the next training. */
export function resolveCorpusOptions(data: ProjectData): CorpusOptions {
  const { corpusOptions, stopLists, removedWords, categories } = data;
  const { stopWords, extraStopWords = [], keepPhrases = [] } = corpusOptions;
  return {
    ...corpusOptions,
    stopWords: stopWords !== false && Object.keys(stopLists).length > 0 ? stopLists : stopWords,
    extraStopWords: [...new Set([...extraStopWords, ...removedWords])],
    keepPhrases: [...keepPhrases, ...getSeedPhrases(categories)],
  };
}

/** Returns a string that changes whenever the corpus of the next training does. */
export function getCorpusKey(data: ProjectData): string {
  const { tableVersion } = data;
  return JSON.stringify([
    tableVersion?.id,
    tableVersion && getTextRolesKey(tableVersion),
    resolveCorpusOptions(data),
  ]);
}

/** Returns whether the encoder `name` has nothing left to encode of the project's table. */
export function isEncoded({ encoderCache, tableVersion }: ProjectData, name: EncoderName): boolean {
  if (encoderCache?.encoder !== name || !tableVersion) return false;
  return encoderCache.documentsKey === getDocumentsKey(tableVersion);
}

/** Scores depend on the embeddings and the prior's structure, as well as on the words. */
export function getComparisonKey(data: ProjectData): string {
  const { encoderMode = "", prevalence = "", correlated } = data.settings;
  return getCorpusKey(data) + encoderMode + prevalence + (correlated ? "+" : "");
}

/** Returns no scores if the corpus has changed since the comparison. */
export function getComparisonScores(data: ProjectData): CountScore[] {
  return data.comparison?.corpusKey === getComparisonKey(data) ? data.comparison.scores : [];
}
