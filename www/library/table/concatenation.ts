// Appends one table's rows to another's.
import { findColumnIndex, getColumnCells, isBlank, toTrimmedText } from "./cells.js";
import { ColumnStoreBuilder } from "./column-store.js";
import { getTextColumns } from "./roles.js";
import type { ColumnStore, TableData } from "./types.js";

/** Two people may give the same shorter answer, so such a repeat must have the same id too. */
const MIN_DISTINCTIVE_LENGTH = 40;

/** The roles are those of `first`, and columns match by name. */
export function concatenateTables(first: TableData, second: TableData): TableData {
  const { roles } = first;
  const isKnown = (name: string) => findColumnIndex(first.columns, name) >= 0;
  const isMissing = (name: string) => findColumnIndex(second.columns, name) < 0;
  // These roles mean the same under any name. A group or a date may be another variable.
  const counterparts = new Map<string | undefined, string | undefined>();
  for (const role of ["quotation", "id", "language"] as const)
    counterparts.set(second.roles[role], roles[role]);
  const newTextColumns = roles.text.every(isMissing)
    ? second.roles.text.filter((name) => !isKnown(name))
    : [];
  if (newTextColumns.length === 1) counterparts.set(newTextColumns[0], roles.text[0]);
  for (const [language, name] of Object.entries(second.roles.translations ?? {}))
    counterparts.set(name, roles.translations?.[language]);
  const rename = (name: string) => {
    const counterpart = isKnown(name) ? undefined : counterparts.get(name);
    return counterpart !== undefined && isMissing(counterpart) ? counterpart : name;
  };

  const renamed = { ...second, columns: second.columns.map(rename) };
  const builder = new ColumnStoreBuilder();
  builder.addStore(first);
  builder.addStore({ ...renamed, files: countRepeatedRows(first, renamed) });
  const merge = <T>(old: readonly T[] = [], added: readonly T[] = []) => [
    ...new Set([...old, ...added]),
  ];
  const addedRows = second.roles.excludedRows?.map((row) => first.lines.length + row);
  return {
    ...builder.finish(),
    roles: {
      ...roles,
      text: roles.translations ? [] : merge(roles.text, newTextColumns.map(rename)),
      ...(addedRows && { excludedRows: merge(roles.excludedRows, addedRows) }),
    },
    wordy: merge(first.wordy, second.wordy.map(rename)),
    // A table from before non-answers were set aside must keep its texts.
    nonAnswers: first.nonAnswers && merge(first.nonAnswers, second.nonAnswers),
  };
}

/** Returns the receipts of `second`, each with the number of its rows that `first` has too. */
function countRepeatedRows(first: TableData, second: ColumnStore): ColumnStore["files"] {
  const listKeys = (store: ColumnStore) => {
    const texts = getTextColumns(first.roles).map((name) => getColumnCells(store, name));
    const ids = getColumnCells(store, first.roles.id);
    return store.lines.map((_, row) => {
      const text = texts.map((cells) => toTrimmedText(cells[row])).join("");
      if (text.length >= MIN_DISTINCTIVE_LENGTH) return text;
      return text === "" || isBlank(ids[row]) ? undefined : `${ids[row]} ${text}`;
    });
  };
  const addedKeys = listKeys(second);
  const unmatchedKeys = new Set(addedKeys);
  for (const key of listKeys(first)) if (key !== undefined) unmatchedKeys.delete(key);
  let start = 0;
  return second.files.map((file) => {
    const keys = addedKeys.slice(start, (start += file.rows));
    const repeatedRows = keys.filter((key) => !unmatchedKeys.has(key)).length;
    return repeatedRows > 0 ? { ...file, repeatedRows } : file;
  });
}
