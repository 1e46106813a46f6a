// States, for a paper, how a comparison was estimated and on which documents.
import type { EffectSample, Trends } from "polytopic";
import { formatCount, formatList, pluralize, truncateText } from "../../components/format.js";
import { findVariable } from "../variables/variables.js";
import { MIN_LEVEL_DOCUMENT_COUNT, type Regression } from "./regression.js";
import type { Sampling } from "./sampling.js";

const MAX_NAMED_LEVEL_COUNT = 5;

const SHARES_SENTENCE =
  "Each document's topic shares were estimated linearly from its word frequencies, without a prior, so that they are not shrunk toward the mean. " +
  "A document counted once, however many passages it had.";

const TRUNCATION_SENTENCE = "Means and bounds are cut off at 0% and 100%.";

function describeIntervals({ cluster }: Sampling): string {
  const errors = cluster
    ? `cluster-robust (CR2) standard errors, clustered by ${cluster.name}`
    : "heteroskedasticity-robust (HC2) standard errors";
  return `The 95% intervals use ${errors}, with Bell-McCaffrey degrees of freedom. They are widened, by Fieller's method, for the uncertainty of the topics, which is approximated from each topic's tokens and effective number of words, and from the documents' length.`;
}

/** A rare level's name may identify someone, so only the screen has `namesLevels`. */
export function describeSample(
  { rareLevels, zeroWeightCount, cluster, documents }: Regression,
  sample: EffectSample,
  { namesLevels = false } = {},
): string {
  const { variables } = documents.table;
  const formatLevels = (levels: string[]) => {
    const names = levels.slice(0, MAX_NAMED_LEVEL_COUNT).map((level) => truncateText(level, 40));
    return ` (“${names.join("”, “")}”${levels.length > names.length ? " and others" : ""})`;
  };
  const formatStrayText = (variable: string) => {
    const text = findVariable(variables, variable)?.strayText;
    if (text === undefined) return `a value for ${variable}`;
    return `a number for ${variable}${namesLevels ? ` (such as “${truncateText(text, 40)}”)` : ""}`;
  };
  const reasons = [
    { count: sample.withoutWords, reason: "without words" },
    ...sample.missing.map(({ variable, count }) => ({
      count,
      reason: `without ${formatStrayText(variable)}`,
    })),
    { count: zeroWeightCount, reason: "of weight 0" },
    ...rareLevels.map(({ variable, levels, documentCount }) => ({
      count: documentCount,
      reason: `in a group of ${variable} with fewer than ${MIN_LEVEL_DOCUMENT_COUNT} documents${namesLevels ? formatLevels(levels) : ""}`,
    })),
  ].filter(({ count }) => count > 0);

  const droppedCount = rareLevels.reduce((sum, level) => sum + level.documentCount, sample.dropped);
  const overlaps = reasons.reduce((sum, { count }) => sum + count, 0) > droppedCount;
  const counted = reasons.map(({ count, reason }) => `${formatCount(count)} ${reason}`);
  const causes =
    reasons.length === 1
      ? ` as ${droppedCount > 1 ? "they were" : "it was"} ${reasons[0]?.reason}`
      : `${overlaps ? ", some for several reasons" : ""}: ${formatList(counted)}`;
  const clusters =
    cluster && ` in ${pluralize(sample.clusters ?? 0, "cluster")} by ${cluster.name}`;
  return (
    `The estimates use ${pluralize(sample.documents, "document")}${clusters ?? ""}. ` +
    (droppedCount === 0
      ? "None was left out."
      : `${pluralize(droppedCount, "other was", "others were")} left out${causes}.`)
  );
}

function describeRegression({ options, weights, factors }: Regression): string {
  const references = factors.map(({ variable, reference }) => `${reference} for ${variable.name}`);
  const method = weights ? `least squares, weighted by ${weights.name}` : "ordinary least squares";
  return [
    `We regressed each topic's share on “${options.formula}” by ${method}.`,
    /\bs\s*\(/.test(options.formula) && "The function s() is a natural cubic spline.",
    references.length > 0 &&
      `The reference ${references.length > 1 ? "levels were" : "level was"} ${formatList(references)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function writeEffectMethods(
  regression: Regression,
  sample: EffectSample,
  topicCount: number,
): string {
  return [
    SHARES_SENTENCE,
    describeRegression(regression),
    describeSample(regression, sample),
    describeIntervals(regression),
    `For each term, p-values were adjusted across the ${pluralize(topicCount, "topic")} by the Benjamini-Hochberg procedure.`,
  ].join(" ");
}

export function writeTrendMethods(
  { cells, period, skipped }: Trends,
  groupColumn: string | undefined,
  sampling: Sampling,
): string {
  const periodName = period === "five-years" ? "period of five years" : period;
  const units = [periodName, groupColumn && `value of ${groupColumn}`].filter(Boolean) as string[];
  const documentCount = cells.reduce((sum, { documents }) => sum + documents, 0);
  return [
    SHARES_SENTENCE,
    `We took their mean${sampling.weights ? `, weighted by ${sampling.weights.name},` : ""} for each ${formatList(units)}, over ${pluralize(documentCount, "document")} in all.`,
    skipped > 0 &&
      `${pluralize(skipped, "other was", "others were")} left out for want of words or of a value.`,
    describeIntervals(sampling),
    "They are not adjusted for multiple comparisons.",
    TRUNCATION_SENTENCE,
  ]
    .filter(Boolean)
    .join(" ");
}

export function writeCurveMethods(
  regression: Regression,
  sample: EffectSample,
  isGrouped: boolean,
): string {
  return [
    SHARES_SENTENCE,
    describeRegression({ ...regression, factors: [] }),
    "A curve is the predicted share, averaged over the documents' values of the controls.",
    ...(isGrouped ? ["Only the documents of the groups shown were considered."] : []),
    describeSample(regression, sample),
    describeIntervals(regression),
    TRUNCATION_SENTENCE,
  ].join(" ");
}
