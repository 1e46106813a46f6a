// Turns a formula and the user's choices into the library's options.
import type { EffectOptions } from "polytopic";
import type { DocumentSource } from "../analysis-source.js";
import { findPredictors, type Predictor } from "../variables/formula.js";
import type { Variable } from "../variables/variables.js";
import type { Sampling } from "./sampling.js";

/** The library refuses a level with fewer documents. */
export const MIN_LEVEL_DOCUMENT_COUNT = 3;

export interface RegressionInput extends Sampling {
  documents: DocumentSource;
  formula: string;
  /** The rows without a known word. */
  emptyRows: ReadonlySet<number>;
  references?: Record<string, string> | undefined;
  /** Limits the regression to some documents. */
  includesRow?: (row: number) => boolean;
}

export interface Factor {
  variable: Variable;
  /** The levels that are estimated, in the variable's order. */
  levels: string[];
  /** The same, starting with the one that has the most documents. */
  levelsBySize: string[];
  reference: string;
}

export interface Regression extends Sampling {
  documents: DocumentSource;
  predictors: Predictor[];
  factors: Factor[];
  /** The documents that enter the regression. */
  rows: number[];
  /** The levels whose documents are left out, since the library would refuse them. */
  rareLevels: { variable: string; levels: string[]; documentCount: number }[];
  zeroWeightCount: number;
  options: EffectOptions;
}

export function planRegression(input: RegressionInput): Regression {
  const { documents, formula, cluster, weights, emptyRows, includesRow = () => true } = input;
  const { variables, records, documentCount } = documents.table;
  const predictors = findPredictors(formula, variables);
  const required = [...predictors.map(({ variable }) => variable), cluster, weights];
  const isUsable = (row: number) =>
    !emptyRows.has(row) &&
    required.every((variable) => !variable || variable.values[row] !== undefined) &&
    Number(weights?.values[row] ?? 1) > 0;
  const requestedRows = [...Array(documentCount).keys()].filter(includesRow);
  const usableRows = requestedRows.filter(isUsable);

  const factorVariables = predictors.flatMap(({ variable, isFactor }) =>
    isFactor && variable.kind !== "identifier" ? variable : [],
  );
  const { rows, rareLevels } = omitRareLevels(factorVariables, usableRows);
  const factors = factorVariables.flatMap(
    (variable) => describeFactor(variable, rows, input.references?.[variable.name]) ?? [],
  );
  // The unusable rows stay in `among`, so that the library counts them with their reasons.
  const retainedRows = new Set(rows);
  const among = requestedRows.filter((row) => retainedRows.has(row) || !isUsable(row));
  const options = {
    formula,
    meta: records,
    cluster: cluster?.name,
    weights: weights?.name,
    references: Object.fromEntries(
      factors.map(({ variable, reference }) => [variable.name, reference]),
    ),
    among: among.length < documentCount ? Uint32Array.from(among) : undefined,
  };
  const zeroWeightCount = requestedRows.filter((row) => Number(weights?.values[row]) === 0).length;
  return {
    documents,
    cluster,
    weights,
    predictors,
    factors,
    rows,
    rareLevels,
    zeroWeightCount,
    options,
  };
}

export function findFactor({ factors }: Regression, name: string | undefined): Factor | undefined {
  return factors.find(({ variable }) => variable.name === name);
}

function countLevels({ values }: Variable, rows: number[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const level = values[row] as string;
    counts.set(level, (counts.get(level) ?? 0) + 1);
  }
  return counts;
}

/** Repeats, since leaving out one variable's level can make another's rare. */
function omitRareLevels(variables: Variable[], usableRows: number[]) {
  const omissions = variables.map(({ name }) => ({
    variable: name,
    levels: [] as string[],
    documentCount: 0,
  }));
  let rows = usableRows;
  for (let previousCount = Infinity; rows.length < previousCount;) {
    previousCount = rows.length;
    for (const [index, variable] of variables.entries()) {
      const counts = countLevels(variable, rows);
      const isRare = (level: string) => (counts.get(level) ?? 0) < MIN_LEVEL_DOCUMENT_COUNT;
      const levels = [...counts.keys()].filter(isRare);
      // Without two levels left, the library's own error names the rare ones.
      if (counts.size - levels.length < 2) continue;
      const retainedRows = rows.filter((row) => !isRare(variable.values[row] as string));
      const omission = omissions[index] as (typeof omissions)[number];
      omission.levels = [...omission.levels, ...levels];
      omission.documentCount += rows.length - retainedRows.length;
      rows = retainedRows;
    }
  }
  return { rows, rareLevels: omissions.filter(({ documentCount }) => documentCount > 0) };
}

/** Of two levels the reference is the first, such as 0 or "control". Of more, it is the largest. */
function describeFactor(
  variable: Variable,
  rows: number[],
  chosenReference: string | undefined,
): Factor | undefined {
  const counts = countLevels(variable, rows);
  const levels = variable.levels.filter((level) => counts.has(level));
  const levelsBySize = levels.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
  const reference =
    levels.find((level) => level === chosenReference) ??
    (levels.length > 2 ? levelsBySize : levels)[0];
  return reference === undefined ? undefined : { variable, levels, levelsBySize, reference };
}
