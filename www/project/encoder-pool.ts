import type { Encoder, EncoderName, EncodingProgress, Model } from "polytopic";
import { isBuiltInEncoder } from "./encoder-plan.js";
import { isRejected, type EngineApi } from "./engine.js";
import { Observable } from "./observable.js";

interface PoolState {
  loadedNames: EncoderName[];
  /** Defined while an encoder's files are read. */
  loading: { name: EncoderName; fraction: number } | undefined;
  /** Defined while a corpus is encoded. */
  encoding: { fraction: number; secondsLeft: number | undefined; isSample: boolean } | undefined;
}

interface Load {
  encoder: Promise<Encoder>;
  controller: AbortController;
  waiterCount: number;
}

/** The rate of a shorter interval is mostly the time of starting. */
const MIN_ESTIMATION_SECONDS = 1;

/** One project's encoders, loaded on first use. They remember texts, so projects share none. */
export class EncoderPool extends Observable<PoolState> {
  readonly #engine: EngineApi;
  readonly #getSavedCache: (name: EncoderName) => Blob | undefined;
  readonly #encoders = new Map<EncoderName, Encoder>();
  readonly #loads = new Map<EncoderName, Load>();
  readonly #closing = new AbortController();

  constructor(engine: EngineApi, getSavedCache: (name: EncoderName) => Blob | undefined) {
    super({ loadedNames: [], loading: undefined, encoding: undefined });
    this.#engine = engine;
    this.#getSavedCache = getSavedCache;
  }

  /** Loads the encoder again if it has crashed. A load ends when all its callers have aborted. */
  async getEncoder(name: EncoderName, signal = this.#closing.signal): Promise<Encoder> {
    const loaded = this.#encoders.get(name);
    const isValid = loaded && !(await isRejected(loaded.encodeTexts([])));
    signal.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    if (isValid) return loaded;

    const load = this.#loads.get(name) ?? this.#startLoad(name);
    load.waiterCount++;
    return new Promise((resolve, reject) => {
      const handleAbort = () => {
        if (--load.waiterCount === 0) this.#endLoad(name, load);
        reject(signal.reason);
      };
      signal.addEventListener("abort", handleAbort);
      load.encoder
        .finally(() => signal.removeEventListener("abort", handleAbort))
        .then(resolve, reject);
    });
  }

  /** Gives `model` the built-in encoder that it was trained with, if any, for new texts. */
  async attachEncoder(model: Model, signal?: AbortSignal): Promise<void> {
    const name = model.summary.embeddings?.encoder;
    if (isBuiltInEncoder(name)) model.setEncoder(await this.getEncoder(name, signal));
  }

  /** Publishes the progress that `task` reports, until it ends. */
  async trackEncoding<T>(
    task: (report: (progress: EncodingProgress) => void) => Promise<T>,
    isSample: boolean,
  ): Promise<T> {
    let startTime: number | undefined;
    let encoding: PoolState["encoding"];
    try {
      return await task(({ encodedTokens, totalTokens }) => {
        if (totalTokens === 0) return;
        const seconds = (performance.now() - (startTime ??= performance.now())) / 1000;
        const fraction = encodedTokens / totalTokens;
        const isMeasured = fraction > 0 && seconds >= MIN_ESTIMATION_SECONDS;
        const secondsLeft = isMeasured ? seconds / fraction - seconds : undefined;
        encoding = { fraction, secondsLeft, isSample };
        this.setState({ encoding });
      });
    } finally {
      if (this.state.encoding === encoding) this.setState({ encoding: undefined });
    }
  }

  close(): void {
    this.#closing.abort();
    for (const [name, load] of this.#loads) this.#endLoad(name, load);
    for (const encoder of this.#encoders.values()) encoder.dispose();
    this.#encoders.clear();
  }

  #startLoad(name: EncoderName): Load {
    this.#encoders.get(name)?.dispose();
    this.#encoders.delete(name);
    const controller = new AbortController();
    const encoder = this.#loadEncoder(name, controller.signal);
    const load = {
      encoder: encoder.finally(() => this.#endLoad(name, load)),
      controller,
      waiterCount: 0,
    };
    this.#loads.set(name, load);
    this.setState({ loading: { name, fraction: 0 } });
    return load;
  }

  #endLoad(name: EncoderName, load: Load): void {
    if (this.#loads.get(name) !== load) return;
    load.controller.abort();
    this.#loads.delete(name);
    this.setState({ loading: undefined, loadedNames: [...this.#encoders.keys()] });
  }

  async #loadEncoder(name: EncoderName, signal: AbortSignal): Promise<Encoder> {
    const encoder = await this.#engine.loadEncoder(name, {
      signal,
      onProgress: ({ loadedBytes, totalBytes = Infinity }) => {
        if (!signal.aborted)
          this.setState({ loading: { name, fraction: loadedBytes / totalBytes } });
      },
    });
    // A cache that is damaged, or is of other weights, only means encoding again.
    await this.#getSavedCache(name)
      ?.arrayBuffer()
      .then((bytes) => encoder.loadCache(new Uint8Array(bytes)))
      .catch(() => undefined);
    if (signal.aborted) encoder.dispose();
    signal.throwIfAborted();
    this.#encoders.set(name, encoder);
    return encoder;
  }
}
