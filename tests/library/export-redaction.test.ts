import { type AnalysisExport, createCorpus, type ExportOptions, loadModel, train } from "polytopic";
import { describe, expect, test } from "vitest";
import { themedText } from "./themes.js";

// "zelinka" is in one document. The other names are frequent, alone and inside phrases.
const DOCUMENTS = Array.from({ length: 60 }, (_, row) => ({
  id: row === 5 ? "Novak-5.txt" : `d${row}`,
  text: [
    themedText(row),
    row === 7 ? "Zelinka Zelinka Zelinka" : "",
    ["Novak", "Doctor Novak", "Hastings", "Hasting Kowalski"][row % 4],
  ].join(". "),
}));

async function createAnalysis(stem: boolean) {
  const corpus = await createCorpus(DOCUMENTS, {
    stem,
    language: "en",
    minDocuments: 1,
    phrases: false,
    keepPhrases: ["doctor novak"],
    stopWords: ["kowalski"],
  });
  const seedWords = [{ label: "Novak's ward", words: ["novak", "zelinka", "oar"] }];
  const analysis = await train(corpus, { topics: 3, seedWords });
  await analysis.setLabel(1, "HASTINGS and grain");
  return analysis;
}

const WORD_FORMATS: [AnalysisExport, ExportOptions][] = [
  ["topics-csv", { words: 1000 }],
  ["words-csv", { words: 1000 }],
  ["ldavis", {}],
  ["mallet-topic-keys", {}],
  ["ldac-vocabulary", {}],
];
const OTHER_FORMATS: [AnalysisExport, ExportOptions][] = [
  ["trends-csv", { groups: DOCUMENTS.map((_, row) => (row % 2 ? "Dr Novak" : "others")) }],
  ["ldac", {}],
  ["mallet-doc-topics", {}],
  ["documents-csv", {}],
];

describe.each([false, true])("with stem: %s", async (stem) => {
  const analysis = await createAnalysis(stem);
  const withoutWords = ["Novak", "hastings", "kowalski", ...(stem ? [] : ["hasting"])];
  const read = async (format: AnalysisExport, options: ExportOptions) =>
    (await analysis.export(format, options)).text();

  test.each(WORD_FORMATS)("%s has rare words only on request", async (format, options) => {
    expect(await read(format, options)).not.toMatch(/zelinka/i);
    expect(await read(format, options)).toMatch(/novak/);
    expect(await read(format, { ...options, keepRareWords: true })).toMatch(/zelinka/);
  });

  test.each([...WORD_FORMATS, ...OTHER_FORMATS])(
    "no byte of %s has a word that is left out",
    async (format, options) => {
      if (format !== "ldac") expect(await read(format, options)).toMatch(/novak/i);
      const file = await read(format, { ...options, withoutWords });
      expect(file).not.toMatch(/novak|hast|zelinka|kowalski/i);
      expect(file.length).toBeGreaterThan(50);
    },
  );

  test("a loaded model leaves the same words out", async () => {
    const model = await loadModel(await analysis.save({ keepRareWords: true }));
    const file = await model.export("words-csv", { withoutWords });
    expect(await file.text()).toBe(await read("words-csv", { withoutWords }));
  });

  test("shares and diagnostics are unchanged", async () => {
    const readNumbers = async (options: ExportOptions) =>
      (await read("topics-csv", options)).match(/-?\d+\.\d+/g);
    const expected = await readNumbers({ keepRareWords: true });
    expect(expected?.length).toBeGreaterThanOrEqual(12);
    expect(await readNumbers({ withoutWords })).toEqual(expected);
  });

  test("LDA-C's counts match its vocabulary", async () => {
    const readCounts = async (options: ExportOptions) => {
      const words = (await read("ldac-vocabulary", options)).split("\n");
      return (await read("ldac", options))
        .trimEnd()
        .split("\n")
        .map((line) => {
          const [length, ...entries] = line.split(" ");
          expect(entries).toHaveLength(Number(length));
          return entries.map((entry) => entry.replace(/^\d+/, (id) => words[Number(id)]!));
        });
    };
    const whole = await readCounts({ keepRareWords: true });
    expect(whole[7]).toContain("zelinka:3");
    expect(await readCounts({ withoutWords })).toEqual(
      whole.map((entries) => entries.filter((entry) => !/novak|hast|zelinka/.test(entry))),
    );
  });

  test("the user's own columns can't be combined with withoutWords", async () => {
    const columns = [{ name: "text", values: DOCUMENTS.map(({ text }) => text) }];
    await expect(read("documents-csv", { columns, withoutWords })).rejects.toThrow(/`columns`/);
  });
});
