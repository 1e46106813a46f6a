// Removes words from the text that the page itself writes into a file: titles, labels and citations.
import type { LoadedModel } from "./loaded-model.js";

const REPLACEMENT = "…";
/** Below this document count, the library's exports retain the words of only one document. */
const MIN_DOCUMENTS_FOR_RARE_WORD_REMOVAL = 20;
/** A word of this length is also matched inside another, as in "SmithInterviews" or "Smiths". */
const MIN_SUBSTRING_LENGTH = 5;
/** In these scripts a word can directly adjoin another word, or a particle. */
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** Matches words and phrases, regardless of letter case and Unicode normalization. */
export function createRedactor(words: readonly string[]): (text: string) => string {
  if (words.length === 0) return (text) => text;
  const alternatives = words
    .toSorted((first, second) => second.length - first.length)
    .map((word) => {
      const pattern = word
        .normalize("NFKC")
        .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
        .replace(/['’]/g, "['’]")
        .replace(/[\s_-]+/g, "[\\s_-]+");
      const matchesAnywhere = word.length >= MIN_SUBSTRING_LENGTH || UNSPACED_SCRIPT.test(word);
      return matchesAnywhere ? pattern : `(?<!\\p{Cased})${pattern}(?!\\p{Cased})`;
    });
  const matcher = new RegExp(alternatives.join("|"), "giu");
  return (text) => {
    const normalized = text.normalize("NFKC");
    const redacted = normalized.replace(matcher, REPLACEMENT);
    return redacted === normalized ? text : redacted;
  };
}

/** Returns the `candidates` that the library's exports omit because one document has them. */
export async function findSingleDocumentWords(
  { model, analysis }: LoadedModel,
  candidates: string[],
): Promise<string[]> {
  if (analysis && analysis.documents < MIN_DOCUMENTS_FOR_RARE_WORD_REMOVAL) return [];
  for (let count = 256; ; count *= 8) {
    const rarest = await model.rarestWords({ count });
    const words = new Set(
      rarest.filter(({ documents }) => documents === 1).map(({ word }) => word),
    );
    const isComplete = rarest.length < count || rarest.at(-1)?.documents !== 1;
    if (isComplete) return candidates.filter((word) => words.has(word));
  }
}
