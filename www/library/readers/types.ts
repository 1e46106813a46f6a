import type * as wasm from "../generated/polytopic.js";
import type { ColumnOptions, FileFormat } from "../table/types.js";

/** A `File`, a named `Blob`, or the same with its path in a folder. A string is pasted text. */
export type FileInput = File | { path: string; file: Blob } | string;

export interface ReadProgress {
  /** Files that were read so far, of `totalFiles`. */
  files: number;
  totalFiles: number;
  rows: number;
}

export interface ReadTableOptions extends Omit<wasm.ReadOptions, "format"> {
  /** Guessed by default, for each file. */
  format?: FileFormat | undefined;
  /** For files without a byte-order mark, such as `"windows-1252"`. UTF-8 by default. */
  encoding?: string | undefined;
  /** The one sheet of a workbook to read. By default, the visible sheets of data are. */
  sheet?: string | undefined;
  columns?: ColumnOptions | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

/** The options of `readTable` that the worker receives. */
export type FileOptions = Omit<ReadTableOptions, "columns" | "signal" | "onProgress">;
