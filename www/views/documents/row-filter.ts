import type { DocumentSource } from "../analysis-source.js";
import type { DocumentTable } from "../document-table.js";
import { getCellName, getTrendOptions } from "../compare/groups.js";
import type { ViewState } from "../view-state.js";

const MILLISECONDS_PER_DAY = 86_400_000;

/** Returns the rows that pass the column and date filters, or undefined if none is in use. */
export function filterRows(table: DocumentTable, view: ViewState): Uint32Array | undefined {
  const { filterColumn, filterValue, filterFrom, filterTo } = view;
  const predicates: ((row: number) => boolean)[] = [];
  if (table.groupColumns.includes(filterColumn) && filterValue !== undefined) {
    const groups = table.getGroups(filterColumn);
    predicates.push((row) => groups[row] === filterValue);
  }
  if (table.hasDates && (filterFrom || filterTo)) {
    const { years, dates } = table.times;
    const [first, last] = years
      ? [filterFrom, filterTo]
      : [Date.parse(String(filterFrom)), Date.parse(String(filterTo)) + MILLISECONDS_PER_DAY - 1];
    const [min, max] = [filterFrom ? Number(first) : -Infinity, filterTo ? Number(last) : Infinity];
    const getTime = (row: number) => Number((years ?? dates)?.[row] ?? NaN);
    predicates.push((row) => getTime(row) >= min && getTime(row) <= max);
  }
  if (predicates.length === 0) return undefined;
  return new Uint32Array(table.documentCount)
    .map((_, row) => row)
    .filter((row) => predicates.every((predicate) => predicate(row)));
}

/** Returns the rows of a trend cell, which are none if the table no longer has that cell. */
export async function findTrendCellRows(
  documents: DocumentSource,
  trendCell: NonNullable<ViewState["trendCell"]>,
): Promise<Uint32Array> {
  const options = getTrendOptions(documents.table, trendCell);
  const cells = options ? (await documents.getTrends(options)).cells : [];
  return cells.find((cell) => getCellName(cell) === trendCell.name)?.rows ?? new Uint32Array();
}
