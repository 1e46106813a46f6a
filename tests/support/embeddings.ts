import fs from "node:fs";
import path from "node:path";
import type { Embeddings } from "polytopic";

export const WEIGHTS_DIRECTORY = path.resolve(import.meta.dirname, "../../dist/encoders");

/** A build that could not reach the hub has none. In CI that must fail the tests, not skip them. */
export const lacksWeights =
  !process.env.CI &&
  !(fs.existsSync(WEIGHTS_DIRECTORY) && fs.readdirSync(WEIGHTS_DIRECTORY).length > 0);

export function getRow({ values, columns }: Embeddings, rowIndex: number): number[] {
  return [...values.subarray(rowIndex * columns, (rowIndex + 1) * columns)];
}

export function computeCosine(a: number[], b: number[]): number {
  const product = a.reduce((sum, value, index) => sum + value * b[index], 0);
  return product / Math.hypot(...a) / Math.hypot(...b);
}
