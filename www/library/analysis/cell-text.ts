import type { CellValue } from "./types.js";

/** Returns a cell as text. A `Date` becomes ISO 8601 in UTC, without the time at midnight. */
export function formatCell(value: CellValue): string {
  if (value instanceof Date) return (value.toJSON() ?? "").replace("T00:00:00.000Z", "");
  return typeof value === "object" && value ? JSON.stringify(value) : String(value ?? "");
}
