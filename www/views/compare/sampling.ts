// The columns that can be controls, clusters and weights, and those that the user chose.
import { isFactor } from "../variables/formula.js";
import { findVariable, type Variable } from "../variables/variables.js";
import type { ViewState } from "../view-state.js";

export interface Sampling {
  cluster: Variable | undefined;
  weights: Variable | undefined;
}

const SOURCE_NAME_PATTERN =
  /speaker|author|president|source|outlet|respondent|participant|interviewee|user|person|sender|account|name|(^|[ _.-])id$/i;
/** With fewer values, a column whose name says nothing is more likely a finer grouping. */
const MIN_UNNAMED_SOURCE_COUNT = 10;
/** Allows for the odd speaker who changed party. */
const MAX_VARYING_SOURCE_FRACTION = 0.1;
const MAX_DEFAULT_LEVEL_COUNT = 20;
const WEIGHT_NAME_PATTERN = /weight|^wg?t/i;

export const listComparable = (variables: Variable[]) =>
  variables.filter(({ kind }) => kind !== "identifier");

/** Those in which some documents share a value. */
export const listClusterColumns = (variables: Variable[]) =>
  variables.filter(
    ({ levels, values }) => levels.length < values.filter((value) => value !== undefined).length,
  );

export const listWeightColumns = (variables: Variable[]) =>
  variables.filter(({ kind, numbers }) => kind === "numeric" && (numbers[0] as number) >= 0);

export function getSampling(variables: Variable[], view: ViewState): Sampling {
  return {
    cluster: findVariable(variables, view.clusterColumn),
    weights: findVariable(listWeightColumns(variables), view.weightsColumn),
  };
}

export function getControls(
  candidates: Variable[],
  { controlColumns = [] }: ViewState,
): Variable[] {
  return candidates.filter(({ name }) => controlColumns.includes(name));
}

/** Finds a speaker or source within which `compared` never varies, such as president for party. */
export function findSourceColumn(variables: Variable[], compared: Variable): Variable | undefined {
  const hasSourceName = ({ name }: Variable) => SOURCE_NAME_PATTERN.test(name);
  const looksLikeSource = (variable: Variable) =>
    hasSourceName(variable) ||
    (variable.numbers.length === 0 && variable.levels.length >= MIN_UNNAMED_SOURCE_COUNT);
  const candidates = listClusterColumns(variables)
    .filter(({ levels }) => levels.length > compared.levels.length)
    .filter((variable) => looksLikeSource(variable) && isConstantWithin(compared, variable))
    .sort((first, second) => first.levels.length - second.levels.length);
  return candidates.find(hasSourceName) ?? candidates[0];
}

function isConstantWithin(compared: Variable, source: Variable): boolean {
  const firstValues = new Map<string, string>();
  const [repeated, varying] = [new Set<string>(), new Set<string>()];
  source.values.forEach((name, row) => {
    const value = compared.values[row];
    if (name === undefined || value === undefined) return;
    if (!firstValues.has(name)) return void firstValues.set(name, value);
    repeated.add(name);
    if (firstValues.get(name) !== value) varying.add(name);
  });
  return repeated.size > 1 && varying.size <= repeated.size * MAX_VARYING_SOURCE_FRACTION;
}

/** Prefers the group role, then a column of a few groups. `comparable` is not empty. */
export function chooseDefaultColumn(comparable: Variable[]): Variable {
  const getRank = (variable: Variable) => {
    if (isFactor(variable) && variable.levels.length <= MAX_DEFAULT_LEVEL_COUNT)
      return variable.hasGroupRole ? 0 : 1;
    return variable.hasGroupRole ? 2 : WEIGHT_NAME_PATTERN.test(variable.name) ? 4 : 3;
  };
  return comparable.toSorted((first, second) => getRank(first) - getRank(second))[0] as Variable;
}
