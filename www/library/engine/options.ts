// Validation of the options that never reach the core, which validates its own.
import { PolytopicError } from "../errors.js";

/** Returns `options`, or throws if it is not an object. */
export function asOptions<Options extends object>(options: Options): Options {
  if (typeof options === "object" && options !== null && !Array.isArray(options)) return options;
  throw new PolytopicError("invalid-option", "invalid options: expected an object");
}

/** Throws if `signal` or `onProgress` has the wrong type, or if `signal` is already aborted. */
export function checkCallOptions({
  signal,
  onProgress,
}: {
  signal?: AbortSignal | undefined;
  onProgress?: unknown;
}): void {
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw new PolytopicError("invalid-option", "invalid option `signal`: expected an AbortSignal");
  }
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw new PolytopicError("invalid-option", "invalid option `onProgress`: expected a function");
  }
  signal?.throwIfAborted();
}
