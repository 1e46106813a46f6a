// Smooth curves over time, adjusted for the ticked controls.
import type { EffectSample, PredictedShares } from "polytopic";
import { isRefusal } from "../../components/feedback.js";
import { formatControl, formatTerm, quoteName, type FactorChoices } from "../variables/formula.js";
import { convertDateToYear, type Variable } from "../variables/variables.js";
import { createGrid } from "./predictions.js";
import { findFactor, planRegression, type Regression, type RegressionInput } from "./regression.js";

export interface CurveInput extends Omit<RegressionInput, "formula"> {
  date: Variable;
  controls: Variable[];
  factorChoices: FactorChoices | undefined;
  /** The column of the groups, and those that are drawn. */
  grouping: { variable: Variable; levels: string[] } | undefined;
}

export interface Curves {
  regression: Regression;
  sample: EffectSample;
  /** Whether the groups' curves have one shape, because the data can't give each its own. */
  areParallel: boolean;
  curves: { group: string; points: { year: number; shares: PredictedShares }[] }[];
}

export async function estimateCurves(input: CurveInput): Promise<Curves> {
  const { date, controls, factorChoices, grouping } = input;
  const controlTerms = controls.map((control) => formatControl(control, factorChoices));
  const estimate = (timeTerm: string) =>
    predictCurves(input, [timeTerm, ...controlTerms].join(" + "));
  const spline = formatControl(date);
  if (!grouping || grouping.levels.length < 2)
    return { ...(await estimate(spline)), areParallel: false };

  const { variable } = grouping;
  const group =
    variable.kind === "categorical" ? formatTerm(variable) : `factor(${quoteName(variable.name)})`;
  try {
    return { ...(await estimate(`${group} * ${spline}`)), areParallel: false };
  } catch (error) {
    // Groups that exist in different periods make the interaction collinear.
    if (!isRefusal(error)) throw error;
    return { ...(await estimate(`${group} + ${spline}`)), areParallel: true };
  }
}

async function predictCurves(input: CurveInput, formula: string) {
  const { documents, date, grouping } = input;
  const getGroup = (row: number) => (grouping ? grouping.variable.values[row] : "");
  const drawnGroups = grouping?.levels ?? [""];
  const includesRow = (row: number) => drawnGroups.includes(getGroup(row) as string);
  const regression = planRegression({ ...input, formula, includesRow });
  const { sample } = await documents.estimateEffects(regression.options);

  const factor = findFactor(regression, grouping?.variable.name);
  // A curve covers only the dates of its own group.
  const grids = drawnGroups.flatMap((group) => {
    const years = Float64Array.from(
      regression.rows.filter((row) => getGroup(row) === group),
      (row) => convertDateToYear(date.values[row] as string),
    ).sort();
    return years.length > 0
      ? { group, years: createGrid(years[0] as number, years.at(-1) as number) }
      : [];
  });
  const covariates = grids.flatMap(({ group, years }) =>
    years.map((year) => ({ [date.name]: year, ...(factor && { [factor.variable.name]: group }) })),
  );
  const predictions = (
    await documents.predictTopicShares({ ...regression.options, covariates })
  ).values();
  const curves = grids.map(({ group, years }) => ({
    group,
    points: years.map((year) => ({ year, shares: predictions.next().value as PredictedShares })),
  }));
  return { regression, sample, curves };
}
