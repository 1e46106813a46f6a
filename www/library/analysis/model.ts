import { Handle } from "../engine/handle.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { asOptions } from "../engine/options.js";
import {
  checkEncoderMatch,
  checkEncoderOption,
  createNewDocumentPolicy,
} from "../corpus/embedding-policy.js";
import type { EncoderOption, RowLabels } from "../corpus/types.js";
import type { Encoder } from "../encoder/encoder.js";
import { withTokenizedCorpus } from "../corpus/send.js";
import type { Documents } from "../table/documents.js";
import { collectPrevalence } from "../variables/index.js";
import { call } from "./call.js";
import type { Codes } from "./code-types.js";
import type { RegisteredModel } from "./registration.js";
import type {
  ExportOptions,
  FileBytes,
  Inference,
  InferOptions,
  Matrix,
  ModelExport,
  NewDocumentOptions,
  SaveOptions,
  TokenTopicOptions,
} from "./types.js";

/** Topics. A model describes them, infers them in new text, and saves. It holds no text. */
export class Model {
  /** The model's size, its priors, and how it was trained. */
  readonly summary: wasm.ModelSummary;
  #encoder: Encoder | undefined;

  /** @internal */
  readonly handle: Handle<wasm.Model>;

  /** @internal */
  constructor({ ref, summary }: RegisteredModel, encoder?: Encoder) {
    this.handle = new Handle(ref, "model");
    this.summary = summary;
    this.#encoder = encoder;
  }

  /** What embeds new documents and queries. Disposing of the model leaves it usable. */
  get encoder(): Encoder | undefined {
    return this.#encoder;
  }

  /** Replaces `encoder`, so that a model can be opened before its encoder is loaded. */
  setEncoder(encoder: Encoder | undefined): void {
    checkEncoderOption(encoder);
    checkEncoderMatch(this.summary.embeddings, encoder);
    this.#encoder = encoder;
  }

  /** Each topic's label, share and words, in the order of every matrix. */
  topics(options: wasm.TopicOptions = {}): Promise<wasm.TopicDescription[]> {
    return call("topics", [this.handle, options]);
  }

  /** Names a topic, here and in every export. A blank label removes the name. */
  setLabel(id: number, label: string | null): Promise<void> {
    return call("setLabel", [this.handle, id, label]);
  }

  /** Makes `topics` the topics of the theme `name`, without merging them. A topic has one theme. */
  setTheme(name: string, topics: readonly number[]): Promise<void> {
    return call("setTheme", [this.handle, name, topics]);
  }

  /** Pairs each topic with one of `other`, by their words. The models may have different corpora. */
  async matchTopics(other: Model): Promise<wasm.TopicMatch[]> {
    if (!(other instanceof Model)) {
      throw new PolytopicError("invalid-input", "expected a Model or an Analysis to match with");
    }
    return call("matchTopics", [this.handle, other.handle]);
  }

  /** The words, in the order of the columns of `topicWords`. An aligned model needs `language`. */
  vocabulary(language?: string): Promise<string[]> {
    return call("vocabulary", [this.handle, language]);
  }

  /** p(word | topic), with a row for each topic. An aligned model needs `language`. */
  topicWords(language?: string): Promise<Matrix> {
    return call("topicWords", [this.handle, language]);
  }

  /** Places in the plane where topics with like words lie close. By default, from all languages. */
  topicMap(language?: string): Promise<wasm.MapPoint[]> {
    return call("topicMap", [this.handle, language]);
  }

  /** The topic shares of new documents. A document gets the same row alone as in a batch. */
  async infer(documents: Documents, options: InferOptions = {}): Promise<Inference> {
    checkOptionNames(options, ["passages", "aligned", "signal", "onProgress"]);
    const { passages = false, signal } = options;
    return this.withEncodedDocuments(documents, options, async (tokenized, rows) =>
      call("infer", [this.handle, tokenized, passages, await this.#collectVariables(rows)], {
        signal,
      }),
    );
  }

