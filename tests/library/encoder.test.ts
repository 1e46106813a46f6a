import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { configure, createCorpus, loadEncoder } from "polytopic";
import { afterAll, describe, expect, test } from "vitest";
import { computeCosine, getRow } from "../support/embeddings.js";
import { startHost } from "../support/host.js";
import {
  CONFIG,
  createModelFiles,
  HIDDEN_SIZE,
  MAX_TOKENS,
  toFileObjects,
  writeModelDirectory,
} from "../support/tiny-model.js";
import { THEMES } from "./themes.js";

const loadTinyModel = (changes = {}) =>
  loadEncoder({ directory: toFileObjects({ ...createModelFiles(), ...changes }) });

/** Texts of 3 to 16 words of one theme each, nearly all distinct. */
function generateTexts(count: number): string[] {
  let state = 7;
  const drawBelow = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  return Array.from({ length: count }, (_, row) => {
    const words = THEMES.en[row % 3].split(" ");
    return Array.from({ length: 3 + drawBelow(14) }, () => words[drawBelow(5)]).join(" ");
  });
}

async function countEncodedTokens(encoder, texts: string[], options = {}): Promise<number> {
  const reports = [];
  await encoder.encodeTexts(texts, { ...options, onProgress: (report) => reports.push(report) });
  expect(reports[0].encodedTokens).toBe(0);
  expect(reports.at(-1).encodedTokens).toBe(reports[0].totalTokens);
  return reports[0].totalTokens;
}

const directory = await writeModelDirectory();
afterAll(() => fs.rmSync(directory, { recursive: true }));

describe("encodeTexts", () => {
  test("gives a row of length 1 for each text, empty ones included", async () => {
    const encoder = await loadTinyModel();
    const embeddings = await encoder.encodeTexts(["oar sail", "", "\ud800 ?"]);
    expect(embeddings).toMatchObject({
      rows: 3,
      columns: HIDDEN_SIZE,
      predicted: new Uint8Array(3),
    });
    for (const row of [0, 1, 2]) expect(Math.hypot(...getRow(embeddings, row))).toBeCloseTo(1, 5);
    expect((await encoder.encodeTexts([])).values).toHaveLength(0);
  });

  test("a row depends on neither the batch nor the thread count", async () => {
    const texts = generateTexts(200);
    await configure({ threads: 3, warmUp: false });
    const batch = await (await loadTinyModel()).encodeTexts(texts);
    await configure({ threads: 1, warmUp: false });
    const encoder = await loadTinyModel();
    for (const [row, text] of texts.entries())
      expect(getRow(await encoder.encodeTexts([text]), 0)).toEqual(getRow(batch, row));
    await configure({ threads: 2, warmUp: false });
  });

  test("encodes a text once, within a call and across calls", async () => {
    const encoder = await loadTinyModel();
    expect(await countEncodedTokens(encoder, ["oar sail", "rye", "oar sail", "OAR  sail"])).toBe(
      4 + 3,
    );
    expect(await countEncodedTokens(encoder, ["rye", "oat"])).toBe(3);
  });

  test("a saved cache spares another encoder of the same model the work", async () => {
    const [first, second] = [await loadTinyModel(), await loadTinyModel()];
    const texts = ["oar sail", "rye", "oboe harp flute"];
    const expected = await first.encodeTexts(texts);
    await second.loadCache(await first.saveCache(["rye", "oat"]));
    expect(await countEncodedTokens(second, ["rye", "oar sail"])).toBe(4);
    const bytes = await first.saveCache();
    await second.loadCache(bytes);
    expect(await countEncodedTokens(second, texts)).toBe(0);
    expect(await second.encodeTexts(texts)).toEqual(expected);

    await expect(second.loadCache(bytes.subarray(0, -1))).rejects.toMatchObject({
      code: "encoder-damaged",
    });
    const other = await loadTinyModel(createModelFiles({ seed: 2 }));
    await expect(other.loadCache(bytes)).rejects.toMatchObject({ code: "encoder-mismatch" });
  });

  test("reads the first maxTokens tokens, however far apart they are", async () => {
    const encoder = await loadTinyModel();
    const words = Array.from({ length: 40 }, (_, index) => (index % 3 ? "oar" : "rye"));
    const truncated = words.slice(0, MAX_TOKENS - 2);
    const texts = [
      truncated.join(" "),
      words.join(" ".repeat(500)),
      truncated.slice(0, -1).join(" "),
    ];
    const embeddings = await encoder.encodeTexts(texts);
    expect(getRow(embeddings, 1)).toEqual(getRow(embeddings, 0));
    expect(getRow(embeddings, 2)).not.toEqual(getRow(embeddings, 0));
  });

  test("aborting stops the work and keeps what was encoded", async () => {
    const [encoder, texts, controller] = [
      await loadTinyModel(),
      generateTexts(30_000),
      new AbortController(),
    ];
    let totalTokens = 0;
    const onProgress = (progress) => {
      totalTokens = progress.totalTokens;
      if (progress.encodedTokens > 0) controller.abort("stopped");
    };
    await expect(
      encoder.encodeTexts(texts, { signal: controller.signal, onProgress }),
    ).rejects.toBe("stopped");
    const remainingTokens = await countEncodedTokens(encoder, texts);
    expect(remainingTokens).toBeGreaterThan(0);
    expect(remainingTokens).toBeLessThan(totalTokens);
  });

  test("dispose rejects running and later calls", async () => {
    const encoder = await loadTinyModel();
    const running = encoder.encodeTexts(["oar"]);
    encoder.dispose();
    await expect(running).rejects.toMatchObject({ code: "disposed" });
    await expect(encoder.encodeTexts(["oar"])).rejects.toMatchObject({ code: "disposed" });
  });

  test.each([
    ["one text", {}, /pass \[text\]/],
    [["oar", null], {}, /text 2 is not a string/],
    [["oar"], { sampleSize: 0.25 }, /`sampleSize`.*0\.25/],
    [["oar"], { sample: 5 }, /unknown option `sample`/],
  ])("rejects %j with %j", async (texts, options, message) => {
    await expect((await loadTinyModel()).encodeTexts(texts, options)).rejects.toThrow(message);
  });
});

