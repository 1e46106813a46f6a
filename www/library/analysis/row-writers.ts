// Runs in the worker. Joins the user's own rows, as they arrive in batches, with the results.
import { importLazy } from "../engine/assets.js";
import { PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { formatCell } from "./cell-text.js";
import { CSV, TEXT } from "./exports.js";
import type { CellValue, RowExport } from "./types.js";
import type { Workbook } from "./workbook.lazy.js";

export const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
/** Excel's own limits, and about as many cells as the 4 GB of a zip entry hold. */
const MAX_WORKBOOK_SIZE = { rows: 1_048_576, columns: 16_384, cells: 60_000_000 };

export interface RowBatch {
  /** The index of each row's document, or of its passage. */
  documents: Uint32Array;
  columns: CellValue[][];
}

export interface RowWriterOptions {
  format: RowExport;
  byPassage: boolean;
  isUnshrunk: boolean;
  language: string | undefined;
  /** The names of the user's columns. */
  names: string[];
  rowCount: number;
  redaction: wasm.RedactionOptions;
}

interface FormatWriter {
  /** A workbook must scan every batch before the first is written. */
  scan?(batch: RowBatch): void;
  write(model: wasm.Model, batch: RowBatch): void;
  finish(): Blob;
  free?(): void;
}

export interface RowWriter extends Omit<FormatWriter, "scan" | "free"> {
  scan(model: wasm.Model, batch: RowBatch): void;
  free(): void;
}

export async function openWriter(model: wasm.Model, options: RowWriterOptions): Promise<RowWriter> {
  const { format, redaction } = options;
  const writer = format.endsWith("-xlsx")
    ? await createWorkbookWriter(model, options)
    : createTextWriter(model, options);
  const maskIds = (model: wasm.Model, { documents, columns }: RowBatch) => ({
    documents,
    columns: redaction.withoutWords?.length
      ? columns.map((ids) => model.maskWords(ids.map(formatCell), redaction))
      : columns,
  });
  return {
    scan: (model, batch) => writer.scan?.(maskIds(model, batch)),
    write: (model, batch) => writer.write(model, maskIds(model, batch)),
    finish: writer.finish,
    free: () => writer.free?.(),
  };
}

function createTextWriter(
  model: wasm.Model,
  { format, byPassage, isUnshrunk, language, names, redaction }: RowWriterOptions,
): FormatWriter {
  const isCsv = format.endsWith("-csv");
  const corpusWriter =
    format === "mallet-corpus" ? model.createMalletWriter(language, redaction) : undefined;
  const parts: Blob[] = [];
  return {
    write(model, { documents, columns }) {
      const cells = columns.flat().map(formatCell);
      const hasHeader = parts.length === 0;
      const writeCsv = () =>
        isUnshrunk
          ? model.unshrunkSharesCsv(documents, names, cells, hasHeader)
          : model.documentsCsv(documents, byPassage, names, cells, hasHeader, redaction);
      const chunks = isCsv
        ? writeCsv()
        : (corpusWriter?.write(documents, cells) ??
          model.malletDocTopics(documents, byPassage, cells));
      parts.push(new Blob(chunks));
    },
    finish: () => new Blob(parts, { type: isCsv ? CSV : TEXT }),
    free: () => corpusWriter?.free(),
  };
}

async function createWorkbookWriter(
  model: wasm.Model,
  { byPassage, names, rowCount, redaction }: RowWriterOptions,
): Promise<FormatWriter> {
  const resultNames = model.resultNames(names, redaction);
  checkWorkbookSize(rowCount, names.length + resultNames.length);
  const module = await importLazy<typeof import("./workbook.lazy.js")>("workbook");
  const ownColumns = new module.WorkbookColumns(names);
  let workbook: Workbook | undefined;
  return {
    scan: ({ columns }) => ownColumns.scan(columns),
    write(model, { documents, columns }) {
      if (!workbook) {
        const header = [...ownColumns.createHeader(), ...resultNames];
        checkWorkbookSize(0, header.length);
        workbook = new module.Workbook(header);
      }
      const results = model.resultRows(documents, byPassage, redaction);
      workbook.add(results.map((cells, row) => [...ownColumns.createRow(columns, row), ...cells]));
    },
    finish: () => new Blob(workbook?.finish() as BlobPart[], { type: XLSX }),
  };
}

export function checkWorkbookSize(rowCount: number, columnCount: number): void {
  const { rows, columns, cells } = MAX_WORKBOOK_SIZE;
  if (rowCount < rows && columnCount <= columns && rowCount * columnCount <= cells) return;
  throw new PolytopicError(
    "too-large",
    `${rowCount} rows of ${columnCount} cells are too many for a workbook; export CSV, or leave out some columns`,
  );
}