  /** Codes new documents, with what corrections taught. The topics do not change. */
  async codeDocuments(documents: Documents, options: NewDocumentOptions = {}): Promise<Codes> {
    checkOptionNames(options, ["aligned", "signal", "onProgress"]);
    const { signal } = options;
    return this.withEncodedDocuments(documents, options, async (tokenized, rows) =>
      call("codeDocuments", [this.handle, tokenized, await this.#collectVariables(rows)], {
        signal,
      }),
    );
  }

  /** How well the model predicts half of each new document from its other half. */
  async heldOut(documents: Documents, options: NewDocumentOptions = {}): Promise<wasm.HeldOut> {
    checkOptionNames(options, ["aligned", "signal", "onProgress"]);
    const { signal } = options;
    return this.withEncodedDocuments(documents, options, async (tokenized, rows) =>
      call("heldOut", [this.handle, tokenized, await this.#collectVariables(rows)], { signal }),
    );
  }

  /** Each word of a text that the model knows, with its place and its likeliest topic. */
  async tokenTopics(text: string, options: TokenTopicOptions = {}): Promise<wasm.TokenTopic[]> {
    checkOptionNames(options, ["language", "shares"]);
    return call("tokenTopics", [this.handle, text, options]);
  }

  /** The words in the fewest documents. They may identify someone, and `save` can leave them out. */
  async rarestWords(options: { count?: number | undefined } = {}): Promise<wasm.RareWord[]> {
    checkOptionNames(options, ["count"]);
    return call("rarestWords", [this.handle, options.count ?? 100]);
  }

  /** A file for a spreadsheet or another tool. */
  async export(format: ModelExport, options: ExportOptions = {}): Promise<Blob> {
    const { signal, ...rest } = asOptions(options);
    return call("exportFile", [this.handle, format, rest], { signal });
  }

  /**
   * A model file for `loadModel`. It holds no document text and, from 20 documents up, no word of
   * only one document.
   */
  async save(options: SaveOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return call("save", [this.handle, options]);
  }

  /** Frees the model's memory. Its methods reject afterwards. */
  dispose(): void {
    this.handle.dispose();
  }

  #collectVariables({ ids, meta }: RowLabels) {
    return collectPrevalence(this.summary.prevalence?.formula, meta, { end: ids.length });
  }

  /** @internal */
  protected withEncodedDocuments<Result>(
    documents: Documents,
    options: NewDocumentOptions,
    use: (tokenized: Handle<wasm.TokenizedCorpus>, rows: RowLabels) => Promise<Result>,
    { needsEmbeddings = true } = {},
  ): Promise<Result> {
    // Without a sample, a document's result can't depend on the others.
    const policy = createNewDocumentPolicy(this, "all");
    const embeddingPolicy =
      policy && !needsEmbeddings ? { ...policy, createMissingError: undefined } : policy;
    const open = () => call("openDraft", [this.handle], { signal: options.signal });
    return withTokenizedCorpus(open, documents, { ...options, embeddingPolicy }, use);
  }
}

/** Opens a file that `save` or the command line wrote. A cut, altered or newer one is refused. */
export function loadModel(file: FileBytes, options: EncoderOption = {}): Promise<Model> {
  return openWithEncoder(
    options,
    async (encoder) => new Model(await call("loadModel", [file]), encoder),
  );
}

/** Returns what `open` returns, unless it needs another encoder than the one in `options`. */
export async function openWithEncoder<Opened extends Model>(
  options: EncoderOption,
  open: (encoder: Encoder | undefined) => Promise<Opened>,
): Promise<Opened> {
  checkOptionNames(options, ["encoder"]);
  checkEncoderOption(options.encoder);
  const model = await open(options.encoder);
  try {
    checkEncoderMatch(model.summary.embeddings, options.encoder);
    return model;
  } catch (error) {
    model.dispose();
    throw error;
  }
}
