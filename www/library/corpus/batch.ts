// Packs documents into typed arrays, which move to the worker without being copied.

/** Small enough to pack in a few milliseconds, and large enough to share among threads. */
const MAX_TEXT_BYTES = 1 << 21;
const MAX_TOKENS = 1 << 17;
const MAX_TEXTS = 1 << 11;
const FIELDS_PER_TEXT = 5;

export interface Batch {
  /** The number of batches before this one. */
  index: number;
  /**
   * For each text: its row, its language id from 1 or else 0, 1 if it is raw text, and its start
   * and end.
   */
  texts: Uint32Array<ArrayBuffer>;
  /** UTF-8. */
  text: Uint8Array<ArrayBuffer>;
  /** Token ids are assigned in order of first appearance, across batches. */
  tokens: Uint32Array<ArrayBuffer>;
  /** The tokens that first appear in this batch, each followed by a space. */
  newTokens: string;
  newTokenLengths: Uint32Array<ArrayBuffer>;
  languages: string[];
}

const encoder = new TextEncoder();

export class BatchWriter {
  /** Not a `Map`: property keys are interned, so lookups compare pointers and not characters. */
  readonly #idByToken = Object.create(null) as Record<string, number | undefined>;
  #tokenCount = 0;
  #batchCount = 0;
  readonly #languages = new Map<string, number>();
  #newTokens: string[] = [];
  #texts: number[] = [];
  #text = new Uint8Array();
  #textEnd = 0;
  #tokens = new Uint32Array();
  #tokensEnd = 0;

  get isFull(): boolean {
    return (
      this.#textEnd >= MAX_TEXT_BYTES ||
      this.#tokensEnd >= MAX_TOKENS ||
      this.#texts.length >= MAX_TEXTS * FIELDS_PER_TEXT
    );
  }

  addText(row: number, language: string | undefined, text: string): void {
    const start = this.#textEnd;
    const maxLength = start + text.length * 3;
    if (maxLength > this.#text.length) {
      const larger = new Uint8Array(Math.max(maxLength, this.#text.length * 8));
      larger.set(this.#text.subarray(0, start));
      this.#text = larger;
    }
    this.#textEnd += encoder.encodeInto(text, this.#text.subarray(start)).written;
    this.#texts.push(row, this.#getLanguageId(language), 1, start, this.#textEnd);
  }

  /** Returns false if a token is not a string. */
  addTokens(row: number, language: string | undefined, tokens: readonly unknown[]): boolean {
    const start = this.#tokensEnd;
    const end = start + tokens.length;
    if (end > this.#tokens.length) {
      const larger = new Uint32Array(end + MAX_TOKENS * 1.25);
      larger.set(this.#tokens.subarray(0, start));
      this.#tokens = larger;
    }
    const [idByToken, tokenIds] = [this.#idByToken, this.#tokens];
    for (let index = 0; index < tokens.length; index++) {
      const token = tokens[index];
      if (typeof token !== "string") return false;
      let id = idByToken[token];
      if (id === undefined) {
        idByToken[token] = id = this.#tokenCount++;
        this.#newTokens.push(token);
      }
      tokenIds[start + index] = id;
    }
    this.#tokensEnd = end;
    this.#texts.push(row, this.#getLanguageId(language), 0, start, end);
    return true;
  }

  /** The documents that were added since the last batch. */
  take(): Batch {
    const batch = {
      index: this.#batchCount++,
      texts: new Uint32Array(this.#texts),
      text: this.#text.slice(0, this.#textEnd),
      tokens: this.#tokens.slice(0, this.#tokensEnd),
      newTokens: `${this.#newTokens.join(" ")} `,
      newTokenLengths: new Uint32Array(this.#newTokens.map((token) => token.length)),
      languages: [...this.#languages.keys()],
    };
    this.#texts = [];
    this.#newTokens = [];
    this.#textEnd = this.#tokensEnd = 0;
    return batch;
  }

  #getLanguageId(language: string | undefined): number {
    if (language === undefined) return 0;
    if (!this.#languages.has(language)) this.#languages.set(language, this.#languages.size + 1);
    return this.#languages.get(language) as number;
  }
}
