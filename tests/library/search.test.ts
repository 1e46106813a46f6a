import { type Analysis, createCorpus, type CorpusOptions, train } from "polytopic";
import { describe, expect, test } from "vitest";
import { themedText } from "./themes.js";

// Document `row` has the extra words `EXTRAS[row % 10]`, and repeats that make it distinct.
const EXTRAS = [
  "Great Britain",
  "Éducation",
  "año",
  "ano",
  "États Unis",
  "Łódź",
  "Bank of Ghana",
  "Ghana",
];
const TEXTS = Array.from({ length: 80 }, (_, row) =>
  [themedText(row), EXTRAS[row % 10], "oar ".repeat(Math.floor(row / 10))].join(". "),
);

const CASES: [string, number[]][] = [
  ["britain", [0]],
  ["GREAT", [0]],
  ["great britain", [0]],
  ["education", [1]],
  ["ÉDUCATION", [1]],
  ["E\u0301ducation", [1]],
  ["año", [2]],
  ["ano", [2, 3]],
  ["etats", [4]],
  ["etats unis", [4]],
  ["lodz", [5]],
  ["ghana", [6, 7]],
];

describe.each<CorpusOptions>([{}, { stem: true }, { fold: false }])("with %o", async (options) => {
  const keepPhrases = ["great britain", "états unis", "bank of ghana"];
  const corpus = await createCorpus(TEXTS, { language: "en", keepPhrases, ...options });
  const analysis: Analysis = await train(corpus, { topics: 3 });

  test.each(CASES)("%s finds the documents that have it", async (query, extras) => {
    const expected = [...TEXTS.keys()].filter((row) => extras.includes(row % 10));
    const listRows = ({ hits }: { hits: { document: number }[] }) =>
      hits.map(({ document }) => document).sort((a, b) => a - b);

    const found = await analysis.search(query, { count: expected.length });
    expect(found).toMatchObject({ unknownWords: 0, withQueryWords: expected.length });
    expect(listRows(found)).toEqual(expected);
    const withWord = await analysis.documentsWithWord(query, { count: 99 });
    expect([listRows(withWord), withWord.total]).toEqual([expected, expected.length]);
  });

  test("the counts agree with the hits", async () => {
    const found = await analysis.search("zebra britain of zebra", { count: 999 });
    expect(found).toMatchObject({ total: found.hits.length, withQueryWords: 8, unknownWords: 2 });
    expect(await analysis.search("of the")).toEqual({ hits: [], total: 0, unknownWords: 0 });
    expect(await analysis.search("brit")).toEqual({ hits: [], total: 0, unknownWords: 1 });
    expect(await analysis.search("britain", { among: [1] })).toMatchObject({
      total: 1,
      withQueryWords: 0,
    });
    expect(await analysis.documentsWithWord("")).toEqual({ hits: [], total: 0 });
  });
});
