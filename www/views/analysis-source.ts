import type {
  Analysis,
  Codes,
  DocumentInput,
  DocumentTopics,
  EffectExport,
  EffectOptions,
  ExportOptions,
  FilterOptions,
  Found,
  Hit,
  Inference,
  LanguageTableExport,
  MapPoint,
  SearchResult,
  SimilarOptions,
  TokenTopic,
  TopicDescription,
  TopicDiagnostics,
  TopicDocumentOptions,
  TopicOptions,
  TopTopics,
  TrendOptions,
  Trends,
  WordOptions,
} from "polytopic";
import type { DocumentTable } from "./document-table.js";

export interface SourceTopic {
  id: number;
  /** Unlike `id`, it is never the same for topics of different trainings. */
  key: string;
  topWords: string[];
}

/** A read-only analysis, as plain data and queries. A changed analysis is another object. */
export interface AnalysisSource {
  readonly id: string;
  /** In the order of every matrix. */
  readonly topics: readonly SourceTopic[];
  /** Empty unless each language has its own words. */
  readonly languages: string[];
  /** Whether a document has a text in each language. Otherwise it has one, in any of them. */
  readonly isAligned: boolean;
  /** Whether a text's topics follow from its embedding as well as from its words. */
  readonly hasEmbeddings: boolean;
  /** Undefined for a model without documents. */
  readonly documents: DocumentSource | undefined;
  /** Returns "" for an unlabelled topic. The labels in query results may be out of date. */
  getLabel(topicId: number): string;
  getTheme(topicId: number): string | undefined;
  describeTopics(options: TopicOptions): Promise<TopicDescription[]>;
  getTopicMap(language: string | undefined): Promise<MapPoint[]>;
  /** Resolves to undefined if the export was cancelled. */
  exportLanguageTable(
    format: LanguageTableExport,
    options: ExportOptions,
  ): Promise<Blob | undefined>;
  inferText(text: string, language: string | undefined): Promise<Inference>;
  getTokenTopics(text: string, language: string | undefined): Promise<TokenTopic[]>;
}

export interface SearchOutcome extends SearchResult {
  /** Whether the ranking is by embeddings, rather than by words and topics. */
  isByMeaning: boolean;
  /** Whether it would have been, had the encoder loaded. */
  lacksEncoder: boolean;
}

type Estimators = Pick<
  Analysis,
  "estimateEffects" | "predictTopicShares" | "compareTopicWords" | "getTopicCorrelations"
>;

/** Each resolves to undefined if the export was cancelled. */
export interface ComparisonExports {
  exportTrends(topicIds: number[], options: TrendOptions): Promise<Blob | undefined>;
  exportEffects(format: EffectExport, options: EffectOptions): Promise<Blob | undefined>;
  /** A row for each document, with its columns and the shares that the estimators regress. */
  exportRegressionData(): Promise<Blob | undefined>;
}

export interface DocumentSource extends Estimators, ComparisonExports {
  readonly table: DocumentTable;
  getDiagnostics(): Promise<TopicDiagnostics[]>;
  /** The labels and themes in its `counts` may be out of date. */
  getCodes(): Promise<Codes>;
  /** A name for each topic, in their order, or undefined where the texts offer none. */
  suggestLabels(): Promise<(string | undefined)[]>;
  getExamples(options: FilterOptions): Promise<Hit[][]>;
  getDocumentTopics(document: number): Promise<DocumentTopics>;
  getTopTopics(document: number): Promise<TopTopics>;
  findTopicDocuments(topicId: number, options: TopicDocumentOptions): Promise<Found>;
  findSimilarDocuments(document: number, options: SimilarOptions): Promise<Found>;
  findDocumentsWithWord(word: string, options: WordOptions): Promise<Found>;
  searchDocuments(query: DocumentInput, options: FilterOptions): Promise<SearchOutcome>;
  getTrends(options: TrendOptions): Promise<Trends>;
  /** The documents without a known word. */
  findEmptyRows(): Promise<Set<number>>;
}
