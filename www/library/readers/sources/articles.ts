// The columns of a news article, which are the same for every archive.
import { formatDateTime } from "./fields.js";
import type { SourceOutput } from "./types.js";

export type Article = Record<
  "date" | "source" | "author" | "section" | "title" | "text",
  string | undefined
>;

const MAX_DATE_LENGTH = 70;

export function toArticleRecords(records: Article[]): SourceOutput {
  return { records, roles: { text: ["title", "text"], date: "date", group: "source" } };
}

/** The day of a line such as "March 4, 2019 Monday 9:50 PM GMT", as `2019-03-04`. */
export function parseDateLine(line: string | undefined): string | undefined {
  const start = line?.split("\n", 1)[0]?.trim() ?? "";
  // A headline may mention a month and a year, but has more words before them.
  const date =
    /^(?:[\p{L}.,]+ ){0,2}(?:\d\d?\S{0,2} (?:[\p{L}.]+ ){0,3})?(?:19|20)\d\d(?: ?[年년/.-] ?\d\d? ?[月월/.-] ?\d\d?)?/u.exec(
      start,
    );
  return date && start.length <= MAX_DATE_LENGTH && date[0].length > 4
    ? formatDateTime(date[0])?.slice(0, 10)
    : undefined;
}

/** Returns the paragraphs of `text`, or its lines if it has no blank line. */
export function splitBlocks(text: string): string[] {
  const trimmed = text.trim();
  return trimmed
    .split(/\n[ \t]*\n/.test(trimmed) ? /\n[ \t]*\n/ : "\n")
    .map((block) => block.trim())
    .filter(Boolean);
}

export function splitLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
