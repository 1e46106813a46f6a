/** Bounds the memory of the items that are started but not consumed. */
const MAX_PENDING_BYTES = 128 << 20;

/**
 * Yields each item with its promise from `start`, in order. Up to `maxPending` later items are
 * started meanwhile. An item without a size counts as the whole byte budget.
 */
export function* prefetch<Item extends { size?: number | undefined }, Result>(
  items: Item[],
  maxPending: number,
  start: (item: Item) => Promise<Result>,
): Generator<[Item, Promise<Result>]> {
  const getSize = (item: Item) => item.size ?? MAX_PENDING_BYTES;
  const pending: [Item, Promise<Result>][] = [];
  let pendingBytes = 0;
  for (const item of items) {
    while (pending.length >= maxPending || pendingBytes + getSize(item) > MAX_PENDING_BYTES) {
      const oldest = pending.shift();
      if (!oldest) break;
      yield oldest;
      pendingBytes -= getSize(oldest[0]);
    }
    const promise = start(item);
    // The consumer gets the rejection later.
    promise.catch(() => undefined);
    pending.push([item, promise]);
    pendingBytes += getSize(item);
  }
  yield* pending;
}
