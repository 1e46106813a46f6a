// The records that hold typed arrays or never reach the core. The others are generated from Rust.
import type {
  FindOptions,
  Found,
  Period,
  RedactionOptions,
  TopicOptions,
} from "../generated/polytopic.js";
import type { SendOptions } from "../corpus/types.js";
import type { DocumentInput } from "../table/documents.js";
import type { EffectOptions, SampleOptions } from "./effect-types.js";

/** Row-major: row `r` is `values.subarray(r * columns, (r + 1) * columns)`. */
export interface Matrix {
  values: Float32Array;
  rows: number;
  columns: number;
}

/** A row of topic shares for each document. Each sums to 1, with topics as in `topics()`. */
export interface DocumentTopics extends Matrix {
  /** The numbers of the rows without a known word. Such a row holds the normalised α. */
  empty: number[];
  /** Where passages were asked for, the document of each row. */
  documents?: Uint32Array | undefined;
}

export interface Inference extends DocumentTopics {
  /** How many words were skipped because the model does not know them. */
  unknownWords: number;
  /** The same, for each document. */
  unknownWordsByDocument: Uint32Array;
  /** With `prevalence`: how many documents lack a variable, and so have the mean prior. */
  documentsWithMeanPrior?: number | undefined;
}

export interface NewDocumentOptions extends SendOptions {
  /** For an aligned model: joins documents that share an id into tuples, with a row for each. */
  aligned?: boolean | undefined;
}

export interface InferOptions extends NewDocumentOptions {
  /** Gives a row for each passage in place of each document. */
  passages?: boolean | undefined;
}

export interface SearchResult extends Found {
  /**
   * How many of the `total` contain a word of the query. The others are ranked by their topics
   * alone. It is absent if the model knows none of the words.
   */
  withQueryWords?: number | undefined;
  /** How many of the query's words, other than stop words, match nothing in the vocabulary. */
  unknownWords: number;
}

/** A value for each row. Topics are given by id, or as −1 for a row without words. */
export interface TopTopics {
  top: Int32Array;
  topShare: Float32Array;
  runnerUp: Int32Array;
  runnerUpShare: Float32Array;
  tokens: Uint32Array;
  /** After several starts: from 0 to 1, how far they agree on the document's topics. */
  certainty?: Float32Array | undefined;
}

export interface FilterOptions extends FindOptions {
  /** Looks only at these documents, given as rows from 0. */
  among?: ArrayLike<number> | undefined;
}

export interface TopicDocumentOptions extends FilterOptions {
  /**
   * `"top"`, the default, ranks by the topic's share. The others draw from the documents whose
   * largest topic it is: `"typical"` those with a middling share, and `"random"` any.
   */
  order?: "top" | "typical" | "random" | undefined;
  /** Another seed gives another random draw. */
  randomSeed?: number | undefined;
}

export interface SimilarOptions extends FilterOptions {
  /** Compares with this passage of the document, from 0, and not with all of it. */
  passage?: number | undefined;
}

export interface WordOptions extends FilterOptions {
  /** The id of a topic to rank by. By default, those that use the word most come first. */
  topic?: number | undefined;
}

export interface TokenTopicOptions {
  /** The text's language. An aligned model needs it. */
  language?: string | undefined;
  /** The topic shares to read the words by, such as its document's row. By default, inferred. */
  shares?: ArrayLike<number> | undefined;
}

/** What a saved file may be given as. */
export type FileBytes = Uint8Array | ArrayBuffer | Blob;

export type SaveOptions = RedactionOptions;

/** Each list has a value for every document. One without a value is left out. */
export interface TrendOptions extends SampleOptions {
  groups?: ArrayLike<string | number | boolean | null | undefined> | undefined;
  /** ISO 8601 strings, which fall in the day that they state; or `Date`s or milliseconds, in UTC. */
  dates?: ArrayLike<Date | number | string | null | undefined> | undefined;
  /** Years such as 1990, in place of `dates`. */
  years?: ArrayLike<number | null | undefined> | undefined;
  /** By default, the shortest that gives at most 60 points with a few documents in each. */
  period?: Period | "auto" | undefined;
}

