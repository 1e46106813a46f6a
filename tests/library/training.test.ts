import {
  auditSeeds,
  compareTopicCounts,
  configure,
  createCorpus,
  memoryUse,
  PolytopicError,
  startTraining,
  train,
  type TrainOptions,
  type TrainProgress,
} from "polytopic";
import { describe, expect, test } from "vitest";
import { OPTIONS, TEXTS, THEMES, themes } from "./themes.js";

const METHODS = ["collapsed", "mean-field"] as const;

/** Ten overlapping themes of 60 words, large enough for several steps and tasks. */
function mixedCorpus(documents = 1500) {
  let state = 1;
  const random = (below: number) => ((state = (state * 48271) % 2147483647) >> 4) % below;
  const document = () => {
    const themes = [random(10), random(10)];
    return { tokens: Array.from({ length: 40 }, () => `w${themes[random(2)]! * 40 + random(60)}`) };
  };
  return createCorpus(Array.from({ length: documents }, document));
}

async function bytesOf(options: TrainOptions) {
  const corpus = await mixedCorpus();
  const analysis = await train(corpus, options);
  const bytes = await analysis.saveAnalysis();
  [corpus, analysis].forEach((handle) => handle.dispose());
  return Buffer.from(bytes).toString("base64");
}

// These two come first, since `configure` refuses a change while any handle is alive.
test("a job that can't fit is refused at once, with what would", async () => {
  await configure({ memoryMegabytes: 128, warmUp: false });
  const corpus = await mixedCorpus(20_000);
  const error = await train(corpus, { topics: 1000 }).catch((error) => error);
  expect(error.code).toBe("too-large");
  const topics = Number(/up to (\d+) topics would fit/.exec(error.message)![1]);
  const analysis = await train(corpus, { topics, maxPasses: 2 });
  expect(await analysis.topics()).toHaveLength(topics);
  [corpus, analysis].forEach((handle) => handle.dispose());
  await configure({ memoryMegabytes: 4096, warmUp: false });
}, 60_000);

test("one random seed gives the same bytes at 1, 2 and 7 threads", async () => {
  const results = [];
  for (const threads of [1, 7, 2]) {
    expect((await configure({ threads, warmUp: false })).threads).toBe(threads);
    const runs = METHODS.map((method) => bytesOf({ topics: 10, method, maxPasses: 12 }));
    results.push((await Promise.all(runs)).join());
  }
  expect(new Set(results).size).toBe(1);
  const otherSeed = await bytesOf({ topics: 10, maxPasses: 12, randomSeed: 2 });
  expect(results[0]!.includes(otherSeed)).toBe(false);
}, 60_000);

test.each(METHODS)("%s reports each pass from 1, and stops by itself", async (method) => {
  const seen: TrainProgress[] = [];
  const options = { topics: 10, method, onProgress: (pass: TrainProgress) => seen.push(pass) };
  const { summary } = await train(await mixedCorpus(), options);
  expect(seen.map(({ pass }) => pass)).toEqual(seen.map((_, index) => index + 1));
  expect(summary.training).toMatchObject({ converged: true, passes: seen.length });
  expect(seen.at(-1)!.logLikelihood).toBeGreaterThan(seen[0]!.logLikelihood);
  expect(seen.every((pass) => "bound" in pass)).toBe(method === "mean-field");
});

test.each([
  [{ topics: 0 }, "`topics`"],
  [{ topics: NaN }, "NaN"],
  [{ topics: "20" }, "`topics`"],
  [{ alpha: NaN }, "`alpha`"],
  [{ maxPases: 5 }, "maxPases"],
  [{ onProgres() {} }, "onProgres"],
  [{ method: "gibbs" }, "gibbs"],
  [{ seedWords: [{ label: "a", word: ["oar"] }] }, "word"],
  [{ topics: 2, seedWords: OPTIONS.seedWords }, 'category 3 ("music")'],
  [20, "expected an object"],
])("%o is refused with its cause", async (options, cause) => {
  const corpus = await createCorpus(TEXTS);
  const error: unknown = await train(corpus, options as TrainOptions).catch((error) => error);
  expect(error).toBeInstanceOf(PolytopicError);
  expect(error).toMatchObject({ code: "invalid-option", message: expect.stringContaining(cause) });
});

test("aborting rejects with the signal's reason, and the corpus trains again", async () => {
  const [corpus, controller] = [await mixedCorpus(), new AbortController()];
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(train(corpus, options)).rejects.toMatchObject({ name: "AbortError" });
  expect(await (await train(corpus, { topics: 4, maxPasses: 3 })).topics()).toHaveLength(4);
});

test("memory returns to where it was after corpus, train and dispose", async () => {
  const cycle = async () => {
    const corpus = await createCorpus(TEXTS);
    const analysis = await train(corpus, OPTIONS);
    const refined = await analysis.refine({ removeWords: ["mast"], addDocuments: TEXTS });
    const training = await startTraining(corpus, OPTIONS);
    for (const held of [await training.stop(), training, refined, analysis, corpus]) held.dispose();
    return (await memoryUse()).used;
  };
  const first = await cycle();
  for (let count = 0; count < 30; count++) await cycle();
  // The thread pool's queues recycle a few small blocks late.
  expect((await cycle()) - first).toBeLessThan(20_000);
});

