// Determines which earlier topic each topic of a new analysis continues.
import type { Model, TopicDescription } from "polytopic";
import { createTopicIdentity, mergeTopicIdentities, type TopicIdentity } from "./labels.js";

/** The earlier identity of each topic id of a new analysis. A new topic is absent. */
export type TopicLineage = Map<number, TopicIdentity>;

/** Below this cosine two matched topics are about different subjects, and share no label. */
const MIN_MATCH_SIMILARITY = 0.5;

/** For operations that preserve topic ids. `merge` lists the ids that became its first id. */
export function traceById(topics: TopicIdentity[], merge: number[] = []): TopicLineage {
  const lineage = new Map(topics.map((topic) => [topic.id, topic]));
  if (merge.length > 0) {
    const merged = mergeTopicIdentities(merge.map((id) => lineage.get(id) as TopicIdentity));
    for (const id of merge) lineage.delete(id);
    lineage.set(merged.id, merged);
  }
  return lineage;
}

/** For a resumed training, whose result may come from another restart or another topic count. */
export async function traceBySimilarity(
  topics: TopicIdentity[],
  previousModel: Model,
  model: Model,
): Promise<TopicLineage> {
  const previous = traceById(topics);
  const lineage: TopicLineage = new Map();
  // A category's label comes from the new model, which may have found the category unsupported.
  const labelledTopics = (await model.topics({ words: 1 })).filter(({ labelled }) => labelled);
  const getInitialLabel = (id: number) => labelledTopics.find((topic) => topic.id === id)?.label;
  for (const { topic, match, similarity } of await previousModel.matchTopics(model)) {
    if (match !== undefined && similarity >= MIN_MATCH_SIMILARITY)
      lineage.set(match, {
        ...(previous.get(topic) as TopicIdentity),
        initialLabel: getInitialLabel(match),
      });
  }
  return lineage;
}

export function identifyTopics(
  entryId: string,
  topics: TopicDescription[],
  lineage: TopicLineage = new Map(),
): TopicIdentity[] {
  return topics.map(({ id, label, labelled, theme }) => ({
    ...(lineage.get(id) ?? {
      ...createTopicIdentity(entryId, id, labelled ? label : undefined),
      theme,
    }),
    id,
  }));
}
