// Converts the options and the result of `trends`. Group names are sorted here, by the host's
// collation; the core knows a group by its index.
import type * as wasm from "../generated/polytopic.js";
import { checkColumn, createOptionError, SAMPLE_OPTIONS } from "./checks.js";
import type { SampleQuery } from "./effect-queries.js";
import type { TrendCell, TrendOptions, Trends } from "./types.js";

export const TREND_OPTIONS = ["groups", "dates", "years", "period", ...SAMPLE_OPTIONS];
const NO_GROUP = 2 ** 32 - 1;

type Statistic = "mean" | "low" | "high";

/** Each statistic is a matrix with a row for each cell. */
interface CoreTrends extends Pick<Trends, "period" | "skipped">, Record<Statistic, Float32Array> {
  cells: (Omit<TrendCell, Statistic | "group"> & { groupIndex: number })[];
}

export function computeTrends(
  model: wasm.Model,
  options: TrendOptions,
  sample: SampleQuery,
): Trends {
  const { query, groupNames } = createTrendQuery(model, options, sample);
  const result = model.trends(query) as CoreTrends;
  const topicCount = result.mean.length / result.cells.length;
  const cells = result.cells.map(({ groupIndex, ...cell }, index) => {
    const getRow = (matrix: Float32Array) =>
      matrix.subarray(index * topicCount, (index + 1) * topicCount);
    const [mean, low, high] = [getRow(result.mean), getRow(result.low), getRow(result.high)];
    return { group: groupNames[groupIndex], ...cell, mean, low, high };
  });
  const usedNames = new Set(cells.map(({ group }) => group));
  const groups = groupNames.filter((name) => usedNames.has(name));
  return { cells, groups, period: result.period, skipped: result.skipped };
}

export function createTrendQuery(model: wasm.Model, options: TrendOptions, sample: SampleQuery) {
  if (options.dates && options.years) {
    throw createOptionError("years", "give either `dates` or `years`, not both");
  }
  const documentCount = model.documents();
  const readColumn = (name: "groups" | "dates" | "years") => {
    if (options[name] === undefined) return undefined;
    checkColumn(name, options[name], documentCount);
    return Array.from<unknown>(options[name]);
  };
  const groups = readColumn("groups")?.map((group) =>
    Number.isNaN(group) ? "" : String(group ?? "").trim(),
  );
  const groupNames = [...new Set(groups)].filter((name) => name !== "");
  if (groups) groupNames.sort(new Intl.Collator("en", { numeric: true }).compare);
  const groupIndices = new Map(groupNames.map((name, index) => [name, index]));
  const query = {
    groups: groups && Uint32Array.from(groups, (name) => groupIndices.get(name) ?? NO_GROUP),
    dates: readColumn("dates"),
    years: readColumn("years"),
    period: options.period === "auto" ? undefined : options.period,
    ...sample,
  };
  return { query, groupNames };
}
