// The cells that are modelled: those of the text columns, without what is set aside.
import { getColumnCells, MAX_NON_ANSWER_LENGTH } from "./cells.js";
import { getTextColumns } from "./roles.js";
import type { Cell, SetAside, TableData } from "./types.js";

/** Returns each text column, with `null` for non-answers and in excluded rows. */
export function selectModelledText(data: TableData): {
  texts: (readonly Cell[])[];
  nonAnswers: SetAside;
} {
  const { excludedRows = [], keepNonAnswers, tokens } = data.roles;
  const listed = new Set(keepNonAnswers || tokens ? [] : data.nonAnswers);
  const nonAnswers: SetAside = { what: "non-answers", count: 0 };
  const texts = getTextColumns(data.roles).map((name) => {
    const cells = getColumnCells(data, name);
    if (listed.size === 0 && excludedRows.length === 0) return cells;
    const modelled = cells.map((cell) => {
      if (typeof cell !== "string" || cell.length > MAX_NON_ANSWER_LENGTH || !listed.has(cell))
        return cell;
      nonAnswers.count++;
      nonAnswers.example ??= cell.trim();
      return null;
    });
    for (const row of excludedRows) modelled[row] = null;
    return modelled;
  });
  return { texts, nonAnswers };
}
