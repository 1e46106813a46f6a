import type { Codes } from "../analysis/code-types.js";
import { PolytopicError } from "../errors.js";

/** Throws `invalid-input` unless every one of `lists` is an array. `expected` names the argument. */
export function checkShape(expected: string, ...lists: unknown[]): void {
  if (!lists.every(Array.isArray))
    throw new PolytopicError("invalid-input", `expected ${expected}`);
}

export function checkCodes(codes: Codes | undefined): void {
  checkShape("the result of getCodes or codeDocuments", codes?.rows, codes?.counts?.topics);
}
