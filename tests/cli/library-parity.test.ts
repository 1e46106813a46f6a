// The command line against the library. `npm test` builds the command first.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import {
  createCorpus,
  loadModel,
  loadSample,
  type Model,
  readTable,
  replayRecipe,
  startTraining,
  train,
} from "polytopic";
import { afterAll, describe, expect, test } from "vitest";

const COMMAND = path.resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/polytopic");
const directory = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-"));
afterAll(() => fs.rmSync(directory, { recursive: true }));

function run(commandLine: string): string {
  const options = { cwd: directory, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity } as const;
  return execFileSync(COMMAND, commandLine.split(" "), options);
}

function writeFile(name: string, content: string | Uint8Array): File {
  fs.writeFileSync(path.join(directory, name), content);
  return new File([content as BlobPart], name);
}

const readFile = (name: string) => fs.readFileSync(path.join(directory, name));

const sample = await loadSample("wikipedia");
const articles = Array.from(
  { length: 700 },
  (_, row) => sample.document(row * 5).text as Record<string, string>,
);

function writeCsv(name: string, header: string, rows: string[][]): File {
  const quote = (cell = "") => `"${cell.replaceAll('"', '""')}"`;
  const lines = rows.map((cells, row) => `d${row},${cells.map(quote).join()}\n`);
  return writeFile(name, `id,${header}\n${lines.join("")}`);
}

const CASES = [
  { name: "the defaults", languages: ["en"], flags: "", corpusOptions: {}, trainOptions: {} },
  {
    name: "stems, rare words and mean-field",
    languages: ["en"],
    flags:
      " --stem --min-documents 1 --extra-stop-words world,known --method mean-field --random-seed 7",
    corpusOptions: { stem: true, minDocuments: 1, extraStopWords: ["world", "known"] },
    trainOptions: { method: "mean-field" as const, randomSeed: 7 },
  },
  {
    name: "aligned texts",
    languages: ["en", "fr"],
    flags: "",
    corpusOptions: {},
    trainOptions: {},
  },
];

describe.each(CASES)("with $name", ({ languages, flags, corpusOptions, trainOptions }) => {
  const isAligned = languages.length > 1;
  const header = isAligned ? languages.join() : "text";
  const rows = articles.map((texts) => languages.map((language) => texts[language] ?? ""));

  async function trainBoth() {
    const table = await readTable(writeCsv("train.csv", header, rows.slice(0, 600)));
    run(`train train.csv -o cli.model -k 8${flags}`);
    const corpus = await createCorpus(table, corpusOptions);
    const analysis = await train(corpus, { topics: 8, ...trainOptions });
    writeFile("library.model", await analysis.save());
    const load = (name: string) => loadModel(fs.readFileSync(path.join(directory, name)));
    return { cli: await load("cli.model"), library: await load("library.model") };
  }
  let trained: Promise<Record<"cli" | "library", Model>> | undefined;
  const getModels = () => (trained ??= trainBoth());

  test("both have the same vocabulary and the same topics", async () => {
    const { cli, library } = await getModels();
    for (const language of isAligned ? languages : [undefined]) {
      const words = await library.vocabulary(language);
      expect(words.length).toBeGreaterThan(1000);
      expect(await cli.vocabulary(language)).toEqual(words);
      const [expected, found] = [
        await library.topicWords(language),
        await cli.topicWords(language),
      ];
      for (let topic = 0; topic < 8; topic++) {
        const [start, end] = [topic * words.length, (topic + 1) * words.length];
        const cosine = computeCosine(
          expected.values.subarray(start, end),
          found.values.subarray(start, end),
        );
        expect(cosine).toBeGreaterThan(0.99);
      }
    }
  });

  test.each(["cli", "library"] as const)("both read the %s's file alike", async (writer) => {
    const model = (await getModels())[writer];
    const listWords = (topics: { words: { word: string }[] }[]) =>
      topics.map(({ words }) => words.map(({ word }) => word));
    expect(listWords(JSON.parse(run(`topics ${writer}.model --json`)))).toEqual(
      listWords(await model.topics()),
    );

    const table = await readTable(
      writeCsv("new.csv", header, [...rows.slice(600), languages.map(() => "")]),
    );
    const expected = await model.infer(table);
    const lines = run(`infer ${writer}.model new.csv --json`)
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.map(({ unknownWords }) => unknownWords)).toEqual([
      ...expected.unknownWordsByDocument,
    ]);
    expect(lines.flatMap(({ empty }, row) => (empty ? [row] : []))).toEqual(expected.empty);
    const errors = lines
      .flatMap(({ shares }) => shares)
      .map((share, index) => Math.abs(share - expected.values[index]!));
    expect(errors).toHaveLength(101 * 8);
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });
});

