// Runs in the worker. Writes a table that is given whole.
import { importLazy } from "../engine/assets.js";
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/polytopic.js";
import { formatCell } from "./cell-text.js";
import { CSV } from "./exports.js";
import { checkWorkbookSize, XLSX } from "./row-writers.js";
import type { OwnColumn } from "./types.js";

const ROWS_PER_STEP = 1000;

/** A workbook infers cell types within each of `sections`, which are written side by side. */
export async function writeTable(
  task: Task,
  format: "csv" | "xlsx",
  sheetName: string,
  sections: OwnColumn[][],
): Promise<Blob> {
  const rowCount = sections.flat()[0]?.values.length ?? 0;
  const listNames = (columns: OwnColumn[]) => columns.map(({ name }) => name);
  const forEachBatch = async (
    write: (batch: OwnColumn["values"][0][][][], start: number) => void,
  ) => {
    for (let start = 0; start < Math.max(rowCount, 1); start += ROWS_PER_STEP) {
      const length = Math.min(ROWS_PER_STEP, rowCount - start);
      const slice = ({ values }: OwnColumn) =>
        Array.from({ length }, (_, row) => values[start + row]);
      write(
        sections.map((columns) => columns.map(slice)),
        start,
      );
      await task.pause();
    }
  };
  if (format === "csv") {
    const [parts, names] = [[] as Blob[], listNames(sections.flat())];
    await forEachBatch((batch, start) => {
      parts.push(new Blob(wasm.writeColumnsCsv(names, batch.flat(2).map(formatCell), start === 0)));
    });
    return new Blob(parts, { type: CSV });
  }
  const module = await importLazy<typeof import("./workbook.lazy.js")>("workbook");
  const converters = sections.map((columns) => new module.WorkbookColumns(listNames(columns)));
  await forEachBatch((batch) => converters.forEach((it, index) => it.scan(batch[index]!)));
  const header = converters.flatMap((converter) => converter.createHeader());
  checkWorkbookSize(rowCount, header.length);
  const workbook = new module.Workbook(header, sheetName);
  await forEachBatch((batch) => {
    const createRow = (_: unknown, row: number) =>
      converters.flatMap((converter, index) => converter.createRow(batch[index]!, row));
    workbook.add(batch.flat()[0]?.map(createRow) ?? []);
  });
  return new Blob(workbook.finish() as BlobPart[], { type: XLSX });
}
