// Counts codes by the values of a column.
import { formatCell } from "../analysis/cell-text.js";
import { checkColumn } from "../analysis/checks.js";
import { countCodes } from "../analysis/code-counts.js";
import type { CodeCounts, Codes } from "../analysis/code-types.js";
import type { CellValue } from "../analysis/types.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import type { CodedRow } from "../generated/polytopic.js";
import { checkCodes } from "./checks.js";
import { addIntervals, DEFAULT_CONFIDENCE } from "./intervals.js";

const MAX_GROUPS = 200;

export interface CrosstabOptions {
  /** A value for each row. Without it, the only column is "All". */
  groups?: ArrayLike<CellValue> | undefined;
  /** The level of the intervals. The default is 0.95. */
  confidence?: number | undefined;
}

export interface CrosstabCell {
  count: number;
  /** From 0 to 1, of the column's `total`. */
  share: number;
  /** The Wilson interval of `share`. */
  low: number;
  high: number;
}

export interface CrosstabRow {
  /** "unclear" leaves out the rows that fit no topic, which are in "none". */
  kind: "theme" | "topic" | "unclear" | "none";
  label: string;
  topic?: number | undefined;
  theme?: string | undefined;
  /** One for each column. */
  cells: CrosstabCell[];
}

export interface Crosstab {
  /**
   * "All", then each value in natural order, then "(blank)", whose `group` is null. `total` counts
   * the rows that are not empty.
   */
  columns: { label: string; group?: string | null; total: number }[];
  /** By falling count, each theme followed by its topics. Then "unclear", and "none". */
  rows: CrosstabRow[];
  confidence: number;
}

type RowDefinition = Omit<CrosstabRow, "cells"> & { getCount: (column: ColumnCounts) => number };
type ColumnCounts = CodeCounts & { undecided: number };

/** How many documents have each topic and theme, in all and for each value of `groups`. */
export async function createCrosstab(
  codes: Codes,
  options: CrosstabOptions = {},
): Promise<Crosstab> {
  checkCodes(codes);
  checkOptionNames(options, ["groups", "confidence"]);
  const { groups, confidence = DEFAULT_CONFIDENCE } = options;
  const columns = [{ label: "All", rows: codes.rows }, ...splitRows(codes.rows, groups)].map(
    ({ rows, ...column }) => {
      const undecided = rows.filter((row) => row.status === "unclear" && !row.fitsNone).length;
      const counts = { ...countCodes(rows, codes.counts.topics), undecided };
      return { header: { ...column, total: rows.length - counts.empty }, counts };
    },
  );
  const definitions = defineRows(columns[0]!.counts);
  const fractions = definitions.flatMap(({ getCount }) =>
    columns.map(({ header, counts }) => ({ count: getCount(counts), total: header.total })),
  );
  const cells = await addIntervals(fractions, confidence);
  const rows = definitions.map(({ kind, label, topic, theme }, index) => ({
    ...{ kind, label, ...(topic !== undefined && { topic }), ...(theme && { theme }) },
    cells: cells.slice(index * columns.length, (index + 1) * columns.length),
  }));
  return { columns: columns.map(({ header }) => header), rows, confidence };
}

function splitRows(rows: CodedRow[], groups: CrosstabOptions["groups"]) {
  if (groups === undefined) return [];
  checkColumn("groups", groups, rows.length);
  const rowsByGroup = new Map<string, CodedRow[]>();
  rows.forEach((row, index) => {
    const group = Number.isNaN(groups[index]) ? "" : formatCell(groups[index]).trim();
    if (!rowsByGroup.get(group)?.push(row)) rowsByGroup.set(group, [row]);
  });
  if (rowsByGroup.size > MAX_GROUPS) {
    throw new PolytopicError(
      "invalid-input",
      `\`groups\` has ${rowsByGroup.size} different values, and a crosstab takes at most ${MAX_GROUPS}; choose another column, or bin this one`,
    );
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  // A collator reads neither signs nor decimals.
  return [...rowsByGroup]
    .sort(([a], [b]) => Number(!a) - Number(!b) || Number(a) - Number(b) || compare(a, b))
    .map(([group, rows]) => ({ label: group || "(blank)", group: group || null, rows }));
}

function defineRows(all: ColumnCounts): RowDefinition[] {
  const sortRows = (rows: RowDefinition[]) =>
    rows.sort((a, b) => b.getCount(all) - a.getCount(all));
  const topics = all.topics.map(({ topic, label, theme }, index): RowDefinition => {
    return { kind: "topic", label, topic, theme, getCount: (it) => it.topics[index]!.count };
  });
  const themes = all.themes.map(({ theme }, index): RowDefinition => {
    return { kind: "theme", label: theme, theme, getCount: (it) => it.themes[index]!.count };
  });
  const addMembers = (row: RowDefinition) =>
    row.theme ? [row, ...sortRows(topics.filter(({ theme }) => theme === row.theme))] : [row];
  return [
    ...sortRows([...themes, ...topics.filter(({ theme }) => !theme)]).flatMap(addMembers),
    { kind: "unclear", label: "Unclear", getCount: (counts) => counts.undecided },
    { kind: "none", label: "Fits no topic", getCount: (counts) => counts.fitsNone },
  ];
}
