import {
  auditSeeds,
  createCorpus,
  knownLanguages,
  stopWords,
  tokenize,
  train,
  type CorpusProgress,
  type Documents,
} from "polytopic";
import { expect, test } from "vitest";

test("takes text and tokens together, and keeps each row's id and metadata", async () => {
  const corpus = await createCorpus([
    "The Oars",
    { id: "a", text: "das Segel", language: "de", meta: { year: 1990 } },
    { id: 7, tokens: ["as", "Given", "two words", "😀"] },
  ]);
  expect((await corpus.vocabulary()).sort()).toEqual([
    "Given",
    "as",
    "oars",
    "segel",
    "two words",
    "😀",
  ]);
  expect(corpus.ids).toEqual([undefined, "a", 7]);
  expect(corpus.meta[1]).toEqual({ year: 1990 });
  expect(corpus.summary).toMatchObject({ documents: 3, tokens: 6, aligned: false });
});

test("a document of stop words keeps its row and its id through training", async () => {
  const texts = ["oar sail keel", "the of and", "rye oat barley"];
  const corpus = await createCorpus(texts.map((text, row) => ({ id: `d${row}`, text })));
  expect(corpus.summary).toMatchObject({ documents: 3, emptyDocuments: 1 });
  const analysis = await train(corpus, { topics: 2 });
  const { rows, empty } = await analysis.documentTopics();
  expect([rows, [...empty], analysis.ids]).toEqual([3, [1], ["d0", "d1", "d2"]]);
});

test("names of object properties are ordinary words", async () => {
  const words = ["__proto__", "constructor"];
  const numbers = ["1", "01", "1.0", "4294967295", "1"];
  expect((await createCorpus([{ tokens: numbers }])).summary).toMatchObject({
    words: 4,
    tokens: 5,
  });
  expect(await (await createCorpus([{ tokens: words }])).vocabulary()).toEqual(words);
  expect(await (await createCorpus([words.join(" ")])).vocabulary()).toEqual(words);
});

test("streams many batches from an async iterable, with progress", async () => {
  async function* documents() {
    for (let row = 0; row < 20_000; row++)
      yield await Promise.resolve({ tokens: [`w${row}`, "all"] });
  }
  const seen: CorpusProgress[] = [];
  const corpus = await createCorpus(documents(), { onProgress: (progress) => seen.push(progress) });
  const { words, counts } = await corpus.wordCounts();
  expect([words.length, words[0], counts[0], words.includes("w19999")]).toEqual([
    20_001,
    "all",
    20_000,
    true,
  ]);
  expect(seen.length).toBeGreaterThan(1);
  expect(seen.at(-1)?.documents).toBe(20_000);
});

test("aborting rejects even while the iterator waits", async () => {
  const controller = new AbortController();
  async function* stalled() {
    yield "oar";
    controller.abort("enough");
    await new Promise(() => {});
  }
  await expect(createCorpus(stalled(), { signal: controller.signal })).rejects.toBe("enough");
});

test("tuples have a vocabulary for each language, and may be joined by id", async () => {
  const tuples = await createCorpus([
    { text: { de: "Katze", en: "cat" } },
    { text: "Hund", language: "de" },
    { tokens: {} },
  ]);
  const joined = await createCorpus(
    [
      { id: 1, text: "cat", language: "en" },
      { id: 2, text: "Hund", language: "de" },
      { id: 1, text: "Katze", language: "de" },
      { id: 3, text: "" },
    ],
    { aligned: true },
  );
  expect(joined.summary).toEqual(tuples.summary);
  expect(joined.summary).toMatchObject({
    documents: 3,
    emptyDocuments: 1,
    languages: ["de", "en"],
  });
  expect([await joined.vocabulary("de"), joined.ids]).toEqual([
    ["hund", "katze"],
    [1, 2, 3],
  ]);
});

const twice = { id: "x", text: "cat", language: "en" };

