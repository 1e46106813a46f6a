import type { Program } from "../engine/engine.js";
import { startEngine } from "../engine/instance.js";
import { type Caller, remote } from "../engine/remote.js";
import { PolytopicError } from "../errors.js";
import type * as commands from "./commands.js";

const PROGRAM: Program = {
  workerPath: "assets/encoder-worker.js",
  modulePath: "assets/encoder.wasm",
  name: "the encoder",
  memoryRemedy: "use a smaller model or fewer texts, or raise memoryMegabytes",
  restartNotice: "Call loadEncoder again; corpora and models are intact",
};

/** An encoder's own workers and memory. Disposing of it returns them at once. */
export class EncoderEngine {
  readonly #engine = startEngine(PROGRAM);

  readonly call: Caller<typeof commands> = remote("encoder", () => {
    if (this.#engine.ended) throw this.#engine.endReason;
    return this.#engine;
  });

  dispose(): void {
    this.#engine.end(
      new PolytopicError("disposed", "this encoder was disposed; call loadEncoder again"),
    );
  }
}
