// Packs columns of records into typed arrays. The core decides what their values mean.
import { PolytopicError } from "../errors.js";
import type { Meta } from "../table/documents.js";

const NO_TEXT = 2 ** 32 - 1;
/** Only an error message uses them. */
const MAX_AVAILABLE_NAMES = 5000;

/** A row's value is its entry of `texts` if it has one, and else its number. NaN is missing. */
interface EncodedVariable {
  name: string;
  numbers: Float64Array;
  textIndices: Uint32Array;
  texts: string[];
}

export interface EncodedVariables {
  rowCount: number;
  /** Those of the requested columns that some record has. */
  columns: EncodedVariable[];
  /** The records' keys, if a requested column is not among them. */
  availableNames: string[];
}

export type Records = readonly (Meta | null | undefined)[];

export function encodeVariables(
  records: Records,
  rowCount: number,
  names: readonly string[],
): EncodedVariables {
  const distinctNames = [...new Set(names)];
  const columns = distinctNames.flatMap((name) => encodeColumn(records, rowCount, name) ?? []);
  const isComplete = columns.length === distinctNames.length;
  return { rowCount, columns, availableNames: isComplete ? [] : listKeys(records) };
}

function encodeColumn(records: Records, rowCount: number, name: string) {
  const numbers = new Float64Array(rowCount).fill(NaN);
  const textIndices = new Uint32Array(rowCount).fill(NO_TEXT);
  const indexByText = new Map<string, number>();
  let isPresent = false;
  for (let row = 0; row < rowCount; row++) {
    const record = records[row];
    if (!record || !Object.hasOwn(record, name)) continue;
    isPresent = true;
    const value = record[name];
    if (typeof value === "number") {
      numbers[row] = value;
    } else if (value !== null && value !== undefined) {
      const text = formatValue(value, name, row);
      if (!indexByText.has(text)) indexByText.set(text, indexByText.size);
      textIndices[row] = indexByText.get(text) as number;
    }
  }
  return isPresent ? { name, numbers, textIndices, texts: [...indexByText.keys()] } : undefined;
}

function formatValue(value: unknown, name: string, row: number): string {
  if (typeof value === "string") return value;
  if (typeof value === "boolean" || typeof value === "bigint") return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "" : value.toISOString();
  throw new PolytopicError(
    "invalid-input",
    `variable \`${name}\` must be a number, string, boolean or Date, but is of type ${typeof value} in row ${row}`,
  );
}

export function listKeys(records: Records): string[] {
  const keys = new Set<string>();
  for (const record of records) {
    if (keys.size >= MAX_AVAILABLE_NAMES) break;
    for (const key of Object.keys(record ?? {})) keys.add(key);
  }
  return [...keys];
}
