import {
  configure,
  createCorpus,
  readDictionary,
  readTable,
  tokenize,
  type Corpus,
} from "polytopic";
import { expect, test } from "vitest";
import { file } from "./input-files.js";

await configure({ threads: 2, memoryMegabytes: 64, warmUp: false });

const toWord = (id: number) =>
  `w${id.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz".charAt(+digit))}`;
const generateText = (count: number, start = 0, wordCount = Infinity) =>
  Array.from({ length: count }, (_, index) => toWord((start + index) % wordCount)).join(" ");
const generateTexts = (count: number, length: number, wordCount?: number) =>
  Array.from({ length: count }, (_, row) => generateText(length, row * length, wordCount));

const survivor = await createCorpus(generateTexts(100, 100));
const inputs = {
  longText: generateText(40_000),
  hugeText: "é ".repeat(20_000_000),
  distinctWords: generateTexts(600, 50),
  repeatedPhrases: generateTexts(3000, 100, 3000),
  shortTexts: generateTexts(60_000, 1, 10),
  tokens: generateTexts(300, 100).map((text) => ({ tokens: text.split(" ") })),
};
const OPERATIONS: Record<string, () => Promise<unknown>> = {
  tokenize: () => tokenize(inputs.longText),
  "corpus.tokenize": () => survivor.tokenize(inputs.longText),
  "one long text": () => createCorpus([inputs.longText]),
  "distinct words": () => createCorpus(inputs.distinctWords, { stem: true }),
  phrases: () => createCorpus(inputs.repeatedPhrases),
  "short texts": () => createCorpus(inputs.shortTexts),
  tokens: () => createCorpus(inputs.tokens),
  "a long option": () => createCorpus(["oar"], { extraStopWords: inputs.longText.split(" ") }),
  withDocuments: () => survivor.withDocuments(inputs.distinctWords),
  withoutWords: () => survivor.withoutWords(["wa*"]),
};

test("a text that is larger than the memory is refused", async () => {
  await expect(tokenize(inputs.hugeText)).rejects.toMatchObject({ code: "out-of-memory" });
  await expect(createCorpus([inputs.hugeText])).rejects.toMatchObject({ code: "out-of-memory" });
  expect(await survivor.vocabulary()).toHaveLength(survivor.summary.words);
});

test("reading has a memory of its own, under the same limit", async () => {
  const rows = Array(1_000_000).fill({ id: 1, text: "oar" });
  const outOfMemory = { code: "out-of-memory" };
  const json = file("a.json", JSON.stringify({ data: rows }));
  await expect(readTable(json)).rejects.toMatchObject(outOfMemory);
  const counts = [file("a.ldac", "1 0:3000000\n".repeat(8)), file("vocab.txt", "oar\n")];
  await expect(readTable(counts)).rejects.toMatchObject(outOfMemory);
  await expect(readDictionary("oar ".repeat(1_000_000))).rejects.toMatchObject(outOfMemory);
  expect(await readTable(file("a.csv", `id,text\n${"1,oar\n".repeat(40_000)}`))).toHaveLength(
    40_000,
  );
  expect(await survivor.vocabulary()).toHaveLength(survivor.summary.words);
});

test("batches that follow a refused one are refused too", async () => {
  const documents = [
    { tokens: [inputs.hugeText, "oar"] },
    ...Array(5000).fill({ tokens: ["oar"] }),
  ];
  await expect(createCorpus(documents)).rejects.toMatchObject({ code: "out-of-memory" });
  expect(await survivor.vocabulary()).toHaveLength(survivor.summary.words);
});

test("at every level of free memory, an operation succeeds or is refused and handles survive", async () => {
  // What an operation allocates once and keeps would otherwise lie among the ballast, and leave no
  // large block free when that is gone.
  for (const operation of Object.values(OPERATIONS))
    ((await operation()) as Partial<Corpus>).dispose?.();
  const ballast: Corpus[] = [];
  const documents = Array(200).fill({ tokens: generateText(500).split(" ") });
  const addBallast = () =>
    createCorpus(documents).then(
      (corpus) => ballast.push(corpus),
      () => 0,
    );
  while (await addBallast());

  const outcomes = new Map(Object.keys(OPERATIONS).map((name) => [name, new Set<string>()]));
  for (let step = 1; ; step++) {
    for (const [name, operation] of Object.entries(OPERATIONS)) {
      const outcome = await operation().then(
        (result) => ((result as Partial<Corpus>).dispose?.(), "success"),
        (error) => error.code,
      );
      outcomes.get(name)?.add(outcome);
      await expect(survivor.vocabulary(), name).resolves.toHaveLength(survivor.summary.words);
    }
    if (ballast.length === 0) break;
    for (const corpus of ballast.splice(-step)) corpus.dispose();
  }
  for (const [name, codes] of outcomes)
    expect([...codes], name).toEqual(["out-of-memory", "success"]);
}, 120_000);
