import { checkOptionNames, PolytopicError } from "../errors.js";
import type { EncoderEngine } from "./encoder-engine.js";
import type { Embeddings, EncodeOptions, EncoderSummary, SampleSize } from "./types.js";

const finalizer = new FinalizationRegistry((engine: EncoderEngine) => engine.dispose());

/** Turns texts into sentence embeddings. It remembers them, and so encodes a text only once. */
export class Encoder {
  readonly summary: EncoderSummary;
  readonly #engine: EncoderEngine;

  /** @internal */
  constructor(engine: EncoderEngine, summary: EncoderSummary) {
    this.summary = summary;
    this.#engine = engine;
    finalizer.register(this, engine);
  }

  /** An encoded text's row depends on neither the other texts nor the number of threads. */
  async encodeTexts(texts: Iterable<string>, options: EncodeOptions = {}): Promise<Embeddings> {
    checkOptionNames(options, ["signal", "onProgress", "sampleSize"]);
    const { signal, onProgress, sampleSize = "all" } = options;
    const sampleCount = resolveSampleSize("sampleSize", sampleSize);
    return this.#keepAlive(
      this.#engine.call("encodeTexts", [checkTexts(texts), sampleCount], { signal, onProgress }),
    );
  }

  /** The embeddings that were encoded so far, or only those of `texts`, as bytes for `loadCache`. */
  async saveCache(texts?: Iterable<string>): Promise<Uint8Array<ArrayBuffer>> {
    const checked = texts === undefined ? undefined : checkTexts(texts);
    return this.#keepAlive(this.#engine.call("saveCache", [checked]));
  }

  /** Adds what `saveCache` gave for the same model, so that those texts are not encoded again. */
  async loadCache(bytes: Uint8Array): Promise<void> {
    if (!(bytes instanceof Uint8Array)) {
      throw new PolytopicError("invalid-input", "expected the Uint8Array that saveCache gave");
    }
    return this.#keepAlive(this.#engine.call("loadCache", [bytes]));
  }

  /** Ends the encoder's workers and frees its memory. Its calls reject, the running ones too. */
  dispose(): void {
    this.#engine.dispose();
  }

  /** Holds this object until `call` ends, or the finalizer could end its workers. */
  #keepAlive<Result>(call: Promise<Result>): Promise<Result> {
    return call.finally(() => this);
  }
}

/** Returns the count that the module takes, or throws an error that names `optionName`. */
export function resolveSampleSize(optionName: string, sampleSize: SampleSize): number | undefined {
  if (sampleSize === "auto") return undefined;
  if (sampleSize === "all") return Infinity;
  if (Number.isInteger(sampleSize) && sampleSize >= 2) return sampleSize;
  throw new PolytopicError(
    "invalid-option",
    `invalid option \`${optionName}\`: expected "auto", "all" or a whole number from 2, but found ${String(sampleSize)}`,
  );
}

function checkTexts(texts: Iterable<string>): string[] {
  if (Object(texts) !== texts || !(Symbol.iterator in texts)) {
    throw new PolytopicError(
      "invalid-input",
      "expected an array of texts; for one text, pass [text]",
    );
  }
  const array = [...texts];
  const index = array.findIndex((text) => typeof text !== "string");
  if (index >= 0) throw new PolytopicError("invalid-input", `text ${index + 1} is not a string`);
  return array;
}
