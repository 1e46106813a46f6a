// What the worker tells the caller while it reads files.
import type { Cell, FileReceipt } from "../table/types.js";

/** Cells by row, with all their text in one string, which is copied between threads as a block. */
export interface PackedRows {
  text: string;
  lines: Uint32Array;
  /** The number of cells in each row. */
  widths: Uint32Array;
  /** By cell: 0 is blank, 1 text, 2 a number and 3 a boolean. */
  kinds: Uint8Array;
  /** By cell: the length of its text, or its value. */
  values: Float64Array;
}

export interface RowsEvent {
  /** The file's own columns, then those that say where its rows came from. */
  columns: string[];
  rows: PackedRows;
  /** The cells of those last columns. With `numbered`, each row's line follows the text. */
  labels: { text: string; numbered: boolean }[];
}

export type ReadEvent = RowsEvent | { receipt: Omit<FileReceipt, "rows"> };

/** Appends the rows to the event's columns. */
export function unpackRows({ rows, labels }: RowsEvent, columns: Cell[][]): void {
  const { text, lines, widths, kinds, values } = rows;
  const fileColumns = columns.slice(0, columns.length - labels.length);
  let [cell, offset] = [0, 0];
  const next = (): Cell => {
    const [kind, value] = [kinds[cell], values[cell++] as number];
    if (kind === 1) return text.slice(offset, (offset += value));
    return kind === 0 ? null : kind === 2 ? value : value === 1;
  };
  for (const [row, width] of widths.entries()) {
    fileColumns.forEach((cells, column) => cells.push(column < width ? next() : null));
    labels.forEach((label, index) =>
      columns[fileColumns.length + index]?.push(
        label.numbered ? `${label.text}:${lines[row]}` : label.text,
      ),
    );
  }
}
