// The messages between the caller's thread and the workers.

/** Names an object that lives in the coordinator. Make a `Handle` of it. */
export interface Ref<T> {
  readonly engine: number;
  readonly id: number;
  /** Never set: it carries the object's type. */
  readonly target?: T;
}

export interface ErrorDescription {
  code: string;
  message: string;
}

export interface StartCoordinator {
  type: "coordinate";
  engine: number;
  module: WebAssembly.Module;
  threads: number;
  memoryMegabytes: number;
  files: Record<string, string>;
}

export interface JoinPool {
  type: "join-pool";
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  receiver: number;
}

export interface CallRequest {
  type: "call";
  call: number;
  area: string;
  command: string;
  args: unknown[];
  /** The indices in `args` that hold the id of a registered object. */
  handles: number[];
  wantsProgress: boolean;
}

export type ToWorker =
  | StartCoordinator
  | JoinPool
  | CallRequest
  | { type: "pool-joined" }
  | { type: "abort"; call: number }
  | { type: "dispose"; id: number };

export type FromWorker =
  | JoinPool
  | { type: "joined" }
  | { type: "started"; memoryMegabytes: number }
  | { type: "progress"; call: number; value: unknown }
  | { type: "result"; call: number; value: unknown; handleIds: number[] }
  | { type: "failure"; call: number; failure: ErrorDescription }
  | { type: "crash" | "not-started"; cause: string }
  | { type: "out-of-memory" };
