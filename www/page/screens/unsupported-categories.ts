import type { ModelSummary } from "polytopic";
import { formatList } from "../../components/format.js";

/** Returns a sentence that names the seed categories without a topic, or "" if there are none. */
export function describeUnsupportedCategories({ seedCategories }: ModelSummary): string {
  const names = seedCategories.flatMap(({ label, supported }, index) =>
    supported ? [] : `“${label ?? `Category ${index + 1}`}”`,
  );
  if (names.length === 0) return "";
  return `Unsupported: ${formatList(names)}. The texts say too little about ${names.length > 1 ? "these seed categories, so they have" : "this seed category, so it has"} no topic.`;
}
