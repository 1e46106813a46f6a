// Samples a table's columns, for the core's guess of their roles.
import type * as wasm from "../generated/polytopic.js";
import { sampleEvenly } from "../table/cells.js";
import type { ColumnStore } from "../table/types.js";

const SAMPLE_CELLS = 20_000;
const SAMPLE_ROWS = 500;
const SAMPLE_CHARACTERS = 500;

export function createColumnSamples(
  columns: ColumnStore["columns"],
  cells: ColumnStore["cells"],
): wasm.ColumnSample[] {
  const maxLength = Math.max(20, Math.min(SAMPLE_ROWS, SAMPLE_CELLS / columns.length));
  return cells.map((column, index) => {
    const filled = column.filter((cell) => cell !== null);
    return {
      name: columns[index] as string,
      values: sampleEvenly(filled, maxLength).map((cell) =>
        String(cell).slice(0, SAMPLE_CHARACTERS),
      ),
      blankFraction: 1 - filled.length / Math.max(column.length, 1),
    };
  });
}
