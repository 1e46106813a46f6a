// Converts the values of exports to cells.
import { parseDate } from "../../table/dates.js";

/** `2024-01-31T16:20:00`, or `undefined` if `milliseconds` is not a time. */
export function formatTimestamp(milliseconds: number | null | undefined): string | undefined {
  return new Date(milliseconds ?? NaN).toJSON()?.slice(0, 19);
}

/** The wall-clock time that `text` states, in ISO 8601. */
export function formatDateTime(text: string | undefined): string | undefined {
  return formatTimestamp(parseDate(text, "day-first"));
}

export function findYear(text: string | undefined): string | undefined {
  return text?.match(/(?<!\d)[12]\d{3}(?!\d)/)?.[0];
}

export function collapseWhitespace(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}
