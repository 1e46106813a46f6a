import type { Analysis, TopicWord } from "polytopic";
import { isRejected } from "../project/engine.js";
import type { TopicIdentity } from "../project/labels.js";
import type { LoadedModel } from "../project/loaded-model.js";
import type {
  AnalysisSource,
  ComparisonExports,
  DocumentSource,
} from "../views/analysis-source.js";
import type { DocumentTable } from "../views/document-table.js";
import { createCodingQueries } from "./coding-queries.js";

interface SourceParts {
  id: string;
  loadedModel: LoadedModel;
  identities: TopicIdentity[];
  table: DocumentTable | undefined;
  /** Loads the encoder that the model needs for new texts, if it needs one. */
  attachEncoder(): Promise<void>;
  getLabel(topicId: number): string;
  getTheme(topicId: number): string | undefined;
  exportLanguageTable: AnalysisSource["exportLanguageTable"];
  comparisonExports: ComparisonExports;
}

/** Implements the views' read-only interface over an engine handle, without exposing the handle. */
export function createAnalysisSource(parts: SourceParts): AnalysisSource {
  const { id, loadedModel, identities, table, getLabel, comparisonExports, attachEncoder } = parts;
  const { model, analysis, topics } = loadedModel;
  // The first words name a topic. Of mixed languages, the user may not read the commonest.
  const [userLanguage] = navigator.language.split("-");
  const getLanguageRank = ({ language }: TopicWord) =>
    !model.summary.aligned && language === userLanguage ? 0 : 1;
  return {
    id,
    topics: identities.map(({ id, key }, index) => ({
      id,
      key,
      topWords: (topics[index]?.words ?? [])
        .toSorted((first, second) => getLanguageRank(first) - getLanguageRank(second))
        .map(({ word }) => word),
    })),
    languages: model.summary.languages,
    hasEmbeddings: model.summary.embeddings !== undefined,
    isAligned: model.summary.aligned,
    documents: analysis &&
      table && {
        table,
        ...comparisonExports,
        ...createDocumentQueries(analysis, attachEncoder),
        ...createCodingQueries(loadedModel, table),
      },
    getLabel,
    getTheme: parts.getTheme,
    exportLanguageTable: parts.exportLanguageTable,
    describeTopics: (options) => model.topics(options),
    getTopicMap: (language) => model.topicMap(language),
    async inferText(text, language) {
      await attachEncoder();
      return model.infer([{ text, language }]);
    },
    getTokenTopics: (text, language) => model.tokenTopics(text, { language }),
  };
}

function createDocumentQueries(
  analysis: Analysis,
  attachEncoder: () => Promise<void>,
): Omit<DocumentSource, "table" | keyof ComparisonExports | "getCodes" | "suggestLabels"> {
  return {
    getDiagnostics: () => analysis.diagnostics(),
    getExamples: (options) => analysis.examples(options),
    getDocumentTopics: (start) => analysis.documentTopics({ start, end: start + 1 }),
    getTopTopics: (start) => analysis.topTopics({ start, end: start + 1 }),
    findTopicDocuments: (topicId, options) => analysis.topicDocuments(topicId, options),
    findSimilarDocuments: (document, options) => analysis.similarDocuments(document, options),
    findDocumentsWithWord: (word, options) => analysis.documentsWithWord(word, options),
    async searchDocuments(query, options) {
      const lacksEncoder = await isRejected(attachEncoder());
      if (lacksEncoder) analysis.setEncoder(undefined);
      const isByMeaning = analysis.encoder !== undefined;
      return { ...(await analysis.search(query, options)), isByMeaning, lacksEncoder };
    },
    getTrends: (options) => analysis.trends(options),
    estimateEffects: (options) => analysis.estimateEffects(options),
    predictTopicShares: (options) => analysis.predictTopicShares(options),
    compareTopicWords: (topicId, options) => analysis.compareTopicWords(topicId, options),
    getTopicCorrelations: () => analysis.getTopicCorrelations(),
    async findEmptyRows() {
      const { top } = await analysis.topTopics();
      return new Set([...top.keys()].filter((row) => top[row] === -1));
    },
  };
}
