import type { TrendCell, TrendOptions, Trends } from "polytopic";
import type { DocumentTable } from "../document-table.js";
import type { TrendGrouping } from "../view-state.js";

export interface Group {
  name: string;
  cells: TrendCell[];
  documentCount: number;
}

export interface TrendTopic {
  /** The topic's index in each cell's lists. */
  index: number;
  name: string;
}

/** The cells of each group, the group with the most documents first. */
export function groupTrendCells({ cells }: Trends): Group[] {
  const groups = new Map<string, Group>();
  for (const cell of cells) {
    const name = cell.group ?? "";
    const group = groups.get(name) ?? { name, cells: [], documentCount: 0 };
    group.cells.push(cell);
    group.documentCount += cell.documents;
    groups.set(name, group);
  }
  return [...groups.values()].sort((a, b) => b.documentCount - a.documentCount);
}

/** Names what a chart's title leaves open: the topic, the group or both. */
export function getSeriesName(
  topic: TrendTopic,
  group: string,
  topicCount: number,
  groupCount: number,
): string {
  return topicCount > 1 ? [groupCount > 1 && group, topic.name].filter(Boolean).join(": ") : group;
}

export function getCellName({ group, time }: TrendCell): string {
  return [group, time].filter((part) => part !== undefined).join(", ");
}

/** Returns undefined if `table` has neither the dates nor the column that the grouping names. */
export function getTrendOptions(
  table: DocumentTable,
  { period, groupColumn }: TrendGrouping,
): TrendOptions | undefined {
  const byTime = period !== undefined && table.hasDates && { ...table.times, period };
  const byGroup = groupColumn !== undefined &&
    table.groupColumns.includes(groupColumn) && { groups: table.getGroups(groupColumn) };
  return byTime || byGroup ? { ...byTime, ...byGroup } : undefined;
}