describe("startTraining", () => {
  test("shows live topics, stops with a result, and resumes to the same end", async () => {
    const [corpus, options] = [await mixedCorpus(6000), { topics: 100, maxPasses: 30 }];
    const training = await startTraining(corpus, options);
    expect((await training.topics({ words: 3 }))[99]!.words).toHaveLength(3);
    const stopped = await training.stop();
    expect(stopped.summary.training.passes).toBeLessThan(30);
    expect((await stopped.documentTopics()).rows).toBe(6000);
    expect(await training.result).toBe(stopped);

    const [resumed, whole] = [await training.resume(), await train(corpus, options)];
    expect(Buffer.from(await resumed.save()).equals(await whole.save())).toBe(true);
    expect(await training.topics()).toEqual(await resumed.topics());
  }, 60_000);

  test("trains on after the end, and rejects once disposed", async () => {
    const training = await startTraining(await mixedCorpus(), { topics: 5, maxPasses: 3 });
    await training.result;
    expect((await training.resume()).summary.training.passes).toBe(53);
    const more = training.resume();
    training.dispose();
    await expect(more).rejects.toMatchObject({ code: "disposed" });
  });
});

test("refining keeps ids, labels and rows, and leaves the old analysis whole", async () => {
  const old = await themes(TEXTS.map((text, row) => ({ id: `row ${row}`, text })));
  const added = Array.from({ length: 6 }, (_, index) => ({
    id: `new ${index}`,
    text: "rudder oar keel rudder",
  }));
  const refined = await old.refine({ removeWords: ["mast"], merge: [[2, 1]], addDocuments: added });
  const topics = await refined.topics({ words: 5 });
  expect(topics.map(({ id, label }) => [id, label])).toEqual([
    [0, "boats"],
    [2, "music / grain"],
  ]);
  const words = topics[0]!.words.map(({ word }) => word);
  expect(words.sort()).toEqual(["hull", "keel", "oar", "rudder", "sail"]);
  expect([refined.ids[0], refined.ids[65]]).toEqual(["row 0", "new 5"]);
  expect(await old.vocabulary()).toContain("mast");
});

test("a refinement keeps old rows, and a re-fit lists those that it moved", async () => {
  const analysis = await train(await mixedCorpus(), { topics: 25, maxPasses: 5 });
  const { values } = await analysis.documentTopics();
  const extended = await analysis.refine({ addDocuments: [{ tokens: ["w1", "w2"] }] });
  expect((await extended.documentTopics({ end: 1500 })).values).toEqual(values);
  expect(extended.reassignedDocuments).toEqual([]);

  const refitted = await analysis.refine({ refit: true });
  const [before, after] = [(await analysis.topTopics()).top, (await refitted.topTopics()).top];
  const rows = Array.from(before, (from, document) => ({ document, from, to: after[document] }));
  expect(refitted.reassignedDocuments).toEqual(rows.filter(({ from, to }) => from !== to));
  expect(refitted.reassignedDocuments.length).toBeGreaterThan(0);
  expect(
    (await refitted.matchTopics(analysis)).filter(({ topic, match }) => topic !== match),
  ).toEqual([]);
});

test("aborting a refinement with a new seed frees its work", async () => {
  const analysis = await train(await mixedCorpus(40_000), { topics: 200, maxPasses: 1 });
  const [{ used }, controller] = [await memoryUse(), new AbortController()];
  const refined = analysis.refine({ seedWords: [{ words: ["w1"] }], signal: controller.signal });
  // The engine answers between the job's steps, while it holds its copy of the analysis.
  await expect
    .poll(async () => (await memoryUse()).used, { interval: 1 })
    .toBeGreaterThan(used + 30e6);
  controller.abort();
  await expect(refined).rejects.toMatchObject({ name: "AbortError" });
  await expect.poll(async () => (await memoryUse()).used).toBeLessThan(used + 1e6);
});

test("auto, a comparison of counts and a stability check agree on three themes", async () => {
  // Words are drawn at random here. The patterns within a theme in TEXTS are real further topics.
  let state = 1;
  const draw = (words: string[]) => words[((state = (state * 48271) % 2147483647) >> 4) % 5]!;
  const tokens = (row: number) =>
    Array.from({ length: 12 }, () => draw(THEMES.en[row % 3]!.split(" ")));
  const corpus = await createCorpus(
    Array.from({ length: 300 }, (_, row) => ({ tokens: tokens(row) })),
  );
  const analysis = await train(corpus, { topics: "auto" });
  const topics = await (await analysis.checkStability({ starts: 3 })).topics();
  expect(topics.map(({ stability }) => stability! > 0.9)).toEqual([true, true, true]);
  const scores = await compareTopicCounts(corpus, { counts: [1, 3, 12] });
  expect(scores.find(({ suggested }) => suggested)!.topics).toBe(3);
});

test("the audit lists a wildcard's matches, and an unticked one is no seed", async () => {
  const corpus = await createCorpus(TEXTS, { phrases: false });
  const seedWords = [{ label: "boats", words: ["oa*"], exclude: ["oat"] }];
  const [audit] = await auditSeeds(corpus, seedWords);
  const matches = audit!.patterns[0]!.matches.map(({ word, excluded }) => [word, excluded]);
  expect(matches.sort()).toEqual([
    ["oar", false],
    ["oat", true],
  ]);
  const topics = await (await train(corpus, { topics: 3, seedWords })).topics();
  const seeds = topics.flatMap(({ words }) => words.filter(({ seed }) => seed));
  expect(seeds.map(({ word }) => word)).toEqual(["oar"]);
});
