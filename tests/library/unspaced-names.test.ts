import { auditSeeds, createCorpus, loadModel, train } from "polytopic";
import { expect, test } from "vitest";

/** The segmenter cuts both names, and the first character of each is a stop word. */
const NAMES = ["非利士人", "但以理"];

/** Clauses of random characters around the names, and sometimes a title before one. */
function generateTexts(): string[] {
  let state = 1;
  const pick = (count: number) => (state = (state * 48271) % 2147483647) % count;
  const generateClause = () =>
    Array.from({ length: 4 }, () => String.fromCodePoint(0x8600 + pick(400))).join("");
  const generateSentence = () =>
    `${generateClause()}${pick(4) ? "" : "先知"}${NAMES[pick(2)]}${generateClause()}，先知${generateClause()}，${generateClause()}。`;
  return Array.from({ length: 60 }, () => Array.from({ length: 5 }, generateSentence).join(""));
}

test("frequent names are whole words, whatever the order of the rows", async () => {
  const texts = generateTexts();
  const corpus = await createCorpus(texts);
  const { words, counts } = await corpus.wordCounts();
  for (const name of NAMES) {
    // The dictionary can take a name's last character for a word with the random one after it.
    const useCount = texts.join("").split(name).length - 1;
    expect(counts[words.indexOf(name)]).toBeGreaterThan(0.98 * useCount);
  }
  expect(corpus.settings.foundCompounds).toBe(2);
  expect(await (await createCorpus(texts.toReversed())).vocabulary()).toEqual(words);
});

test("a saved model splits new texts in the same way, and omits a name on request", async () => {
  const analysis = await train(await createCorpus(generateTexts()), { topics: 2 });
  const model = await loadModel(await analysis.save());
  const text = "先知但以理看见非利士人";
  const tokens = await model.tokenTopics(text);
  expect(tokens.map(({ word, start }) => [word, start])).toEqual([
    ["先知", 0],
    ["但以理", 2],
    ["非利士人", 7],
  ]);
  expect(await model.infer([text])).toEqual(await analysis.infer([text]));
  expect(
    new TextDecoder().decode(await analysis.save({ withoutWords: ["非利士人"] })),
  ).not.toContain("士人");
});

test("a seed for part of a name matches it without cutting it", async () => {
  const corpus = await createCorpus(generateTexts());
  const [audit] = await auditSeeds(corpus, [{ words: ["利士人"] }]);
  expect(audit!.patterns[0]!.matches.map(({ word }) => word)).toEqual(["非利士人"]);
});
