import type { Table } from "polytopic";
import { downloadFile, toFileName } from "../../../components/files.js";
import type { HistoryEntry } from "../../../project/history.js";
import type { LoadedModel } from "../../../project/loaded-model.js";
import type { Session } from "../../session.svelte.js";

/** Resolves to undefined if the model lacks the documents that the file needs. */
export type FileWriter = (
  loadedModel: LoadedModel,
  entry: HistoryEntry,
  signal: AbortSignal,
) => Promise<Blob | Uint8Array | string | undefined>;

/** Runs `write` as a job of the project, and downloads the result. `suffix` ends the file name. */
export async function saveExport(
  session: Session,
  suffix: string,
  write: FileWriter,
): Promise<void> {
  const fileName = toFileName(session.redact(session.data.name)) + suffix;
  const content = await session.project.runWithModel("export", write);
  if (content !== undefined) downloadFile(fileName, content);
}

/** The user's own rows, with the topics of each row's document. */
export function createRowWriter(format: "documents-csv" | "documents-xlsx"): FileWriter {
  return async ({ analysis }, { tableVersion }, signal) => {
    if (!tableVersion) return undefined;
    const { table } = tableVersion;
    const columns = table.columns.map((name) => ({ name, values: table.column(name) }));
    return analysis?.export(format, { columns, documents: table.documentOfRows(), signal });
  };
}

/** A row for each passage: its document's other columns, its offsets and text, and its topics. */
export function createPassageWriter(format: "passages-csv" | "passages-xlsx"): FileWriter {
  return async ({ analysis }, { tableVersion }, signal) => {
    if (!tableVersion) return undefined;
    const { table } = tableVersion;
    const columns = table.columns
      .filter((name) => !table.roles.text.includes(name) && name !== table.roles.quotation)
      .map((name) => ({ name, values: table.documentColumn(name) }));
    return analysis?.export(format, { columns, texts: table, signal });
  };
}

/** Those of the user's rows whose top topic the last operation changed. */
export const exportReassignedRows: FileWriter = async ({ analysis }, entry, signal) => {
  if (!entry.tableVersion) return undefined;
  const { table } = entry.tableVersion;
  const previousTopics = new Map(
    entry.reassignedDocuments.map(({ document, from }) => [document, from + 1]),
  );
  const documentOfRows = table.documentOfRows();
  const rows = [...documentOfRows.keys()].filter((row) =>
    previousTopics.has(documentOfRows[row] as number),
  );
  const documents = rows.map((row) => documentOfRows[row] as number);
  const columns = [
    ...table.columns.map((name) => {
      const cells = table.column(name);
      return { name, values: rows.map((row) => cells[row]) };
    }),
    {
      name: "previous_top_topic",
      values: documents.map((document) => previousTopics.get(document)),
    },
  ];
  return analysis?.export("documents-csv", { columns, documents, signal });
};

/** A recipe cannot omit a word, so it is refused if `redact` would change one of its lists. */
export function createRecipeWriter(redact: (text: string) => string): FileWriter {
  return async ({ analysis }) => {
    const recipe = await analysis?.getRecipe();
    if (!recipe) return undefined;
    const lists = [recipe.labels, recipe.operations.map(({ options }) => options)];
    const excluded = collectUserText(lists).find((text) => redact(text) !== text);
    if (excluded === undefined) return `${JSON.stringify(recipe, undefined, 2)}\n`;
    throw new Error(
      `the recipe needs “${excluded}”, which you leave out of shared files; to save it, take that off the words to leave out`,
    );
  };
}

/** Returns the labels, a formula and the items of word lists, and not the values of other options. */
function collectUserText(parent: unknown): string[] {
  return Object.entries(Object(parent)).flatMap(([key, value]) => {
    if (typeof value !== "string") return collectUserText(value);
    return Array.isArray(parent) || key === "label" || key === "prevalence" ? [value] : [];
  });
}

/** Returns undefined if the table has no id column. */
export function getDocumentIds(table: Table): string[] | undefined {
  const column = table.roles.alignment ?? table.roles.id;
  return column === undefined
    ? undefined
    : table.documentColumn(column).map((cell, row) => String(cell ?? row));
}

const MAX_WORKBOOK_CELL_LENGTH = 32_767;

export function countOverlongCells(table: Table): number {
  const isOverlong = (cell: unknown) =>
    typeof cell === "string" && cell.length > MAX_WORKBOOK_CELL_LENGTH;
  return table.columns.reduce(
    (count, name) => count + table.column(name).filter(isOverlong).length,
    0,
  );
}
