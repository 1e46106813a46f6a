// Reads sources in workers of their own, several at once. Terminating a worker stops a long parse
// and returns its memory.
import { getFileUrls } from "../engine/assets.js";
import { spawn, type Thread } from "../engine/load.js";
import { PolytopicError } from "../errors.js";
import type { SourceRequest, SourceResponse, SourceResult } from "./sources/protocol.js";

/** One worker outlives a call by this long, since loading PDF.js takes longer than a small file. */
const IDLE_MILLISECONDS = 3000;

let spare: { worker: SourceWorker; timer: ReturnType<typeof setTimeout> } | undefined;

/** Starts workers as requests arrive. Call `close` afterwards. */
export class SourcePool {
  readonly #workers = new Set<SourceWorker>();
  readonly #idleWorkers: SourceWorker[] = [];
  readonly #waiting: (() => void)[] = [];
  #isClosed = false;

  constructor(
    private readonly maxWorkers: number,
    signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => this.close());
  }

  async read(request: SourceRequest): Promise<SourceResult> {
    const worker = await this.#acquireWorker();
    let response;
    try {
      response = await worker.send(request);
      this.#idleWorkers.push(worker);
    } catch (error) {
      worker.terminate();
      this.#workers.delete(worker);
      throw error;
    } finally {
      this.#waiting.shift()?.();
    }
    if ("error" in response) throw new PolytopicError(response.error.code, response.error.message);
    return response;
  }

  /** Rejects the reads in progress. */
  close(): void {
    this.#isClosed = true;
    const worker = spare ? undefined : this.#idleWorkers.pop();
    if (worker) {
      this.#workers.delete(worker);
      spare = { worker, timer: setTimeout(() => takeSpare()?.terminate(), IDLE_MILLISECONDS) };
    }
    for (const other of this.#workers) other.terminate();
    this.#workers.clear();
    this.#idleWorkers.length = 0;
    for (const resume of this.#waiting.splice(0)) resume();
  }

  async #acquireWorker(): Promise<SourceWorker> {
    while (this.#idleWorkers.length === 0 && this.#workers.size >= this.maxWorkers)
      await new Promise<void>((resume) => this.#waiting.push(resume));
    if (this.#isClosed) throw new Error("the pool is closed");
    const worker = this.#idleWorkers.pop() ?? takeSpare() ?? new SourceWorker();
    this.#workers.add(worker);
    return worker;
  }
}

function takeSpare(): SourceWorker | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.timer);
  return taken?.worker;
}

class SourceWorker {
  #thread: Thread<SourceRequest> | undefined;
  #pending: { resolve(response: SourceResponse): void; reject(error: unknown): void } | undefined;

  send(request: SourceRequest): Promise<SourceResponse> {
    return new Promise((resolve, reject) => {
      this.#pending = { resolve, reject };
      const fileUrls = this.#thread ? undefined : getFileUrls();
      this.#thread ??= spawn(
        "assets/source-worker.js",
        (response: SourceResponse) => this.#pending?.resolve(response),
        (error) => this.#pending?.reject(describeCrash(error)),
      );
      this.#thread.post({ ...request, fileUrls }, [request.bytes.buffer]);
    });
  }

  terminate(): void {
    this.#thread?.terminate();
    this.#pending?.reject(new Error("the worker was terminated"));
  }
}

function describeCrash(error: PolytopicError): PolytopicError {
  return (error.cause as { code?: string } | undefined)?.code === "ERR_WORKER_OUT_OF_MEMORY"
    ? new PolytopicError(
        "out-of-memory",
        "out of memory while reading; read fewer or smaller files",
      )
    : new PolytopicError("asset-unavailable", error.message);
}
