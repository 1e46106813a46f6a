import fc from "fast-check";
import { readDictionary, writeDictionary } from "polytopic";
import { expect, test } from "vitest";

const readBack = (...args) => readDictionary(new File([writeDictionary(...args)], "words.dic"));

test("a pattern is written once, with the numbers of its categories", async () => {
  const file = writeDictionary([
    { label: "Harm", words: ["kill*", "War"] },
    { words: ["war", "civil\twar\n", " "] },
  ]);
  expect(await file.text()).toBe(
    "%\n1\tHarm\n2\tCategory 2\n%\nkill*\t1\nWar\t1\t2\ncivil war\t2\n",
  );
});

test("phrases, numbers and other scripts read back", async () => {
  const categories = [
    {
      label: "Care and harm",
      words: ["health care", "catch 22", "1984", "%", "#metoo", "(to) like"],
    },
    { label: "空", words: [] },
    { label: "42", words: ["医院", "مستشفى", "больниц*", "โรงพยาบาล", "می‌خواهم", "🙂"] },
  ];
  expect(await readBack(categories)).toEqual(categories);
});

test("any words read back in their categories", async () => {
  const text = fc
    .string({ unit: "grapheme", minLength: 1 })
    .filter((word) => /^[^\s"\p{Cc}]+$/u.test(word));
  const phrase = fc
    .array(text, { minLength: 1, maxLength: 3 })
    .map((words) => words.join(" ").toLowerCase());
  const category = fc.record({ label: phrase, words: fc.uniqueArray(phrase, { minLength: 1 }) });
  const sortWords = (categories) =>
    categories.map(({ label, words }) => ({ label, words: words.toSorted() }));
  const property = fc.asyncProperty(fc.array(category, { minLength: 1 }), async (categories) => {
    expect(sortWords(await readBack(categories))).toEqual(sortWords(categories));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("language chooses among lists by language", async () => {
  const categories = [{ label: "Sea", words: { en: ["sail"], fr: ["voile"] } }];
  expect((await readBack(categories))[0].words).toEqual(["sail", "voile"]);
  expect((await readBack(categories, { language: "fr" }))[0].words).toEqual(["voile"]);
});

test.each([
  ["sail", /as an array/],
  [[], /at least one word/],
  [[null], /categories\[0\].words/],
  [[{ words: "sail" }], /categories\[0\].words/],
  [[{ words: [{ word: "sail" }] }], /each of categories\[0\].words to be a string/],
])("%j is refused", (categories, message) => {
  expect(() => writeDictionary(categories)).toThrow(message);
});