describe("a sample", () => {
  const texts = generateTexts(600);

  test("predicts the other rows, at length 1", async () => {
    const encoder = await loadTinyModel();
    const sampled = await encoder.encodeTexts(texts, { sampleSize: 150 });
    const full = await encoder.encodeTexts(texts);
    expect(new Set(texts.filter((_, row) => !sampled.predicted[row])).size).toBe(150);
    texts.forEach((_, row) => {
      const [actual, expected] = [getRow(sampled, row), getRow(full, row)];
      if (!sampled.predicted[row]) expect(actual).toEqual(expected);
      const otherTheme = getRow(full, (row + 1) % texts.length);
      expect(computeCosine(actual, expected)).toBeGreaterThan(
        computeCosine(actual, otherTheme) + 0.2,
      );
      expect(Math.hypot(...actual)).toBeCloseTo(1, 5);
    });
  });

  test("depends on neither row order, copies, threads nor earlier calls", async () => {
    const expected = await (await loadTinyModel()).encodeTexts(texts, { sampleSize: 100 });
    await configure({ threads: 1, warmUp: false });
    const encoder = await loadTinyModel();
    await encoder.encodeTexts(texts.slice(0, 300));
    const actual = await encoder.encodeTexts([...texts.toReversed(), ...texts.slice(0, 50)], {
      sampleSize: 100,
    });
    expect(actual.predicted.slice(0, 600).reverse()).toEqual(expected.predicted);
    texts.forEach((_, row) => expect(getRow(actual, 599 - row)).toEqual(getRow(expected, row)));
    await configure({ threads: 2, warmUp: false });
  });

  test("is part of every larger one", async () => {
    const [first, second] = [await loadTinyModel(), await loadTinyModel()];
    const small = await countEncodedTokens(first, texts, { sampleSize: 50 });
    const rest = await countEncodedTokens(first, texts, { sampleSize: 200 });
    expect(small + rest).toBe(await countEncodedTokens(second, texts, { sampleSize: 200 }));
  });

  test('"auto" is all of a small corpus, and 524,288 tokens of a large one', async () => {
    const encoder = await loadTinyModel();
    expect((await encoder.encodeTexts(texts, { sampleSize: "auto" })).predicted).not.toContain(1);
    const tokenCount = await countEncodedTokens(await loadTinyModel(), generateTexts(60_000), {
      sampleSize: "auto",
    });
    expect(tokenCount).toBeLessThanOrEqual(2 ** 19);
    expect(tokenCount).toBeGreaterThan(2 ** 19 - MAX_TOKENS);
  });
});

