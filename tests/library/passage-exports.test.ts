import { createCorpus, readTable, train } from "polytopic";
import { describe, expect, test } from "vitest";
import { alignedThemes, OPTIONS, themedText, themes } from "./themes.js";

const createLongText = (row: number) =>
  Array.from({ length: 9 }, (_, part) => `🙂 ${themedText(row + Math.floor(part / 3))}.`).join(
    "\n\n",
  );
const TEXTS = [...Array.from({ length: 12 }, (_, row) => createLongText(row)), "", "oar, sail"];
const DOCUMENTS = TEXTS.map((text, row) => ({ id: `d${row}`, text }));
const corpus = await createCorpus(DOCUMENTS, { passageWords: 24, phrases: false });
const analysis = await train(corpus, { ...OPTIONS, starts: 2 });
const shares = await analysis.documentTopics({ passages: true });

async function readRecords(file: Blob, name: string) {
  const table = await readTable(new File([file], name));
  return table
    .rows()
    .map((cells) =>
      Object.fromEntries(table.columns.map((column, index) => [column, cells[index]])),
    );
}

const readLines = async (file: Blob) => (await file.text()).replace(/\n$/, "").split("\n");

describe.each(["csv", "xlsx"])("passages-%s", (extension) => {
  const exportRecords = async (options, source = analysis) =>
    readRecords(await source.export(`passages-${extension}`, options), `passages.${extension}`);

  test("has each passage's position, text and shares", async () => {
    const records = await exportRecords({ texts: DOCUMENTS });
    const { certainty } = await analysis.topTopics();
    expect(records).toHaveLength(corpus.summary.passages);
    expect(records.length).toBeGreaterThan(3 * 12);
    for (const [index, record] of records.entries()) {
      const document = shares.documents[index];
      expect([record.id, Number(record.document)]).toEqual([`d${document}`, document + 1]);
      expect(Number(record.passage)).toBe(index - shares.documents.indexOf(document) + 1);
      expect(record.text ?? "").toBe(TEXTS[document].slice(record.start, record.end));
      expect(Number(record.tokens)).toBe(record.text?.match(/[a-z]+/g).length ?? 0);
      expect(Number(record["Topic 2: grain"])).toBeCloseTo(
        shares.values[shares.columns * index + 1],
        6,
      );
      if (record.text) expect(Number(record.certainty)).toBeCloseTo(certainty[document], 6);
    }
  });

  test("repeats the user's columns, for the chosen documents, and has no text unless given", async () => {
    const columns = [{ name: "passage", values: ["last", "first"] }];
    const records = await exportRecords({ columns, documents: [13, 0] });
    expect(
      records.slice(0, 3).map((record) => `${record.passage} ${record.model_passage}`),
    ).toEqual(["last 1", "first 1", "first 2"]);
    expect(records[0]).not.toHaveProperty("text");
  });

  test("counts the offsets of tokens in tokens", async () => {
    const texts = TEXTS.map((text) => ({ tokens: text.match(/[a-z]+/g) ?? [] }));
    const source = await train(await createCorpus(texts, { passageWords: 24 }), OPTIONS);
    const [first, second] = await exportRecords({ texts }, source);
    expect(second.start).toBe(first.end);
    expect(second.text).toBe(texts[0].tokens.slice(second.start, second.end).join(" "));
  });
});

test.each([
  [{ texts: TEXTS.slice(1) }, /`texts`: expected a value for each of 14 documents/],
  [{ texts: TEXTS.with(2, "oar") }, /`texts\[2\]`: it is shorter/],
  [{ texts: "oar" }, /`texts`: expected the documents/],
  [{ texts: TEXTS, withoutWords: ["oar"] }, /`texts` are written unchanged/],
])("wrong texts are refused, %#", async (options, message) => {
  await expect(analysis.export("passages-csv", options)).rejects.toThrow(message);
});

test("the MALLET corpus, LDA-C and doc-topics agree on every passage", async () => {
  const options = { withoutWords: ["keel"] };
  const byPassage = { ...options, passages: true };
  const records = await readRecords(
    await analysis.export("passages-csv", { texts: TEXTS }),
    "a.csv",
  );
  const instances = await readLines(await analysis.export("mallet-corpus", options));
  const counts = await readLines(await analysis.export("ldac", byPassage));
  const vocabulary = await readLines(await analysis.export("ldac-vocabulary", options));
  const docTopics = await readLines(await analysis.export("mallet-doc-topics", byPassage));
  expect([instances, counts, docTopics].map(({ length }) => length)).toEqual(
    Array(3).fill(records.length),
  );
  for (const [index, { id, passage, text }] of records.entries()) {
    const expected = (text?.match(/[a-z]+/g) ?? []).filter((word) => word !== "keel").sort();
    const [name, , words] = instances[index].split("\t");
    expect([name, docTopics[index].split("\t")[1]]).toEqual(Array(2).fill(`${id}#${passage}`));
    expect(words.split(" ").filter(Boolean).sort()).toEqual(expected);
    const entries = counts[index]
      .split(" ")
      .slice(1)
      .map((entry) => entry.split(":"));
    expect(
      entries.flatMap(([word, count]) => Array(Number(count)).fill(vocabulary[word])).sort(),
    ).toEqual(expected);
  }
});

test("topic-words-csv has every word of every language, less those left out", async () => {
  const aligned = await alignedThemes();
  const records = await readRecords(await aligned.export("topic-words-csv"), "words.csv");
  const french = records.filter(({ language }) => language === "fr");
  expect(records).toHaveLength(aligned.summary.words);
  expect(french.map(({ word }) => word)).toEqual(await aligned.vocabulary("fr"));
  const { values, columns } = await aligned.topicWords("fr");
  expect(Float32Array.from(french, (record) => Number(record["Topic 3: music"]))).toEqual(
    values.subarray(2 * columns, 3 * columns),
  );
  expect(
    await (await aligned.export("topic-words-csv", { withoutWords: ["oar"] })).text(),
  ).not.toContain("oar");
});

test("trends-csv takes several topics, in the order given", async () => {
  const [source, groups] = [await themes(), Array.from({ length: 60 }, (_, row) => `g${row % 2}`)];
  const file = await source.export("trends-csv", { groups, topic: [2, 0] });
  const records = await readRecords(file, "trends.csv");
  expect(records.map(({ label, group }) => `${label} ${group}`)).toEqual([
    "music g0",
    "music g1",
    "boats g0",
    "boats g1",
  ]);
  await expect(source.export("trends-csv", { groups, topic: [0, 9] })).rejects.toThrow(/9/);
});
