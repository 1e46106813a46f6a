import type { Contrast } from "./contrast.js";
import type { Regression } from "./regression.js";

export interface DocumentSplit {
  /** The names of the two groups. */
  names: string[];
  /** Each document's group. */
  by: (string | undefined)[];
  /** The regression's documents that are in either group. */
  among: Uint32Array;
}

/** Splits the documents into the two compared groups, or into halves by a numeric column. */
export function splitDocuments(
  { rows }: Regression,
  contrast: Contrast,
): DocumentSplit | undefined {
  if (contrast.kind === "coefficient") return undefined;
  const { values, levels, kind } = contrast.variable;
  if (contrast.kind === "difference") {
    const names = [contrast.level, contrast.reference];
    const among = Uint32Array.from(rows.filter((row) => names.includes(values[row] as string)));
    return { names, by: values, among };
  }
  const ranks = new Map<string | undefined, number>(levels.map((level, rank) => [level, rank]));
  const sortedRanks = Uint32Array.from(rows, (row) => ranks.get(values[row]) ?? 0).sort();
  // The upper half starts at the median, unless that is also the minimum.
  const threshold = sortedRanks.subarray(rows.length >> 1).find((rank) => rank !== sortedRanks[0]);
  if (threshold === undefined) return undefined;
  const value = levels[threshold] as string;
  const date = value.replace("T00:00:00.000Z", "");
  const names =
    kind === "date" ? [`from ${date}`, `before ${date}`] : [`${value} or more`, `under ${value}`];
  const by = values.map((other) => other && names[(ranks.get(other) ?? 0) < threshold ? 1 : 0]);
  return { names, by, among: Uint32Array.from(rows) };
}