/** The documents of one group in one period. The lists have topics as in `topics()`. */
export interface TrendCell {
  group?: string | undefined;
  /** The period's name, such as "1990", "1990-Q2" or "1990s". */
  time?: string | undefined;
  /** The period's first instant and the next period's, in milliseconds since 1970. */
  start?: number | undefined;
  end?: number | undefined;
  /** How many source documents with words it holds. */
  documents: number;
  /** All its rows, which can be passed as `among`. */
  rows: Uint32Array;
  /** The expected share, from 0 to 1. Each source document counts once. */
  mean: Float32Array;
  /** The confidence interval of the mean. It is NaN for a single document or cluster. */
  low: Float32Array;
  high: Float32Array;
}

export interface Trends {
  /** In order of time, then of group. */
  cells: TrendCell[];
  groups: string[];
  period?: Period | undefined;
  /** How many documents were left out, for want of a value or words. */
  skipped: number;
}

export type LanguageTableExport = "languages-csv" | "languages-docx" | "languages-latex";

export type ModelExport =
  | LanguageTableExport
  | "topics-csv"
  | "words-csv"
  | "topic-words-csv"
  | "ldavis"
  | "mallet-topic-keys"
  | "ldac-vocabulary";

export type RowExport =
  | "documents-csv"
  | "documents-xlsx"
  | "passages-csv"
  | "passages-xlsx"
  | "mallet-doc-topics"
  | "mallet-corpus";

export type EffectExport = "effects-csv" | "effects-docx" | "effects-latex";

export type AnalysisExport = ModelExport | RowExport | EffectExport | "trends-csv" | "ldac";

export type CellValue = string | number | boolean | Date | null | undefined;

/** A column of the user's own, with a value for every row. */
export interface OwnColumn {
  name: string;
  values: ArrayLike<CellValue>;
}

/**
 * `topics-csv` and `words-csv` take the options of `topics()`, `trends-csv` those of `trends()`, and the
 * tables of effects those of `estimateEffects()`.
 * LDAvis, MALLET's topic keys and corpus, and LDA-C hold one `language` a file. Every format takes the options
 * of `save`, though `withoutWords` can't be combined with `columns` or `texts`, which are never changed.
 */
export interface ExportOptions
  extends TopicOptions, TrendOptions, Partial<EffectOptions>, RedactionOptions {
  /** For the tables of languages and effects: the ids of its topics, in order. By default, all of them. */
  topics?: readonly number[] | undefined;
  /** For the languages table: its columns, in order. By default, all languages. */
  languages?: readonly string[] | undefined;
  /** For the languages table: words to skip, so that the next ones move up. */
  skipWords?: readonly string[] | undefined;
  /** For `trends-csv`: the id of a topic, or several. By default, all of them. */
  topic?: number | readonly number[] | undefined;
  /** For the tables of documents and of passages: what goes before the results. By default, ids. */
  columns?: readonly OwnColumn[] | undefined;
  /** For `documents-csv`: the shares that effects are estimated from, beside `columns` or else `meta`. */
  unshrunk?: boolean | undefined;
  /** For the tables of documents: adds the columns `codes`, `code_status` and `themes`. */
  codes?: boolean | undefined;
  /** The document of each row of `columns`, where that is not each document in turn. */
  documents?: ArrayLike<number> | undefined;
  /** For the tables of passages: all the documents, as they were modelled. It adds their text. */
  texts?: Iterable<DocumentInput> | undefined;
  /** For `mallet-doc-topics` and `ldac`: gives a line for each passage in place of each document. */
  passages?: boolean | undefined;
  /** For `mallet-doc-topics` and `mallet-corpus`: a name for each document. By default, its id. */
  names?: ArrayLike<string | number> | undefined;
  signal?: AbortSignal | undefined;
}
