import type { CodedRow } from "polytopic";
import { createContext } from "svelte";
import type { Redactor } from "../components/charts/figure.js";
import type { AnalysisSource, SourceTopic } from "./analysis-source.js";
import type { ViewState } from "./view-state.js";

export type ViewName = "documents" | "compare" | "trends";

export interface TopicChanges {
  removeWords: string[];
  seeds: { topicKey: string; word: string; language?: string | undefined }[];
  mergeKeys: string[];
}

/** The editing operations of a host that is not read-only. */
export interface TopicEditor {
  /** The changes that wait for `applyChanges`. */
  readonly changes: TopicChanges;
  readonly isBusy: boolean;
  setLabel(topicKey: string, label: string): void;
  updateChanges(change: Partial<TopicChanges>): void;
  applyChanges(): void;
  splitTopic(topicId: number): void;
  /** A blank `theme` takes the topics out of their themes. */
  groupTopics(topicIds: number[], theme: string): void;
  addTopic(description: string, examples: number[]): void;
  /** `topicIds` may be empty. Null withdraws the document's correction. */
  correctDocument(document: number, topicIds: number[] | null): void;
}

/** What the application gives to the views. Its properties and those of `state` are reactive. */
export interface ViewContext {
  readonly source: AnalysisSource;
  readonly state: ViewState;
  readonly editor: TopicEditor | undefined;
  getLink(view: ViewName, topicId: number): string;
  /** Opens a view, and sets `state.topicId`. */
  navigate(view: ViewName, topicId: number): void;
  createRedactor(): Promise<Redactor>;
}

export const [getViewContext, setViewContext] = createContext<ViewContext>();

export function findTopic(
  { topics }: AnalysisSource,
  id: number | undefined,
): SourceTopic | undefined {
  return topics.find((topic) => topic.id === id);
}

export function getSelectedTopicId({ source, state }: ViewContext): number {
  return (findTopic(source, state.topicId) ?? source.topics[0])?.id ?? 0;
}

/** Returns undefined unless each language has its own words. */
export function getSelectedLanguage({ source, state }: ViewContext): string | undefined {
  return source.languages.find((language) => language === state.language) ?? source.languages[0];
}

/** Returns the language in which to show documents. Unless they are aligned, each has its own. */
export function getAlignedLanguage(context: ViewContext): string | undefined {
  return context.source.isAligned ? getSelectedLanguage(context) : undefined;
}

/** Returns "3. Trade", or "3. tariff, duties, trade" if `label` is empty. */
export function formatTopicName(id: number, label: string, topWords: string[]): string {
  return `${id + 1}. ${label || topWords.slice(0, 3).join(", ")}`;
}

export function getTopicName(source: AnalysisSource, id: number): string {
  return formatTopicName(id, source.getLabel(id), findTopic(source, id)?.topWords ?? []);
}

/** The name without a number, for lists that have an order of their own. */
export function getCodeName(source: AnalysisSource, id: number): string {
  return source.getLabel(id) || (findTopic(source, id)?.topWords.slice(0, 3).join(", ") ?? "");
}

export function describeCode(source: AnalysisSource, row: CodedRow): string {
  const names = row.topics.map((id) => getCodeName(source, id)).join("; ");
  if (row.status === "empty") return "No words to code";
  if (row.status === "corrected") return `Your code: ${names || "fits no topic"}`;
  if (row.status === "coded") return `Code: ${names}`;
  return row.fitsNone ? "Fits no topic" : "Unclear";
}

export function openTopicDocuments(
  context: ViewContext,
  topicId: number,
  trendCell?: ViewState["trendCell"],
): void {
  Object.assign(context.state, { documentMode: "topic", similarTo: undefined, trendCell });
  context.navigate("documents", topicId);
}
