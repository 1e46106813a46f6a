import {
  type Analysis,
  createCorpus,
  loadAnalysis,
  loadModel,
  replayRecipe,
  suggestTopics,
  train,
} from "polytopic";
import { describe, expect, test } from "vitest";
import { createAnswerWriter, SUBJECTS, trainAnswers } from "./planted-answers.js";
import { alignedThemes, TEXTS, themes } from "./themes.js";

const listCodes = async (analysis: Analysis) =>
  (await analysis.getCodes()).rows.map((row) => row.topics);
const listTopTopics = async (analysis: Analysis) => [...(await analysis.topTopics()).top];
const listRows = (subject: number, subjectCount: number, count = 50) =>
  Array.from({ length: count }, (_, index) => subject + subjectCount * index);

describe.each([
  { name: "words alone", hasEmbeddings: false },
  { name: "embeddings", hasEmbeddings: true },
])("with $name", async ({ hasEmbeddings }) => {
  const { analysis, answers, ids, writeAnswer } = await trainAnswers(hasEmbeddings);

  test("each answer is coded with its subject, in training and as a new batch", async () => {
    const codes = await analysis.getCodes();
    expect(codes.rows.map((row) => row.topics)).toEqual(answers.map((_, row) => [ids[row % 4]]));
    expect(codes.counts).toMatchObject({ coded: 200, unclear: 0, corrected: 0, fitsNone: 0 });
    expect(codes.counts.topics.map(({ count }) => count)).toEqual([50, 50, 50, 50]);
    expect(await analysis.codeDocuments(answers)).toEqual(codes);
    expect((await analysis.diagnostics()).map((it) => it.verdict)).toEqual(Array(4).fill("clear"));
  });

  test("a new answer has several topics, fits none, or is empty", async () => {
    const batch = [writeAnswer(0, 1), writeAnswer(5), { ...writeAnswer(0), text: "" }];
    const { rows, counts } = await analysis.codeDocuments(batch);
    expect(new Set(rows[0].topics)).toEqual(new Set([ids[0], ids[1]]));
    expect(rows[1]).toMatchObject({ topics: [], status: "unclear", fitsNone: true });
    expect(rows[2]).toEqual({ topics: [], status: "empty", fitsNone: false, candidates: [] });
    expect(counts).toMatchObject({ coded: 1, unclear: 1, empty: 1, fitsNone: 1 });
  });

  test("a correction is binding, and can be replaced or withdrawn", async () => {
    const corrected = await analysis.refine({
      assign: [
        { document: 0, topic: ids[3] },
        { document: 0, topic: ids[2] },
        { document: 1, topic: [ids[3], ids[0]] },
        { document: 2, topic: [] },
      ],
    });
    expect((await corrected.getCodes()).rows.slice(0, 3)).toMatchObject([
      { topics: [ids[2]], status: "corrected", fitsNone: false },
      { topics: [ids[3], ids[0]], status: "corrected" },
      { topics: [], status: "corrected", fitsNone: true },
    ]);
    expect((await listTopTopics(corrected)).slice(0, 2)).toEqual([ids[2], ids[3]]);
    expect(corrected.reassignedDocuments).toContainEqual({ document: 0, from: ids[0], to: ids[2] });
    expect(await corrected.topics()).toEqual(await analysis.topics());
    const assign = [0, 1, 2].map((document) => ({ document, topic: null }));
    const withdrawn = await corrected.refine({ assign });
    expect(await withdrawn.documentTopics()).toEqual(await analysis.documentTopics());
    expect(await withdrawn.save()).toEqual(await analysis.save());
  });

  test("other rows and a saved model learn from corrections, in any order", async () => {
    const assign = listRows(0, 4, 12).map((document) => ({ document, topic: ids[1] }));
    const corrected = await analysis.refine({ assign });
    const expected = answers.map((_, row) => [ids[row % 4 || 1]]);
    const codes = await listCodes(corrected);
    expect(codes.filter((topics, row) => `${topics}` !== `${expected[row]}`).length).toBeLessThan(
      4,
    );

    const model = await loadModel(await corrected.save());
    const batch = [writeAnswer(0), writeAnswer(2)];
    const { rows } = await model.codeDocuments(batch);
    expect(rows.map((row) => row.topics)).toEqual([[ids[1]], [ids[2]]]);
    expect((await model.infer(batch)).values[ids[1]]).toBeGreaterThan(0.5);

    const half = await analysis.refine({ assign: assign.slice(6) });
    const stepwise = await half.refine({ assign: assign.slice(0, 6).reverse() });
    expect(await stepwise.documentTopics()).toEqual(await corrected.documentTopics());
  });

  test("one mistaken correction does not take its topic's other rows along", async () => {
    const corrected = await analysis.refine({ assign: [{ document: 0, topic: ids[1] }] });
    expect(corrected.reassignedDocuments.length).toBeLessThan(5);
  });

  test("corrections to no topic teach that similar answers fit none", async () => {
    const assign = listRows(3, 4, 12).map((document) => ({ document, topic: [] }));
    const { rows, counts } = await (await analysis.refine({ assign })).getCodes();
    expect(rows.every((row, index) => !row.fitsNone || index % 4 === 3)).toBe(true);
    expect(counts.fitsNone).toBeGreaterThan(45);
  });

  test("corrections survive other refinements, files and recipes", async () => {
    const added = [writeAnswer(0), writeAnswer(1)];
    let refined = await analysis.refine({ assign: [{ document: 0, topic: [ids[2], ids[3]] }] });
    refined = await refined.refine({ merge: [[ids[3], ids[2]]], removeWords: ["shop"] });
    refined = await refined.refine({ addDocuments: added, assign: [{ document: 200, topic: [] }] });
    refined = await refined.refine({ refit: true, assign: [{ document: 1, topic: null }] });
    refined = await refined.checkStability({ starts: 2 });
    refined = await refined.refine({ addTopics: [{ documents: [5] }], split: [{ topic: ids[0] }] });
    await refined.setTheme("Service", [ids[3]]);
    const codes = await refined.getCodes();
    expect(codes.rows[0]).toMatchObject({ topics: [ids[3]], status: "corrected" });
    expect(codes.rows[200]).toMatchObject({ topics: [], status: "corrected" });

    const loaded = await loadAnalysis(await refined.saveAnalysis());
    expect(await loaded.getCodes()).toEqual(codes);
    expect(await loaded.documentTopics()).toEqual(await refined.documentTopics());
    const replayed = await replayRecipe(await loaded.getRecipe(), [...answers, ...added]);
    expect(await replayed.saveAnalysis()).toEqual(await refined.saveAnalysis());
  });

  test("the queue starts with ambiguous answers, and has no corrected row or copy", async () => {
    const ambiguous = [writeAnswer(0, 1), writeAnswer(2, 3)];
    const grown = await analysis.refine({ addDocuments: [...ambiguous, ambiguous[0]] });
    expect(new Set(await grown.getReviewQueue({ count: 2 }))).toEqual(new Set([200, 201]));
    const corrected = await grown.refine({ assign: [{ document: 202, topic: ids[0] }] });
    const queue = await corrected.getReviewQueue({ count: 1000, exclude: [201] });
    expect(new Set(queue).size).toBe(queue.length);
    expect(queue.length).toBeGreaterThan(190);
    expect(Math.max(...queue)).toBeLessThan(200);
    expect(await grown.getReviewQueue()).toHaveLength(20);
  });

  test.each([false, true])("a split undoes a merge (re-fitted: %s)", async (refit) => {
    const assign = [{ document: 1, topic: ids[0] }];
    const merged = await analysis.refine({ merge: [[ids[0], ids[1]]], refit, assign });
    await merged.setTheme("Orders", [ids[0]]);
    const split = await merged.refine({ split: [{ topic: ids[0], into: 2 }] });
    const [topics, top] = [await split.topics(), await listTopTopics(split)];
    expect(new Set(top.slice(0, 2))).toEqual(new Set([ids[0], 4]));
    expect(top).toEqual(answers.map((_, row) => [top[0], top[1], ids[2], ids[3]][row % 4]));
    for (const subject of [0, 1]) {
      const { words, theme } = topics.find(({ id }) => id === top[subject])!;
      expect(new Set(words.slice(0, 8).map(({ word }) => word))).toEqual(
        new Set(SUBJECTS[subject]),
      );
      expect(theme).toBe("Orders");
    }
    const { rows } = await split.codeDocuments([writeAnswer(0), writeAnswer(1), writeAnswer(2)]);
    expect(rows.map((row) => row.topics)).toEqual([[top[0]], [top[1]], [ids[2]]]);
  });

  test.each([
    { name: "examples", topic: { label: "price cost", documents: [0, 4, 8] } },
    { name: "matches", topic: { label: "price cost", matches: [0, 4, 8] } },
    { name: "a description", topic: { description: "price cost" } },
  ])("a topic from $name takes its subject out of a broad topic", async ({ topic }) => {
    const merged = await analysis.refine({ merge: [[ids[1], ids[0]]], refit: true });
    const refined = await merged.refine({ addTopics: [topic] });
    expect(await listTopTopics(refined)).toEqual(
      answers.map((_, row) => (row % 4 ? ids[row % 4] : 4)),
    );
    const topics = await refined.topics({ words: 5 });
    expect(topics.at(-1)).toMatchObject({ id: 4, label: "price cost" });
    expect(SUBJECTS[0]).toEqual(expect.arrayContaining(topics[3].words.map(({ word }) => word)));
    expect((await refined.getCodes()).counts.corrected).toBe(topic.documents?.length ?? 0);
    expect((await refined.codeDocuments([writeAnswer(0)])).rows[0].topics).toEqual([4]);
  });

  test("the part of a batch that fits none gets topics, which can be adopted", async () => {
    const batch = Array.from({ length: 90 }, (_, row) => writeAnswer([0, 4, 5][row % 3]));
    const codes = await analysis.codeDocuments(batch);
    expect(codes.counts).toMatchObject({ coded: 30, fitsNone: 60 });
    const suggested = await suggestTopics(batch, codes);
    const subjects = suggested.map(({ documents }) => new Set(documents.map((row) => row % 3)));
    expect(subjects.map((set) => [...set]).sort()).toEqual([[1], [2]]);
    const addTopics = suggested.map(({ label, documents }) => ({
      label,
      matches: documents.map((row) => row + analysis.documents),
    }));
    const grown = await analysis.refine({ addDocuments: batch, addTopics });
    const top = (await listTopTopics(grown)).slice(200);
    expect(new Set(top.slice(0, 3))).toEqual(new Set([ids[0], 4, 5]));
    expect(top).toEqual(batch.map((_, row) => top[row % 3]));
    // With embeddings, the least typical 2.5% of the training rows may fit none.
    expect((await grown.getCodes()).counts.unclear).toBeLessThanOrEqual(hasEmbeddings ? 7 : 0);
  });
});

