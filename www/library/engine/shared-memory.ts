// The coordinator's memory, which the pool shares.

const PAGES_PER_MEGABYTE = 16;
const INITIAL_MEGABYTES = 16;

let limit = 0;

/** The most bytes that the engine's memory can grow to. */
export function getMemoryLimit(): number {
  return limit;
}

/** Some phones refuse a large maximum for a shared memory, so this halves it until one fits. */
export function createMemory(megabytes: number): { memory: WebAssembly.Memory; megabytes: number } {
  const initial = INITIAL_MEGABYTES * PAGES_PER_MEGABYTE;
  const maximum = megabytes * PAGES_PER_MEGABYTE;
  try {
    const memory = new WebAssembly.Memory({ initial, maximum, shared: true });
    // A worker's first memory is its engine's.
    limit ||= megabytes * 2 ** 20;
    return { memory, megabytes };
  } catch (error) {
    if (!(error instanceof RangeError) || megabytes <= 256) throw error;
    return createMemory(megabytes >> 1);
  }
}
