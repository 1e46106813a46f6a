import { truncateText } from "./format.js";

const MAX_SCANNED_CHARACTERS = 4000;

/** Returns the substring of `text`, from a sentence's start, that contains the most of `words`. */
export function selectExcerpt(text: string, words: string[], length = 260): string {
  const normalized = text.slice(0, MAX_SCANNED_CHARACTERS).replace(/\s+/g, " ").trim();
  if (normalized.length <= length) return normalized;
  const starts = [
    0,
    ...Array.from(
      normalized.matchAll(/[.!?] (?=\P{Ll})|[。！？]/gu),
      (end) => end.index + end[0].length,
    ),
  ];
  let best = { start: 0, matchCount: -1 };
  for (const start of starts) {
    const candidate = normalized.slice(start, start + length * 0.6).toLowerCase();
    const matchCount = words.filter((word) => candidate.includes(word)).length;
    if (matchCount > best.matchCount) best = { start, matchCount };
  }
  return truncateText(normalized.slice(best.start), length);
}