test("a document is counted once in a theme, and a topic has one theme", async () => {
  const trained = await themes([...TEXTS, "oar keel sail rye oat barley"]);
  const analysis = await trained.refine({ assign: [{ document: 60, topic: [0, 1] }] });
  await analysis.setTheme("Old", [0, 2]);
  await analysis.setTheme(" Outdoors rye ", [0, 1]);
  const expected = [
    { theme: "Outdoors rye", topics: [0, 1], count: 41 },
    { theme: "Old", topics: [2], count: 20 },
  ];
  expect((await analysis.getCodes()).counts.themes).toEqual(expected);
  await analysis.setTheme("Old", []);
  const model = await loadModel(await analysis.save({ withoutWords: ["rye"] }));
  expect((await model.topics()).map((it) => it.theme)).toEqual([
    "Outdoors …",
    "Outdoors …",
    undefined,
  ]);
});

test("a model file has no weight for a rare word of a corrected text", async () => {
  const texts = [...TEXTS, "oar zanzibar", "oar zanzibar", "oar mombasa", "oar mombasa"];
  const analysis = await themes(texts);
  const saveCorrected = async (document: number) =>
    (await analysis.refine({ assign: [{ document, topic: 1 }] })).save();
  const model = await loadModel(await saveCorrected(60));
  const { values } = await model.infer(["oar zanzibar", "oar mombasa"]);
  // The two words' topic probabilities differ slightly even without the correction.
  expect(values[1]).toBeGreaterThan(0.05);
  expect(values[1] / values[4]).toBeCloseTo(1, 1);
});

