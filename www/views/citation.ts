// Builds the citation of a document, and the position of a passage within it.
import { formatCount, truncateText } from "../components/format.js";

const MAX_FIELD_LENGTH = 100;
/** A shorter value is more likely to occur within another by chance than to state the same fact. */
const MIN_CONTAINED_LENGTH = 4;

const normalizeWords = (text: string) =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim()} `;

/**
 * Joins `values` in order, without those that the others already state. So "Carter, 1981" goes if
 * there are "Jimmy Carter" and "1981-01-16", and "Carter" goes if there is "Carter, 1981".
 */
export function joinFacts(values: string[]): string {
  const fields = values.filter(Boolean).map((value) => truncateText(value, MAX_FIELD_LENGTH));
  const retained = new Set(fields);
  const isStated = (fact: string, field: string) =>
    [...retained].some((other) => {
      const [words, otherWords] = [normalizeWords(fact), normalizeWords(other)];
      const canBeContained = words.trim().length >= MIN_CONTAINED_LENGTH;
      return other !== field && (fact === other || (canBeContained && otherWords.includes(words)));
    });
  // Compound values go first, since their parts may each be in another column.
  for (const field of [...retained].sort((first, second) => second.length - first.length)) {
    if (field.split(", ").every((fact) => isStated(fact, field))) retained.delete(field);
  }
  return [...retained].join(", ");
}

/** The offsets at which a text's paragraphs start, or its lines if it has no blank line. */
export interface TextOutline {
  unit: "paragraph" | "line";
  starts: number[];
  length: number;
}

export function createOutline(text: string): TextOutline {
  const findStarts = (separator: RegExp) =>
    Array.from(text.matchAll(separator), (match) => match.index + match[0].length).filter(
      (start) => start > firstOffset && start < text.length,
    );
  const firstOffset = text.search(/\S/);
  const paragraphs = findStarts(/(?:\r\n?|\n)[^\S\r\n]*(?<!\r(?=\n))[\r\n]\s*/g);
  const unit = paragraphs.length > 0 ? "paragraph" : "line";
  const starts = paragraphs.length > 0 ? paragraphs : findStarts(/[\r\n]\s*/g);
  return { unit, starts: [0, ...starts], length: text.length };
}

/** Returns such as "paragraphs 12–14 of 71", or "38% into the text" if there are no line breaks. */
export function describePosition(outline: TextOutline, start: number, end: number): string {
  const { unit, starts, length } = outline;
  if (starts.length === 1)
    return start === 0 ? "at the start" : `${Math.ceil((100 * start) / length)}% into the text`;
  const [first, last] = [start, end - 1].map((offset) =>
    formatCount(starts.findLastIndex((unitStart) => unitStart <= offset) + 1),
  );
  const range = first === last ? `${unit} ${first}` : `${unit}s ${first}–${last}`;
  return `${range} of ${formatCount(starts.length)}`;
}
