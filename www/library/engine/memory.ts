// Checks that a module has memory for a command's data.
import { ensureAvailable } from "../generated/polytopic.js";

/** Fits in the headroom that the core leaves, so that small commands work in a full memory. */
const UNCHECKED_BYTES = 1 << 16;
/** An item of an option is a JSON value first, in a vector that grows by doubling. */
const BYTES_PER_ITEM = 96;

/**
 * Throws `out-of-memory` unless the module can allocate a copy of `values`. wasm-bindgen traps if it
 * can't allocate an argument, which would end every handle. The coordinator calls this for each
 * command's arguments; a command calls it for large data that it obtains by itself.
 */
export function ensureMemoryFor(...values: unknown[]): void {
  ensureModuleMemoryFor(ensureAvailable, values);
}

/** `ensureMemoryFor`, for the module that exports `ensureKilobytes`. */
export function ensureModuleMemoryFor(
  ensureKilobytes: (kilobytes: number) => void,
  values: unknown[],
): void {
  const byteCount = estimateBytes(values, new Set());
  if (byteCount > UNCHECKED_BYTES) ensureKilobytes(Math.ceil(byteCount / 1024));
}

function estimateBytes(value: unknown, visited: Set<object>): number {
  // A string is copied as ASCII, then moved to a buffer with three bytes for each UTF-16 unit.
  if (typeof value === "string") return 4 * value.length;
  if (typeof value !== "object" || value === null || visited.has(value)) return 0;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  visited.add(value);
  const items: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return items.reduce<number>(
    (sum, item) => sum + BYTES_PER_ITEM + estimateBytes(item, visited),
    0,
  );
}
