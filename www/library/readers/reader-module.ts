// The module of the core's readers, which is fetched when a file is first read.
import { readAsset } from "../engine/assets.js";
import { ensureModuleMemoryFor } from "../engine/memory.js";
import { createMemory, getMemoryLimit } from "../engine/shared-memory.js";
import { dropInstance, ensureAvailable, initSync } from "../generated/reader.js";

/** An idle instance with more memory than this is replaced, since a memory never shrinks. */
const MAX_IDLE_BYTES = 64 << 20;

let module: WebAssembly.Module | undefined;
let memory: WebAssembly.Memory | undefined;
let activeCallCount = 0;

/** Calls `use`, which may call the functions of generated/reader.js until it settles. */
export async function withReaderModule<T>(use: () => T | Promise<T>): Promise<T> {
  module ??= await WebAssembly.compile(await readAsset("reader.wasm"));
  memory ??= instantiate(module);
  activeCallCount++;
  try {
    return await use();
  } finally {
    // The glue's cached views keep the old memory alive until there is a new one.
    if (--activeCallCount === 0 && memory.buffer.byteLength > MAX_IDLE_BYTES)
      memory = instantiate(module);
  }
}

/** Throws `out-of-memory` unless the reader module can allocate a copy of `values`. */
export function ensureReaderMemoryFor(...values: unknown[]): void {
  ensureModuleMemoryFor(ensureAvailable, values);
}

function instantiate(module: WebAssembly.Module): WebAssembly.Memory {
  const { memory } = createMemory(getMemoryLimit() / 2 ** 20);
  dropInstance();
  initSync({ module, memory });
  return memory;
}
