// Converts the coding options of `refine` to the form that the core validates and a recipe stores.
import { checkOptionNames, PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { checkList, createOptionError } from "./checks.js";
import type { AddedTopic, Assignment } from "./code-types.js";
import type { SearchResult } from "./types.js";

const MAX_MATCHES = 10;
/** A match has this fraction of the best hit's score. */
const MIN_RELATIVE_SCORE = 0.8;
/** A hit without a word of the description is unrelated below this score. */
const MIN_SCORE_BY_MEANING = 0.25;

type Search = (query: string, options: { count: number }) => Promise<SearchResult>;

export function convertAssignments(assignments: readonly Assignment[]): wasm.DocumentAssignment[] {
  checkList("assign", assignments);
  return Array.from(assignments, (assignment, index) => {
    const topic = (assignment as Partial<Assignment> | null)?.topic;
    // In a recipe a missing topic withdraws the correction, but here it is a mistake.
    if (topic === undefined) {
      throw createOptionError(`assign[${index}].topic`, "expected an id, an array of ids, or null");
    }
    return { ...assignment, topic: topic === null ? undefined : [topic].flat() };
  });
}

/** Replaces each description by the rows that it finds, so that a replay needs no search. */
export async function convertAddedTopics(
  topics: readonly AddedTopic[],
  search: Search,
  hasEncoder: boolean,
): Promise<wasm.ExampleTopic[]> {
  checkList("addTopics", topics);
  const converted = [];
  for (const [index, topic] of topics.entries()) {
    checkOptionNames(topic, ["label", "documents", "description", "matches"]);
    const { description, label = description, documents = [], matches = [] } = topic;
    checkList(`addTopics[${index}].documents`, documents);
    checkList(`addTopics[${index}].matches`, matches);
    if (description !== undefined && typeof description !== "string") {
      throw createOptionError(`addTopics[${index}].description`, "expected a string");
    }
    const found = description ? await findMatches(description, search, hasEncoder) : [];
    if (description && found.length + documents.length + matches.length === 0) {
      throw new PolytopicError(
        "invalid-input",
        `no document matches the description "${description}"; use the documents' own words, or give example documents`,
      );
    }
    converted.push({ label, documents: [...documents], matches: [...matches, ...found] });
  }
  return converted;
}

async function findMatches(description: string, search: Search, hasEncoder: boolean) {
  const { hits, withQueryWords = 0 } = await search(description, { count: MAX_MATCHES });
  const minScore = MIN_RELATIVE_SCORE * (hits[0]?.score ?? 0);
  const isMatch = ({ score }: wasm.Hit, rank: number) =>
    score >= minScore && (hasEncoder ? score >= MIN_SCORE_BY_MEANING : rank < withQueryWords);
  return hits.filter(isMatch).map((hit) => hit.document);
}
