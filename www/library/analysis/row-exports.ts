// Sends the user's own rows to the worker in batches: one large message would block this thread.
import type { RowLabels } from "../corpus/types.js";
import { Handle } from "../engine/handle.js";
import { checkOptionNames } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { listKeys } from "../variables/encode.js";
import { call } from "./call.js";
import {
  checkColumn,
  checkFlag,
  checkList,
  omitUndefined,
  SHARED_EXPORT_OPTIONS,
  createOptionError,
  toRowIndices,
} from "./checks.js";
import { avoidOwnNames, createCodeColumns } from "./code-counts.js";
import { expandToPassages, type ExportRows } from "./passage-rows.js";
import type { RowBatch } from "./row-writers.js";
import type { CellValue, ExportOptions, OwnColumn, RowExport } from "./types.js";

const MAX_BATCH_SIZE = { rows: 1000, characters: 2_000_000 };

const FORMAT_OPTIONS: Record<RowExport, string[]> = {
  "documents-csv": ["columns", "documents", "codes", "unshrunk"],
  "documents-xlsx": ["columns", "documents", "codes"],
  "passages-csv": ["columns", "documents", "texts"],
  "passages-xlsx": ["columns", "documents", "texts"],
  "mallet-doc-topics": ["names", "passages"],
  "mallet-corpus": ["names", "language"],
};

export async function exportRows(
  analysis: { handle: Handle<wasm.Model>; documents: number } & RowLabels,
  format: RowExport,
  options: ExportOptions,
): Promise<Blob> {
  checkOptionNames(omitUndefined(options), [...FORMAT_OPTIONS[format], ...SHARED_EXPORT_OPTIONS]);
  const { withoutWords, keepRareWords, language, signal } = options;
  const rawOption = (["columns", "texts"] as const).find((name) => options[name]);
  if (withoutWords?.length && rawOption) {
    throw createOptionError(
      "withoutWords",
      `\`${rawOption}\` are written unchanged; give one or the other`,
    );
  }
  const documents =
    toRowIndices("documents", options.documents, analysis.documents) ??
    new Uint32Array(analysis.documents).map((_, row) => row);
  if (options.names !== undefined) checkColumn("names", options.names, documents.length);
  const getIds = () => options.names ?? Array.from(documents, (row) => analysis.ids[row] ?? row);
  const isUnshrunk = checkFlag("unshrunk", options.unshrunk);
  const getVariables = () =>
    listKeys(analysis.meta).map((name) => ({
      name,
      values: Array.from(documents, (row) => analysis.meta[row]?.[name] as CellValue),
    }));
  const getDefaultColumns = () => {
    const variables = isUnshrunk ? getVariables() : [];
    const hasId = variables.some(({ name }) => name === "id");
    return hasId ? variables : [{ name: "id", values: getIds() }, ...variables];
  };
  let rows: ExportRows = {
    indices: documents,
    columns: options.columns ?? getDefaultColumns(),
  };
  checkOwnColumns(rows.columns, documents.length);
  if (checkFlag("codes", options.codes)) {
    const codes = await call("getCodes", [analysis.handle], { signal });
    const codedRows = Array.from(documents, (document) => codes.rows[document]!);
    const added = avoidOwnNames(createCodeColumns(codedRows, codes.counts), rows.columns);
    rows.columns = [...rows.columns, ...added];
  }
  const byPassage =
    checkFlag("passages", options.passages) ||
    format.startsWith("passages-") ||
    format === "mallet-corpus";
  if (byPassage) {
    const spans = await call("passageSpans", [analysis.handle], { signal });
    rows = expandToPassages(rows, spans, format.startsWith("mallet-"), options.texts);
  }
  const { indices, columns } = rows;

  const writerOptions = {
    format,
    byPassage,
    isUnshrunk,
    language,
    names: columns.map(({ name }) => name),
    rowCount: indices.length,
    redaction: { withoutWords, keepRareWords },
  };
  const opened = await call("openRowWriter", [analysis.handle, writerOptions], { signal });
  const writer = new Handle(opened, "export");
  const sendRows = async (command: "scanRows" | "writeRows") => {
    for (const batch of splitIntoBatches(indices, columns)) {
      await call(command, [writer, analysis.handle, batch], { signal });
    }
  };
  try {
    if (format.endsWith("-xlsx")) await sendRows("scanRows");
    await sendRows("writeRows");
    return await call("finishRows", [writer], { signal });
  } finally {
    writer.dispose();
  }
}

export function checkOwnColumns(columns: readonly OwnColumn[], rows: number): void {
  checkList("columns", columns);
  columns.forEach((column: Partial<OwnColumn> | null, index) => {
    if (typeof column?.name !== "string")
      throw createOptionError(`columns[${index}].name`, "expected a string");
    checkColumn(`columns[${index}].values`, column.values, rows);
  });
}

/** At least one, so that a table without rows gets its header. */
function* splitIntoBatches(
  documents: Uint32Array,
  columns: readonly OwnColumn[],
): Generator<RowBatch> {
  let end = 0;
  do {
    const start = end;
    const maxEnd = Math.min(start + MAX_BATCH_SIZE.rows, documents.length);
    for (let characters = 0; end < maxEnd && characters < MAX_BATCH_SIZE.characters; end++) {
      for (const { values } of columns) characters += String(values[end]).length + 1;
    }
    const slice = ({ values }: OwnColumn) =>
      Array.from({ length: end - start }, (_, row) => values[start + row]);
    yield { documents: documents.slice(start, end), columns: columns.map(slice) };
  } while (end < documents.length);
}
