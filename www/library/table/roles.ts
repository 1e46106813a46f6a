// The roles of a table's columns: the user's changes to the guess.
import { checkOptionNames, PolytopicError } from "../errors.js";
import { getColumnCells, isBlank, toLanguageTag, findColumnIndex, toTrimmedText } from "./cells.js";
import type { ColumnOptions, ColumnRoles, ColumnStore } from "./types.js";

const SINGLE_ROLES = ["quotation", "id", "date", "group", "language", "alignment"] as const;

/** Rows are translations of each other if they share an id across languages. */
export function withGuessedAlignment(store: ColumnStore, roles: ColumnRoles): ColumnRoles {
  return {
    ...roles,
    alignment: findSharedIds(store, roles) === "translations" ? roles.id : undefined,
  };
}

/**
 * Returns what it means that an id occurs in two languages, if one does. Files that each number
 * their rows from 1 share ids whether or not they are related.
 */
export function findSharedIds(
  store: ColumnStore,
  roles: ColumnRoles,
): "translations" | "row-numbers" | undefined {
  const [ids, languages] = [getColumnCells(store, roles.id), getColumnCells(store, roles.language)];
  if (languages.length === 0) return undefined;
  const firstRows = new Map<string, number>();
  let [start, isShared, areNumbered] = [0, false, true];
  for (const { rows, split } of store.files) {
    areNumbered &&= rows === 0 || (!split && /^\D*0*[01]$/.test(toTrimmedText(ids[start])));
    for (let row = start; row < start + rows; row++) {
      if (isBlank(languages[row]) || isBlank(ids[row])) continue;
      const id = toTrimmedText(ids[row]);
      const firstRow = firstRows.get(id) ?? row;
      const differs = toLanguageTag(languages[firstRow]) !== toLanguageTag(languages[row]);
      if (differs && firstRow >= start) return "translations";
      isShared ||= differs;
      if (firstRow < start || firstRow === row) firstRows.set(id, row);
    }
    start += rows;
  }
  if (!isShared) return undefined;
  return areNumbered ? "row-numbers" : "translations";
}

export function getTextColumns(roles: ColumnRoles): readonly string[] {
  return roles.translations ? Object.values(roles.translations) : roles.text;
}

export function changeRoles(
  store: ColumnStore,
  old: ColumnRoles,
  changes: ColumnOptions,
): ColumnRoles {
  checkOptionNames(changes, [
    "text",
    "translations",
    "tokens",
    "dateOrder",
    "excludedRows",
    "keepNonAnswers",
    ...SINGLE_ROLES,
  ]);
  const column = (role: string, name: unknown): string => {
    const found =
      typeof name === "string" ? store.columns[findColumnIndex(store.columns, name)] : undefined;
    if (found !== undefined) return found;
    const columns = store.columns.map((columnName) => `"${columnName}"`).join(", ");
    throw invalid(role, `there is no column "${String(name)}"; the columns are ${columns}`);
  };
  const roles = { ...old };
  for (const role of SINGLE_ROLES) {
    const name = changes[role];
    if (name !== undefined) roles[role] = name === null ? undefined : column(role, name);
  }

  const { text, dateOrder, excludedRows } = changes;
  const isByLanguage = typeof text === "object" && text !== null && !Array.isArray(text);
  const translations = isByLanguage ? (text as Record<string, string>) : changes.translations;
  if (translations) {
    const texts = Object.entries(translations).map(([language, name]) => [
      language,
      column("text", name),
    ]);
    Object.assign(roles, { text: [], translations: Object.fromEntries(texts) as object });
    roles.language = roles.alignment = undefined;
  } else if (text !== undefined || translations === null) {
    roles.text =
      text === undefined ? getTextColumns(old) : [text].flat().map((name) => column("text", name));
    roles.translations = undefined;
  }
  if (roles.translations && changes.quotation) {
    throw invalid(
      "quotation",
      "one column can't quote a column for each language; give each language a row",
    );
  }
  // A column is either modelled or quoted, and the newer role wins.
  if (changes.quotation && text === undefined) {
    roles.text = roles.text.filter((name) => name !== roles.quotation);
  }
  if (roles.translations || roles.text.some((name) => name === roles.quotation))
    delete roles.quotation;
  if (getTextColumns(roles).join() !== getTextColumns(old).join()) {
    roles.tokens = getTextColumns(roles).every((name) => /^tokens(\.|$)/.test(name));
  }
  for (const role of ["tokens", "keepNonAnswers"] as const) {
    const value = changes[role];
    if (value === undefined) continue;
    if (typeof value !== "boolean") throw invalid(role, "expected true or false");
    roles[role] = value;
  }
  if (excludedRows !== undefined) {
    const isRow = (row: number) => Number.isInteger(row) && row >= 0 && row < store.lines.length;
    if (!Array.isArray(excludedRows) || !excludedRows.every(isRow))
      throw invalid("excludedRows", `expected row indices from 0 to ${store.lines.length - 1}`);
    const rows = [...new Set<number>(excludedRows)].sort((a, b) => a - b);
    roles.excludedRows = rows.length > 0 ? rows : undefined;
  }
  if (dateOrder && !["day-first", "month-first"].includes(dateOrder)) {
    throw invalid("dateOrder", 'expected "day-first" or "month-first"');
  }
  if (dateOrder !== undefined) roles.dateOrder = dateOrder ?? undefined;

  if (changes.alignment && roles.language === undefined) {
    throw invalid("alignment", "aligning rows needs a `language` column too");
  }
  const isMoved = roles.id !== old.id || roles.language !== old.language;
  return isMoved &&
    changes.alignment === undefined &&
    (old.alignment === undefined || old.alignment === old.id || !roles.language)
    ? withGuessedAlignment(store, roles)
    : roles;
}

function invalid(role: string, problem: string): PolytopicError {
  return new PolytopicError("invalid-option", `invalid option \`columns.${role}\`: ${problem}`);
}
