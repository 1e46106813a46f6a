export type EncoderName = "english" | "multilingual";

/** A built-in encoder's name, or a sentence-transformers model. */
export type EncoderSource =
  | EncoderName
  | {
      /** A URL, a path in Node, or the directory's `File` objects. */
      directory: string | URL | Iterable<File>;
    };

export interface EncoderLoadProgress {
  loadedBytes: number;
  /** Known for a built-in encoder. */
  totalBytes?: number | undefined;
}

export interface LoadEncoderOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: EncoderLoadProgress) => void) | undefined;
  /** A URL or path with a built-in encoder's weights. The default is `encoders/` beside worker.js. */
  weightsDirectory?: string | URL | undefined;
}

export interface EncoderSummary {
  /** A built-in encoder's name, or `custom-` and the checksum of the quantized model. */
  name: string;
  /** The length of an embedding. */
  columns: number;
  /** The tokens that are read of a text. The rest is ignored. */
  maxTokens: number;
}

export interface EncodingProgress {
  encodedTokens: number;
  /** It leaves out copies, predicted texts, and texts that this encoder has encoded before. */
  totalTokens: number;
}

/**
 * How many distinct texts are encoded; the embeddings of the others are predicted from theirs.
 * `"auto"` is as many as have 524,288 tokens.
 */
export type SampleSize = number | "auto" | "all";

export interface EncodeOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: EncodingProgress) => void) | undefined;
  /** The default is `"all"`. */
  sampleSize?: SampleSize | undefined;
}

/** Row-major, with a row of length 1 for each text. */
export interface Embeddings {
  values: Float32Array<ArrayBuffer>;
  rows: number;
  columns: number;
  /** For each row, 1 if it was predicted and 0 if it was encoded. */
  predicted: Uint8Array<ArrayBuffer>;
}
