// The sentences of the methods paragraph on corrections, themes and accuracy.
import { formatCount, formatPercent, pluralize } from "../../../components/format.js";
import { countCorrectedDocuments, isCheckOutdated } from "../../../project/corrections.js";
import type { HistoryEntry } from "../../../project/history.js";

export function describeCoding(entry: HistoryEntry): string {
  const correctedCount = countCorrectedDocuments(entry);
  const themes = entry.topics.flatMap(({ theme }) => theme ?? []);
  return [
    correctedCount > 0 &&
      `We coded ${pluralize(correctedCount, "document")} ourselves. Those codes were binding, and a softmax regression that was fitted to them revised the other documents' codes and topic shares, but not the topics' words.`,
    themes.length > 0 &&
      `We grouped ${pluralize(themes.length, "topic")} into ${pluralize(new Set(themes).size, "theme")}; a document counts once in a theme.`,
    describeAccuracy(entry),
  ]
    .filter(Boolean)
    .join(" ");
}

function describeAccuracy(entry: HistoryEntry): string | undefined {
  const estimate = entry.accuracyCheck?.estimate;
  if (!estimate) return undefined;
  const { checked, correct, accuracy, low, high, unclearChecked } = estimate;
  return [
    `We checked a random sample of ${pluralize(checked + unclearChecked, "uncorrected document")}${isCheckOutdated(entry) ? ", before the last changes" : ""}.`,
    `Of the ${formatCount(checked)} that the model had coded, its first topic was among ours for ${formatCount(correct)}`,
    `(${formatPercent(accuracy, 0)}; 95% Wilson interval ${formatPercent(low, 0)} to ${formatPercent(high, 0)}).`,
    "Our codes for the sample then became corrections too.",
  ].join(" ");
}
