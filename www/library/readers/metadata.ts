// Joins a metadata table to the files that its rows describe.
import type { Cell } from "../table/types.js";
import type { Fields } from "./sources/types.js";

export const METADATA_NAME = /(^|[/_ .-])meta(-?data)?\.(csv|tsv|txt|xlsx|jsonl?)$/i;

export interface MetadataJoin {
  fieldsByPath: Map<string, Fields>;
  /** The keys of the rows that name no file. */
  unmatchedKeys: string[];
}

/**
 * Finds the column that names the most of `paths`, by their ends, with or without an extension.
 * Returns `undefined` unless it matches half of the files or half of the rows.
 */
export function joinMetadata(
  columns: string[],
  cells: Cell[][],
  paths: string[],
): MetadataJoin | undefined {
  const toKey = (cell: Cell) =>
    String(cell ?? "")
      .trim()
      .replaceAll("\\", "/")
      .replace(/^\.\//, "")
      .normalize()
      .toLowerCase();
  const keysOfPaths = paths.map((path) => listKeys(toKey(path)));
  let best = { keyColumn: -1, rows: [] as (number | undefined)[], matchCount: 0 };
  for (const [keyColumn, keyCells] of cells.entries()) {
    const rowsByKey = new Map(keyCells.map((cell, row) => [toKey(cell), row]));
    const rows = keysOfPaths.map((keys) =>
      rowsByKey.get(keys.find((key) => rowsByKey.has(key)) ?? "\0"),
    );
    const matchCount = rows.filter((row) => row !== undefined).length;
    if (matchCount > best.matchCount) best = { keyColumn, rows, matchCount };
  }
  const keyCells = cells[best.keyColumn];
  if (!keyCells || best.matchCount * 2 < Math.min(paths.length, keyCells.length)) return undefined;

  const fieldsByPath = new Map<string, Fields>();
  for (const [index, row] of best.rows.entries()) {
    if (row === undefined) continue;
    const entries = columns.map(
      (name, column) => [name, cells[column]?.[row]?.toString()] as const,
    );
    fieldsByPath.set(
      paths[index] as string,
      Object.fromEntries(entries.filter((_, column) => column !== best.keyColumn)),
    );
  }
  const matchedRows = new Set(best.rows);
  return {
    fieldsByPath,
    unmatchedKeys: keyCells.filter((_, row) => !matchedRows.has(row)).map(String),
  };
}

/** The ways to name `path`, most specific first. */
function listKeys(path: string): string[] {
  const parts = path.split("/");
  return parts.flatMap((_, start) => {
    const suffix = parts.slice(start).join("/");
    return [suffix, suffix.replace(/\.[^./]+$/, "")];
  });
}
