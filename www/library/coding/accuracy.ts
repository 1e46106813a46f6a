// Estimates how often codes are right, from a random sample that the user checks.
import { call } from "../analysis/call.js";
import { createOptionError } from "../analysis/checks.js";
import type { Assignment, Codes } from "../analysis/code-types.js";
import { convertAssignments } from "../analysis/refinement.js";
import { checkOptionNames } from "../errors.js";
import { checkCodes, checkShape } from "./checks.js";
import { addIntervals, DEFAULT_CONFIDENCE } from "./intervals.js";

/** It holds the codes as they were when it was drawn, so its answers may be assigned afterwards. */
export interface AccuracySample {
  rows: {
    document: number;
    topics: number[];
    status: "coded" | "unclear";
    /** The likeliest topic, or −1 if the row fits none. */
    candidate: number;
  }[];
}

export interface Accuracy {
  /** The answered rows that were coded, and those whose first topic is among the answer's. */
  checked: number;
  correct: number;
  /** `correct / checked`, with its Wilson interval. It is NaN if `checked` is 0. */
  accuracy: number;
  low: number;
  high: number;
  /** The answered rows that were unclear, and those whose candidate was right. */
  unclearChecked: number;
  unclearCorrect: number;
}

/** Draws rows that are neither corrected nor empty, uniformly and in random order. */
export async function drawAccuracySample(
  codes: Codes,
  options: { count?: number | undefined; randomSeed?: number | undefined } = {},
): Promise<AccuracySample> {
  checkCodes(codes);
  checkOptionNames(options, ["count", "randomSeed"]);
  const { count = 50, randomSeed = 1 } = options;
  const population = codes.rows.flatMap(({ topics, status, fitsNone, candidates }, document) =>
    status === "coded" || status === "unclear"
      ? { document, topics: [...topics], status, candidate: fitsNone ? -1 : (candidates[0] ?? -1) }
      : [],
  );
  const indices = await call("drawSample", [population.length, count, randomSeed]);
  return { rows: Array.from(indices, (index) => population[index]!) };
}

/** Compares `sample` with the user's `answers`. It refuses an answer for any other row. */
export async function estimateAccuracy(
  sample: AccuracySample,
  answers: readonly Assignment[],
  options: { confidence?: number | undefined } = {},
): Promise<Accuracy> {
  checkShape("the result of drawAccuracySample, and an array of answers", sample?.rows, answers);
  checkOptionNames(options, ["confidence"]);
  const sampled = new Set(sample.rows.map(({ document }) => document));
  const topicsByDocument = new Map<number, number[] | null | undefined>();
  for (const { document, topic } of convertAssignments(answers)) {
    if (!sampled.has(document)) {
      throw createOptionError("answers", `row ${document} is not in the sample, and would bias it`);
    }
    topicsByDocument.set(document, topic);
  }
  const tallies = { coded: { count: 0, total: 0 }, unclear: { count: 0, total: 0 } };
  for (const { document, status, candidate } of sample.rows) {
    const topics = topicsByDocument.get(document);
    if (!topics) continue;
    tallies[status].total++;
    if (candidate < 0 ? topics.length === 0 : topics.includes(candidate)) tallies[status].count++;
  }
  const { coded, unclear } = tallies;
  const { low, high } = (await addIntervals([coded], options.confidence ?? DEFAULT_CONFIDENCE))[0]!;
  return {
    ...{ checked: coded.total, correct: coded.count, accuracy: coded.count / coded.total },
    ...{ low, high, unclearChecked: unclear.total, unclearCorrect: unclear.count },
  };
}
