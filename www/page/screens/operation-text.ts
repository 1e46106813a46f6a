// Describes operations in plain English, without any word from the documents.
import { formatList, pluralize } from "../../components/format.js";
import type { AddedTopic, Operation, RefineOperation } from "../../project/operations.js";

const formatTopics = (ids: number[]) =>
  `${ids.length > 1 ? "topics" : "topic"} ${formatList(ids.map((id) => String(id + 1)))}`;

function describeAddedTopic({ examples, origin }: AddedTopic): string {
  const sources = [
    origin === "description" && "a description",
    origin === "proposal" && "documents that fitted no topic",
    examples.length > 0 && pluralize(examples.length, "example document"),
  ].filter((source) => source !== false);
  return `starting a topic from ${formatList(sources) || "documents that matched it"}`;
}

/** Returns a gerund phrase, such as "removing 2 words and merging topics 1 and 3". */
export function describeRefinement(operation: RefineOperation): string {
  const {
    removeWords,
    seeds,
    merge,
    split = [],
    addTopics = [],
    addedDocumentCount,
    passes,
  } = operation;
  const seededIds = [...new Set(seeds.map(({ topic }) => topic))];
  const steps = [
    removeWords.length > 0 && `removing ${pluralize(removeWords.length, "word")}`,
    seeds.length > 0 &&
      `seeding ${formatTopics(seededIds)} with ${pluralize(seeds.length, "word")}`,
    merge.length > 0 && `merging ${formatTopics(merge)}`,
    addedDocumentCount > 0 && `adding ${pluralize(addedDocumentCount, "document")}`,
    ...split.map(({ topic, into }) => `splitting ${formatTopics([topic])} into ${into}`),
    ...addTopics.map(describeAddedTopic),
  ].filter((step) => step !== false);
  if (steps.length > 0) return formatList(steps);
  return passes === undefined
    ? "re-fitting the topics to all documents"
    : `training for up to ${pluralize(passes, "further pass", "further passes")}`;
}

export function describeOperation(operation: Operation): string {
  switch (operation.type) {
    case "train":
      return "Training";
    case "resume":
      return "Continuing the training";
    case "refine":
      return describeRefinement(operation).replace(/^./, (character) => character.toUpperCase());
    case "check-stability":
      return "Checking stability";
    case "correct":
      return "Correcting documents";
    case "group":
      return `${operation.isRemoval ? "Ungrouping" : "Grouping"} ${formatTopics(operation.topics)}`;
    case "open-model":
      return "Opening the model";
    case "replay":
      return "Repeating a recipe";
  }
}
