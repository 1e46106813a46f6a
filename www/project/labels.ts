// Labels are stored outside the analyses, by topic key, so no job can overwrite or misplace them.

/**
 * Identifies a topic across the analyses of a history. A topic id is not sufficient: each training
 * reuses the ids, and so do two refinements of the same analysis.
 */
export interface TopicIdentity {
  /** The topic's id in one analysis. */
  id: number;
  /** `ENTRY_ID:TOPIC_ID` of the operation that created the topic, joined by "+" after a merge. */
  key: string;
  /** The label that the topic was created with, from a seed category or a model file. */
  initialLabel?: string | undefined;
  /** The topics that were merged into this one. */
  mergedTopics?: TopicIdentity[] | undefined;
  /** The name of the theme that the topic is grouped into. */
  theme?: string | undefined;
}

/** The labels that the user typed, by topic key. An empty string is a label that was cleared. */
export type Labels = Readonly<Record<string, string>>;

export function createTopicIdentity(
  entryId: string,
  id: number,
  initialLabel?: string,
): TopicIdentity {
  return { id, key: `${entryId}:${id}`, initialLabel };
}

/** The result has the id of the first topic. Its key does not depend on the order of merging. */
export function mergeTopicIdentities(mergedTopics: TopicIdentity[]): TopicIdentity {
  const keys = mergedTopics.flatMap(({ key }) => key.split("+"));
  const theme = mergedTopics.find((topic) => topic.theme)?.theme;
  return { id: mergedTopics[0]?.id ?? 0, key: keys.sort().join("+"), mergedTopics, theme };
}

/** Returns the topic that has `key`, or else the one that such a topic was merged into. */
export function findSuccessor(topics: TopicIdentity[], key: string): TopicIdentity | undefined {
  const parts = key.split("+");
  return topics.find((topic) => parts.every((part) => topic.key.split("+").includes(part)));
}

/** Returns "" for an unlabelled topic. A merged topic has its parts' labels until it is renamed. */
export function resolveLabel(topic: TopicIdentity, labels: Labels): string {
  const partLabels = (topic.mergedTopics ?? []).map((part) => resolveLabel(part, labels));
  return (
    labels[topic.key] ?? topic.initialLabel ?? [...new Set(partLabels)].filter(Boolean).join(" / ")
  );
}

/** Returns the keys of the typed labels that `resolveLabel` shows for `topics`. */
export function getVisibleLabelKeys(topics: TopicIdentity[], labels: Labels): string[] {
  return topics.flatMap(({ key, mergedTopics = [] }) => {
    if (labels[key] === undefined) return getVisibleLabelKeys(mergedTopics, labels);
    return labels[key] === "" ? [] : [key];
  });
}
