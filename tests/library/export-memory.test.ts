import {
  configure,
  createCorpus,
  loadAnalysis,
  loadModel,
  type Model,
  type PolytopicError,
  train,
} from "polytopic";
import { expect, test } from "vitest";

await configure({ threads: 2, memoryMegabytes: 96 });

test("with the memory nearly full, an export succeeds or fails, and handles survive", async () => {
  const documents = Array.from({ length: 4000 }, (_, row) => ({
    tokens: Array.from({ length: 20 }, (_, index) => `w${(row * 7 + index * index) % 8000}`),
  }));
  const analysis = await train(await createCorpus(documents), { topics: 60, maxPasses: 3 });
  const columns = [{ name: "text", values: documents.map(() => "é".repeat(5000)) }];
  const groups = documents.map((_, row) => row);
  const exports = [
    ["topics-csv", {}],
    ["words-csv", { words: 2000 }],
    ["trends-csv", { groups }],
    ["ldavis", {}],
    ["mallet-topic-keys", {}],
    ["ldac", { withoutWords: ["w7"] }],
    ["ldac-vocabulary", {}],
    ["mallet-doc-topics", {}],
    ["documents-csv", { columns }],
    ["documents-xlsx", {}],
  ] as const;
  const exportAll = async () => {
    const results = [];
    for (const [format, options] of exports) {
      const getCode = (error: PolytopicError) => error.code;
      results.push(await analysis.export(format, options).then(({ size }) => size, getCode));
    }
    return results;
  };
  const sizes = await exportAll();
  expect(sizes).toEqual(exports.map(() => expect.any(Number)));

  const file = await analysis.save({ keepRareWords: true });
  const ballast: Model[] = [];
  await expect(async () => {
    for (;;) ballast.push(await loadModel(file));
  }).rejects.toMatchObject({ code: "out-of-memory" });

  expect(await exportAll()).toContain("out-of-memory");
  for (const releasedCount of [0, 1, 1, 2]) {
    ballast.splice(-releasedCount, releasedCount).forEach((model) => model.dispose());
    const results = await exportAll();
    expect(
      results.map((result, index) => (result === "out-of-memory" ? sizes[index] : result)),
    ).toEqual(sizes);
  }
  expect(await ballast[0]!.vocabulary()).toHaveLength(analysis.summary.words);
  ballast.forEach((model) => model.dispose());
  expect(await exportAll()).toEqual(sizes);
});

test("loading files until the memory is full ends in an error, whatever their size", async () => {
  const createAnalysis = async (wordCount: number, topics: number) => {
    const tokens = Array.from({ length: wordCount }, (_, word) => `w${word}`);
    return train(await createCorpus([{ tokens }, { tokens }]), { topics, maxPasses: 1 });
  };
  const [large, small] = [await createAnalysis(8000, 60), await createAnalysis(300, 4)];
  const loads = [];
  for (const analysis of [large, small]) {
    const [analysisFile, modelFile] = [await analysis.saveAnalysis(), await analysis.save()];
    loads.push(
      () => loadAnalysis(analysisFile),
      () => loadModel(modelFile),
    );
  }
  const ballast: Model[] = [];
  for (const load of loads) {
    await expect(async () => {
      for (;;) ballast.push(await load());
    }).rejects.toMatchObject({ code: "out-of-memory" });
    expect(await small.topics()).toHaveLength(4);
  }
  ballast.forEach((model) => model.dispose());
});
