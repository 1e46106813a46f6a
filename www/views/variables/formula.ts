// Writes a formula from ticked columns, and finds the columns in one. The library parses it.
import { findVariable, type Variable } from "./variables.js";

export interface Predictor {
  variable: Variable;
  /** Whether the formula takes it as levels, and not as a number. */
  isFactor: boolean;
}

/** The user's choice, by column, of whether its numbers are the codes of groups. */
export type FactorChoices = Record<string, boolean>;

const MAX_CODE_COUNT = 30;
const PLAIN_NAME_PATTERN = /^[\p{L}_][\p{L}\p{M}\p{N}_.]*$/u;
/** The library reads numbers, booleans and ISO dates as numbers. */
const NUMBER_LIKE_PATTERN = /^(true$|false$|[-+.\d])/i;
/** An optional function, and a name that is quoted or plain. */
const OPERAND_PATTERN = /(?:(factor|s)\s*\(\s*)?(?:`((?:\\.|[^`\\])*)`|([^\s+*:(),~=`]+))/gs;

export function quoteName(name: string): string {
  return PLAIN_NAME_PATTERN.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}

/** Whether the user may choose between a slope and groups. */
export function canBeCodes({ kind, levels, numbers }: Variable): boolean {
  const maxCount = Math.min(MAX_CODE_COUNT, numbers.length / 2);
  return kind === "numeric" && levels.length > 2 && levels.length <= maxCount;
}

export function isFactor(variable: Variable, choices: FactorChoices = {}): boolean {
  const { name, kind, levels, hasGroupRole } = variable;
  if (canBeCodes(variable)) return Object.hasOwn(choices, name) ? !!choices[name] : hasGroupRole;
  return kind === "categorical" || (kind === "numeric" && levels.length === 2);
}

const hasTextLevels = ({ levels }: Variable) =>
  levels.some((level) => !NUMBER_LIKE_PATTERN.test(level));

export function formatTerm(variable: Variable, choices?: FactorChoices): string {
  const name = quoteName(variable.name);
  return isFactor(variable, choices) && !hasTextLevels(variable) ? `factor(${name})` : name;
}

/** Like `formatTerm`, but a date is a smooth curve. */
export function formatControl(variable: Variable, choices?: FactorChoices): string {
  const term = formatTerm(variable, choices);
  return variable.kind === "date" ? `s(${term})` : term;
}

/** Returns each of `variables` that `formula` names, once. */
export function findPredictors(formula: string, variables: Variable[]): Predictor[] {
  const predictors = new Map<Variable, Predictor>();
  for (const [, transform, quoted, plain] of formula.matchAll(OPERAND_PATTERN)) {
    const variable = findVariable(variables, quoted?.replace(/\\(.)/gs, "$1") ?? plain);
    if (!variable || predictors.get(variable)?.isFactor) continue;
    const isText = variable.kind === "categorical" && hasTextLevels(variable);
    predictors.set(variable, { variable, isFactor: transform ? transform === "factor" : isText });
  }
  return [...predictors.values()];
}
