import { compareTopicCounts, configure, createCorpus, loadModel, train } from "polytopic";
import { expect, test } from "vitest";

await configure({ threads: 2, memoryMegabytes: 96, warmUp: false });

test("with the memory nearly full, a job succeeds or fails, and handles survive", async () => {
  const createDocuments = (count, firstWord) =>
    Array.from({ length: count }, (_, row) => ({
      tokens: Array.from(
        { length: 20 },
        (_, index) => `w${firstWord + ((row * 7 + index * index) % 8000)}`,
      ),
    }));
  const corpus = await createCorpus(createDocuments(4000, 0));
  const analysis = await train(corpus, { topics: 40, maxPasses: 3 });
  const jobs = [
    () => compareTopicCounts(corpus, { counts: [4, 40], maxPasses: 3 }),
    () => train(corpus, { topics: 40, maxPasses: 3, starts: 2 }),
    () => analysis.refine({ merge: [[0, 1]], removeWords: ["w7"] }),
    () => analysis.refine({ addDocuments: createDocuments(1000, 7000) }),
    () => analysis.refine({ seedWords: [{ words: ["w7"] }] }),
    () => analysis.matchTopics(analysis),
    () => analysis.diagnostics({ words: 32 }),
    () => analysis.infer(createDocuments(4000, 0)),
    () => analysis.save({ withoutWords: ["w7"] }),
    () => analysis.saveAnalysis(),
  ];
  const runJobs = async () => {
    const codes = new Set();
    for (const job of jobs) {
      await job().then(
        (result) => result.dispose?.(),
        (error) => codes.add(error.code),
      );
      expect(await analysis.topics({ words: 1 })).toHaveLength(40);
    }
    return [...codes].sort();
  };

  const [file, ballast] = [await analysis.save({ keepRareWords: true }), []];
  await expect(async () => {
    for (;;) ballast.push(await loadModel(file));
  }).rejects.toMatchObject({ code: "out-of-memory" });
  expect(await runJobs()).toEqual(["out-of-memory", "too-large"]);
  for (const releasedCount of [1, 1, 1, 2, 4, 8, 4]) {
    ballast.splice(-releasedCount).forEach((model) => model.dispose());
    expect(["out-of-memory", "too-large"]).toEqual(expect.arrayContaining(await runJobs()));
  }
  ballast.forEach((model) => model.dispose());
  expect(await runJobs()).toEqual([]);
});
