// Version 2 of a stored project, in a file and in the browser. These types are frozen: a change of
// the live types that makes them incompatible needs a conversion, or a new version. The records of
// the library's public API are stored as they are.
import type {
  Accuracy,
  AccuracySample,
  ColumnRoles,
  CorpusOptions,
  CorpusSettings,
  CorpusSummary,
  CountScore,
  TrainingRecord,
} from "polytopic";

export const FORMAT_VERSION = 2;

/** A reader ignores sections with tags that it does not know. */
export interface StoredProject {
  /** The release that wrote it. */
  release: string;
  state: StoredState;
  /** By name, which is `TAG/ID`. The content for a name never changes. */
  sections: Record<string, Blob>;
}

export function getSectionName(tag: "table" | "analysis" | "embeddings", id: string): string {
  return `${tag}/${id}`;
}

export interface StoredState {
  name: string;
  credit?: string | undefined;
  table?: StoredTable | undefined;
  corpusOptions: CorpusOptions;
  stopLists: WordLists;
  removedWords: string[];
  categories: StoredCategory[];
  settings: StoredSettings;
  entries: StoredEntry[];
  currentEntryId?: string | undefined;
  labels: Record<string, string>;
  pendingChanges: {
    removeWords: string[];
    seeds: { topicKey: string; word: string; language?: string | undefined }[];
    mergeKeys: string[];
  };
  batches?:
    | { name: string; table: StoredTable; inclusions: { tableId: string; firstRow: number }[] }[]
    | undefined;
  excludedWords: string[];
  keepRareWords: boolean;
  comparison?: { corpusKey: string; scores: CountScore[] } | undefined;
  /** What `Encoder.saveCache` wrote is in the section `embeddings/ID`. */
  encoderCache?:
    { id: string; encoder: "english" | "multilingual"; documentsKey: string } | undefined;
  viewState: Record<string, unknown>;
}

type WordLists = Record<string, string[]>;

interface StoredCategory {
  key: string;
  label: string;
  patterns: WordLists;
  excludedMatches: WordLists;
  decisions?: (StoredWord & { isAccepted: boolean })[] | undefined;
  joinedName?: string | undefined;
}

interface StoredWord {
  word: string;
  language?: string | undefined;
  forms: string[];
}

/** The cells are in the section `table/ID`. */
export interface StoredTable {
  id: string;
  prefixIds: string[];
  roles: ColumnRoles;
  documentCount: number;
}

type NumericSetting = "starts" | "randomSeed" | "maxPasses" | "alpha" | "eta" | "seedStrength";

export interface StoredSettings extends Record<NumericSetting, number | null> {
  topics: number;
  automatic: boolean;
  learnEta: boolean;
  learnAlpha: "asymmetric" | "symmetric" | "fixed";
  combineStarts: "consensus" | "best";
  method: "collapsed" | "mean-field";
  encoderMode?: "auto" | "on" | "off" | undefined;
  prevalence?: string | undefined;
  correlated?: boolean | undefined;
}

/** The analysis, or the model if there is no table, is in the section `analysis/ID`. */
export interface StoredEntry {
  id: string;
  previousId?: string | undefined;
  createdAt: number;
  operations: StoredOperation[];
  table?: StoredTable | undefined;
  topics: StoredTopic[];
  edits: {
    removedWords: string[];
    seeds: { categoryKey: string; label: string; language: string; word: string }[];
  };
  reassignedDocuments: [document: number, from: number, to: number][];
  /** To be assigned, in this order, to the analysis in the section. */
  corrections?: StoredCorrection[] | undefined;
  accuracyCheck?: StoredAccuracyCheck | undefined;
  heldOutScore?: { perplexity: number; documentCount: number } | undefined;
  expansion?:
    { starts: number; words: (StoredWord & { score: number; stability: number })[][] } | undefined;
}

interface StoredCorrection {
  document: number;
  topic: number[] | null;
}

interface StoredAccuracyCheck {
  sample: AccuracySample;
  answers: StoredCorrection[];
  estimate?: Accuracy | undefined;
  operationCount: number;
  correctedCount: number;
}

interface StoredTopic {
  theme?: string | undefined;
  id: number;
  key: string;
  initialLabel?: string | undefined;
  mergedTopics?: StoredTopic[] | undefined;
}

interface StoredOutcome {
  topicCount: number;
  fit?: { record: TrainingRecord; alpha: number[]; eta: number[] } | undefined;
}

export interface StoredRefinement {
  type: "refine";
  topicCount: number;
  refit: boolean;
  passes?: number | undefined;
  addedDocumentCount: number;
  merge: number[];
  split?: { topic: number; into: number }[] | undefined;
  addTopics?: { examples: number[]; origin?: "description" | "proposal" | undefined }[] | undefined;
  seeds: { topic: number; word: string; language?: string | undefined }[];
  removeWords: string[];
}

export type StoredOperation =
  | {
      type: "train";
      release: string;
      settings: StoredSettings;
      corpusSummary: CorpusSummary;
      corpusSettings: CorpusSettings;
      unsupportedCategories?: string[] | undefined;
      seededTopics?: { label: string; wordCount: number }[] | undefined;
      categoryKeys?: string[] | undefined;
      outcome: StoredOutcome;
    }
  | { type: "resume"; outcome: StoredOutcome }
  | StoredRefinement
  | { type: "check-stability"; starts: number }
  | { type: "correct"; corrections: StoredCorrection[] }
  | { type: "group"; topics: number[]; isRemoval: boolean }
  | { type: "open-model" }
  | { type: "replay"; differences: string[] };
