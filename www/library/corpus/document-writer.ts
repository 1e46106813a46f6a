// Checks the documents that a caller gives, and gives each its row.
import { PolytopicError } from "../errors.js";
import { BatchWriter } from "./batch.js";
import type { EmbeddingCollector } from "./embedding-collector.js";
import type { DocumentId, Meta, TextDocument, TokenDocument } from "../table/documents.js";

export class DocumentWriter {
  readonly batch = new BatchWriter();
  readonly ids: (DocumentId | undefined)[] = [];
  readonly meta: (Meta | undefined)[] = [];
  /** Documents as they were given, before any are joined. */
  count = 0;
  isAligned = false;
  /** By id: the row, and the document that gave each language. */
  readonly #alignedDocuments: Map<string, { row: number; texts: Map<string, number> }> | undefined;

  constructor(
    joinsById: boolean,
    private readonly embeddings: EmbeddingCollector | undefined,
  ) {
    this.#alignedDocuments = joinsById ? new Map() : undefined;
  }

  add(input: unknown): void {
    this.count++;
    const document = (typeof input === "string" ? { text: input } : input) as Partial<
      TextDocument & TokenDocument
    > | null;
    const isText = document?.text !== undefined;
    if (!document || isText === (document.tokens !== undefined)) {
      throw this.#invalid("must be a string, or an object with either `text` or `tokens`");
    }
    const id = document.id ?? undefined;
    const language = document.language || undefined;
    if (language !== undefined && typeof language !== "string") {
      throw this.#invalid('has a `language` that is not a string such as "en"');
    }
    const row = this.#resolveRow(id, document.meta ?? undefined);
    const content = isText ? (document.text ?? "") : document.tokens;
    this.isAligned ||= isRecord(content);
    const texts = isRecord(content)
      ? Object.entries(content).filter(
          ([, languageText]) => languageText !== undefined && languageText !== null,
        )
      : [[language, content] as const];
    for (const [name, languageText] of texts)
      this.#addLanguageText(row, id, name, languageText, isText);
    if (texts.length === 0) this.batch.addTokens(row, undefined, []);

    if (document.embedding === undefined || document.embedding === null) {
      const contents = texts.map(([, languageText]) => languageText as string | string[]);
      return this.embeddings?.addContents(row, this.count, contents.length > 0 ? contents : [""]);
    }
    const problem = this.embeddings?.addEmbedding(row, document.embedding);
    if (problem) throw this.#invalid(problem);
  }

  #resolveRow(id: DocumentId | undefined, meta: Meta | undefined): number {
    const known = id === undefined ? undefined : this.#alignedDocuments?.get(String(id));
    if (known) {
      if (meta) this.meta[known.row] = { ...meta, ...this.meta[known.row] };
      return known.row;
    }
    const row = this.ids.length;
    if (id !== undefined) this.#alignedDocuments?.set(String(id), { row, texts: new Map() });
    this.ids.push(id);
    this.meta.push(meta);
    return row;
  }

  #addLanguageText(
    row: number,
    id: DocumentId | undefined,
    language: string | undefined,
    content: unknown,
    isText: boolean,
  ): void {
    if (this.#alignedDocuments && id !== undefined && language !== undefined)
      this.#claimLanguage(id, language);
    if (isText) {
      if (typeof content !== "string") throw this.#invalid("has a `text` that is not a string");
      this.batch.addText(row, language, content);
    } else if (!Array.isArray(content) || !this.batch.addTokens(row, language, content)) {
      throw this.#invalid("has `tokens` that are not an array of strings");
    }
  }

  #claimLanguage(id: DocumentId, language: string): void {
    const texts = this.#alignedDocuments?.get(String(id))?.texts;
    const earlier = texts?.get(language);
    if (earlier !== undefined) {
      throw this.#invalid(
        `gives the id "${id}" the language "${language}" twice, after document ${earlier}; ` +
          "a tuple has one text for each language, so join the two or change an id",
      );
    }
    texts?.set(language, this.count);
  }

  #invalid(problem: string): PolytopicError {
    return new PolytopicError("invalid-input", `document ${this.count} ${problem}`);
  }
}

function isRecord(content: unknown): content is Record<string, unknown> {
  return Object.prototype.toString.call(content) === "[object Object]";
}
