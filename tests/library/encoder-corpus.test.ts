// Embeddings on their way into corpora, models, queries and recipes.
import {
  createCorpus,
  loadAnalysis,
  loadEncoder,
  loadModel,
  readCorpus,
  replayRecipe,
  train,
} from "polytopic";
import { describe, expect, test } from "vitest";
import { getRow } from "../support/embeddings.js";
import { createModelFiles, HIDDEN_SIZE, SYNONYMS, toFileObjects } from "../support/tiny-model.js";
import { TEXTS, themedText } from "./themes.js";

const encoder = await loadEncoder({ directory: toFileObjects() });
const otherEncoder = await loadEncoder({ directory: toFileObjects(createModelFiles({ seed: 2 })) });
const corpus = await createCorpus(TEXTS, { encoder, phrases: false });
const analysis = await train(corpus, { topics: 3 });

async function attachEmbeddings(texts: string[]) {
  const embeddings = await encoder.encodeTexts(texts);
  return texts.map((text, row) => ({ text, embedding: getRow(embeddings, row) }));
}

const listTopTopics = (matrix) =>
  Array.from({ length: matrix.rows }, (_, row) => getRow(matrix, row)).map((row) =>
    row.indexOf(Math.max(...row)),
  );

describe("a corpus", () => {
  test("records its encoder and sample, and reports the encoding", async () => {
    const embeddings = { columns: HIDDEN_SIZE, encoder: encoder.summary.name, predictedRows: 0 };
    expect(corpus.summary.embeddings).toEqual(embeddings);
    const reports = [];
    const sampled = await readCorpus(new File([`text\n${TEXTS.join("\n")}`], "texts.csv"), {
      encoder: otherEncoder,
      encoderSampleSize: 6,
      onProgress: (report) => reports.push(report),
    });
    const { predicted } = await otherEncoder.encodeTexts(TEXTS, { sampleSize: 6 });
    expect(sampled.summary.embeddings.predictedRows).toBe(predicted.filter(Boolean).length);
    expect(reports.at(-1).encoding).toEqual({ encodedTokens: 6 * 14, totalTokens: 6 * 14 });
  });

  test("gives the same topics with embeddings from the documents, the encoder or both", async () => {
    const documents = await attachEmbeddings(TEXTS);
    const mixed = documents.map((document, row) => (row % 2 ? document : document.text));
    const tokens = TEXTS.map((text) => ({ tokens: text.split(" ") }));
    for (const [input, options] of [
      [documents, {}],
      [mixed, { encoder }],
      [tokens, { encoder }],
    ]) {
      const other = await train(await createCorpus(input, { phrases: false, ...options }), {
        topics: 3,
      });
      expect(await other.documentTopics()).toEqual(await analysis.documentTopics());
    }
  });

  test("has one embedding for an aligned document, as an object or as rows", async () => {
    const objects = TEXTS.map((en, row) => ({
      text: { en, fr: row % 4 ? themedText(row, "fr") : " " },
    }));
    const rows = objects.flatMap(({ text }, id) =>
      Object.entries(text).map(([language, text]) => ({ id, language, text })),
    );
    const [first, second] = await Promise.all(
      [objects, rows].map(async (input) =>
        (
          await train(await createCorpus(input, { encoder, aligned: true }), { topics: 3 })
        ).documentTopics(),
      ),
    );
    expect(first.rows).toBe(TEXTS.length);
    expect(second).toEqual(first);
  });

  test.each([
    [[{ text: "oar", embedding: [1, 2] }, "rye"], {}, /document 2 has no `embedding`/],
    [
      [
        { text: "oar", embedding: [1, 2] },
        { text: "rye", embedding: [1] },
      ],
      {},
      /document 2 .* 1 numbers; expected 2/,
    ],
    [[{ text: "oar", embedding: [1, NaN] }], {}, /document 1 .* finite numbers/],
    [[{ text: "oar", embedding: "1,2" }], {}, /document 1 .* finite numbers/],
    [[{ text: "oar", embedding: [1, 2] }], { encoder }, /expected 32/],
    [TEXTS, { encoder: "english" }, /`encoder`.*loadEncoder/],
    [TEXTS, { encoderSampleSize: 10 }, /needs `encoder`/],
    [TEXTS, { encoder, encoderSampleSize: 0 }, /`encoderSampleSize`/],
  ])("rejects bad embeddings or options (%#)", async (documents, options, message) => {
    await expect(createCorpus(documents, options)).rejects.toThrow(message);
  });
});

