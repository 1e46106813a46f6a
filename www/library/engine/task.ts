import type { Ref } from "./protocol.js";

export interface Freeable {
  free(): void;
}

/** A call in progress: the first argument of every command. */
export interface Task<Progress = never> {
  /** Aborted when the caller abandons the call. */
  readonly signal: AbortSignal;
  /** Passes a value to the caller's `onProgress`. */
  progress(value: Progress): void;
  /**
   * Await it between steps. Every few milliseconds it lets other messages in, and otherwise it
   * costs a microtask. It throws if the call was abandoned.
   */
  pause(): Promise<void>;
  /** Registers `object` for a `Handle`. It is freed if this call fails or is aborted. */
  registerHandle<T extends Freeable>(object: T): Ref<T>;
  /** Marks an array in the result to be moved rather than copied, and returns it. */
  transfer<T extends ArrayBufferView>(array: T): T;
}
