// The documents that a table yields, and that a corpus is made from.

export type DocumentId = string | number;
export type Meta = Readonly<Record<string, unknown>>;

interface DocumentFields {
  id?: DocumentId | null | undefined;
  /** Chooses the tokenising rules. In an aligned corpus it also chooses the vocabulary. */
  language?: string | null | undefined;
  /** Kept as it is, in `corpus.meta`. */
  meta?: Meta | null | undefined;
  /** A sentence embedding from any model. All of a corpus's have the same length. */
  embedding?: readonly number[] | Float32Array | Float64Array | null | undefined;
}

/** A text, or a tuple with a text for each language. */
export interface TextDocument extends DocumentFields {
  text: string | null | Readonly<Record<string, string | null | undefined>>;
}

/** Words that are split already, or a tuple with such a list for each language. */
export interface TokenDocument extends DocumentFields {
  tokens: readonly string[] | Readonly<Record<string, readonly string[] | null | undefined>>;
}

export type DocumentInput = string | TextDocument | TokenDocument;
export type Documents = Iterable<DocumentInput> | AsyncIterable<DocumentInput>;
