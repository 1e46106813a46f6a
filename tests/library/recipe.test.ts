import fs from "node:fs";
import {
  type Analysis,
  createCorpus,
  loadAnalysis,
  loadSample,
  readTable,
  replayRecipe,
  startTraining,
  train,
} from "polytopic";
import { describe, expect, test } from "vitest";
import { OPTIONS, TEXTS, themedText, themes } from "./themes.js";

const sample = await loadSample("wikipedia");
const ARTICLES = Array.from({ length: 400 }, (_, row) => sample.document(row * 9).text.en);

const copyRecipe = async (analysis: Analysis) =>
  JSON.parse(JSON.stringify(await analysis.getRecipe()));

async function expectSameBytes(original: Analysis, documents) {
  const replayed = await replayRecipe(await copyRecipe(original), documents);
  for (const save of ["save", "saveAnalysis"] as const)
    expect(Buffer.compare(await replayed[save](), await original[save]()), save).toBe(0);
  return replayed;
}

describe("a replay gives the same bytes", () => {
  test.each(["collapsed", "mean-field"] as const)(
    "after every refinement, with a save and a load between each, by %s",
    async (method) => {
      const corpus = await createCorpus(ARTICLES.slice(0, 300), { stem: true });
      const seedWords = [{ label: "War", words: ["war", "army", "battle*"], exclude: ["wars"] }];
      let analysis = await train(corpus, { topics: 8, method, seedWords, alpha: 1 / 3 });
      for (const change of [
        () => analysis.refine({ merge: [[2, 3]], removeWords: ["known"] }),
        () => analysis.refine({ addDocuments: ARTICLES.slice(300, 350) }),
        () => analysis.refine({ seedWords: [{ label: "Music", words: ["music"] }] }),
        () => analysis.refine({ addDocuments: ARTICLES.slice(350), removeWords: ["world"] }),
        () => analysis.checkStability({ starts: 2 }),
      ]) {
        await analysis.setLabel(2, `label ${analysis.summary.training.refinements}`);
        analysis = await loadAnalysis(await analysis.saveAnalysis());
        analysis = await change();
      }
      await analysis.setLabel(0, null);
      await expectSameBytes(analysis, ARTICLES);
      await expectSameBytes(await loadAnalysis(await analysis.saveAnalysis()), ARTICLES);
    },
  );

  test("for a training that was stopped, resumed and continued", async () => {
    const corpus = await createCorpus(ARTICLES);
    const training = await startTraining(corpus, { topics: 12, starts: 3 });
    const stopped = await training.stop();
    expect((await stopped.getRecipe()).operations[1].stoppedAfterSteps).toBeGreaterThan(0);
    await expectSameBytes(stopped, ARTICLES);
    await expectSameBytes(await stopped.refine({ merge: [[0, 1]] }), ARTICLES);
    await expectSameBytes(await training.resume(), ARTICLES);
    await expectSameBytes(await training.resume(), ARTICLES);
  });

  test("for a corpus that was changed before training, or taken from an analysis", async () => {
    const first = await createCorpus(TEXTS.slice(0, 40), { stopWords: { en: ["hull"] } });
    const corpus = await (await first.withoutWords(["mill*"])).withDocuments(TEXTS.slice(40));
    const refined = await (await train(corpus, OPTIONS)).refine({ removeWords: ["harp"] });
    await expectSameBytes(await train(await refined.corpus(), { topics: 2 }), TEXTS);
  });

  test("with unsupported categories, phrases and untidy labels", async () => {
    const seedWords = [
      { label: " War ", words: ["world war", "army"] },
      { label: "", words: ["music"] },
      { label: "None", words: ["qwertyuiop"] },
    ];
    const analysis = await train(await createCorpus(ARTICLES), { topics: 3, seedWords });
    const added = [{ label: "Sea", words: ["the sea", "ocean"] }];
    await expectSameBytes(await analysis.refine({ seedWords: added }), ARTICLES);
  });

  test("from tokens, a generator or a table", async () => {
    const tokens = TEXTS.map((text) => ({ tokens: text.split(" ") }));
    await expectSameBytes(await themes(tokens), tokens.values());
    const csv = ["id,text", ...TEXTS.map((text, row) => `r${row},${text}`)].join("\n");
    const table = await readTable(new File([csv], "themes.csv"));
    const analysis = await (
      await themes(TEXTS.slice(0, 50))
    ).refine({ addDocuments: TEXTS.slice(50) });
    expect((await expectSameBytes(analysis, table)).ids[59]).toBe("r59");
  });

  test("from rows that are joined by ids, which the added rows use again", async () => {
    const createRows = (count: number) =>
      ["en", "fr"].flatMap((language) =>
        Array.from({ length: count }, (_, id) => ({
          id,
          language,
          text: themedText(id, language),
        })),
      );
    const corpus = await createCorpus(createRows(30), { aligned: true });
    const analysis = await (await train(corpus, OPTIONS)).refine({ addDocuments: createRows(6) });
    await expectSameBytes(analysis, [...createRows(30), ...createRows(6)]);
  });
});

