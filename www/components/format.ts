import { rewordForPage } from "./error-text.js";

const integerFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const listFormat = new Intl.ListFormat("en-GB");

export const formatCount = (value: number) => integerFormat.format(value);

export const formatPercent = (fraction: number, digits = 1) =>
  `${(fraction * 100).toFixed(digits)}%`;

export const formatList = (items: string[]) => listFormat.format(items);

export function pluralize(value: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(value)} ${value === 1 ? noun : nouns}`;
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return pluralize(Math.max(1, Math.round(seconds)), "second");
  return pluralize(Math.round(seconds / 60), "minute");
}

/** Returns `language` unchanged if it is not a language code, such as a column's name. */
export function getLanguageName(language: string): string {
  try {
    return languageNames.of(language) ?? language;
  } catch {
    return language;
  }
}

/** Truncates at a space if one is near, and never within a surrogate pair. */
export function truncateText(text: string, length: number): string {
  if (text.length <= length) return text;
  const prefix = text.slice(0, length);
  return `${(length > 60 ? prefix.replace(/\s\S{0,15}$/, "") : prefix).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Splits a typed list at commas and line ends. An entry may be several words. */
export function splitList(text: string): string[] {
  return text
    .split(/[,;\r\n，、،]/)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

/** Converts an error's message, which is a clause, to a sentence. A leading file name keeps its case. */
export function formatError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return rewordForPage(message)
    .replace(/^[a-z](?=[a-z]* )/, (character) => character.toUpperCase())
    .replace(/\.?$/, ".");
}
