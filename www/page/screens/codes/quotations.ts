import { selectExcerpt } from "../../../components/excerpt.js";
import type { AnalysisSource } from "../../../views/analysis-source.js";
import { DocumentTable } from "../../../views/document-table.js";
import type { CodeSet } from "./code-sets.js";

const QUOTATIONS_PER_TOPIC = 3;
const MAX_QUOTATION_LENGTH = 500;

/** For each topic id, texts of the documents in `sets` that are counted under it. */
export async function selectQuotations(
  sets: CodeSet[],
  source: AnalysisSource,
  redact: (text: string) => string,
): Promise<Record<number, string[]>> {
  const tables = sets.map(({ table }) => new DocumentTable(table));
  const selectForTopic = async (id: number, words: string[]) => {
    const texts = new Set<string>();
    for (const [index, set] of sets.entries()) {
      const candidates = await findTexts(set, tables[index] as DocumentTable, source, id, words);
      for (const text of candidates)
        texts.add(selectExcerpt(redact(text), words, MAX_QUOTATION_LENGTH));
    }
    return [id, [...texts].slice(0, QUOTATIONS_PER_TOPIC)];
  };
  return Object.fromEntries(
    await Promise.all(source.topics.map(({ id, topWords }) => selectForTopic(id, topWords))),
  );
}

/** The best first: by the topic's share or, in a batch, which has none, by its top words. */
async function findTexts(
  { documents, rows, isModelled }: CodeSet,
  table: DocumentTable,
  source: AnalysisSource,
  topicId: number,
  words: string[],
): Promise<string[]> {
  const among = documents.filter((_, index) => rows[index]?.topics.includes(topicId));
  if (among.length === 0) return [];
  if (isModelled && source.documents) {
    const language = source.isAligned ? source.languages[0] : undefined;
    const options = { among, count: QUOTATIONS_PER_TOPIC, passages: true, language };
    const { hits } = await source.documents.findTopicDocuments(topicId, options);
    return hits.map((hit) => table.getPassage(hit, language).text);
  }
  const scored = among.map((document) => {
    const { text } = table.getText(document, undefined);
    const lowerCase = text.toLowerCase();
    return { text, score: words.filter((word) => lowerCase.includes(word)).length };
  });
  const ranked = scored.sort((first, second) => second.score - first.score).map(({ text }) => text);
  return [...new Set(ranked)].slice(0, QUOTATIONS_PER_TOPIC);
}
