// What the cards show besides words. Each part is one query for all topics.
import { createQuery } from "../../components/query.svelte.js";
import type { AnalysisSource, DocumentSource } from "../analysis-source.js";

export type CardDetails = ReturnType<typeof createCardDetails>;

export function createCardDetails(
  getSource: () => AnalysisSource,
  getLanguage: () => string | undefined,
) {
  /** `request` gives a value for each topic. A stale result is never shown for another topic. */
  function queryByTopicKey<T>(request: (documents: DocumentSource) => Promise<T[]>) {
    const query = createQuery(async () => {
      const { documents, topics } = getSource();
      const values = documents ? await request(documents) : [];
      return Object.fromEntries(topics.map(({ key }, index) => [key, values[index]]));
    });
    return (topicKey: string) => query.value?.[topicKey];
  }

  return {
    getExample: queryByTopicKey(async (documents) => {
      const [{ table }, language] = [documents, getLanguage()];
      const examples = await documents.getExamples({ count: 1, passages: true, language });
      return examples.map(
        ([hit]) =>
          hit && {
            text: table.getPassage(hit, language).text,
            citation: table.getCitation(hit.document),
          },
      );
    }),
    getDocumentCount: queryByTopicKey(async (documents) =>
      (await documents.getCodes()).counts.topics.map(({ count }) => count),
    ),
    getDiagnostics: queryByTopicKey((documents) => documents.getDiagnostics()),
    getTimeline: queryByTopicKey(async (documents) => {
      if (!documents.table.hasDates) return [];
      const { cells } = await documents.getTrends(documents.table.times);
      if (cells.length <= 2) return [];
      return Array.from(cells[0]?.mean ?? [], (_, index) => ({
        values: cells.map(({ mean }) => mean[index] ?? 0),
        from: cells[0]?.time,
        to: cells.at(-1)?.time,
      }));
    }),
    getSuggestedLabel: queryByTopicKey((documents) => documents.suggestLabels()),
  };
}
