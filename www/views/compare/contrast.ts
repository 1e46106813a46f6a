// What one coefficient means, and its result in words. The wording states no cause.
import type { DesignColumn, Effect } from "polytopic";
import { formatList } from "../../components/format.js";
import { getQuantile, type Variable } from "../variables/variables.js";
import type { Regression } from "./regression.js";

export const SIGNIFICANCE_LEVEL = 0.05;

export type Contrast = {
  term: string;
  title: string;
  /** Converts a coefficient to percentage points, for a slope's unit. */
  scale: number;
  /** The other variables' part in the meaning, as a clause that starts with a comma, or "". */
  condition: string;
} & (
  | { kind: "difference"; variable: Variable; level: string; reference: string }
  | { kind: "slope"; variable: Variable; unit: string }
  | { kind: "coefficient"; variable?: undefined }
);

const DATE_UNITS = [
  { years: 100, name: "century" },
  { years: 10, name: "decade" },
  { years: 1, name: "year" },
  { years: 1 / 12, name: "month" },
  { years: 7 / 365.2425, name: "week" },
];
const DAY = { years: 1 / 365.2425, name: "day" };

const numberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
export const formatNumber = (value: number) => numberFormat.format(value);

/** `terms` are all the columns of the regression, of which `column` is one. */
export function describeContrast(
  column: DesignColumn,
  terms: DesignColumn[],
  { predictors }: Pick<Regression, "predictors">,
): Contrast {
  const [part, ...otherParts] = column.parts;
  const variable = predictors.find(({ variable }) => variable.name === part?.variable)?.variable;
  const common = { term: column.name, scale: 100 };
  if (!part || !variable || otherParts.length > 0 || part.knot !== undefined)
    return { ...common, kind: "coefficient", title: column.name, condition: "" };
  const condition = describeCondition(variable.name, terms);
  if (part.level !== undefined) {
    const { level, reference = "" } = part;
    const title = `${variable.name}: ${level} against ${reference}`;
    return { ...common, kind: "difference", variable, level, reference, title, condition };
  }
  const { size, unit } = chooseUnit(variable);
  const title = `Change per ${unit}`;
  return { ...common, kind: "slope", variable, unit, title, condition, scale: 100 * size };
}

/** The largest round step within the range of the middle 90% of the values. */
function chooseUnit(variable: Variable): { size: number; unit: string } {
  const getRange = (tail: number) => getQuantile(variable, 1 - tail) - getQuantile(variable, tail);
  const range = getRange(0.05) || getRange(0);
  if (variable.kind === "date") {
    const { years, name } = DATE_UNITS.find(({ years }) => years <= range) ?? DAY;
    return { size: years, unit: name };
  }
  const size = 10 ** Math.floor(Math.log10(range));
  return { size, unit: `${formatNumber(size)} of ${variable.name}` };
}

/** In an interaction, a main effect holds only at the other variables' baselines. */
function describeCondition(name: string, terms: DesignColumn[]): string {
  const [baselines, controls] = [new Map<string, string>(), new Set<string>()];
  for (const { parts } of terms) {
    const isInteraction = parts.some(({ variable }) => variable === name);
    for (const { variable, reference, level, knot } of parts) {
      if (variable === name) continue;
      controls.add(variable);
      const baseline = knot !== undefined ? "at its lowest" : level === undefined ? "0" : reference;
      if (isInteraction) baselines.set(variable, baseline ?? "at its reference level");
    }
  }
  const fixed = [...baselines].map(([variable, value]) => `${variable} is ${value}`);
  const adjusted = [...controls].filter((variable) => !baselines.has(variable));
  return (
    (fixed.length > 0 ? `, when ${formatList(fixed)}` : "") +
    (adjusted.length > 0 ? `, adjusting for ${formatList(adjusted)}` : "")
  );
}

export const isSignificant = ({ adjustedPValue }: Effect) => adjustedPValue < SIGNIFICANCE_LEVEL;

/** One decimal, or as many as show that a small value is not zero. */
export function formatPoints(value: number): string {
  if (Number.isNaN(value)) return "–";
  const isSmall = value !== 0 && Math.abs(value) < 0.095;
  return (isSmall ? value.toPrecision(1) : value.toFixed(1)).replace(/^-/, "−");
}

/** A value just under the significance level is never rounded up to it. */
export function formatPValue(value: number): string {
  if (Number.isNaN(value)) return "–";
  if (value < 0.001) return "< 0.001";
  const isBorderline = value < SIGNIFICANCE_LEVEL && Number(value.toFixed(3)) >= SIGNIFICANCE_LEVEL;
  return isBorderline ? `< ${SIGNIFICANCE_LEVEL}` : value.toFixed(3);
}

export function formatInterval({ low, high }: Effect, { scale }: Contrast): string {
  return Number.isNaN(low) ? "–" : `${formatPoints(low * scale)} to ${formatPoints(high * scale)}`;
}

export function stateResult(topicName: string, effect: Effect, contrast: Contrast): string {
  const topic = `“${topicName}”`;
  if (Number.isNaN(effect.estimate) || Number.isNaN(effect.low))
    return `No interval can be estimated for ${topic}, as when all of a group's documents are in one cluster.`;
  const pValue = formatPValue(effect.adjustedPValue).replace(/^\d/, "= $&");
  const evidence = `95% interval ${formatInterval(effect, contrast)}; adjusted p ${pValue}`;
  const finding = stateEstimate(topic, effect.estimate * contrast.scale, contrast);
  const statement = `${finding}${contrast.condition} (${evidence}).`;
  if (isSignificant(effect)) return `The ${statement}`;
  const excludesZero = effect.low > 0 || effect.high < 0;
  const reason = excludesZero ? " after allowing for the number of topics tested" : "";
  return `Not distinguishable from zero${reason}. As estimated, the ${statement}`;
}

function stateEstimate(topic: string, points: number, contrast: Contrast): string {
  if (contrast.kind === "coefficient")
    return `coefficient of ${contrast.term} for ${topic} is ${formatPoints(points)} percentage points`;
  const size = `${formatPoints(Math.abs(points))} percentage points ${points < 0 ? "lower" : "higher"}`;
  const { name, kind } = contrast.variable;
  const comparison =
    contrast.kind === "difference"
      ? `where ${name} is ${contrast.level} than where it is ${contrast.reference}`
      : `for each ${kind === "date" ? `${contrast.unit} later` : `additional ${contrast.unit}`}`;
  return `mean share of ${topic} is ${size} ${comparison}`;
}
