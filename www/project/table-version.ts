import type { Table } from "polytopic";
import { createId } from "./id.js";

/** A table with an id for its cells. Versions that differ only in their roles have the same id. */
export interface TableVersion {
  id: string;
  /** The ids of the versions whose rows are a prefix of this version's rows. */
  prefixIds: string[];
  table: Table;
}

export function createTableVersion(table: Table): TableVersion {
  return { id: createId(), prefixIds: [], table };
}

export function appendRows({ id, prefixIds, table }: TableVersion, rows: Table): TableVersion {
  return { id: createId(), prefixIds: [...prefixIds, id], table: table.concat(rows) };
}

/** Serializes the roles that determine the documents. The other roles only describe them. */
export function getTextRolesKey({ table }: TableVersion): string {
  const { text, translations, tokens, language, alignment, excludedRows } = table.roles;
  const keepNonAnswers = table.roles.keepNonAnswers || undefined;
  return JSON.stringify({
    text,
    translations,
    tokens,
    language,
    alignment,
    excludedRows,
    keepNonAnswers,
  });
}

export function getDocumentsKey(version: TableVersion): string {
  return version.id + getTextRolesKey(version);
}

export function hasSameDocuments(first: TableVersion, second: TableVersion): boolean {
  return getDocumentsKey(first) === getDocumentsKey(second);
}

/** Returns how many documents `version` appends to `prefix`, or 0 if it does not extend `prefix`. */
export function countAppendedDocuments(prefix: TableVersion, version: TableVersion): number {
  const isExtension =
    version.prefixIds.includes(prefix.id) && getTextRolesKey(prefix) === getTextRolesKey(version);
  return isExtension ? version.table.length - prefix.table.length : 0;
}
