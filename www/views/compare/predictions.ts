// The values at which a curve is predicted, and its points.
import type { PredictedShares } from "polytopic";
import { formatPercent } from "../../components/format.js";

const CURVE_POINT_COUNT = 60;

export const SHARE_AXIS = {
  label: "Share of a document",
  format: (share: number) => `${Number((share * 100).toFixed(2))}%`,
};

export function createGrid(min: number, max: number): number[] {
  const length = min < max ? CURVE_POINT_COUNT : 1;
  return Array.from(
    { length },
    (_, index) => min + ((max - min) * index) / (CURVE_POINT_COUNT - 1),
  );
}

/** A mean with its interval, which is absent where the library could not estimate one. */
export function toSharePoint({ mean, low, high }: PredictedShares, topicIndex: number) {
  const y = mean[topicIndex] ?? 0;
  const hasInterval = Number.isFinite(low[topicIndex]);
  return { y, ...(hasInterval && { low: low[topicIndex], high: high[topicIndex] }) };
}

export function formatShareInterval(shares: PredictedShares, topicIndex: number): string {
  const { low, high } = toSharePoint(shares, topicIndex);
  return low === undefined ? "–" : `${formatPercent(low)} – ${formatPercent(high as number)}`;
}