function computeCosine(a: Float32Array, b: Float32Array): number {
  const dot = (x: Float32Array, y: Float32Array) =>
    x.reduce((sum, value, index) => sum + value * y[index]!, 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

// Other processors and Windows may round differently from WebAssembly.
const isBitExact = process.arch === "x64" && process.platform !== "win32";

describe.runIf(isBitExact)("a recipe from the library", () => {
  test.each(CASES)("replays with $name", async ({ languages, corpusOptions, trainOptions }) => {
    // Rows that are joined by id, with French first, which the command line would not put first.
    const rows = articles
      .slice(0, 300)
      .flatMap((texts, id) =>
        languages
          .toReversed()
          .flatMap((language) =>
            texts[language] ? JSON.stringify({ id, language, text: texts[language] }) : [],
          ),
      );
    const documents = [...(await readTable(writeFile("all.jsonl", rows.join("\n"))))];
    const corpus = await createCorpus(documents.slice(0, 250), corpusOptions);
    const seedWords = [{ label: "War", words: ["war", "army"] }];
    const training = await startTraining(corpus, { topics: 6, seedWords, ...trainOptions });
    await training.stop();
    const changes = {
      merge: [[2, 3]],
      removeWords: ["century"],
      addDocuments: documents.slice(250),
    };
    const analysis = await (await training.result).refine(changes);
    await analysis.setLabel(2, "Merged");
    writeFile("recipe.json", JSON.stringify(await analysis.getRecipe()));

    run("replay recipe.json all.jsonl -o replayed.model");
    expect(Buffer.compare(readFile("replayed.model"), await analysis.save())).toBe(0);

    writeFile("other.jsonl", rows.join("\n").replace(" the ", " a "));
    expect(() => run("replay recipe.json other.jsonl -o replayed.model")).toThrow(
      /the text differs within documents 1 to 8 .*--allow-differences/,
    );
    expect(() => run("replay all.jsonl all.jsonl -o replayed.model")).toThrow(
      /can't open the recipe/,
    );
  });
});

test.runIf(isBitExact)("the command line's recipe replays in the library", async () => {
  const rows = articles.slice(0, 200).map(({ en }, row) => [row % 2 ? "A title" : "", en]);
  const table = await readTable(writeCsv("short.csv", "title,text", rows), {
    columns: { text: ["title", "text"] },
  });
  writeFile("seeds.txt", "War: war, army, world war\n");
  const command =
    "train short.csv --text-column title --text-column text -o short.model -k 5 --language en --stem --seed-words seeds.txt";
  run(`${command} --recipe short.json`);
  const replayed = await replayRecipe(JSON.parse(readFile("short.json").toString()), table);
  expect(Buffer.compare(readFile("short.model"), await replayed.save())).toBe(0);
  expect(() => run(`${command} --recipe seeds.txt`)).toThrow(/is also an input/);
});

test.runIf(isBitExact)("the exports by passage and of all words equal the library's", async () => {
  const texts = Array.from({ length: 30 }, (_, row) =>
    articles
      .slice(row * 8, row * 8 + (row % 9))
      .map(({ en }) => `🙂 ${en}`)
      .join("\n\n"),
  );
  const table = await readTable(
    writeCsv(
      "long.csv",
      "text",
      texts.map((text) => [text]),
    ),
  );
  const analysis = await train(await createCorpus(table, { passageWords: 100 }), { topics: 4 });
  const options = { keepRareWords: true };
  writeFile("long.model", await analysis.save(options));
  const exportText = async (format, more = {}) =>
    Buffer.from(
      await (await analysis.export(format, { ...options, ...more })).arrayBuffer(),
    ).toString();
  expect(run("infer long.model long.csv --export passages-csv")).toBe(
    await exportText("passages-csv", { texts: table }),
  );
  expect(run("infer long.model long.csv --export mallet-corpus")).toBe(
    await exportText("mallet-corpus"),
  );
  expect(run("topics long.model --export topic-words-csv --keep-rare-words")).toBe(
    await exportText("topic-words-csv"),
  );
  for (const command of [
    "infer long.model long.csv --export passages-csv -o passages.csv",
    "infer long.model long.csv --export mallet-corpus -o corpus.txt",
    "topics long.model --export topic-words-csv -o words.csv",
  ]) {
    run(command);
    expect(() => run(command), "it replaces its own output").not.toThrow();
  }
});

test("prevalence trains, infers and replays as in the library", async () => {
  const groups = ["north", "south", "west", "NA"];
  const rows = articles.map((texts, row) => [texts.en!, groups[row % 4]!, `${1990 + (row % 30)}`]);
  const table = await readTable(writeCsv("variables.csv", "text,region,year", rows));
  const options = { topics: 6, prevalence: "region+s(year,3)", correlated: true };
  const analysis = await train(await createCorpus(table), options);
  const flags = `-k 6 --prevalence ${options.prevalence} --correlated --json`;
  const summary = JSON.parse(
    run(`train variables.csv -o prior.model ${flags} --recipe prior.json`),
  );
  expect(summary.prevalence).toEqual(analysis.summary.prevalence);
  expect(summary.prevalence.missing).toEqual([{ variable: "region", count: 175 }]);

  run("replay prior.json variables.csv -o prior-replayed.model");
  expect(Buffer.compare(readFile("prior-replayed.model"), readFile("prior.model"))).toBe(0);

  const model = await loadModel(readFile("prior.model"));
  const { values } = await model.infer(table);
  const lines = run("infer prior.model variables.csv --json").trimEnd().split("\n");
  const shares = lines.flatMap((line) => JSON.parse(line).shares);
  expect(Math.max(...values.map((value, index) => Math.abs(value - shares[index])))).toBeLessThan(
    1e-4,
  );
  const { perplexity } = JSON.parse(run("evaluate prior.model variables.csv --json"));
  expect(perplexity / (await model.heldOut(table)).perplexity).toBeCloseTo(1, 4);
  expect(() => run("train variables.csv -o typo.model --prevalence regoin")).toThrow("`region`?");
});
