import { type Analysis, createCorpus, loadAnalysis, loadModel, train } from "polytopic";
import { beforeAll, describe, expect, test } from "vitest";
import { alignedThemes, TEXTS, themedText, themes } from "./themes.js";

let analysis: Analysis;
beforeAll(async () => void (analysis = await themes()));

const sum = (values: Float32Array) => values.reduce((total, value) => total + value, 0);
const refusal = (code: string, cause: RegExp) => ({
  name: "PolytopicError",
  code,
  message: expect.stringMatching(cause) as string,
});

describe("topics", () => {
  test("list the same probabilities as the matrix, and mark their seeds", async () => {
    const [topics, words] = [await analysis.topics({ words: 5 }), await analysis.vocabulary()];
    const { values, rows, columns } = await analysis.topicWords();
    expect([rows, columns]).toEqual([3, 15]);
    topics.forEach((topic, row) => {
      expect(sum(values.subarray(row * columns, (row + 1) * columns))).toBeCloseTo(1, 5);
      for (const { word, probability } of topic.words) {
        expect(probability).toBe(values[row * columns + words.indexOf(word)]);
      }
    });
    expect(
      topics.map(({ words }) => words.filter(({ seed }) => seed).map(({ word }) => word)),
    ).toEqual([["oar"], ["rye"], ["oboe"]]);
  });

  test("take a label, and give it up again", async () => {
    const model = await loadModel(await analysis.save());
    await model.setLabel(1, "__proto__");
    await model.setLabel(2, null);
    expect((await model.topics()).map(({ label }) => label)).toEqual([
      "boats",
      "__proto__",
      "Topic 3",
    ]);
  });

  test("refuse what they can't answer, with the cause", async () => {
    await expect(analysis.topics({ relevance: NaN })).rejects.toMatchObject(
      refusal("invalid-option", /relevance/),
    );
    await expect(analysis.topics({ word: 3 } as object)).rejects.toMatchObject(
      refusal("invalid-option", /`word`/),
    );
    await expect(analysis.setLabel(9, "x")).rejects.toMatchObject(
      refusal("invalid-option", /id 9/),
    );
    await expect(analysis.setLabel(0.5, "x")).rejects.toMatchObject(
      refusal("invalid-option", /`id`/),
    );
    await expect((await alignedThemes()).topicWords()).rejects.toMatchObject(
      refusal("invalid-option", /en, fr/),
    );
  });
});

describe("new documents", () => {
  test("get the same row twice, alone or in a batch", async () => {
    const alone = await analysis.infer(["oar sail rye"]);
    expect((await analysis.infer(["oar sail rye"])).values).toEqual(alone.values);
    expect((await analysis.infer([...TEXTS, "oar sail rye"])).values.slice(-3)).toEqual(
      alone.values,
    );
  });

  test("have their unknown words skipped and counted", async () => {
    const result = await analysis.infer(["oar zebra sail zebra", "oar sail", "quartz"]);
    expect(result).toMatchObject({ rows: 3, columns: 3, empty: [2], unknownWords: 3 });
    expect([...result.unknownWordsByDocument]).toEqual([2, 0, 1]);
    expect(result.values.slice(0, 3)).toEqual(result.values.slice(3, 6));
  });

  test("may be none", async () => {
    expect(await analysis.infer([])).toMatchObject({ rows: 0, columns: 3, unknownWords: 0 });
  });

  test("need only one side for an aligned model", async () => {
    const { values } = await (
      await alignedThemes()
    ).infer([{ text: "seigle orge blé", language: "fr" }]);
    expect(values[1]).toBeGreaterThan(0.8);
  });

  test("have a perplexity on one scale, whether five or five thousand", async () => {
    for (const length of [5, 5000]) {
      const { perplexity } = await analysis.heldOut(
        Array.from({ length }, (_, row) => themedText(row)),
      );
      // Each theme has five words, which are about equally likely.
      expect(perplexity).toBeGreaterThan(4);
      expect(perplexity).toBeLessThan(6.5);
    }
    await expect(analysis.heldOut(["quartz"])).rejects.toMatchObject(
      refusal("empty-corpus", /two words/),
    );
  });

  test("have a topic for each known word, at its place in the text", async () => {
    const text = "😀 The OAR and the zebra; rye!";
    const tokens = await analysis.tokenTopics(text);
    expect(tokens.map(({ start, end, topic }) => [text.slice(start, end), topic])).toEqual([
      ["OAR", 0],
      ["rye", 1],
    ]);
    expect(await analysis.tokenTopics("")).toEqual([]);
  });
});

describe("a saved model", () => {
  test.each([
    ["plain", () => themes(), "oar sail rye harp"],
    ["aligned", alignedThemes, { text: { en: "oar rye", fr: "lyre" } }],
  ])("infers the same bytes as the original: %s", async (_, make, document) => {
    const original = await make();
    const loaded = await loadModel(new Blob([await original.save()]));
    expect(await loaded.infer([document])).toEqual(await original.infer([document]));
    expect(await loaded.topics()).toEqual(await original.topics());
    expect(loaded.summary).toEqual(original.summary);
  });

  test("is refused with the cause when cut, altered, newer or something else", async () => {
    const file = await analysis.save();
    const changed = (index: number) =>
      file.map((byte, position) => (position === index ? byte + 1 : byte));
    await expect(loadModel(file.slice(0, -1))).rejects.toMatchObject(
      refusal("truncated-model", /cut short/),
    );
    await expect(loadModel(changed(100))).rejects.toMatchObject(
      refusal("damaged-model", /checksum/),
    );
    await expect(loadModel(changed(16))).rejects.toMatchObject(refusal("newer-model", /newer/));
    await expect(loadModel(await analysis.saveAnalysis())).rejects.toMatchObject(
      refusal("not-a-model", /not a/),
    );
    await expect(loadModel("model.bin" as never)).rejects.toMatchObject(
      refusal("invalid-input", /Uint8Array/),
    );
  });

  test("holds no text, and no trace of the words that were left out", async () => {
    const documents = [
      ...TEXTS,
      { id: "secret-id", text: "oar of Jane Quixote, and sail quixote" },
    ];
    const corpus = await createCorpus(documents, {
      keepPhrases: ["jane quixote"],
      keepWords: ["Quixote"],
    });
    const named = await train(corpus, { topics: 3 });
    expect((await named.rarestWords({ count: 2 })).map(({ word }) => word).sort()).toEqual([
      "jane quixote",
      "quixote",
    ]);
    expect(new TextDecoder().decode(await named.save())).not.toMatch(/secret-id|oar of/);

    const file = await named.save({ withoutWords: ["quixote"] });
    expect(new TextDecoder().decode(file)).not.toMatch(/quixote/i);
    const { values, columns } = await (await loadModel(file)).topicWords();
    expect(columns).toBe(named.summary.words - 2);
    expect(sum(values)).toBeCloseTo(3, 5);
  });
});

test("a saved analysis opens with its documents and its corpus", async () => {
  const loaded = await loadAnalysis(await analysis.saveAnalysis());
  expect(await loaded.documentTopics()).toEqual(await analysis.documentTopics());
  expect(await loaded.diagnostics()).toEqual(await analysis.diagnostics());
  expect((await loaded.corpus()).summary).toMatchObject({ documents: 60, tokens: 720 });
});

test("a disposed model rejects", async () => {
  const model = await loadModel(await analysis.save());
  model.dispose();
  for (const call of [model.topics(), model.infer(["oar"]), model.save()]) {
    await expect(call).rejects.toMatchObject({ code: "disposed" });
  }
});
