// Floors for the default run on real text. Each lies just beyond the worst of five random seeds;
// a collapsed run that is cut to 8 passes misses them.
import { createCorpus, loadSample, train } from "polytopic";
import { expect, test } from "vitest";

const table = await loadSample("state-of-the-union");
const addresses = Array.from({ length: table.length }, (_, row) => table.document(row).text);
const sentences = addresses.slice(-40).flatMap((text) => text.split(/(?<=[.?!])\s+/));

async function measureQuality(texts, options) {
  const corpus = await createCorpus(texts.filter((_, index) => index % 10 !== 0));
  const analysis = await train(corpus, options);
  const [topics, diagnostics] = [await analysis.topics(), await analysis.diagnostics()];
  const wordLists = topics.map(({ words }) => words.map(({ word }) => word));
  return {
    perplexity: (await analysis.heldOut(texts.filter((_, index) => index % 10 === 0))).perplexity,
    npmi: diagnostics.reduce((sum, { npmi }) => sum + npmi, 0) / topics.length,
    diversity: new Set(wordLists.flat()).size / wordLists.flat().length,
    hasTopicWith: (...words) =>
      wordLists.some((list) => words.every((word) => list.includes(word))),
  };
}

test.each([
  ["collapsed", 2260, 0.1],
  ["mean-field", 2300, 0.1],
])("%s finds good topics in long texts", async (method, maxPerplexity, minNpmi) => {
  const quality = await measureQuality(addresses, { topics: 30, method });
  expect(quality.perplexity).toBeLessThan(maxPerplexity);
  expect(quality.npmi).toBeGreaterThan(minNpmi);
  expect(quality.diversity).toBeGreaterThan(0.58);
  expect(quality.hasTopicWith("navy", "vessels")).toBe(true);
  expect(quality.hasTopicWith("indians", "tribes")).toBe(true);
});

test("the default finds good topics in sentences", async () => {
  const quality = await measureQuality(sentences, { topics: 30 });
  expect(quality.perplexity).toBeLessThan(1055);
  expect(quality.npmi).toBeGreaterThan(0.08);
  expect(quality.diversity).toBeGreaterThan(0.58);
  expect(quality.hasTopicWith("schools", "education")).toBe(true);
  expect(quality.hasTopicWith("energy", "oil")).toBe(true);
});
