import { execFileSync } from "node:child_process";
import { Worker } from "node:worker_threads";
import { configure, createCorpus, type PolytopicError, startTraining, train } from "polytopic";
import { afterEach, describe, expect, test, vi } from "vitest";
import { crashAtNextCall, TEXTS } from "../support/crash.js";

const handles: { dispose(): void }[] = [];
// `configure` refuses to change a setting while a handle is alive.
afterEach(() => handles.splice(0).forEach((handle) => handle.dispose()));

function trackHandle<Handle extends { dispose(): void }>(handle: Handle): Handle {
  handles.push(handle);
  return handle;
}

async function trainNewModel() {
  const model = trackHandle(await train(trackHandle(await createCorpus(TEXTS)), { topics: 2 }));
  return (await model.topics({ words: 3 }))
    .map(({ words }) => words.map(({ word }) => word).sort())
    .sort();
}

const EXPECTED_TOPICS = [
  ["barley", "oat", "rye"],
  ["keel", "oar", "sail"],
];

describe.each([1, 2])("on %i threads", (threads) => {
  test.each([
    ["a panic", false, "engine-crashed", /a deliberate panic/],
    ["running out of memory", true, "out-of-memory", /out of memory/],
  ])(
    "%s rejects every call, and a new corpus trains afterwards",
    async (_, outOfMemory, code, message) => {
      await configure({ threads, memoryMegabytes: 4096 });
      const corpus = await createCorpus(TEXTS);

      crashAtNextCall(Worker.prototype, outOfMemory);
      const outcomes = await Promise.allSettled([corpus.vocabulary(), corpus.vocabulary()]);

      const reason = { name: "PolytopicError", code, message: expect.stringMatching(message) };
      expect(outcomes).toMatchObject([{ reason }, { reason }]);
      await expect(corpus.vocabulary()).rejects.toMatchObject({ code: "engine-restarted" });
      expect(await trainNewModel()).toEqual(EXPECTED_TOPICS);
    },
  );
});

test("a job that is too big for the memory is refused, and a small one trains afterwards", async () => {
  await configure({ threads: 2, memoryMegabytes: 64 });
  const tokens = Array.from({ length: 30_000 }, (_, word) => `w${word}`);
  const corpus = trackHandle(await createCorpus([{ tokens }, { tokens }]));
  await expect(train(corpus, { topics: 1000 })).rejects.toMatchObject({ code: "too-large" });
  expect(await trainNewModel()).toEqual(EXPECTED_TOPICS);
});

test("training reaches its end even when kept results have filled the memory", async () => {
  await configure({ threads: 2, memoryMegabytes: 256 });
  const document = (row: number) => ({ tokens: [`a${row % 50}`, `b${row % 50}`, `c${row % 50}`] });
  const corpus = trackHandle(
    await createCorpus(Array.from({ length: 100_000 }, (_, row) => document(row))),
  );
  const onProgress = vi.fn();
  const training = trackHandle(
    await startTraining(corpus, { topics: 128, maxPasses: 25, onProgress }),
  );
  await vi.waitFor(() => expect(onProgress).toHaveBeenCalled(), { interval: 1, timeout: 30_000 });
  let stopped = trackHandle(await training.stop());
  // Each stopped result takes a table of 51 MB when its documents are first read.
  const isRead = () =>
    stopped.documentTopics({ end: 1 }).then(
      () => true,
      (error: PolytopicError) => error.code,
    );
  let outcome;
  while ((outcome = await isRead()) === true) {
    void training.resume();
    stopped = trackHandle(await training.stop());
  }
  expect(outcome).toBe("out-of-memory");
  stopped.dispose();

  const analysis = trackHandle(await training.resume());
  expect(analysis.summary.training.passes).toBe(25);
  const { values } = await analysis.documentTopics({ end: 1 });
  expect(values.reduce((sum, share) => sum + share)).toBeCloseTo(1, 4);
}, 60_000);

test("configure refuses to change a setting until every handle is disposed", async () => {
  await configure({ threads: 2, memoryMegabytes: 4096 });
  const corpus = await createCorpus(TEXTS);
  await expect(configure({ threads: 1 })).rejects.toMatchObject({ code: "engine-in-use" });
  expect(await configure()).toMatchObject({ threads: 2 });
  expect(await corpus.vocabulary()).toHaveLength(6);
  const analysis = await train(corpus, { topics: 2 });
  const refined = await analysis.refine({ removeWords: ["oar"], addDocuments: TEXTS });
  await refined.export("documents-csv");
  [corpus, analysis, refined].forEach((handle) => handle.dispose());
  expect(await configure({ threads: 1 })).toMatchObject({ threads: 1 });
});

test("a call that has begun outlives the disposal of its corpus", async () => {
  const corpus = await createCorpus(TEXTS);
  const begun = corpus.vocabulary();
  corpus.dispose();
  expect(await begun).toHaveLength(6);
  await expect(corpus.vocabulary()).rejects.toMatchObject({ code: "disposed" });
});

test("a mistyped callback is named", async () => {
  const options = { topics: 2, onprogress: vi.fn() };
  await expect(train(await createCorpus(TEXTS), options)).rejects.toMatchObject({
    code: "invalid-option",
    message: expect.stringContaining("`onprogress`"),
  });
});

test("Node waits for the work, prints nothing of its own, and exits by itself", () => {
  const script = `
    import { createCorpus } from "polytopic";
    console.log((await createCorpus(${JSON.stringify(TEXTS)})).summary.words);`;
  const options = { encoding: "utf8", timeout: 60_000, env: { NO_COLOR: "1" } } as const;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options)).toBe(
    "6\n",
  );
});
