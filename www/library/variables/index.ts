// Sends the variables that a formula names to the worker.
import { remote } from "../engine/remote.js";
import { PolytopicError } from "../errors.js";
import type * as commands from "./commands.js";
import { type EncodedVariables, encodeVariables, type Records } from "./encode.js";

export type { EncodedVariables } from "./encode.js";

const call = remote<typeof commands>("variables");

/** Encodes the variables of `formula` and further `columns`, from the `meta` of each row. */
export async function collectVariables(
  meta: Records,
  rowCount: number,
  { formula, columns = [] }: { formula?: string | undefined; columns?: readonly string[] },
): Promise<EncodedVariables> {
  if (formula === undefined) return encodeVariables(meta, rowCount, columns);
  if (typeof formula !== "string") {
    throw new PolytopicError(
      "invalid-option",
      'expected the formula as a string, such as "party + s(year)"',
    );
  }
  const formulaNames = await call("listFormulaVariables", [formula]);
  return encodeVariables(meta, rowCount, [...formulaNames, ...columns]);
}

/** Encodes the variables of a `prevalence` formula, if there is one, for the rows from `start` on. */
export async function collectPrevalence(
  formula: unknown,
  meta: Records,
  { start = 0, end }: { start?: number; end: number },
): Promise<EncodedVariables | undefined> {
  // The core refuses an option of another type.
  if (typeof formula !== "string") return undefined;
  return collectVariables(meta.slice(start), end - start, { formula });
}
