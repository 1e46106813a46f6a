// Version 1 of a stored project, which release 0.1.0 wrote, and its migration to version 2.
import type { ColumnRoles, CorpusOptions, CorpusSettings, CorpusSummary } from "polytopic";
import {
  getSectionName,
  type StoredEntry,
  type StoredOperation,
  type StoredProject,
  type StoredRefinement,
  type StoredSettings,
  type StoredState,
} from "./schema-v2.js";

const RELEASE_V1 = "0.1.0";
const ENTRY_ID = "version-1";

export interface StateV1 {
  name: string;
  credit?: string;
  documents: number;
  roles: ColumnRoles;
  options: CorpusOptions;
  seeds: { key: string; label: string; lists: Record<string, string[]>; exclude: string[] }[];
  settings: StoredSettings;
  trained?: {
    roles: ColumnRoles;
    provenance: ProvenanceV1;
    labels: [topicId: number, label: string | null][];
  };
}

interface ProvenanceV1 {
  /** The time of the training, in milliseconds since 1970. */
  run: string;
  corpus: CorpusSummary;
  preparation: CorpusSettings;
  settings: StoredSettings;
  heldOut?: { perplexity: number; documents: number };
  /** An English description of each refinement. */
  steps: string[];
  removedWords?: string[];
  stabilityStarts?: number;
}

/** The parts are `table`, `analysis`, and `trainedTable` if the table changed after training. */
export function migrateV1(state: StateV1, parts: Record<string, Blob>): StoredProject {
  const { table, analysis, trainedTable } = parts;
  const sections = [
    [getSectionName("table", "table"), table],
    [getSectionName("table", "trainedTable"), trainedTable],
    [getSectionName("analysis", ENTRY_ID), analysis],
  ].filter(([, section]) => section);
  return {
    release: RELEASE_V1,
    state: migrateStateV1(state, trainedTable !== undefined),
    sections: Object.fromEntries(sections),
  };
}

export function migrateStateV1(state: StateV1, hasTrainedTable: boolean): StoredState {
  const { name, credit, roles, documents, settings, trained } = state;
  const { stopWords, ...corpusOptions } = state.options;
  const hasStopLists = typeof stopWords === "object" && !Array.isArray(stopWords);
  const entry = trained && migrateTraining(trained, hasTrainedTable ? "trainedTable" : "table");
  const labels = (trained?.labels ?? []).filter(([, label]) => label !== null);
  return {
    name,
    credit,
    table: { id: "table", prefixIds: [], roles, documentCount: documents },
    corpusOptions: hasStopLists ? corpusOptions : state.options,
    stopLists: hasStopLists ? stopWords : {},
    removedWords: entry?.edits.removedWords ?? [],
    categories: state.seeds.map(({ key, label, lists, exclude }) => ({
      key,
      label,
      patterns: lists,
      excludedMatches: { "": exclude },
    })),
    settings,
    entries: entry ? [entry] : [],
    currentEntryId: entry?.id,
    labels: Object.fromEntries(labels.map(([id, label]) => [`${ENTRY_ID}:${id}`, label ?? ""])),
    pendingChanges: { removeWords: [], seeds: [], mergeKeys: [] },
    excludedWords: [],
    keepRareWords: false,
    viewState: {},
  };
}

function migrateTraining(trained: NonNullable<StateV1["trained"]>, tableId: string): StoredEntry {
  const { roles, labels, provenance } = trained;
  const { corpus, heldOut, stabilityStarts, removedWords = [] } = provenance;
  const unassignedWords = [...removedWords];
  const refinements = provenance.steps.map((step) => parseStep(step, unassignedWords));
  let topicCount = labels.length;
  for (const refinement of refinements.toReversed()) {
    refinement.topicCount = topicCount;
    topicCount += Math.max(0, refinement.merge.length - 1);
  }
  const operations: StoredOperation[] = [
    {
      type: "train",
      release: RELEASE_V1,
      settings: provenance.settings,
      corpusSummary: corpus,
      corpusSettings: provenance.preparation,
      outcome: { topicCount },
    },
    ...refinements,
  ];
  if (stabilityStarts) operations.push({ type: "check-stability", starts: stabilityStarts });
  const documentCount = refinements.reduce(
    (sum, { addedDocumentCount }) => sum + addedDocumentCount,
    corpus.documents,
  );
  return {
    id: ENTRY_ID,
    createdAt: Number(provenance.run),
    operations,
    table: { id: tableId, prefixIds: [], roles, documentCount },
    topics: labels.map(([id]) => ({ id, key: `${ENTRY_ID}:${id}` })),
    edits: { removedWords, seeds: [] },
    reassignedDocuments: [],
    heldOutScore: heldOut && { perplexity: heldOut.perplexity, documentCount: heldOut.documents },
  };
}

/**
 * Parses a step such as `removing 1 word, seeding topic 2 with “tax” and merging topics 4 and 3`.
 * It takes the step's removed words from the front of `removedWords`. Every step was a re-fit.
 */
function parseStep(step: string, removedWords: string[]): StoredRefinement {
  const parseCount = (pattern: RegExp) => Number(pattern.exec(step)?.[1]?.replaceAll(",", "") ?? 0);
  const mergedNumbers = /merging topics ([\d, and]+)$/.exec(step)?.[1]?.match(/\d+/g) ?? [];
  return {
    type: "refine",
    removeWords: removedWords.splice(0, parseCount(/^removing ([\d,]+) word/)),
    seeds: Array.from(step.matchAll(/seeding topic (\d+) with “(.*?)”/g), ([, number, word]) => ({
      topic: Number(number) - 1,
      word: word as string,
    })),
    merge: mergedNumbers.map((number) => Number(number) - 1),
    addedDocumentCount: parseCount(/^adding ([\d,]+) document/),
    refit: true,
    topicCount: 0,
  };
}
