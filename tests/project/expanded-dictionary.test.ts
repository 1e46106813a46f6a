import { expect, test } from "vitest";
import {
  buildDictionary,
  decideWords,
  joinCategories,
  toSavedCategories,
} from "../../www/project/expanded-dictionary.js";
import { createRedactor } from "../../www/project/redaction.js";

const createCategory = (key, label, patterns) => ({ key, label, patterns, excludedMatches: {} });
const propose = (forms: string, score: number, language?: string) => ({
  word: forms.split(" ")[0],
  forms: forms.split(" "),
  language,
  score,
  stability: 1,
});

const CATEGORIES = [
  createCategory("a", "Care", { "": ["care*"] }),
  createCategory("b", "Harm", { "": ["kill*"] }),
];

function build(
  categories,
  words,
  { categoryKeys = ["a", "b"], languages = [], language = undefined } = {},
) {
  const seedCategories = ["Care", "Harm"].map((label, topic) => ({
    label,
    topic,
    supported: true,
  }));
  const entry = { operations: [{ type: "train", categoryKeys }], expansion: { starts: 5, words } };
  return buildDictionary({ categories, entry, summary: { seedCategories, languages } }, language);
}

test("a category finds its words after it was renamed or moved, or else by its label", () => {
  const words = [[propose("nurse", 0.9)], [propose("wound", 0.8)]];
  const edited = [
    createCategory("c", "New", { "": ["x"] }),
    { ...CATEGORIES[1], label: "Hurt" },
    { ...CATEGORIES[0], key: "d" },
  ];
  expect(
    build(edited, words).map(({ name, members, words }) => [
      name,
      members[0].status,
      words[0]?.word,
    ]),
  ).toEqual([
    ["New", "untrained", undefined],
    ["Hurt", "supported", "wound"],
    ["Care", "supported", "nurse"],
  ]);
});

test("a decision follows a stemmed word into another form, and saves every form", () => {
  const [care] = build(CATEGORIES, [[propose("nurse nursing", 0.9)], []]);
  const decided = decideWords(CATEGORIES, care, care.words, true);
  const later = build(decided, [[propose("nursing nurse nurses", 0.5)], []]);
  expect(later[0].words).toMatchObject([{ word: "nursing", isAccepted: true }]);
  expect(toSavedCategories(later, String)[0].words).toEqual([
    "care*",
    "nursing",
    "nurse",
    "nurses",
  ]);
  expect(toSavedCategories(later, createRedactor(["nurses"]))[0].words).toEqual(["care*"]);
});

test("joined categories list a word once, and each takes back its own decisions", () => {
  const words = [[propose("wound", 0.4), propose("nurse", 0.3)], [propose("wound", 0.8)]];
  const joined = joinCategories(CATEGORIES, build(CATEGORIES, words), "Both");
  const [both, ...others] = build(joined, words);
  expect([both.name, both.patterns, others]).toEqual(["Both", ["care*", "kill*"], []]);
  expect(both.words.map(({ score }) => score)).toEqual([0.8, 0.3]);
  const separated = joinCategories(decideWords(joined, both, both.words, true), [both], undefined);
  expect(toSavedCategories(build(separated, [[], []]), String)).toEqual([
    { label: "Care", words: ["care*", "wound", "nurse"] },
    { label: "Harm", words: ["kill*", "wound"] },
  ]);
});

test("a word is decided in each language separately", () => {
  const words = [[propose("pain", 0.9, "en"), propose("pain", 0.2, "fr")], []];
  const buildIn = (categories, language) =>
    build(categories, words, { languages: ["en", "fr"], language });
  const [care] = buildIn(CATEGORIES, "en");
  const decided = decideWords(CATEGORIES, care, care.words, true);
  expect(
    ["en", "fr"].map((language) => toSavedCategories(buildIn(decided, language), String)[0].words),
  ).toEqual([["care*", "pain"], []]);
});

test("a word that few starts learned ranks below a less particular one", () => {
  const [care] = build(CATEGORIES, [
    [{ ...propose("fluke", 0.6), stability: 0.4 }, propose("nurse", 0.5)],
    [],
  ]);
  expect(care.words.map(({ word }) => word)).toEqual(["nurse", "fluke"]);
});
