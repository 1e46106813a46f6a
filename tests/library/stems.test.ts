import { createCorpus, loadAnalysis, loadModel, stopWords, train, type Model } from "polytopic";
import { expect, test } from "vitest";

const TRADE = "Tariffs, imports, duties, cargo, imports, tariffs, ports, duties, cargo.";
const SCHOOL =
  "Important pupils, important lessons, teachers, important, pupils, lessons, teachers.";
const TEXTS = Array.from({ length: 30 }, (_, row) => (row % 2 ? TRADE : SCHOOL));

async function findFormsByTopic(model: Model) {
  const topics = await model.topics({ words: 5 });
  const findForm = (marker: string) =>
    topics
      .find(({ words }) => words.some(({ word }) => word === marker))
      ?.words.find(({ word }) => word.startsWith("import"))?.word;
  return [findForm("cargo"), findForm("pupils")];
}

test("each topic shows the form that it uses, also after saving and refining", async () => {
  const corpus = await createCorpus(TEXTS, { stem: true, phrases: false });
  expect(await corpus.vocabulary()).not.toContain("imports");
  const analysis = await train(corpus, { topics: 2 });
  const loaded = await loadAnalysis(await analysis.saveAnalysis());
  const changes = { removeWords: ["ports"], addDocuments: [TRADE, "Imported cargo, tariffs."] };
  const refined = await loaded.refine(changes);
  for (const model of [analysis, await loadModel(await analysis.save()), refined]) {
    expect(await findFormsByTopic(model)).toEqual(["imports", "important"]);
  }
  expect(await refined.saveAnalysis()).toEqual(
    await (await analysis.refine(changes)).saveAnalysis(),
  );
});

test("a topic that spreads its uses over several forms does not show the general one", async () => {
  const trade = (form: string) =>
    `Tariffs, duties, cargo, ${form}, ${form}, important, tariffs, cargo.`;
  const forms = ["imports", "imports", "imported", "importing", "importation"];
  const texts = Array.from({ length: 40 }, (_, row) => (row % 2 ? trade(forms[row % 5]!) : SCHOOL));
  const analysis = await train(await createCorpus(texts, { stem: true }), { topics: 2 });
  expect(await findFormsByTopic(analysis)).toEqual(["imports", "important"]);
});

test("a stop word removes all its forms, but a function word only itself", async () => {
  const list = [...(await stopWords("en")), "year"];
  const texts = ["This year and in later years we will be willing"];
  const corpus = await createCorpus(texts, { stem: true, stopWords: { en: list } });
  expect(await corpus.vocabulary()).toEqual(["later", "willing"]);
  expect(await (await corpus.withDocuments(["Many years"])).vocabulary()).not.toContain("years");
});

test("corpus.tokenize gives the vocabulary's words", async () => {
  const corpus = await createCorpus(["houses, houses, housing, God"], { stem: true });
  const tokens = await corpus.tokenize("Housing in God's house");
  expect(tokens.filter(({ kept }) => kept).map(({ word }) => word)).toEqual([
    "houses",
    "god",
    "houses",
  ]);
});

test("wordGroups split and join stems, in new texts too", async () => {
  const wordGroups = [{ words: ["Imports", "import"] }, { words: ["child", "children"] }];
  const texts = [
    "imports, imports, import, important, importance, important",
    "child, children, children",
  ];
  const corpus = await createCorpus(texts, { stem: true, wordGroups });
  const forms = (await corpus.wordForms()).map((all) =>
    all.map(({ form, count }) => `${form} ${count}`),
  );
  expect(forms.sort()).toEqual([
    ["children 2", "child 1"],
    ["important 2", "importance 1"],
    ["imports 2", "import 1"],
  ]);
  expect(JSON.parse(JSON.stringify(corpus.settings.wordGroups))).toEqual(wordGroups);
  const model = await loadModel(await (await train(corpus, { topics: 2 })).save());
  const tokens = await model.tokenTopics("import importantly child");
  expect(tokens.map(({ word }) => word)).toEqual(["imports", "important", "children"]);
  const fewer = await createCorpus(texts, { stem: true, wordGroups, extraStopWords: ["import"] });
  expect((await fewer.vocabulary()).sort()).toEqual(["children", "important"]);
});

test("a word group with a language leaves the other languages alone", async () => {
  const text = { en: "important, imports", fr: "important, importante" };
  const wordGroups = [{ words: ["important"], language: "en" }];
  const corpus = await createCorpus([{ text }], { stem: true, wordGroups });
  expect(corpus.summary.byLanguage.map(({ words }) => words)).toEqual([2, 1]);
});

test("wordGroups refuses a phrase, and a form in two groups", async () => {
  const create = (...lists: string[][]) =>
    createCorpus(["oar"], { wordGroups: lists.map((words) => ({ words })) });
  await expect(create(["oil company"])).rejects.toThrow(/wordGroups.*single words.*oil company/);
  await expect(create(["oar"], ["Oar", "oars"])).rejects.toThrow(/two lists with "Oar"/);
});

test("a saved model names no form of only one document, and no excluded one", async () => {
  const texts = [...TEXTS, "importations, zorbulax, quixote", "quixote"];
  const wordGroups = [{ words: ["zorbulax", "cargo"] }, { words: ["quixote", "quijote"] }];
  const analysis = await train(await createCorpus(texts, { stem: true, wordGroups }), {
    topics: 2,
  });
  const file = new TextDecoder().decode(await analysis.save({ withoutWords: ["Quixote"] }));
  expect(file).toContain("imports");
  expect(file).not.toMatch(/importations|zorbulax|quixote|quijote/);
});