test("an empty row can be corrected, and an aligned corpus is coded", async () => {
  const analysis = await (
    await themes(["", ...TEXTS])
  ).refine({ assign: [{ document: 0, topic: 2 }] });
  expect((await analysis.getCodes()).rows[0]).toMatchObject({ topics: [2], status: "corrected" });
  const aligned = await (await alignedThemes()).refine({ merge: [[0, 1]], refit: true });
  const codes = await listCodes(await aligned.refine({ split: [{ topic: 0 }] }));
  expect(new Set(codes.map((topics, row) => `${row % 3}: ${topics}`)).size).toBe(3);
  expect(new Set(codes.flat()).size).toBe(3);
});

test("labels are phrases of the texts, and differ between topics", async () => {
  const subjects = ["How do I change my pin", "Where is the nearest branch"];
  const endings = ["today", "please", "quickly", "tonight", "again"];
  const texts = Array.from(
    { length: 40 },
    (_, row) => `${subjects[row % 2]}, ${endings[row % 5]}?`,
  );
  const analysis = await train(await createCorpus(texts), { topics: 2 });
  const firstLabels = (await analysis.suggestLabels({ texts })).map(({ labels }) => labels[0]);
  expect(firstLabels.sort()).toEqual(["change my pin", "nearest branch"]);
  for (const { labels } of await analysis.suggestLabels({ count: 2 })) {
    expect(labels.length).toBeGreaterThan(0);
    for (const label of labels) expect(texts.join()).toContain(label);
  }
  expect((await analysis.topics()).some(({ labelled }) => labelled)).toBe(false);
});

