import fs from "node:fs";
import { createCorpus, loadModel, tokenize, train, type CorpusOptions } from "polytopic";
import { expect, test } from "vitest";

const getKept = async (text: string, options: CorpusOptions = {}) =>
  (await createCorpus([text], options).then((corpus) => corpus.tokenize(text)))
    .filter(({ kept }) => kept)
    .map(({ word }) => word)
    .join("|");

test.each([
  ["The govern-\nment and par\u2010\r\n  liament", "government|parliament"],
  ["a well-\nknown evidence-\nbased Anglo-\nSaxon plan", "known|evidence|based|anglo|saxon|plan"],
  ["C++, (C#) and .NET in R&amp;D or ASP.NET at example.net", "c++|c#|.net|r&d|asp.net"],
  [
    "COVID\u201119 x-ray e-mail mid-80s once-a-day cats&dogs",
    "covid-19|x-ray|e-mail|mid|80s|day|cats|dogs",
  ],
  ["die Lehrer*innen, Ärzt:innen und wir Bürger/-innen", "lehrerinnen|ärztinnen|bürgerinnen"],
  [
    "학교가 학교에서는 책을 학생들이 고양이 고양이가 전문가 민주주의",
    "학교|학교|책|학생|고양이|고양이|전문가|민주주의",
  ],
  ["政 府 修 建 医 院 ， 保 护 环 境", "政府|修建|医院|保护|环境"],
  [
    "Nitrate rises in shallow wells after the autumn rains have come. © 2019 Sea Press.",
    "nitrate|rises|shallow|wells|autumn|rains|come",
  ],
])("%j", async (text, expected) => {
  expect(await getKept(text, { keepWords: ["come"], extraStopWords: ["well"] })).toBe(expected);
});

test("a joined word's offsets span its source", async () => {
  const text = "é govern-\nment Lehrer*innen";
  const tokens = await tokenize(text);
  expect(tokens.map(({ start, end }) => text.slice(start, end))).toEqual([
    "é",
    "govern-\nment",
    "Lehrer*innen",
  ]);
});

test("an emoji is kept only when asked for, in any skin tone", async () => {
  expect(await getKept("crust👍🏽 🍕 ❤️ 🇫🇷", { keepWords: ["👍", "❤"] })).toBe("crust|👍|❤");
});

test("Arabic kaf and yeh are folded in Persian only", async () => {
  expect(await getKept("كتاب ايران", { language: "fa" })).toBe("کتاب|ایران");
  expect(await getKept("كتاب", { language: "ar" })).toBe("كتاب");
});

test("stop words may be phrases, hyphenated, wildcards or one spaced list", async () => {
  const text = "top-up failed, top card transfer transferred, new york new fee";
  const entries = ["top-up", "transf*", " new york "];
  for (const options of [{ extraStopWords: entries }, { stopWords: entries }]) {
    expect(await getKept(text, options)).toBe("failed|top|card|new|fee");
    expect((await createCorpus([text], options)).settings.keepPhrases).toEqual([]);
  }
  expect(await getKept("card fee bank loan", { extraStopWords: ["card fee bank"] })).toBe("loan");
});

test("short answers in several languages lose their own stop words, in a saved model too", async () => {
  const answers = [
    [
      "the price",
      "a slow ferry",
      "staff were kind",
      "it is cold",
      "too far from town",
      "the men die young",
    ],
    ["el precio", "la comida", "los baños", "muy caro", "el viaje de la noche"],
    ["der Preis", "das Essen", "zu teuer", "die Kabine", "Bett und Dusche"],
  ].flat();
  const corpus = await createCorpus(answers);
  expect(corpus.summary.languages.toSorted()).toEqual(["de", "en", "es"]);
  const vocabulary = await corpus.vocabulary();
  expect(
    vocabulary.filter((word) => ["el", "la", "los", "der", "das", "und"].includes(word)),
  ).toEqual([]);
  const model = await loadModel(
    await (await train(corpus, { topics: 2 })).save({ keepRareWords: true }),
  );
  const getWords = async (text: string) => (await model.tokenTopics(text)).map(({ word }) => word);
  expect(await getWords("the men die young")).toEqual(["men", "die", "young"]);
  expect(await getWords("die Kabine")).toEqual(["kabine"]);
});

test("a model of the first release splits text as it did", async () => {
  const model = await loadModel(
    fs.readFileSync(new URL("fixtures/version-1.model", import.meta.url)),
  );
  const [first, second] = await model.vocabulary();
  const text = `x-${first} ${second}-\n${first}`;
  const getWords = async (source: typeof model) =>
    (await source.tokenTopics(text)).map(({ word }) => word);
  const expected = [first, second, first];
  expect(await getWords(model)).toEqual(expected);
  expect(await getWords(await loadModel(await model.save()))).toEqual(expected);
});
