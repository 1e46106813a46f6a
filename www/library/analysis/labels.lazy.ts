// Finds names for topics among the phrases of their documents.
import type * as wasm from "../generated/polytopic.js";
import type { DocumentInput } from "../table/documents.js";
import type { SuggestedLabels } from "./code-types.js";

const MAX_TEXTS_PER_TOPIC = 200;
/** The characters that are read in all, and the bounds on those of one text. */
const CHARACTER_BUDGET = 2_000_000;
const TEXT_LENGTH_RANGE = [200, 2000] as const;
const MAX_PHRASE_WORDS = 4;
/** A phrase says more than its commonest word, so it wins though it is rarer by this factor. */
const PHRASE_BONUS = 5;
/** The discount for each word after the second. */
const LENGTH_DISCOUNT = 0.8;
const PHRASE_SEPARATOR = /[ _]/;

interface Candidate {
  /** As it was first written. */
  label: string;
  words: string[];
  score: number;
}

interface Word {
  key: string;
  start: number;
  end: number;
  /** Whether only spaces or a hyphen lie between it and the previous word. */
  isJoined: boolean;
}

/** `topTopics` has the top topic id of each of `documents`. */
export function suggestLabels(
  topics: wasm.TopicDescription[],
  count: number,
  source?: { documents: DocumentInput[]; topTopics: Int32Array },
): SuggestedLabels[] {
  const phrases = source && findPhrases(topics, source.documents, source.topTopics);
  const candidates = topics.map((topic, index) => [
    ...sortByScore(phrases?.[index] ?? []),
    ...sortByScore(listTerms(topic)),
  ]);
  // Larger topics choose their first label first.
  const order = [...topics.keys()].sort((a, b) => topics[b]!.share - topics[a]!.share);
  const firstKeys = new Set<string>();
  const suggestions = topics.map(({ id }) => ({ topic: id, labels: [] as string[] }));
  for (const index of order) {
    const chosen: Candidate[] = [];
    for (const candidate of candidates[index]!) {
      if (chosen.length === count) break;
      const isRepeated = chosen.some(
        (other) => isPartOf(candidate, other) || isPartOf(other, candidate),
      );
      if (!isRepeated && !firstKeys.has(candidate.words.join(" "))) chosen.push(candidate);
    }
    if (chosen[0]) firstKeys.add(chosen[0].words.join(" "));
    suggestions[index]!.labels = chosen.map(({ label }) => label);
  }
  return suggestions;
}

function isPartOf(part: Candidate, whole: Candidate): boolean {
  return part.words.every((word) => whole.words.includes(word));
}

function sortByScore(candidates: Candidate[]): Candidate[] {
  return candidates.sort((a, b) => b.score - a.score);
}

/** The vocabulary's terms, scored by their probability times p(topic | term). */
function listTerms({ words, share }: wasm.TopicDescription): Candidate[] {
  return words.map(({ word, probability, overallProbability }) => {
    const parts = word.toLowerCase().split(PHRASE_SEPARATOR);
    const precision = Math.min(1, (probability * share) / overallProbability);
    const score = probability * precision * (parts.length > 1 ? PHRASE_BONUS : 1);
    return { label: word.replaceAll("_", " "), words: parts, score };
  });
}

/**
 * Returns, for each topic, the runs of words that start and end with one of its top words. They
 * are scored by their number of its texts times p(topic | phrase).
 */
function findPhrases(
  topics: wasm.TopicDescription[],
  documents: DocumentInput[],
  topTopics: Int32Array,
): Candidate[][] {
  const rowsById = new Map(topics.map(({ id }) => [id, [] as number[]]));
  topTopics.forEach((id, row) => rowsById.get(id)?.push(row));
  const textCount = Math.min(documents.length, topics.length * MAX_TEXTS_PER_TOPIC);
  const [minLength, maxLength] = TEXT_LENGTH_RANGE;
  const length = Math.max(minLength, Math.min(maxLength, CHARACTER_BUDGET / textCount));
  const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const totals = new Map<string, number>();
  const tallies = topics.map((topic) => {
    const rows = rowsById.get(topic.id) ?? [];
    const stride = Math.ceil(rows.length / MAX_TEXTS_PER_TOPIC);
    const terms = listTerms(topic);
    const firstWords = new Set(terms.map(({ words }) => words[0]));
    const lastWords = new Set(terms.map(({ words }) => words.at(-1)));
    const tally = new Map<string, Candidate>();
    for (let index = 0; index < rows.length; index += stride) {
      const text = getText(documents[rows[index]!]).slice(0, length);
      for (const [key, label] of listRuns(text, splitWords(text, segmenter))) {
        totals.set(key, (totals.get(key) ?? 0) + stride);
        const words = key.split(" ");
        if (!firstWords.has(words[0]) || !lastWords.has(words.at(-1))) continue;
        if (words.length === 1 && !terms.some((term) => term.words.join(" ") === key)) continue;
        const entry = tally.get(key) ?? { label, words, score: 0 };
        // A capital may be only that of a sentence's start.
        if (label === label.toLowerCase()) entry.label = label;
        entry.score += stride;
        tally.set(key, entry);
      }
    }
    return [...tally].filter(([, { score }]) => score > stride);
  });
  return tallies.map((tally) =>
    tally.map(([key, { label, words, score }]) => {
      const bonus = words.length > 1 ? PHRASE_BONUS * LENGTH_DISCOUNT ** (words.length - 2) : 1;
      return { label, words, score: (bonus * score * score) / (totals.get(key) ?? score) };
    }),
  );
}

/** Of an aligned document, the text in its first language. */
function getText(document: DocumentInput | undefined): string {
  const content =
    typeof document === "object" &&
    document &&
    ("tokens" in document ? document.tokens : document.text);
  const text =
    content && typeof content === "object" && !Array.isArray(content)
      ? Object.values(content).find(Boolean)
      : content || document;
  return Array.isArray(text) ? text.join(" ") : typeof text === "string" ? text : "";
}

function splitWords(text: string, segmenter: Intl.Segmenter): Word[] {
  const words: Word[] = [];
  for (const { segment, index: start, isWordLike } of segmenter.segment(text)) {
    if (!isWordLike) continue;
    const isJoined = /^[ -]?$/.test(text.slice(words.at(-1)?.end, start));
    words.push({ key: segment.toLowerCase(), start, end: start + segment.length, isJoined });
  }
  return words;
}

/** Maps the words of each distinct run, joined by spaces, to the run as it is written. */
function listRuns(text: string, words: Word[]): Map<string, string> {
  const runs = new Map<string, string>();
  words.forEach((first, index) => {
    const keys: string[] = [];
    for (const word of words.slice(index, index + MAX_PHRASE_WORDS)) {
      if (keys.length > 0 && (!word.isJoined || keys.includes(word.key))) break;
      keys.push(word.key);
      runs.set(keys.join(" "), text.slice(first.start, word.end));
    }
  });
  return runs;
}
