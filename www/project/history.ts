import type { Reassignment } from "polytopic";
import { countCorrectedDocuments, hasCommonTopic, type CorrectionState } from "./corrections.js";
import type { DictionaryExpansion } from "./dictionary-expansion.js";
import type { InheritedEdits } from "./inherited-edits.js";
import { getVisibleLabelKeys, type Labels, type TopicIdentity } from "./labels.js";
import type { Operation } from "./operations.js";
import type { TableVersion } from "./table-version.js";

/** An analysis, and the operations that produced it. */
export interface HistoryEntry extends CorrectionState {
  id: string;
  /** The entry that Undo returns to. */
  previousId: string | undefined;
  /** In milliseconds since 1970. */
  createdAt: number;
  /** From the training onwards. The last one produced this entry. */
  operations: Operation[];
  /** The output of `saveAnalysis()`, or a model file if there is no table. */
  bytes: Blob;
  /** The documents of the analysis. */
  tableVersion: TableVersion | undefined;
  /** In the order of the analysis. */
  topics: TopicIdentity[];
  edits: InheritedEdits;
  /** The earlier rows whose top topic the last operation changed. */
  reassignedDocuments: readonly Reassignment[];
  heldOutScore?: { perplexity: number; documentCount: number } | undefined;
  expansion?: DictionaryExpansion | undefined;
}

/** Undo does not delete an entry, so the entries form a tree. They are in order of creation. */
export interface History {
  entries: HistoryEntry[];
  currentId: string | undefined;
}

/** The number of entries that are retained besides the current one and the labelled ones. */
const MAX_UNLABELLED_ENTRIES = 8;

export function findEntry({ entries }: History, id: string | undefined): HistoryEntry | undefined {
  return entries.find((entry) => entry.id === id);
}

export function getCurrentEntry(history: History): HistoryEntry | undefined {
  return findEntry(history, history.currentId);
}

/** The successors of the removed entry then undo to its predecessor. */
export function removeEntry(history: History, { id, previousId }: HistoryEntry): History {
  const entries = history.entries
    .filter((entry) => entry.id !== id)
    .map((entry) => (entry.previousId === id ? { ...entry, previousId } : entry));
  return { ...history, entries };
}

/** Returns the entry with `id`, then the entries that repeated Undo reaches from it. */
export function getUndoChain(history: History, id: string | undefined): HistoryEntry[] {
  const entry = findEntry(history, id);
  return entry ? [entry, ...getUndoChain(history, entry.previousId)] : [];
}

function hasCodingWork(entry: HistoryEntry): boolean {
  return countCorrectedDocuments(entry) > 0 || entry.topics.some(({ theme }) => theme);
}

/**
 * Makes `entry` current, and removes the entries beyond the limit: undone ones first, and then the
 * oldest. An entry that is the only one to show a typed label is never removed, nor is the first
 * by that order that has the corrections or themes of a training.
 */
export function appendEntry(history: History, entry: HistoryEntry, labels: Labels): History {
  let result: History = { entries: [...history.entries, entry], currentId: entry.id };
  const byPriority = new Set([...getUndoChain(result, entry.id), ...history.entries.toReversed()]);
  const coveredKeys = new Set<string>();
  const codedEntries: HistoryEntry[] = [];
  let removableCount = 0;
  for (const candidate of byPriority) {
    const labelKeys = getVisibleLabelKeys(candidate.topics, labels);
    const isFirstCoded =
      hasCodingWork(candidate) &&
      !codedEntries.some(({ topics }) => hasCommonTopic(candidate.topics, topics));
    if (isFirstCoded) codedEntries.push(candidate);
    const isRequired =
      candidate === entry || isFirstCoded || labelKeys.some((key) => !coveredKeys.has(key));
    for (const key of labelKeys) coveredKeys.add(key);
    if (!isRequired && ++removableCount > MAX_UNLABELLED_ENTRIES)
      result = removeEntry(result, findEntry(result, candidate.id) as HistoryEntry);
  }
  return result;
}
