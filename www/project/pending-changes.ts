// The changes that wait for Apply. They refer to topics by key, so they never reach other topics.
import type { TopicIdentity } from "./labels.js";
import { EMPTY_REFINEMENT, type Refinement } from "./operations.js";

export interface PendingSeed {
  topicKey: string;
  word: string;
  language?: string | undefined;
}

export interface PendingChanges {
  removeWords: string[];
  seeds: PendingSeed[];
  /** The topics that are ticked for merging into one. */
  mergeKeys: string[];
}

export const NO_CHANGES: PendingChanges = { removeWords: [], seeds: [], mergeKeys: [] };

/** Returns the changes that apply to `topics`. The others apply again after an undo. */
export function selectChanges(changes: PendingChanges, topics: TopicIdentity[]): PendingChanges {
  const keys = new Set(topics.map(({ key }) => key));
  return {
    removeWords: changes.removeWords,
    seeds: changes.seeds.filter(({ topicKey }) => keys.has(topicKey)),
    mergeKeys: changes.mergeKeys.filter((key) => keys.has(key)),
  };
}

/** `changes` must be the result of `selectChanges` for the same `topics`. */
export function toRefinement(changes: PendingChanges, topics: TopicIdentity[]): Refinement {
  const ids = new Map(topics.map(({ key, id }) => [key, id]));
  const getId = (key: string) => ids.get(key) as number;
  const { removeWords, seeds, mergeKeys } = changes;
  return {
    ...EMPTY_REFINEMENT,
    removeWords,
    seeds: seeds.map(({ topicKey, ...seed }) => ({ ...seed, topic: getId(topicKey) })),
    merge: mergeKeys.length > 1 ? mergeKeys.map(getId) : [],
    refit: seeds.length > 0,
  };
}