test.each<[unknown, object, string, string]>([
  [[], {}, "empty-corpus", "no documents"],
  [["the of and"], {}, "empty-corpus", "only stop words"],
  [["cat"], { minDocuments: 2 }, "empty-corpus", "no word occurs in 2 documents"],
  [["cat"], { minDocuments: NaN }, "invalid-option", "minDocuments"],
  [["cat"], { maxDocumentShare: NaN }, "invalid-option", "maxDocumentShare"],
  [["cat"], { minDocs: 2 }, "invalid-option", "minDocs"],
  [["cat"], { onProgres() {} }, "invalid-option", "onProgres"],
  [["cat"], { stopWords: "en" }, "invalid-option", "stopWords"],
  ["cat", {}, "invalid-input", "pass [text]"],
  [["cat", { body: "dog" }], {}, "invalid-input", "document 2 must be"],
  [[{ tokens: ["cat", 3] }], {}, "invalid-input", "document 1 has `tokens`"],
  [[{ text: { en: "cat" } }, "dog"], {}, "invalid-input", "document 2 has no language"],
  [
    [twice, twice],
    { aligned: true },
    "invalid-input",
    'document 2 gives the id "x" the language "en" twice',
  ],
])("refuses %j with %o", async (documents, options, code, cause) => {
  await expect(createCorpus(documents as Documents, options)).rejects.toMatchObject({
    name: "PolytopicError",
    code,
    message: expect.stringContaining(cause),
  });
});

test("tokenize gives folded words with UTF-16 offsets", async () => {
  expect(await tokenize("😀 IŞIK ve İzmir", { language: "tr" })).toEqual([
    { word: "ışık", start: 3, end: 7, kept: true },
    { word: "ve", start: 8, end: 10, kept: false },
    { word: "izmir", start: 11, end: 16, kept: true },
  ]);
});

test("fetches the dictionaries that Japanese and Thai need", async () => {
  const corpus = await createCorpus(["農家は田んぼで米を育てる"]);
  expect((await corpus.vocabulary()).sort()).toEqual(["田んぼ", "米", "育てる", "農家"]);
  expect((await tokenize("แมวและสุนัข")).map(({ word }) => word)).toEqual(["แมว", "และ", "สุนัข"]);
});

test("a stop list can be edited", async () => {
  expect((await knownLanguages()).length).toBeGreaterThan(30);
  const en = [...(await stopWords("en")).filter((word) => word !== "not"), "cat"];
  expect(
    await (await createCorpus(["the cat is not dull"], { stopWords: { en } })).vocabulary(),
  ).toEqual(["dull", "not"]);
});

test("refining gives new corpora and leaves the old one, until it is disposed", async () => {
  const old = await createCorpus([{ id: "a", text: "oar sail sailor" }]);
  const refined = await (
    await old.withoutWords(["sail*"])
  ).withDocuments([{ id: "b", text: "mast sail" }]);
  expect([await refined.vocabulary(), refined.ids]).toEqual([
    ["oar", "mast"],
    ["a", "b"],
  ]);
  expect(await old.vocabulary()).toHaveLength(3);
  old.dispose();
  await expect(old.vocabulary()).rejects.toMatchObject({ code: "disposed" });
});

test("a seed matches the phrases that contain it, unless the word or the phrase is excluded", async () => {
  const keepPhrases = ["racial harmony", "bodily harm"];
  const corpus = await createCorpus(["harm, harmony, racial harmony, bodily harm"], {
    keepPhrases,
  });
  const listSeeds = async (words: string[], exclude: string[]) => {
    const [audit] = await auditSeeds(corpus, [{ words, exclude }]);
    const matches = audit?.patterns.flatMap(({ matches }) => matches) ?? [];
    return matches.flatMap(({ word, excluded }) => (excluded ? [] : word)).sort();
  };
  expect(await listSeeds(["harm"], [])).toEqual(["bodily harm", "harm"]);
  expect(await listSeeds(["harm"], ["bodily harm"])).toEqual(["harm"]);
  expect(await listSeeds(["harm*"], ["harmony"])).toEqual(["bodily harm", "harm"]);
  expect(await listSeeds(["harm", "bodily harm"], ["harm"])).toEqual(["bodily harm"]);
});

test("detects a very short text by its script, so that pruning leaves its words", async () => {
  const english = Array<string>(300).fill("The delivery was late and the box was damaged");
  const others = { ru: "Доставка очень долгая сегодня", ar: "توصيل بطيء", el: "Αργή", ko: "배송" };
  const corpus = await createCorpus([...english, ...Object.values(others), "12345 ok"]);
  expect(corpus.summary.languages.toSorted()).toEqual(["ar", "el", "en", "ko", "ru"]);
  expect(await corpus.vocabulary()).toEqual(expect.arrayContaining(["доставка", "توصيل", "αργή"]));

  const russian = Array<string>(300).fill("Доставка была долгой и коробка была мятой");
  const mixed = await createCorpus([...russian, "Late delivery", "Купил iPhone Pro и Watch"]);
  expect(mixed.summary.byLanguage.map(({ documents }) => documents)).toEqual([301, 1]);
});
