import type { PackedRows } from "../events.js";
import type { Records } from "./types.js";

/** Leaves out the columns that are blank in every record, except those of the text. */
export function packRecords({ records, roles }: Records): { columns: string[]; rows: PackedRows } {
  const names = new Set<string>();
  for (const record of records) for (const name in record) names.add(name);
  const columns = [...names].filter(
    (name) => roles.text?.includes(name) || records.some((record) => record[name]),
  );
  const cells = records.flatMap((record) => columns.map((name) => String(record[name] ?? "")));
  return {
    columns,
    rows: {
      text: cells.join(""),
      lines: Uint32Array.from(records, (_, index) => index + 1),
      widths: new Uint32Array(records.length).fill(columns.length),
      kinds: Uint8Array.from(cells, (cell) => (cell === "" ? 0 : 1)),
      values: Float64Array.from(cells, (cell) => cell.length),
    },
  };
}
