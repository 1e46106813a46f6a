import { untrack } from "svelte";
import { SvelteMap } from "svelte/reactivity";

interface Source {
  subscribe(listener: () => void): unknown;
}

/**
 * Mirrors an immutable record of `source`, so that a reader depends only on the properties that it
 * reads. An assignment to a property calls `write`. The subscription lasts as long as `source`.
 */
export function createReactiveRecord<T extends object>(
  source: Source,
  read: () => T,
  write?: (change: Partial<T>) => void,
): T {
  const values = new SvelteMap<string | symbol, unknown>();
  const synchronize = () =>
    untrack(() => {
      for (const [key, value] of Object.entries(read())) values.set(key, value);
    });
  synchronize();
  source.subscribe(synchronize);
  return new Proxy({} as T, {
    get: (_target, key) => values.get(key),
    set(_target, key, value) {
      if (untrack(() => values.get(key)) !== value) write?.({ [key]: value } as Partial<T>);
      return write !== undefined;
    },
  });
}
