// The interface of a source: a reader for one kind of export or document.
import type { FileReceipt } from "../../table/types.js";
import type * as markup from "./markup.lazy.js";

/** Cells by column name. */
export type Fields = Record<string, string | undefined>;

/** The default export of a source's module. */
export type SourceReader = (input: SourceInput) => Promise<SourceOutput> | SourceOutput;

export interface SourceInput {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
  /** Whether the user asked for one document for each file. */
  isWholeFile: boolean;
  /** A byte-order mark and the option `encoding` take precedence over `declaredEncoding`. */
  readRawText(declaredEncoding?: string): Promise<string>;
  /** The file's text, or that of the document around the export, after `normalizeText`. */
  readText(): Promise<string>;
  /** Returns the entries of the zip archive in `bytes` by name. */
  openZip(): Promise<ZipEntries>;
  importMarkup(): Promise<typeof markup>;
  readAssetEntry(archiveName: string, entryName: string): Promise<Uint8Array>;
  /**
   * Counts `text` in the receipt under `what`, a plural noun phrase, and returns true. With the
   * option `setAside: false` it returns false, and the source must keep `text`.
   */
  setAside: (what: string, text: string) => boolean;
}

export interface ZipEntries {
  has(name: string): boolean;
  /** Rejects if there is no entry `name`. */
  readText(name: string): Promise<string>;
}

/** Running text, which the option `split` divides. Each part gets all of `fields`. */
export interface Prose {
  text: string;
  fields?: Fields | undefined;
}

/** A row for each record. */
export interface Records {
  records: Fields[];
  roles: NonNullable<FileReceipt["roles"]>;
}

export type SourceOutput = Prose | Records;
