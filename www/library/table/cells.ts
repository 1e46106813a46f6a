import type { Cell, ColumnStore } from "./types.js";

export function isBlank(cell: Cell | undefined): cell is null | undefined {
  return cell === null || cell === undefined || (typeof cell === "string" && !/\S/.test(cell));
}

export function toTrimmedText(cell: Cell | undefined): string {
  return String(cell ?? "").trim();
}

/** Returns at most `count` of `items`, at evenly spaced indices. */
export function sampleEvenly<T>(items: readonly T[], count: number): T[] {
  const length = Math.min(Math.floor(count), items.length);
  return Array.from(
    { length },
    (_, index) => items[Math.floor((index * items.length) / length)] as T,
  );
}

/** Letter case and spaces around a name don't tell columns apart. */
export function findColumnIndex(columns: readonly string[], name: string): number {
  const requested = name.trim().toLowerCase();
  const exact = columns.indexOf(name);
  return exact >= 0 ? exact : columns.findIndex((column) => column.toLowerCase() === requested);
}

export function getColumnCells(store: ColumnStore, name: string | undefined): readonly Cell[] {
  return name === undefined ? [] : (store.cells[findColumnIndex(store.columns, name)] ?? []);
}

/** Such as `answers.csv, line 12`. */
export function describeRowLocation({ files, lines }: ColumnStore, row: number): string {
  let end = 0;
  const file = files.find(({ rows }) => (end += rows) > row);
  return `${file?.name}, line ${lines[row]}`;
}

/** No longer cell is a non-answer. */
export const MAX_NON_ANSWER_LENGTH = 60;

const tags = new Map<string, string>();

/** `EN`, `eng` and ` en` all become `en`. */
export function toLanguageTag(cell: Cell | undefined): string | undefined {
  const source = toTrimmedText(cell);
  if (source === "") return undefined;
  if (!tags.has(source)) {
    if (tags.size > 1000) tags.clear();
    try {
      tags.set(source, Intl.getCanonicalLocales(source.replace("_", "-"))[0] ?? source);
    } catch {
      tags.set(source, source.toLowerCase());
    }
  }
  return tags.get(source);
}
