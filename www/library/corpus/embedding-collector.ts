// Gives each row an embedding: the one that its document has, or else the encoder's.
import type { Encoder } from "../encoder/encoder.js";
import type { EncodeOptions, Embeddings, SampleSize } from "../encoder/types.js";
import { PolytopicError } from "../errors.js";

/** How documents get their embeddings. */
export interface EmbeddingPolicy {
  encoder: Encoder | undefined;
  sampleSize: SampleSize;
  /** The length of an existing corpus's embeddings. */
  columns?: number | undefined;
  /** The error for documents without embeddings or an encoder. Without it, they have none. */
  createMissingError?: (() => PolytopicError) | undefined;
}

export class EmbeddingCollector {
  #columns: number | undefined;
  /** An aligned row can occur more than once in either list. */
  readonly #given: { row: number; embedding: Float32Array }[] = [];
  readonly #texts: string[] = [];
  readonly #textRows: number[] = [];
  /** The number, from 1, of the first document without an embedding. */
  #firstMissing: number | undefined;

  constructor(private readonly policy: EmbeddingPolicy) {
    this.#columns = policy.columns ?? policy.encoder?.summary.columns;
  }

  /** Returns what is wrong with `embedding`, if anything. */
  addEmbedding(row: number, embedding: unknown): string | undefined {
    const isList = Array.isArray(embedding) || ArrayBuffer.isView(embedding);
    const values = isList ? Array.from(embedding as ArrayLike<unknown>) : [];
    const isFinite32 = (value: unknown) =>
      typeof value === "number" && Number.isFinite(Math.fround(value));
    if (values.length === 0 || !values.every(isFinite32)) {
      return "has an `embedding` that is not an array of finite numbers";
    }
    if (values.length !== (this.#columns ??= values.length)) {
      return `has an \`embedding\` of ${values.length} numbers; expected ${this.#columns}`;
    }
    this.#given.push({ row, embedding: Float32Array.from(values as number[]) });
  }

  /** `contents` are the texts or token lists of a document that has no embedding. */
  addContents(row: number, documentNumber: number, contents: (string | readonly string[])[]): void {
    this.#firstMissing ??= documentNumber;
    if (!this.policy.encoder) return;
    const texts = contents.map((content) =>
      typeof content === "string" ? content : content.join(" "),
    );
    for (const text of texts) {
      this.#texts.push(text);
      this.#textRows.push(row);
    }
  }

  /** Returns undefined if the documents have no embeddings, and need none. */
  async createMatrix(
    rowCount: number,
    options: Omit<EncodeOptions, "sampleSize">,
  ): Promise<Embeddings | undefined> {
    const { encoder, sampleSize, createMissingError } = this.policy;
    if (!encoder && this.#firstMissing !== undefined) {
      if (this.#given.length > 0) {
        throw new PolytopicError(
          "invalid-input",
          `document ${this.#firstMissing} has no \`embedding\`, though others do; give every document one`,
        );
      }
      if (createMissingError) throw createMissingError();
      return undefined;
    }
    const columns = this.#columns;
    if (columns === undefined) return undefined;
    const encoded =
      this.#texts.length > 0
        ? await encoder?.encodeTexts(this.#texts, { ...options, sampleSize })
        : undefined;
    const isOneTextPerRow =
      this.#given.length === 0 && this.#textRows.every((row, index) => row === index);
    if (encoded?.rows === rowCount && isOneTextPerRow) return encoded;
    return this.#averageByRow(rowCount, columns, encoded);
  }

  /** An aligned row gets the mean of its languages' embeddings. A blank language counts only alone. */
  #averageByRow(rows: number, columns: number, encoded: Embeddings | undefined): Embeddings {
    const [values, predicted] = [new Float32Array(rows * columns), new Uint8Array(rows)];
    const counts = new Uint32Array(rows);
    const addToMean = (row: number, embedding: Float32Array) => {
      const mean = values.subarray(row * columns, (row + 1) * columns);
      const count = (counts[row] = (counts[row] as number) + 1);
      mean.set(
        mean.map((value, column) => value + ((embedding[column] as number) - value) / count),
      );
    };
    for (const { row, embedding } of this.#given) addToMean(row, embedding);
    for (const isBlankPass of [false, true]) {
      this.#textRows.forEach((row, index) => {
        const isBlank = !/\S/.test(this.#texts[index] as string);
        if (!encoded || isBlank !== isBlankPass || (isBlank && counts[row] !== 0)) return;
        addToMean(row, encoded.values.subarray(index * columns, (index + 1) * columns));
        if (encoded.predicted[index]) predicted[row] = 1;
      });
    }
    return { values, rows, columns, predicted };
  }
}
