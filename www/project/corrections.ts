// The user's corrections of documents' codes. An entry logs those that were made after its analysis
// was serialized, so a keystroke stores a few bytes, and adds no entry to the history.
import type { Accuracy, AccuracySample } from "polytopic";
import { findSuccessor, type TopicIdentity } from "./labels.js";
import type { Correction, Operation } from "./operations.js";
import type { TableVersion } from "./table-version.js";

/** A random sample of the automatic codes, and the user's answers for it so far. */
export interface AccuracyCheck {
  sample: AccuracySample;
  answers: Correction[];
  /** Undefined until a coded document has been answered. */
  estimate?: Accuracy | undefined;
  /** The entry's number of operations, and of corrected documents, when the sample was drawn. */
  operationCount: number;
  correctedCount: number;
}

/** The part of a history entry that concerns corrections. */
export interface CorrectionState {
  operations: Operation[];
  topics: TopicIdentity[];
  tableVersion: TableVersion | undefined;
  /** Not in the entry's bytes. While the entry is current it only grows, by withdrawals too. */
  corrections?: Correction[] | undefined;
  accuracyCheck?: AccuracyCheck | undefined;
}

/** Returns the last item for each document. */
export function compactCorrections(corrections: readonly Correction[]): Correction[] {
  return [...new Map(corrections.map((item) => [item.document, item])).values()];
}

/** Counts the documents whose code is the user's, the examples of added topics included. */
export function countCorrectedDocuments({
  operations,
  corrections = [],
}: Pick<CorrectionState, "operations" | "corrections">): number {
  const earlier = operations.flatMap((operation) => {
    if (operation.type === "correct") return operation.corrections;
    const addedTopics = operation.type === "refine" ? (operation.addTopics ?? []) : [];
    return addedTopics.flatMap(({ examples }) =>
      examples.map((document): Correction => ({ document, topic: [] })),
    );
  });
  return compactCorrections([...earlier, ...corrections]).filter(({ topic }) => topic).length;
}

export function hasCommonTopic(first: TopicIdentity[], second: TopicIdentity[]): boolean {
  return first.some(({ key }) => findSuccessor(second, key));
}

/**
 * Returns the corrections of `source` from `startIndex` on, with the topic ids of `target`. It omits
 * those whose document or topics `target` lacks, which is all of them for another training.
 */
export function transferCorrections(
  source: CorrectionState,
  startIndex: number,
  target: CorrectionState,
): Correction[] {
  if (!hasCommonTopic(source.topics, target.topics)) return [];
  const targetIds = new Map(
    source.topics.map(({ id, key }) => [id, findSuccessor(target.topics, key)?.id]),
  );
  return compactCorrections(source.corrections?.slice(startIndex) ?? []).flatMap(
    ({ document, topic }): Correction[] => {
      if (document >= (target.tableVersion?.table.length ?? 0)) return [];
      if (!topic) return [{ document, topic }];
      const ids = topic.map((id) => targetIds.get(id));
      return ids.every((id) => id !== undefined) ? [{ document, topic: [...new Set(ids)] }] : [];
    },
  );
}

/** Whether the topics have changed since the sample was drawn, so that it takes no more answers. */
export function hasChangedSinceCheck(operations: Operation[], check: AccuracyCheck): boolean {
  return operations
    .slice(check.operationCount)
    .some(({ type }) => type === "refine" || type === "resume");
}

/** Whether anything but the check's own answers has changed the codes since its sample was drawn. */
export function isCheckOutdated(state: CorrectionState): boolean {
  const { accuracyCheck: check, operations } = state;
  if (!check) return false;
  const expectedCount = check.correctedCount + check.answers.length;
  return (
    hasChangedSinceCheck(operations, check) || countCorrectedDocuments(state) !== expectedCount
  );
}
