// The notes of an import report.
import { findSharedIds, getTextColumns } from "./roles.js";
import type { FileReceipt, SetAside, TableData } from "./types.js";

const MAX_FILE_NOTES = 20;

const list = (names: readonly string[]) =>
  new Intl.ListFormat("en").format(names.map((name) => `"${name}"`));
const rows = (count: number) => (count === 1 ? "1 row" : `${count.toLocaleString("en")} rows`);

function describeRaggedRows({ count, lines }: NonNullable<FileReceipt["raggedRows"]>): string {
  const listed =
    lines.map((line) => `line ${line}`).join(", ") + (count > lines.length ? ", …" : "");
  return `${rows(count)} with more or fewer cells than the header kept (${listed}); check that the cells are in the right columns`;
}

/** Merges the entries of each kind. */
export function sumSetAside(entries: readonly SetAside[]): SetAside[] {
  const byKind = new Map<string, SetAside>();
  for (const entry of entries) {
    const known = byKind.get(entry.what);
    byKind.set(entry.what, known ? { ...known, count: known.count + entry.count } : entry);
  }
  return [...byKind.values()].filter(({ count }) => count > 0);
}

export function describeGuesses(data: TableData): string[] {
  const { files, roles, wordy } = data;
  const notes = files
    .flatMap(({ name, titleRows, blankRows, header, format, raggedRows, repeatedRows }) => [
      raggedRows && `${name}: ${describeRaggedRows(raggedRows)}.`,
      repeatedRows &&
        `${name}: ${rows(repeatedRows)} that the table had already, added again as repeats.`,
      titleRows && `${name}: ${rows(titleRows)} above the header left out.`,
      blankRows && `${name}: ${rows(blankRows)} with nothing in any cell left out.`,
      header === false &&
        ["csv", "tsv", "xlsx"].includes(format ?? "") &&
        `${name} seems to have no header, so its first row is a document.`,
    ])
    .filter((note) => typeof note === "string")
    .slice(0, MAX_FILE_NOTES);
  const textColumnNames = getTextColumns(roles);
  if (roles.translations) {
    notes.push(`The columns ${list(textColumnNames)} are taken for translations of each other.`);
  } else if (textColumnNames.length > 1) {
    notes.push(`The columns ${list(textColumnNames)} are joined into one text for each row.`);
  }
  if (roles.alignment !== undefined) {
    notes.push(`Rows with the same "${roles.alignment}" are taken for translations of each other.`);
  } else if (files.length > 1 && findSharedIds(data, roles) === "row-numbers") {
    notes.push(
      `The files each number "${roles.id}" from the start, so their rows are taken for separate documents. If they are translations, align them by that column.`,
    );
  }
  const used = [...textColumnNames, roles.id, roles.group, roles.date, roles.alignment];
  const unused = wordy.filter((name) => !used.includes(name));
  if (unused.length > 0) notes.push(`The text in ${list(unused)} is kept, but not modelled.`);
  return notes;
}
