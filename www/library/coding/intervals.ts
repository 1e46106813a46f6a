import { call } from "../analysis/call.js";

export const DEFAULT_CONFIDENCE = 0.95;

/** Returns each of `fractions` with its Wilson interval. */
export async function addIntervals(
  fractions: { count: number; total: number }[],
  confidence: number,
) {
  const counts = Uint32Array.from(fractions, ({ count }) => count);
  const totals = Uint32Array.from(fractions, ({ total }) => total);
  const ends = await call("computeIntervals", [counts, totals, confidence]);
  return fractions.map(({ count, total }, index) => ({
    count,
    share: total && count / total,
    low: ends[2 * index] as number,
    high: ends[2 * index + 1] as number,
  }));
}