test("a recipe has the resolved options and the word lists, and no other word of the texts", async () => {
  const recipe = await (await themes()).getRecipe();
  expect(recipe.release).toBe(JSON.parse(fs.readFileSync("package.json", "utf8")).version);
  expect(recipe.operations).toMatchObject([
    { type: "create-corpus", input: { documents: 60 }, resolved: { passageWords: 300 } },
    { type: "train", options: { ...OPTIONS, method: "collapsed", randomSeed: 1 } },
  ]);
  expect(recipe.operations[0].resolved.builtInStopWords.en.split(" ")).toContain("the");
  const words = new Set(TEXTS.join(" ").split(" "));
  expect(
    JSON.stringify(recipe)
      .match(/[a-z]+/g)
      .filter((word) => words.has(word)),
  ).toEqual(["oar", "rye", "oboe"]);
});

describe("a difference is named", async () => {
  const analysis = await (
    await themes(TEXTS.slice(0, 50))
  ).refine({ addDocuments: TEXTS.slice(50) });
  const recipe = await copyRecipe(analysis);
  const otherSeed = structuredClone(recipe);
  otherSeed.operations[1].options.randomSeed = 2;

  test.each([
    [
      recipe,
      TEXTS.slice(0, 50),
      /expected 60 documents \(50, followed by 10 that were added\), but found 50/,
    ],
    [recipe, [...TEXTS, "oar"], /but found 61/],
    [recipe, TEXTS.with(6, "oar"), /the text differs within documents 7 to 8 /],
    [recipe, TEXTS.with(51, "oar").with(57, ""), /differs in document 52, and in document 58/],
    [recipe, TEXTS.with(0, TEXTS[1]).with(1, TEXTS[0]), /1 to 50 .* in another order/],
    [recipe, TEXTS.map((text) => ({ text, language: "de" })), /name other languages/],
    [{ ...recipe, release: "0.0.9" }, TEXTS, /made with Polytopic 0\.0\.9, and this is/],
    [otherSeed, TEXTS, /the resulting model differs/],
  ])("%#", async (given, documents, message) => {
    await expect(replayRecipe(given, documents)).rejects.toMatchObject({
      code: "recipe-mismatch",
      message: expect.stringMatching(message),
    });
  });

  test("and onDifference accepts it", async () => {
    const kinds = [];
    const replayed = await replayRecipe({ ...recipe, release: "0.0.9" }, TEXTS.with(6, "oar"), {
      onDifference: (_message, kind) => kinds.push(kind),
    });
    expect([replayed.documents, ...kinds]).toEqual([60, "release", "input", "result"]);
  });

  test.each([
    [undefined, /^invalid recipe/],
    [JSON.stringify(recipe), /^invalid recipe: expected an object/],
    [{ ...recipe, format: "polytopic-recipe-2" }, /`format`/],
    [{ ...recipe, operations: [] }, /must end with train/],
    [{ ...recipe, operations: recipe.operations.slice(1) }, /operations\[0\]/],
    [{ ...recipe, operations: recipe.operations.toSpliced(1, 1) }, /must follow a train/],
    [{ ...recipe, operations: [{ type: "bake" }] }, /`operations\[0\].type`: unknown value/],
  ])("in an invalid recipe, %#", async (given, message) => {
    await expect(replayRecipe(given, TEXTS)).rejects.toThrow(message);
  });
});

test("an analysis from a version 1 file has no recipe", async () => {
  const analysis = await loadAnalysis(
    fs.readFileSync("crate/core/tests/fixtures/version-1.analysis"),
  );
  await expect(analysis.getRecipe()).rejects.toMatchObject({ code: "no-recipe" });
});
