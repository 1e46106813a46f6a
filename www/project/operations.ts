// The operations that produce an analysis. They are plain data, which JSON can serialize.
import type { CorpusSettings, CorpusSummary, ModelSummary, TrainingRecord } from "polytopic";
import type { TrainingSettings } from "./settings.js";

/** The result of a training, recorded before any refinement changes the model's summary. */
export interface TrainingOutcome {
  topicCount: number;
  /** Undefined if release 0.1.0, which did not record it, stored the project. */
  fit?: { record: TrainingRecord; alpha: number[]; eta: number[] } | undefined;
}

export interface TrainOperation {
  type: "train";
  release: string;
  settings: TrainingSettings;
  corpusSummary: CorpusSummary;
  corpusSettings: CorpusSettings;
  /** The labels of the seed categories that the corpus says too little about. */
  unsupportedCategories?: string[] | undefined;
  /** Undefined if release 0.1.0, which did not record them, stored the project. */
  seededTopics?: { label: string; wordCount: number }[] | undefined;
  /** The project's category for each of the model's. Undefined if a recipe gave the seeds. */
  categoryKeys?: string[] | undefined;
  outcome: TrainingOutcome;
}

/** Continues a training that was stopped. */
export interface ResumeOperation {
  type: "resume";
  outcome: TrainingOutcome;
}

export interface TopicSeed {
  topic: number;
  word: string;
  language?: string | undefined;
}

export interface Correction {
  document: number;
  /** The ids of the document's topics, which may be none. Null withdraws its correction. */
  topic: number[] | null;
}

/** A topic that the user started. Its name and its description are not recorded here. */
export interface AddedTopic {
  /** The rows that the user chose, which count as corrections. */
  examples: number[];
  /** What found its other documents: a description, or a proposal for a batch. */
  origin?: "description" | "proposal" | undefined;
}

/** Changes an analysis. The topics keep their ids. */
export interface RefineOperation {
  type: "refine";
  removeWords: string[];
  seeds: TopicSeed[];
  /** The ids of the topics that become one, with the first id. Empty if there is no merge. */
  merge: number[];
  split?: { topic: number; into: number }[] | undefined;
  addTopics?: AddedTopic[] | undefined;
  addedDocumentCount: number;
  /** Whether all topics and all rows were fitted again. */
  refit: boolean;
  /** The number of passes, if it was not the library's default. */
  passes?: number | undefined;
  /** The number of topics afterwards. */
  topicCount: number;
}

export type Operation =
  | TrainOperation
  | ResumeOperation
  | RefineOperation
  | { type: "check-stability"; starts: number }
  | { type: "correct"; corrections: Correction[] }
  /** Groups topics into a theme, or takes them out of theirs. */
  | { type: "group"; topics: number[]; isRemoval: boolean }
  | { type: "open-model" }
  /** Follows the operations that a recipe repeated, with the library's messages on differences. */
  | { type: "replay"; differences: string[] };

export type Refinement = Omit<RefineOperation, "type" | "topicCount">;

export const EMPTY_REFINEMENT: Refinement = {
  removeWords: [],
  seeds: [],
  merge: [],
  addedDocumentCount: 0,
  refit: false,
};

/** Whether the refinement does more than train on. */
export function hasChanges(refinement: Refinement): boolean {
  const { removeWords, seeds, merge, split = [], addTopics = [], addedDocumentCount } = refinement;
  return [removeWords, seeds, merge, split, addTopics].flat().length + addedDocumentCount > 0;
}

export function getTrainingOutcome({
  topics,
  training,
  alpha,
  eta,
}: ModelSummary): TrainingOutcome {
  return { topicCount: topics, fit: { record: training, alpha, eta } };
}

/** Converts to the options of `Analysis.refine`, except for the added documents and topics. */
export function toRefineOptions({ removeWords, seeds, merge, split, refit, passes }: Refinement) {
  return {
    split,
    removeWords,
    seedWords: seeds.map(({ topic, word, language }) => ({
      topic: merge.includes(topic) ? merge[0] : topic,
      words: language ? { [language]: [word] } : [word],
    })),
    merge: merge.length > 0 ? [merge] : [],
    refit,
    passes,
  };
}
