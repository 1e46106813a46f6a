import { Analysis } from "../analysis/analysis.js";
import type { JobOptions } from "../analysis/job-options.js";
import { Handle } from "../engine/handle.js";
import type { Ref } from "../engine/protocol.js";
import { PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import type { EncoderOption, RowLabels } from "../corpus/types.js";
import { call } from "./call.js";

const FURTHER_PASSES = 50;

/** A training under way. Each `Analysis` that it gives is the caller's to dispose of. */
export class Training {
  #trainer: Handle<wasm.Trainer>;
  #state: "running" | "stopped" | "finished" = "running";
  #result: Promise<Analysis>;
  /** Settles when the trainer can be asked for topics, or to stop. */
  #opened: Promise<unknown> = Promise.resolve();
  readonly #disposal = new AbortController();
  readonly #rows: RowLabels & EncoderOption;
  readonly #jobOptions: JobOptions;

  /** @internal */
  constructor(
    opened: Ref<wasm.Trainer>,
    rows: RowLabels & EncoderOption,
    { signal, onProgress }: JobOptions,
  ) {
    const signals = [this.#disposal.signal, ...(signal ? [signal] : [])];
    this.#trainer = new Handle(opened, "training");
    this.#rows = rows;
    this.#jobOptions = { signal: AbortSignal.any(signals), onProgress };
    this.#result = this.#markHandled(this.#run());
  }

  /** Resolves when training has converged or been stopped. After `resume`, it is a new promise. */
  get result(): Promise<Analysis> {
    return this.#result;
  }

  /** The topics as they stand. */
  async topics(options: wasm.TopicOptions = {}): Promise<wasm.TopicDescription[]> {
    await this.#opened;
    try {
      return await call("topics", [this.#trainer, options]);
    } catch (error) {
      if (this.#state !== "finished") throw error;
      return (await this.#result).topics(options);
    }
  }

  /** Ends the passes, and gives a usable result from the work so far. */
  async stop(): Promise<Analysis> {
    await this.#opened;
    if (this.#state === "running") await call("stop", [this.#trainer]);
    return this.#result;
  }

  /**
   * Goes on from a stop, to the very result that training would have reached without it.
   * Once training has ended, this trains its result on for 50 passes.
   */
  resume(): Promise<Analysis> {
    if (this.#state === "stopped") this.#result = this.#markHandled(this.#run());
    if (this.#state === "finished") {
      const opened = this.#result.then(async (analysis) => {
        const ref = await call(
          "openContinuation",
          [analysis.handle, FURTHER_PASSES],
          this.#jobOptions,
        );
        this.#trainer = new Handle(ref, "training");
      });
      this.#result = this.#markHandled(opened.then(() => this.#run()));
      this.#opened = opened.catch(() => {});
    }
    this.#state = "running";
    return this.#result;
  }

  /** Abandons the training, and frees its memory. Results that it has given stay usable. */
  dispose(): void {
    this.#disposal.abort(new PolytopicError("disposed", "this training was disposed; start anew"));
    this.#trainer.dispose();
  }

  async #run(): Promise<Analysis> {
    try {
      const { finished, result } = await call("run", [this.#trainer], this.#jobOptions);
      this.#state = finished ? "finished" : "stopped";
      return new Analysis(result, this.#rows);
    } finally {
      if (this.#state !== "stopped") this.#trainer.dispose();
    }
  }

  /** A result that nobody awaits must not count as an unhandled rejection. */
  #markHandled(result: Promise<Analysis>): Promise<Analysis> {
    result.catch(() => {});
    return result;
  }
}
