import type { Period } from "polytopic";

export interface TrendGrouping {
  period: Period | "auto" | undefined;
  groupColumn: string | undefined;
}

/** What the saved table of languages shows. */
export interface LanguageTableChoice {
  wordCount: number;
  hiddenTopicKeys: string[];
  hiddenLanguages: string[];
  skipWords: string[];
}

/**
 * The selections of the views, as JSON values. A field is replaced, never mutated. A value may
 * refer to an earlier analysis, so each view validates what it reads.
 */
export interface ViewState {
  topicId?: number | undefined;
  language?: string | undefined;

  topicLayout: "cards" | "map";
  mapLayout?: "words" | "correlations" | undefined;
  topicOrder: "number" | "share" | "coherence";
  relevance: number;

  documentMode: "topic" | "search" | "new";
  documentOrder: "top" | "typical" | "random";
  documentRandomSeed: number;
  /** The offset of the page of results, and the serialized query that it applies to. */
  documentPage?: { queryKey: string; start: number } | undefined;
  searchText: string;
  newText: string;
  similarTo?: { sourceId: string; document: number; passage: number } | undefined;
  /** The cell of a trend chart or table whose documents are listed. */
  trendCell?: (TrendGrouping & { name: string }) | undefined;
  filterColumn: string;
  filterValue?: string | undefined;
  /** A year or an ISO date. An empty input gives "" or null. */
  filterFrom?: string | number | null | undefined;
  filterTo?: string | number | null | undefined;
  /** By default, columns are chosen by their names and roles. */
  citationColumns?: string[] | undefined;

  compareLayout?: "differences" | "trends" | undefined;
  compareColumn?: string | undefined;
  comparedLevel?: string | undefined;
  /** By column. */
  referenceLevels?: Record<string, string> | undefined;
  /** By column: whether its numbers stand for groups. */
  factorChoices?: Record<string, boolean> | undefined;
  controlColumns?: string[] | undefined;
  clusterColumn?: string | undefined;
  weightsColumn?: string | undefined;
  /** A typed formula, which takes the place of the compared column and the controls. */
  ownFormula?: string | undefined;
  /** The term of `ownFormula` that is drawn. */
  comparedTerm?: string | undefined;
  showsEffectTable?: boolean | undefined;

  /** The keys of the topics that are drawn beside the selected one. */
  comparedTopicKeys?: string[] | undefined;
  trendPeriod: Period | "auto" | "none";
  trendGroupColumn?: string | undefined;
  trendGroups?: { column: string | undefined; names: string[] } | undefined;

  languageTable: LanguageTableChoice;
  crossSearchText: string;
  crossSearchFrom?: string | undefined;
  crossSearchInto?: string | undefined;
}

export const DEFAULT_VIEW_STATE: ViewState = {
  topicLayout: "cards",
  topicOrder: "number",
  relevance: 0.6,
  documentMode: "topic",
  documentOrder: "top",
  documentRandomSeed: 1,
  searchText: "",
  newText: "",
  filterColumn: "",
  trendPeriod: "auto",
  languageTable: { wordCount: 8, hiddenTopicKeys: [], hiddenLanguages: [], skipWords: [] },
  crossSearchText: "",
};
