import type { Encoder } from "../encoder/encoder.js";
import type { EncodingProgress, SampleSize } from "../encoder/types.js";
import type * as wasm from "../generated/polytopic.js";
import type { DocumentId, Meta } from "../table/documents.js";
import type { Receipt } from "../table/types.js";

export interface CorpusProgress {
  /** Documents that were split into words so far. */
  documents: number;
  /** Known if the documents came as an array or a table. */
  total?: number | undefined;
  /** Set while an encoder works, which is after every document was split. */
  encoding?: EncodingProgress | undefined;
}

export interface SendOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: CorpusProgress) => void) | undefined;
}

export interface EncoderOption {
  /** Embeds the documents that have no `embedding`, and later any new ones and queries. */
  encoder?: Encoder | undefined;
}

export interface EmbeddingOptions extends EncoderOption {
  /** How many distinct texts `encoder` encodes. The default is `"auto"`. */
  encoderSampleSize?: SampleSize | undefined;
}

export type CreateCorpusOptions = wasm.CorpusOptions & EmbeddingOptions & SendOptions;

/** The id and metadata of each row of the results, where they were given. */
export interface RowLabels {
  ids: readonly (DocumentId | undefined)[];
  meta: readonly (Meta | undefined)[];
  receipt?: Receipt | undefined;
}

/** The vocabulary with its frequencies, commonest first within each language. */
export interface WordCounts {
  words: string[];
  counts: Float64Array;
  /** The number of documents that hold each word. */
  documents: Uint32Array;
}
