// Checks of the options that the core never sees as they were given.
import { PolytopicError } from "../errors.js";

/** The exports that take the user's own rows. */
export const ROW_EXPORTS = [
  "documents-csv",
  "documents-xlsx",
  "passages-csv",
  "passages-xlsx",
  "mallet-doc-topics",
  "mallet-corpus",
] as const;

export const EFFECT_EXPORTS: readonly string[] = ["effects-csv", "effects-docx", "effects-latex"];

export const SAMPLE_OPTIONS = ["cluster", "weights", "confidence", "among"];
export const EFFECT_OPTIONS = ["formula", "references", "meta", ...SAMPLE_OPTIONS];

export const SHARED_EXPORT_OPTIONS = ["withoutWords", "keepRareWords", "signal"];

export function createOptionError(name: string, problem: string): PolytopicError {
  return new PolytopicError("invalid-option", `invalid option \`${name}\`: ${problem}`);
}

export function checkList(name: string, list: unknown): asserts list is ArrayLike<unknown> {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) {
    throw createOptionError(name, "expected an array");
  }
}

export function checkFlag(name: string, flag: unknown): boolean {
  if (flag === undefined || typeof flag === "boolean") return flag === true;
  throw createOptionError(name, "expected true or false");
}

export function checkColumn(name: string, list: unknown, documents: number): void {
  checkList(name, list);
  if (list.length !== documents) {
    throw createOptionError(
      name,
      `expected a value for each of ${documents} documents, but found ${list.length}`,
    );
  }
}

/** A plain conversion would turn −1, 2.5 and NaN into other rows. */
export function toRowIndices(
  name: string,
  rows: ArrayLike<number> | undefined,
  documents: number,
): Uint32Array | undefined {
  if (rows === undefined) return undefined;
  checkList(name, rows);
  return Uint32Array.from(rows, (row) => {
    if (Number.isInteger(row) && row >= 0 && row < documents) return row;
    throw createOptionError(name, `${row} is not a row from 0 to ${documents - 1}`);
  });
}

export function omitUndefined<Options extends object>(options: Options): Options {
  return Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  ) as Options;
}
