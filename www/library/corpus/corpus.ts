import type { Encoder } from "../encoder/encoder.js";
import { Handle } from "../engine/handle.js";
import { asOptions } from "../engine/options.js";
import { checkOptionNames } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import type { Documents } from "../table/documents.js";
import { call } from "./call.js";
import {
  createNewDocumentPolicy,
  describeEncoding,
  splitEmbeddingOptions,
} from "./embedding-policy.js";
import type { RegisteredCorpus } from "./registration.js";
import { withTokenizedCorpus } from "./send.js";
import type {
  CreateCorpusOptions,
  EncoderOption,
  RowLabels,
  SendOptions,
  WordCounts,
} from "./types.js";

/** Documents as counts of words. Several trainings may share it. */
export class Corpus {
  readonly summary: wasm.CorpusSummary;
  /** What was done to the documents, with every default resolved. */
  readonly settings: wasm.CorpusSettings;
  /** The id of each row of the results. */
  readonly ids: RowLabels["ids"];
  /** The metadata of each row of the results. */
  readonly meta: RowLabels["meta"];
  /** How the files were read, and which were not, if the documents came as a table. */
  readonly receipt: RowLabels["receipt"];
  /** What embeds added documents. Disposing of the corpus leaves it usable. */
  readonly encoder: Encoder | undefined;

  /** @internal */
  readonly handle: Handle<wasm.Corpus>;

  /** @internal */
  constructor(
    { ref, summary, settings }: RegisteredCorpus,
    rows: RowLabels & EncoderOption = { ids: [], meta: [] },
  ) {
    this.handle = new Handle(ref, "corpus");
    this.summary = summary;
    this.settings = settings;
    this.ids = rows.ids;
    this.meta = rows.meta;
    this.receipt = rows.receipt;
    this.encoder = rows.encoder;
  }

  /** The words, commonest first. An aligned corpus gives one language's, or each in turn. */
  vocabulary(language?: string): Promise<string[]> {
    return call("vocabulary", [this.handle, language]);
  }

  /** The vocabulary, with how often each word occurs and in how many documents. */
  wordCounts(language?: string): Promise<WordCounts> {
    return call("wordCounts", [this.handle, language]);
  }

  /** For each word of `vocabulary`, the forms that `stem` and `wordGroups` count as that word. */
  wordForms(language?: string): Promise<wasm.WordForm[][]> {
    return call("wordForms", [this.handle, language]);
  }

  /** The words of a text, `kept` if they are in the vocabulary. A phrase is one token. */
  async tokenize(
    text: string,
    options: { language?: string | undefined } = {},
  ): Promise<wasm.Token[]> {
    checkOptionNames(options, ["language"]);
    return call("corpusTokens", [this.handle, text, options.language]);
  }

  /** A new corpus without these words, which may hold `*`. This one stays as it is. */
  async withoutWords(words: readonly string[], language?: string): Promise<Corpus> {
    return new Corpus(await call("withoutWords", [this.handle, words, language]), this);
  }

  /** A new corpus with further documents after these, and with their new words. */
  async withDocuments(documents: Documents, options: SendOptions = {}): Promise<Corpus> {
    checkOptionNames(options, ["signal", "onProgress"]);
    const { signal } = options;
    const open = () => call("createAddition", [this.handle], { signal });
    const sending = {
      ...options,
      aligned: this.summary.aligned,
      embeddingPolicy: createNewDocumentPolicy(this, "auto"),
    };
    return withTokenizedCorpus(open, documents, sending, async (tokenized, added) => {
      const registered = await call("withDocuments", [this.handle, tokenized], { signal });
      const extend = <T>(oldValues: readonly T[], more: readonly T[]) =>
        Array.from({ length: this.summary.documents }, (_, row) => oldValues[row]).concat(more);
      return new Corpus(registered, {
        ids: extend(this.ids, added.ids),
        meta: extend(this.meta, added.meta),
        encoder: this.encoder,
      });
    });
  }

  /** Frees the corpus's memory, once no analysis uses it. Its methods reject afterwards. */
  dispose(): void {
    this.handle.dispose();
  }
}

/** Splits documents into words and chooses the vocabulary. Every document gets a row, in order. */
export async function createCorpus(
  documents: Documents,
  options: CreateCorpusOptions = {},
): Promise<Corpus> {
  const { signal, onProgress, ...otherOptions } = asOptions(options);
  const [embeddingPolicy, corpusOptions] = splitEmbeddingOptions(otherOptions);
  const open = () => call("createTokenizedCorpus", [corpusOptions], { signal });
  return withTokenizedCorpus(
    open,
    documents,
    { signal, onProgress, aligned: corpusOptions.aligned, embeddingPolicy },
    async (tokenized, rows) =>
      new Corpus(
        await call("finishCorpus", [tokenized, describeEncoding(embeddingPolicy)], { signal }),
        {
          ...rows,
          encoder: embeddingPolicy.encoder,
        },
      ),
  );
}

/** The words of a text with their offsets, and whether a corpus with these options counts them. */
export function tokenize(text: string, options: wasm.CorpusOptions = {}): Promise<wasm.Token[]> {
  return call("tokenize", [text, options]);
}

/** The codes of the languages that have stop words and can be detected. */
export function knownLanguages(): Promise<string[]> {
  return call("knownLanguages", []);
}

/** A language's built-in stop words, to edit and pass as the option `stopWords`. */
export function stopWords(language: string): Promise<string[]> {
  return call("stopWords", [language]);
}
