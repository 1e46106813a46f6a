// The table's roles, seen from a column.
import type { ColumnOptions, ColumnRoles, Table } from "polytopic";

export const ROLES = {
  text: "Text",
  quotation: "Text to quote",
  id: "Id",
  date: "Date",
  group: "Group",
  language: "Language",
  alignment: "Alignment id",
} as const;

/** "text:de" is the German translation of each row. */
export type Role = keyof typeof ROLES | `text:${string}` | "none";

const SINGLE_COLUMN_ROLES = ["alignment", "language", "date", "group", "id", "quotation"] as const;

export function getColumnRole(column: string, roles: ColumnRoles): Role {
  const translation = Object.entries(roles.translations ?? {}).find(([, name]) => name === column);
  if (translation) return `text:${translation[0]}`;
  if (roles.text.includes(column)) return "text";
  return SINGLE_COLUMN_ROLES.find((role) => roles[role] === column) ?? "none";
}

export function getRoleChanges(role: Role, column: string, roles: ColumnRoles): ColumnOptions {
  const changes: ColumnOptions = {};
  for (const single of SINGLE_COLUMN_ROLES) {
    if (single === role) changes[single] = column;
    else if (roles[single] === column) changes[single] = null;
  }
  // Rows can't be aligned without their languages.
  if (changes.language === null) changes.alignment = null;
  const translations = Object.entries(roles.translations ?? {}).filter(
    ([, name]) => name !== column,
  );
  const text = roles.text.filter((name) => name !== column);
  if (role.startsWith("text:")) translations.push([role.slice("text:".length), column]);
  if (role === "text") return { ...changes, text: [...text, column], translations: null };
  return translations.length > 0
    ? { ...changes, text: Object.fromEntries(translations) }
    : { ...changes, text, translations: null };
}

/**
 * Gives `table` the roles of `previous`, which was read from the same files, if it has its text
 * columns. With `matchesByIndex`, the names may differ, as they do in another encoding.
 */
export function transferRoles(previous: Table, table: Table, matchesByIndex: boolean): Table {
  const findColumn = (name: string | undefined) =>
    matchesByIndex && table.columns.length === previous.columns.length
      ? table.columns[previous.columns.indexOf(name as string)]
      : table.columns.find((column) => column === name);
  const { text, translations, tokens, dateOrder, excludedRows, keepNonAnswers } = previous.roles;
  const names = translations ? Object.values(translations) : text;
  if (names.length === 0 || !names.every(findColumn)) return table;
  const getText = (name: string) => findColumn(name) as string;
  const changes: ColumnOptions = {
    text: translations
      ? Object.fromEntries(
          Object.entries(translations).map(([code, name]) => [code, getText(name)]),
        )
      : text.map(getText),
    tokens,
    dateOrder,
  };
  for (const role of SINGLE_COLUMN_ROLES) {
    const name = previous.roles[role];
    const wasUnassigned = name === undefined && previous.columns.includes(table.roles[role] ?? "");
    changes[role] = findColumn(name) ?? (wasUnassigned ? null : undefined);
  }
  if (changes.alignment && !changes.language) changes.alignment = null;
  if (table.rowCount === previous.rowCount)
    Object.assign(changes, { excludedRows, keepNonAnswers });
  return table.withRoles(changes);
}
