// Counts coded rows, and lists their codes as columns of text.
import type { CodedRow } from "../generated/polytopic.js";
import type { CodeCounts, Codes } from "./code-types.js";
import type { OwnColumn } from "./types.js";

type CountedTopic = Omit<CodeCounts["topics"][number], "count">;

const SEPARATOR = "; ";

/** Counts `rows` by status, and by the topics and themes of `topics`. */
export function countCodes(rows: readonly CodedRow[], topics: readonly CountedTopic[]): CodeCounts {
  const counts: CodeCounts = {
    ...{ topics: [], themes: [] },
    ...{ coded: 0, corrected: 0, unclear: 0, empty: 0, fitsNone: 0 },
  };
  const countersById = new Map<number, { count: number }[]>();
  for (const { topic, label, theme } of topics) {
    const entry = { topic, label, ...(theme && { theme }), count: 0 };
    counts.topics.push(entry);
    let group = counts.themes.find((other) => other.theme === theme);
    if (theme && !group) counts.themes.push((group = { theme, topics: [], count: 0 }));
    group?.topics.push(topic);
    countersById.set(topic, group ? [entry, group] : [entry]);
  }
  for (const row of rows) {
    counts[row.status]++;
    if (row.fitsNone) counts.fitsNone++;
    for (const counter of new Set(row.topics.flatMap((id) => countersById.get(id) ?? []))) {
      counter.count++;
    }
  }
  return counts;
}

/** Returns the columns `codes`, `code_status` and `themes` of `rows`. */
export function createCodeColumns(rows: readonly CodedRow[], { topics }: Codes["counts"]) {
  const topicsById = new Map(topics.map((topic) => [topic.topic, topic]));
  const listLabels = (row: CodedRow) => row.topics.map((id) => topicsById.get(id)?.label);
  const listThemes = (row: CodedRow) =>
    new Set(row.topics.flatMap((id) => topicsById.get(id)?.theme ?? []));
  return [
    { name: "codes", values: rows.map((row) => listLabels(row).join(SEPARATOR)) },
    { name: "code_status", values: rows.map((row) => row.status) },
    { name: "themes", values: rows.map((row) => [...listThemes(row)].join(SEPARATOR)) },
  ];
}

/** Puts `model_` before each name of `columns` until it is none of `ownColumns`. */
export function avoidOwnNames(columns: OwnColumn[], ownColumns: readonly OwnColumn[]): OwnColumn[] {
  const ownNames = new Set(ownColumns.map(({ name }) => name));
  const rename = (name: string): string => (ownNames.has(name) ? rename(`model_${name}`) : name);
  return columns.map(({ name, values }) => ({ name: rename(name), values }));
}
