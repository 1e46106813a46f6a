// Reads a whole column of dates, which settles what one cell leaves open.
import { describeRowLocation, getColumnCells, isBlank, sampleEvenly } from "./cells.js";
import { findDateOrder, parseDate, parseYear, parseYearSpan } from "./dates.js";
import type { Cell, ColumnRoles, ColumnStore, DateOrder } from "./types.js";

const SAMPLE_SIZE = 200;

export interface DateColumn {
  /** By file. Files from different countries may be in one table. */
  orders: DateOrder[];
  /** Why the dates can't be read. */
  fault?: string | undefined;
  needsOrder: boolean;
  notes: string[];
}

type Evidence = Partial<Record<DateOrder | "ambiguous", number>>;

export function inspectDates(store: ColumnStore, { date, dateOrder }: ColumnRoles): DateColumn {
  const cells = getColumnCells(store, date);
  const describe = (row: number) => `${describeRowLocation(store, row)}: the date "${cells[row]}"`;
  let start = 0;
  const evidenceByFile = store.files.map(({ rows }) => {
    const firstRows: Evidence = {};
    for (let row = start; row < Math.min(start + rows, cells.length); row++) {
      const order = findDateOrder(cells[row]);
      if (order) firstRows[order] ??= row;
    }
    start += rows;
    return firstRows;
  });
  const allEvidence = evidenceByFile.reduce((all, evidence) => ({ ...evidence, ...all }), {});
  const commonOrder = getOnlyOrder(allEvidence);
  const column: DateColumn = { orders: [], needsOrder: false, notes: [] };
  for (const evidence of evidenceByFile) {
    const order = getOnlyOrder(evidence) ?? dateOrder;
    column.orders.push(order ?? commonOrder ?? "day-first");
    const { ambiguous, "day-first": dayFirst, "month-first": monthFirst } = evidence;
    if (order || (ambiguous ?? dayFirst) === undefined) continue;
    column.needsOrder = true;
    const remedy = "choose the order (dateOrder)";
    if (dayFirst !== undefined && monthFirst !== undefined) {
      column.fault ??= `${describe(dayFirst)} has the day first, but "${cells[monthFirst]}" has the month first; ${remedy}`;
    } else if (!commonOrder) {
      column.fault ??= `${describe(ambiguous ?? 0)} could have the day or the month first; ${remedy}`;
    } else {
      column.notes[0] ??= `${describe(ambiguous ?? 0)} is read with the ${commonOrder.replace("-", " ")}, as in the other files; if that is wrong, ${remedy}.`;
    }
  }

  const filledRows = sampleEvenly(
    [...cells.keys()].filter((row) => !isBlank(cells[row])),
    SAMPLE_SIZE,
  );
  const isUnreadable = (cell: Cell | undefined) =>
    (parseYearSpan(cell) ?? parseDate(cell, "day-first") ?? parseDate(cell, "month-first")) ===
    null;
  const unreadableRows = filledRows.filter((row) => isUnreadable(cells[row]));
  const [row] = unreadableRows;
  if (row === undefined) return column;
  const problem = `${describe(row)} ${explainUnreadableDate(String(cells[row]))}`;
  if (unreadableRows.length === filledRows.length)
    column.fault ??= `${problem}; correct the dates, or choose another column`;
  else column.notes.push(`${problem}; such rows have no date.`);
  return column;
}

function getOnlyOrder(evidence: Evidence): DateOrder | undefined {
  const orders = (["day-first", "month-first"] as const).filter((order) => order in evidence);
  return orders.length === 1 ? orders[0] : undefined;
}

function explainUnreadableDate(text: string): string {
  if (/^\s*\d+:\d\d/.test(text)) return "is a time of day, with no day or year";
  const lacksYear =
    /\d/.test(text) && !/\d{4}/.test(text) && parseDate(`${text} 2000`, "day-first");
  return lacksYear || /^\s*\d\d?[./-]\d\d?\.?\s*$/.test(text)
    ? "has no year"
    : "is in no known form";
}

/** Returns each row's year if that is all that the column holds, or else its time. */
export function parseDateColumn(
  store: ColumnStore,
  cells: readonly Cell[],
  orders: DateOrder[],
): { unit: "years" | "dates"; values: (number | null)[] } {
  const caches = {
    "day-first": new Map<Cell, number | null>(),
    "month-first": new Map<Cell, number | null>(),
  };
  const dates: (number | null)[] = [];
  store.files.forEach(({ rows }, file) => {
    const order = orders[file] ?? "day-first";
    for (const cell of cells.slice(dates.length, dates.length + rows)) {
      if (!caches[order].has(cell)) caches[order].set(cell, parseDate(cell, order));
      dates.push(caches[order].get(cell) ?? null);
    }
  });
  const toYear = (cell: Cell) => parseYear(cell) ?? parseYearSpan(cell);
  const parsed = Object.values(caches).flatMap((cache) => [...cache]);
  // Alone, 2011-12 is a month. Among other spans it is a year.
  const isOneMonth =
    parsed.filter(([cell]) => cell !== null).length === 1 &&
    parsed.some(([cell, date]) => date !== null && String(cell).includes("-"));
  const areYears =
    !isOneMonth && parsed.every(([cell, date]) => date === null || toYear(cell) !== null);
  return areYears ? { unit: "years", values: cells.map(toYear) } : { unit: "dates", values: dates };
}