test.each([
  [{ assign: [{ document: 60, topic: 0 }] }, /`assign`.*0 to 59.*60/],
  [{ assign: [{ document: -1, topic: 0 }] }, /assign/],
  [{ assign: [{ document: 0, topic: 7 }] }, /`assign` names topic 7/],
  [{ assign: [{ document: 0 }] }, /assign\[0\].topic/],
  [{ assign: 3 }, /`assign`: expected an array/],
  [{ split: [{ topic: 7 }] }, /`split` names topic 7/],
  [{ split: [{ topic: 0, into: 1 }] }, /`into`/],
  [{ split: [{ topic: 0, into: 15 }] }, /2 passages for each of 15 parts/],
  [{ addTopics: [{ label: "x" }] }, /example documents or a description/],
  [{ addTopics: [{ documents: [60] }] }, /`addTopics`.*0 to 59/],
  [{ addTopics: [{ description: "giraffes" }] }, /no document matches.*giraffes/],
])("refine refuses %j", async (changes, message) => {
  await expect((await themes()).refine(changes as never)).rejects.toThrow(message);
});

test("one correction among long documents that share their words moves few others", async () => {
  const writeAnswer = createAnswerWriter(false);
  const texts = Array.from({ length: 120 }, (_, row) => {
    const subjects = [0, 1, 2, 3, 4, 5, ...Array(2).fill(row % 6)];
    return subjects.map((subject) => writeAnswer(...Array(10).fill(subject)).text).join("\n\n");
  });
  const corpus = await createCorpus(texts, {
    phrases: false,
    passageWords: 60,
    maxDocumentShare: 1,
  });
  const analysis = await train(corpus, { topics: 6 });
  const [document] = await analysis.getReviewQueue({ count: 1 });
  const [topic] = (await analysis.getCodes()).rows[document].candidates;
  const corrected = await analysis.refine({ assign: [{ document, topic }] });
  expect(corrected.reassignedDocuments.length).toBeLessThan(6);
  expect((await analysis.diagnostics()).map(({ verdict }) => verdict)).not.toContain("mixed");
});
