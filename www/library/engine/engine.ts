// One set of workers, controlled from the caller's thread, which spawns them all so that it can
// terminate them all.
import { PolytopicError } from "../errors.js";
import { getFileUrls } from "./assets.js";
import { compileModule, spawn, type Thread, startResponseTimeout } from "./load.js";
import type { CallRequest, FromWorker } from "./protocol.js";

export interface Settings {
  threads: number;
  memoryMegabytes: number;
}

export interface Listener {
  resolve(value: unknown): void;
  reject(reason: unknown): void;
  progress(value: unknown): void;
}

/** The files that an engine runs, by their paths under dist/, and the wording of its errors. */
export interface Program {
  workerPath: string;
  modulePath: string;
  /** The subject of an error message: "the engine". */
  name: string;
  memoryRemedy: string;
  /** What the caller must know after a crash. */
  restartNotice: string;
}

const createCrashError = ({ name, restartNotice }: Program, cause: string) =>
  new PolytopicError(
    "engine-crashed",
    `${name} crashed, which is a bug in Polytopic: ${cause}. ${restartNotice}`,
  );

const createOutOfMemoryError = ({ name, memoryRemedy, restartNotice }: Program) =>
  new PolytopicError(
    "out-of-memory",
    `${name} ran out of memory; ${memoryRemedy}. ${restartNotice}`,
  );

const createStartError = ({ name, workerPath, modulePath }: Program, cause: string) =>
  new PolytopicError(
    "engine-unavailable",
    `${name} could not start (${cause}); close other tabs to free memory, and check that ` +
      `${workerPath} and ${modulePath} come from the same version`,
  );

let engineCount = 0;

export class Engine {
  readonly id = ++engineCount;
  /** Resolves, with the memory limit that the host granted, when every thread is ready for work. */
  readonly started: Promise<number>;
  running = false;
  ended = false;
  /** The error that `end` received. */
  endReason: unknown;

  readonly #pool: Thread[] = [];
  readonly #calls = new Map<number, Listener>();
  readonly #handleIds = new Set<number>();
  #coordinator: Thread | undefined;
  #start!: { resolve(memoryMegabytes: number): void; reject(error: unknown): void };
  #clearTimeout = () => {};
  #joined = 0;
  #lastCall = 0;

  constructor(
    private readonly program: Program,
    readonly settings: Settings,
  ) {
    this.started = new Promise((resolve, reject) => (this.#start = { resolve, reject }));
    this.#launch().catch((error: unknown) => this.end(error));
  }

  async #launch(): Promise<void> {
    const { threads } = this.settings;
    const { workerPath, modulePath } = this.program;
    const thread = () =>
      spawn(
        workerPath,
        (message: FromWorker) => this.#receive(message),
        (error) => this.end(error),
      );
    this.#coordinator = thread();
    this.#coordinator.keepAlive(true);
    // With one thread the coordinator maps too.
    while (threads > 1 && this.#pool.length < threads) this.#pool.push(thread());
    const module = await compileModule(modulePath);
    if (this.ended) return;
    this.#clearTimeout = startResponseTimeout(workerPath, (error) => this.end(error));
    const files = getFileUrls();
    this.#coordinator.post({
      type: "coordinate",
      engine: this.id,
      module,
      files,
      ...this.settings,
    });
  }

  /** Sends a call, and returns the function that abandons it. */
  send(
    request: Omit<CallRequest, "type" | "call">,
    transfer: Transferable[] | undefined,
    listener: Listener,
  ): () => void {
    const call = ++this.#lastCall;
    this.#coordinator?.post({ type: "call", call, ...request }, transfer);
    this.#calls.set(call, listener);
    this.#coordinator?.keepAlive(true);
    return () => {
      if (this.#settle(call)) this.#coordinator?.post({ type: "abort", call });
    };
  }

  /** Whether ending the engine would lose a handle or a running call. */
  get isInUse(): boolean {
    return !this.ended && this.#handleIds.size + this.#calls.size > 0;
  }

  dispose(id: number): void {
    this.#handleIds.delete(id);
    this.#coordinator?.post({ type: "dispose", id });
  }

  end(error: unknown): void {
    if (this.ended) return;
    this.ended = true;
    this.endReason = error;
    this.running = false;
    this.#clearTimeout();
    for (const thread of [this.#coordinator, ...this.#pool]) thread?.terminate();
    this.#start.reject(error);
    for (const listener of this.#calls.values()) listener.reject(error);
    this.#calls.clear();
  }

  #settle(call: number): Listener | undefined {
    const listener = this.#calls.get(call);
    this.#calls.delete(call);
    this.#coordinator?.keepAlive(this.#calls.size > 0);
    return listener;
  }

  #receive(message: FromWorker): void {
    if (this.ended) return;
    switch (message.type) {
      case "progress":
        return this.#calls.get(message.call)?.progress(message.value);
      case "result": {
        const listener = this.#settle(message.call);
        for (const id of message.handleIds) this.#handleIds.add(id);
        // The call was abandoned while its result was on the way, so nobody will hold these.
        if (!listener) for (const id of message.handleIds) this.dispose(id);
        return listener?.resolve(message.value);
      }
      case "failure": {
        const { code, message: text } = message.failure;
        return this.#settle(message.call)?.reject(new PolytopicError(code, text));
      }
      case "crash":
        return this.end(createCrashError(this.program, message.cause));
      case "out-of-memory":
        return this.end(createOutOfMemoryError(this.program));
      case "not-started":
        return this.end(createStartError(this.program, message.cause));
      case "join-pool":
        this.#clearTimeout();
        return this.#pool.forEach((thread) => thread.post(message));
      case "joined":
        if (++this.#joined === this.#pool.length) this.#coordinator?.post({ type: "pool-joined" });
        return;
      case "started":
        this.#clearTimeout();
        this.running = true;
        this.#coordinator?.keepAlive(false);
        return this.#start.resolve(message.memoryMegabytes);
    }
  }
}
