import type * as wasm from "../generated/polytopic.js";
import type { DocumentId, Meta } from "./documents.js";

/**
 * CSV cells are always text. JSON and XLSX keep their numbers, and XLSX dates and times are ISO
 * 8601 text. A blank cell is `null`.
 */
export type Cell = string | number | boolean | null;

/** The documents and exports that the library reads, and the command line does not. */
export type SourceFormat =
  | "docx"
  | "pdf"
  | "html"
  | "rtf"
  | "odt"
  | "epub"
  | "tei"
  | "gutenberg"
  | "ris"
  | "web-of-science"
  | "bibtex"
  | "vtt"
  | "srt"
  | "whatsapp"
  | "meta"
  | "twitter"
  | "eml"
  | "mbox"
  | "nexis"
  | "factiva";
export type FileFormat = wasm.Format | "xlsx" | SourceFormat;
export type DateOrder = "day-first" | "month-first";

/** What each column is for, by name. */
export interface ColumnRoles {
  /** Joined into one text. Empty if there are translations. */
  text: readonly string[];
  /** The column of each language, where a row is a tuple. */
  translations?: Readonly<Record<string, string>> | undefined;
  /** Whether the text is taken as tokens, split at tabs or else at spaces. */
  tokens: boolean;
  /** Shown and quoted in place of the text, which may then be lemmas. It is not modelled. */
  quotation?: string | undefined;
  id?: string | undefined;
  date?: string | undefined;
  /** Needed only where every date could be read both ways, as 01/02/2024 can. */
  dateOrder?: DateOrder | undefined;
  group?: string | undefined;
  language?: string | undefined;
  /** Rows that agree in this column are the texts of one aligned document. It needs `language`. */
  alignment?: string | undefined;
  /** Rows whose text is not modelled. They keep their index in every result. */
  excludedRows?: readonly number[] | undefined;
  /** Whether cells such as "N/A" and "no comment" are modelled. */
  keepNonAnswers?: boolean | undefined;
}

/** Changes to the guessed roles. `null` takes a role away. */
export type ColumnOptions = {
  /** A column, several to join, or a column for each language. */
  text?: string | readonly string[] | Readonly<Record<string, string>> | undefined;
  translations?: Readonly<Record<string, string>> | null | undefined;
  tokens?: boolean | undefined;
  dateOrder?: DateOrder | null | undefined;
  excludedRows?: readonly number[] | undefined;
  keepNonAnswers?: boolean | undefined;
} & Partial<
  Record<
    "quotation" | "id" | "date" | "group" | "language" | "alignment",
    string | null | undefined
  >
>;

export type SetAside = wasm.SetAside;

/** How one file was read, or why it was not. */
export interface FileReceipt extends Partial<Omit<wasm.DetectedFormat, "format" | "setAside">> {
  /** Its path, through any folders and archives. */
  name: string;
  format?: FileFormat | "vocabulary" | "metadata" | undefined;
  rows: number;
  /** What the reader left out. The option `setAside: false` keeps it. */
  setAside?: readonly SetAside[] | undefined;
  /** The roles that the file's format prescribes. They override the guess. */
  roles?: Partial<Pick<ColumnRoles, "text" | "id" | "date" | "group">> | undefined;
  /** Rows of an added file that the table had already. They are kept. */
  repeatedRows?: number | undefined;
  /** `wrong-encoding` is mended with the option `encoding`. */
  error?: { code: string; message: string } | undefined;
}

export interface Receipt {
  files: readonly FileReceipt[];
  rows: number;
  /** Rows without text. They keep their index in every result. */
  emptyRows: number;
  /** What is not modelled, summed over the files. It includes "non-answers". */
  setAside: readonly SetAside[];
  /** Guesses that the user should know of, as sentences. */
  notes: readonly string[];
}

/** A row of the results: one row of the table, or the rows of a tuple. */
export interface TableDocument {
  id: DocumentId | undefined;
  /** By language in an aligned table. Passages' offsets refer to it. */
  text: string | Record<string, string>;
  language: string | undefined;
  /** The cells of the columns that are not text. */
  meta: Meta;
  rows: readonly number[];
}

/** Text to show. Its offsets are in the whole text that it is from. */
export interface Quotation {
  text: string;
  start: number;
  end: number;
}

/** The cells of a table, and where each row came from. */
export interface ColumnStore {
  columns: readonly string[];
  /** By column, then by row. */
  cells: readonly (readonly Cell[])[];
  /** In the order of the rows. */
  files: readonly FileReceipt[];
  lines: readonly number[];
}

/** A table as plain data, which JSON and `structuredClone` can carry. It holds all the text. */
export interface TableData extends ColumnStore {
  roles: ColumnRoles;
  /** The text candidate columns. Stored projects use this name. */
  wordy: readonly string[];
  /** The distinct cells of those columns that only say that there is no answer. */
  nonAnswers?: readonly string[] | undefined;
}
