// The coded documents of the training and of each batch, in one form.
import {
  countCodes,
  type Cell,
  type CodedRow,
  type Codes,
  type CrosstabRow,
  type Table,
} from "polytopic";
import { findFirstRow, type Batch } from "../../../project/batches.js";
import type { TableVersion } from "../../../project/table-version.js";
import type { AnalysisSource } from "../../../views/analysis-source.js";
import { listOtherColumns } from "../../../views/variables/variables.js";
import { getCodeName } from "../../../views/view-context.js";

/** The documents of one file. */
export interface CodeSet {
  name: string;
  table: Table;
  /** Whether `table` is that of the analysis, so that its documents can be corrected. */
  isModelled: boolean;
  /** Indices into `table`, parallel to `rows`. */
  documents: number[];
  rows: CodedRow[];
}

/** Changes whenever earlier codes might name a topic or a document that no longer exists. */
export function getTopicsKey({ topics, documents }: AnalysisSource): string {
  return [documents?.table.documentCount, ...topics.map(({ key }) => key)].join();
}

const listIndices = (length: number, start = 0) =>
  Array.from({ length }, (_, index) => start + index);

/** Returns undefined unless the batch has joined the documents of the analysis. */
function listIncludedRows(batch: Batch, version: TableVersion): number[] | undefined {
  const firstRow = findFirstRow(batch, version);
  return firstRow === undefined
    ? undefined
    : listIndices(batch.tableVersion.table.length, firstRow);
}

function selectModelled(name: string, table: Table, codes: Codes, documents: number[]): CodeSet {
  const rows = documents.map((document) => codes.rows[document] as CodedRow);
  return { name, table, isModelled: true, documents, rows };
}

/** The documents of the analysis, apart from those of any batch that has joined them. */
export function createOriginalSet(
  name: string,
  version: TableVersion,
  codes: Codes,
  batches: Batch[],
): CodeSet {
  const batchRows = new Set(batches.flatMap((batch) => listIncludedRows(batch, version) ?? []));
  const documents = listIndices(codes.rows.length).filter((row) => !batchRows.has(row));
  return selectModelled(name, version.table, codes, documents);
}

/** `batchCodes` are needed only if the batch is not among the documents of the analysis. */
export function createBatchSet(
  batch: Batch,
  version: TableVersion,
  codes: Codes,
  batchCodes: Codes | undefined,
): CodeSet | undefined {
  const {
    name,
    tableVersion: { table },
  } = batch;
  const includedRows = listIncludedRows(batch, version);
  if (includedRows) return selectModelled(name, version.table, codes, includedRows);
  const documents = listIndices(table.length);
  return batchCodes && { name, table, isModelled: false, documents, rows: batchCodes.rows };
}

/** Counts `rows` under the names and themes that the topics have now. */
export function countRows(rows: CodedRow[], source: AnalysisSource): Codes {
  const topics = source.topics.map(({ id }) => ({
    topic: id,
    label: getCodeName(source, id),
    theme: source.getTheme(id),
  }));
  return { rows, counts: countCodes(rows, topics) };
}

/** The columns that a crosstab can go by: all but the texts. */
export function listColumns(sets: CodeSet[]): string[] {
  return [...new Set(sets.flatMap(({ table }) => listOtherColumns(table)))];
}

export function getCells({ table, documents }: CodeSet, column: string): Cell[] {
  const cells = table.columns.includes(column) ? table.documentColumn(column) : [];
  return documents.map((document) => cells[document] ?? null);
}

/** Each document's value of `column`. Dates go by month, since nearly each would be a group. */
export function getGroups(set: CodeSet, column: string): (string | null)[] {
  const { table, documents } = set;
  const dates = column === table.roles.date && !table.dateFault ? table.times().dates : undefined;
  if (!dates) return getCells(set, column).map((cell) => String(cell ?? "").trim() || null);
  return documents.map((document) => {
    const date = dates[document] ?? null;
    return date === null ? null : new Date(date).toISOString().slice(0, 7);
  });
}

/** Whether `row` is one of those that `crosstabRow` counts. */
export function isCountedIn(row: CodedRow, crosstabRow: CrosstabRow, { counts }: Codes): boolean {
  const { kind, topic, theme } = crosstabRow;
  if (kind === "none") return row.fitsNone;
  if (kind === "unclear") return row.status === "unclear" && !row.fitsNone;
  if (kind === "topic") return row.topics.some((id) => id === topic);
  const themeTopics = counts.themes.find((other) => other.theme === theme)?.topics ?? [];
  return row.topics.some((id) => themeTopics.includes(id));
}
