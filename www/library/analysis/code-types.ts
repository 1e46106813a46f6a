// The records of coding that are not generated from Rust.
import type { CodedRow } from "../generated/polytopic.js";
import type { DocumentInput } from "../table/documents.js";

export interface CodeCounts {
  /** In the order of `topics()`. A document counts in each of its topics. */
  topics: { topic: number; label: string; theme?: string | undefined; count: number }[];
  /** A document counts once in a theme. */
  themes: { theme: string; topics: number[]; count: number }[];
  /** The number of rows with each status. */
  coded: number;
  corrected: number;
  unclear: number;
  empty: number;
  /** The number of rows with `fitsNone`. They are among the corrected and the unclear. */
  fitsNone: number;
}

export interface Codes {
  rows: CodedRow[];
  counts: CodeCounts;
}

export interface Assignment {
  document: number;
  /** An id, several ids with the main one first, `[]` if no topic fits, or `null` to withdraw. */
  topic: number | readonly number[] | null;
}

export interface AddedTopic {
  /** By default, the description. */
  label?: string | undefined;
  /** Example rows. Each is corrected to the new topic. */
  documents?: readonly number[] | undefined;
  /** One line. The rows that a search for it finds are added to `matches`. */
  description?: string | undefined;
  /** Rows that the topic starts from, without being corrected. */
  matches?: readonly number[] | undefined;
}

export interface ReviewQueueOptions {
  /** The default is 20. */
  count?: number | undefined;
  /** Rows to leave out, such as those that the user skipped. */
  exclude?: ArrayLike<number> | undefined;
}

export interface LabelOptions {
  /** The most labels for each topic. The default is 3. */
  count?: number | undefined;
  /** All the documents, as they were modelled. Without them, labels are terms of the vocabulary. */
  texts?: Iterable<DocumentInput> | undefined;
}

export interface SuggestedLabels {
  topic: number;
  /** Best first. */
  labels: string[];
}
