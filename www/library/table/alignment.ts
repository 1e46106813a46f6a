// Joins the rows of a table that are translations of each other.
import {
  getColumnCells,
  isBlank,
  toLanguageTag,
  describeRowLocation,
  toTrimmedText,
} from "./cells.js";
import type { ColumnRoles, ColumnStore } from "./types.js";

export interface Alignment {
  /** The rows of each tuple, in the order of their first rows. */
  rows: number[][];
  /** The first reason why the rows can't be a corpus. */
  error: string | undefined;
}

export function alignRows(
  store: ColumnStore,
  roles: ColumnRoles,
  hasText: (row: number) => boolean,
): Alignment {
  const ids = getColumnCells(store, roles.alignment);
  const languages = getColumnCells(store, roles.language).map(toLanguageTag);
  const byId = new Map<string, number[]>();
  const alignment: Alignment = { rows: [], error: undefined };
  for (const [row, cell] of ids.entries()) {
    const id = toTrimmedText(cell);
    const documentRows = byId.get(id) ?? [];
    if (documentRows.length === 0) alignment.rows.push(documentRows);
    if (!isBlank(cell)) byId.set(id, documentRows);
    if (alignment.error === undefined && hasText(row)) {
      const duplicateRow = documentRows.find(
        (other) => languages[other] === languages[row] && hasText(other),
      );
      if (languages[row] === undefined) {
        alignment.error = `${describeRowLocation(store, row)}: the row has no language; fill in its "${roles.language}"`;
      } else if (duplicateRow !== undefined) {
        alignment.error =
          `${describeRowLocation(store, row)}: the id "${id}" has the language "${languages[row]}" twice, ` +
          `here and in ${describeRowLocation(store, duplicateRow)}; a tuple has one text for each language, so ` +
          "join the two or change an id";
      }
    }
    documentRows.push(row);
  }
  const ranks = rankLanguages(languages.filter((_, row) => hasText(row)));
  const getRank = (row: number) => ranks.get(languages[row]) ?? ranks.size;
  for (const rows of alignment.rows) rows.sort((a, b) => getRank(a) - getRank(b));
  return alignment;
}

/** Ranks languages as the core does, whatever the row order: by text count, then English first. */
function rankLanguages(languages: (string | undefined)[]): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const language of languages) counts.set(language, (counts.get(language) ?? 0) + 1);
  const getName = (language = "") => (language === "en" ? "" : language.toLowerCase());
  const sorted = [...counts].sort(
    ([a, aCount], [b, bCount]) => bCount - aCount || (getName(a) < getName(b) ? -1 : 1),
  );
  return new Map(sorted.map(([language], rank) => [language, rank]));
}
