// Finds topics in the part of a batch that fits none of a model's.
import { checkColumn } from "../analysis/checks.js";
import type { Codes } from "../analysis/code-types.js";
import { createCorpus } from "../corpus/corpus.js";
import type { EncoderOption } from "../corpus/types.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import type { DocumentInput } from "../table/documents.js";
import { train } from "../training/train.js";
import { checkCodes } from "./checks.js";

const MIN_DOCUMENTS = 10;
const MIN_TOPIC_DOCUMENTS = 5;
const MAX_TOPICS = 10;

export interface SuggestedTopic {
  label: string;
  words: string[];
  /** Rows of the batch, most typical first. */
  documents: number[];
}

/** Trains on the `documents` that `codes` says fit no topic. The largest topic comes first. */
export async function suggestTopics(
  documents: Iterable<DocumentInput>,
  codes: Codes,
  options: EncoderOption & { signal?: AbortSignal | undefined } = {},
): Promise<SuggestedTopic[]> {
  checkCodes(codes);
  checkOptionNames(options, ["encoder", "signal"]);
  const batch = Array.from(documents ?? []);
  checkColumn("documents", batch, codes.rows.length);
  const rows = [...batch.keys()].filter((row) => codes.rows[row]?.fitsNone);
  if (rows.length < MIN_DOCUMENTS) return [];
  const texts = rows.map((row) => batch[row] as DocumentInput);
  let corpus, analysis;
  try {
    corpus = await createCorpus(texts, options);
    analysis = await train(corpus, { topics: "auto", signal: options.signal });
    const [topics, labels, { rows: coded }, { topShare }] = await Promise.all([
      analysis.topics(),
      analysis.suggestLabels({ count: 1, texts }),
      analysis.getCodes(),
      analysis.topTopics(),
    ]);
    return topics
      .map(({ id, words, label }, index) => ({
        label: labels[index]?.labels[0] ?? label,
        words: words.map(({ word }) => word),
        documents: [...coded.keys()]
          .filter((row) => coded[row]?.topics[0] === id)
          .sort((a, b) => topShare[b]! - topShare[a]!)
          .map((row) => rows[row] as number),
      }))
      .filter((topic) => topic.documents.length >= MIN_TOPIC_DOCUMENTS)
      .sort((a, b) => b.documents.length - a.documents.length)
      .slice(0, MAX_TOPICS);
  } catch (error) {
    // Texts that share no word have no topic.
    if (error instanceof PolytopicError && error.code === "empty-corpus") return [];
    throw error;
  } finally {
    analysis?.dispose();
    corpus?.dispose();
  }
}