describe("loadEncoder", () => {
  test("reads one model from a path, a file URL, a server and File objects", async () => {
    const host = await startHost({ folder: directory, under: "/model/" });
    const nested = toFileObjects().map((file) => new File([file], `models/tiny/${file.name}`));
    const { summary } = await loadTinyModel();
    expect(summary).toEqual({
      name: expect.stringMatching(/^custom-[0-9a-f]{8}$/),
      columns: HIDDEN_SIZE,
      maxTokens: MAX_TOKENS,
    });
    for (const source of [directory, pathToFileURL(directory), `${host.origin}/model`, nested])
      expect((await loadEncoder({ directory: source })).summary).toEqual(summary);
    await host.close();
    expect((await loadTinyModel(createModelFiles({ seed: 2 }))).summary.name).not.toBe(
      summary.name,
    );
  });

  test("reads 16-bit weights, and first-token pooling", async () => {
    const encode = async (changes) =>
      getRow(await (await loadTinyModel(changes)).encodeTexts(["oar sail keel"]), 0);
    const expected = await encode({});
    expect(
      computeCosine(await encode(createModelFiles({ dtype: "BF16" })), expected),
    ).toBeGreaterThan(0.999);
    const firstToken = await encode({ "1_Pooling/config.json": { pooling_mode_cls_token: true } });
    expect(computeCosine(firstToken, expected)).toBeLessThan(0.9);
    expect(await encode({ "1_Pooling/config.json": { pooling_mode: "cls" } })).toEqual(firstToken);
  });

  const weights = createModelFiles()["model.safetensors"];
  const withNaN = Buffer.concat([weights.subarray(0, -4), Buffer.alloc(4, 0xff)]);
  test.each([
    ["model.safetensors", undefined, "encoder-unavailable", /has no model\.safetensors/],
    [
      "model.safetensors",
      weights.subarray(0, -100),
      "encoder-damaged",
      /model\.safetensors is truncated/,
    ],
    ["model.safetensors", withNaN, "encoder-damaged", /output\.dense\.bias is not finite/],
    ["tokenizer.json", '{"model": {', "encoder-damaged", /tokenizer\.json is truncated/],
    ["tokenizer.json", [], "encoder-unsupported", /tokenizer\.json/],
    ["config.json", { model_type: "mpnet" }, "encoder-unsupported", /model_type.*"mpnet"/],
    [
      "config.json",
      { ...CONFIG, num_hidden_layers: 2 },
      "encoder-unsupported",
      /no tensor encoder\.layer\.1/,
    ],
    ["config.json", { ...CONFIG, hidden_size: 64 }, "encoder-unsupported", /has the shape/],
    [
      "config.json",
      { ...CONFIG, num_attention_heads: 0 },
      "encoder-unsupported",
      /num_attention_heads = 0/,
    ],
    ["modules.json", [{ type: "models.Dense" }], "encoder-unsupported", /Dense/],
    [
      "1_Pooling/config.json",
      { pooling_mode_max_tokens: true },
      "encoder-unsupported",
      /max_tokens/,
    ],
    [
      "sentence_bert_config.json",
      { max_seq_length: 1 },
      "encoder-unsupported",
      /max_seq_length = 1/,
    ],
  ])("names the fault in %s (%#)", async (path, content, code, message) => {
    await expect(loadTinyModel({ [path]: content })).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("a failure leaves corpora intact", async () => {
    const corpus = await createCorpus(["oar sail", "oar sail"], { phrases: false });
    await expect(loadEncoder("english", { weightsDirectory: directory })).rejects.toMatchObject({
      code: "encoder-unavailable",
      message: expect.stringContaining("fetch-encoders.js"),
    });
    await expect(loadEncoder("french")).rejects.toThrow(/expected "english".*found "french"/);
    expect(await corpus.vocabulary()).toEqual(["oar", "sail"]);
    corpus.dispose();
  });

  test("can be aborted", async () => {
    const controller = new AbortController();
    const loading = loadEncoder({ directory }, { signal: controller.signal });
    controller.abort("stopped");
    await expect(loading).rejects.toBe("stopped");
  });
});
