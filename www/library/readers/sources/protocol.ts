// The messages of the workers that read sources.
import type { SetAside, SourceFormat } from "../../table/types.js";
import type { PackedRows } from "../events.js";
import type { FileOptions } from "../types.js";
import type { Prose, Records } from "./types.js";

/** Markdown is the core's format, but its front matter is read as a source. */
export type ReaderName = SourceFormat | "markdown";

export interface SourceRequest {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
  format: ReaderName;
  options: FileOptions;
  /** Sent with a worker's first request. */
  fileUrls?: Record<string, string> | undefined;
}

export type SourceResult = { format: ReaderName; setAside: SetAside[] } & (
  Prose | { columns: string[]; rows: PackedRows; roles: Records["roles"] }
);

export type SourceResponse = SourceResult | { error: { code: string; message: string } };