test("a recipe notices when the documents' own embeddings differ", async () => {
  const documents = await attachEmbeddings(TEXTS);
  const original = await train(await createCorpus(documents), { topics: 3 });
  const recipe = await original.getRecipe();
  expect(await (await replayRecipe(recipe, documents)).save()).toEqual(await original.save());
  for (const changed of [TEXTS, documents.with(5, { ...documents[6], text: TEXTS[5] })])
    await expect(replayRecipe(recipe, changed)).rejects.toThrow(
      /same texts, but not the same embeddings/,
    );
});

describe("new documents", () => {
  // Their only known words are of the next theme.
  const texts = SYNONYMS.map(
    (word, theme) => `${`${word} `.repeat(15)}${themedText(theme + 1).split(" ")[0]}`,
  );

  test("are placed by their embeddings, alone as in a batch", async () => {
    const batch = await analysis.infer(texts);
    expect(listTopTopics(batch)).toEqual(
      listTopTopics(await analysis.documentTopics()).slice(0, 3),
    );
    expect(getRow(await analysis.infer([texts[1]]), 0)).toEqual(getRow(batch, 1));
    expect((await analysis.infer([])).rows).toBe(0);
  });

  test("need the model's encoder, or embeddings of their own, after loading", async () => {
    const [bytes, expected] = [await analysis.save(), await analysis.infer(texts)];
    expect(await (await loadModel(bytes, { encoder })).infer(texts)).toEqual(expected);
    const withoutEncoder = await loadModel(bytes);
    expect(await withoutEncoder.infer(await attachEmbeddings(texts))).toEqual(expected);
    const message = expect.stringContaining(encoder.summary.name);
    await expect(withoutEncoder.infer(texts)).rejects.toMatchObject({
      code: "encoder-required",
      message,
    });
    await expect(loadModel(bytes, { encoder: otherEncoder })).rejects.toMatchObject({
      code: "encoder-mismatch",
      message,
    });
    expect(() => withoutEncoder.setEncoder(otherEncoder)).toThrow(encoder.summary.name);
    withoutEncoder.setEncoder(encoder);
    expect(await withoutEncoder.infer(texts)).toEqual(expected);
  });

  test("a search uses the encoder if there is one, and else the words", async () => {
    const bytes = await analysis.saveAnalysis();
    const findThemes = async (source, query) =>
      (await source.search(query, { count: 3 })).hits.map(({ document }) => document % 3);
    expect(await findThemes(await loadAnalysis(bytes, { encoder }), SYNONYMS[1])).toEqual([
      1, 1, 1,
    ]);
    expect(await findThemes(await loadAnalysis(bytes), "oboe")).toEqual([2, 2, 2]);
  });

  test("are added with their embeddings, and a recipe repeats it all", async () => {
    const sampled = await createCorpus(TEXTS, { encoder, encoderSampleSize: 9, phrases: false });
    const refined = await (await train(sampled, { topics: 3 })).refine({ addDocuments: texts });
    expect(refined.encoder).toBe(encoder);
    const [recipe, documents] = [await refined.getRecipe(), [...TEXTS, ...texts]];
    expect(await (await replayRecipe(recipe, documents, { encoder })).save()).toEqual(
      await refined.save(),
    );
    await expect(replayRecipe(recipe, documents)).rejects.toMatchObject({
      code: "encoder-required",
    });
  });
});
