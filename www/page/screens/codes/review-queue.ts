import type { Codes } from "polytopic";
import { compactCorrections } from "../../../project/corrections.js";
import type { HistoryEntry } from "../../../project/history.js";
import type { SourceTopic } from "../../../views/analysis-source.js";

/** The most informative rows of one analysis, with its codes and topics. */
export interface ReviewQueue {
  rows: number[];
  codes: Codes;
  topics: readonly SourceTopic[];
}

/**
 * The queue may lag behind `entry`, so this passes over the rows that were answered since. If the
 * user outruns the engine, the unclear rows follow, and then the others.
 */
export function selectNextDocument(
  { rows, codes }: ReviewQueue,
  entry: HistoryEntry,
  skippedRows: number[],
): number | undefined {
  const corrections = compactCorrections(entry.corrections ?? []).filter(({ topic }) => topic);
  const excluded = new Set([...skippedRows, ...corrections.map(({ document }) => document)]);
  const findRow = (status: string) => {
    const index = codes.rows.findIndex(
      (row, index) => row.status === status && !excluded.has(index),
    );
    return index < 0 ? undefined : index;
  };
  return rows.find((row) => !excluded.has(row)) ?? findRow("unclear") ?? findRow("coded");
}
