import {
  auditSeeds,
  createCorpus,
  loadAnalysis,
  readDictionary,
  train,
  type Corpus,
} from "polytopic";
import { expect, test } from "vitest";

const TEXTS = [
  "The oil company drilled. Oil prices rose.",
  "An oil company and a theatre company merged.",
  "The bill of rights protects the company of actors.",
  "Olive oil, company for bread.",
];

async function listMatches(corpus: Corpus, words: string[]) {
  const [audit] = await auditSeeds(corpus, [{ words }]);
  return audit!.patterns.flatMap(({ matches }) => matches.map((it) => `${it.word} ${it.count}`));
}

test("a seed of several words is the phrase, without keepPhrases", async () => {
  const corpus = await createCorpus(TEXTS);
  expect(await listMatches(corpus, ["oil company", "Bill of Rights"])).toEqual([
    "oil company 2",
    "bill of rights 1",
  ]);
  expect(await listMatches(corpus, ["theatre comp*"])).toEqual(["theatre company 1"]);
  expect(await listMatches(corpus, ["bread company"])).toEqual([]);
  expect(await corpus.vocabulary()).not.toContain("oil company");
});

test("training with a seed phrase gives the bytes that keepPhrases gives", async () => {
  const seedWords = await readDictionary("energy: oil company");
  const save = async (keepPhrases: string[]) => {
    const first = await createCorpus(TEXTS.slice(0, 3), { keepPhrases });
    const corpus = await (await first.withoutWords(["actors"])).withDocuments(TEXTS);
    const analysis = await train(corpus, { topics: 2, seedWords });
    expect(await analysis.vocabulary()).toContain("oil company");
    expect(await analysis.vocabulary()).not.toContain("actors");
    return [await analysis.save({ keepRareWords: true }), await analysis.documentTopics()];
  };
  expect(await save([])).toEqual(await save(["oil company"]));
});

test("refining joins a seed phrase, which a loaded analysis can't", async () => {
  const analysis = await train(await createCorpus(TEXTS), { topics: 2 });
  const changes = { seedWords: [{ topic: 0, words: ["oil company"] }] };
  const refined = await analysis.refine(changes);
  expect((await refined.topics())[0]!.seeds.map(({ word }) => word)).toEqual(["oil company"]);
  const loaded = await loadAnalysis(await analysis.saveAnalysis());
  await expect(loaded.refine(changes)).rejects.toThrow(/"oil company".*train again/);
  await (await loadAnalysis(await refined.saveAnalysis())).refine(changes);
});

test("a seed phrase is found among more forms than one packed unit can number", async () => {
  const toWord = (index: number) =>
    `w${index.toString(26).replace(/\d/g, (it) => "qrstuvwxyz"[+it]!)}`;
  const filler = Array.from({ length: 70_000 }, (_, index) => toWord(index)).join(" ");
  const corpus = await createCorpus([filler, ...TEXTS], { passageWords: 0 });
  expect(await listMatches(corpus, ["oil company"])).toEqual(["oil company 2"]);
});

test("a wildcard matches any form of a stem", async () => {
  const texts = [
    "immigration, immigration and immigrants",
    "oil company, oil company, oil companies",
  ];
  const corpus = await createCorpus(texts, { stem: true });
  expect(await listMatches(corpus, ["immigrant*"])).toEqual(["immigration 3"]);
  expect(await listMatches(corpus, ["oil compan*"])).toEqual(["oil company 3"]);
});

test("the audit lists a match once, with its entry, and names overlaps", async () => {
  const corpus = await createCorpus(["killed, killed, kills, killing in the evening"], {
    stem: true,
  });
  const [harm, fairness] = await auditSeeds(corpus, [
    { label: "harm", words: ["kill", "kills", "killed", "kill*"] },
    { label: "fairness", words: ["evenness", "killing"] },
  ]);
  expect(harm!.patterns.map(({ matches, repeats }) => [matches.length, repeats])).toEqual([
    [0, ["killed"]],
    [0, ["killed"]],
    [1, []],
    [0, ["killed"]],
  ]);
  expect(harm!.patterns[2]!.matches[0]!.forms).toEqual([
    { form: "killed", count: 2 },
    { form: "killing", count: 1 },
    { form: "kills", count: 1 },
  ]);
  expect(harm!.overlaps).toEqual([{ category: 1, label: "fairness", words: ["killed"] }]);
  expect(fairness!.patterns[0]).toMatchObject({
    pattern: "evenness",
    matches: [{ word: "evening" }],
  });
});
