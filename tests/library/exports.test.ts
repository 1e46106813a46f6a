import { loadModel } from "polytopic";
import { expect, test } from "vitest";
import { alignedThemes, themedText, themes } from "./themes.js";

const readLines = async (file: Promise<Blob>) => (await (await file).text()).trimEnd().split("\n");

test("a long table has one header, and every row in order under its id", async () => {
  const analysis = await themes(
    Array.from({ length: 2500 }, (_, row) => ({ id: `d${row}`, text: themedText(row) })),
  );
  const [header, ...rows] = await readLines(analysis.export("documents-csv"));
  expect(header).toMatch(/^id,status,.*,Topic 3: music$/);
  expect(rows.map((row) => row.split(",", 4).join())).toEqual(
    rows.map((_, row) => `d${row},modelled,12,${(row % 3) + 1}`),
  );
  expect(rows).toHaveLength(2500);
  expect((await readLines(analysis.export("mallet-doc-topics"))).at(-1)).toMatch(
    /^2499\td2499\t0\.9/,
  );
  expect(await readLines(analysis.export("ldac"))).toHaveLength(2500);
});

test("an aligned model has a column of words, or a file, for each language", async () => {
  const analysis = await alignedThemes();
  expect((await readLines(analysis.export("topics-csv")))[0]).toMatch(/words_en,words_fr,.*npmi/);
  expect((await readLines(analysis.export("mallet-topic-keys", { language: "fr" })))[1]).toMatch(
    /^1\t[\d.]+\t(seigle|avoine|orge|blé|mil) /,
  );
  await expect(analysis.export("ldavis")).rejects.toThrow(/en, fr/);
});

test("an export that can't be made is refused with the cause", async () => {
  const model = await loadModel(await (await themes()).save());
  await expect(model.export("documents-csv" as never)).rejects.toThrow(/needs documents/);
  await expect(model.export("constructor" as never)).rejects.toThrow(/not one of topics-csv/);
  await expect(model.export("ldavis", { words: 3 })).rejects.toThrow(/`words`/);
});

test("several of the user's rows can share one document's results", async () => {
  const columns = [{ name: "side", values: ["en", "fr", "en"] }];
  const file = (await themes()).export("documents-csv", { columns, documents: [4, 4, 2] });
  const rows = (await readLines(file)).slice(1).map((row) => row.split(",", 5).join());
  expect(rows).toEqual([
    "en,modelled,12,2,grain",
    "fr,modelled,12,2,grain",
    "en,modelled,12,3,music",
  ]);
});

test("a trend's table has a row for each cell, and no interval for one document", async () => {
  const groups = Array.from({ length: 60 }, (_, row) => (row === 1 ? "=alone" : "rest"));
  const [header, alone, rest] = await readLines(
    (await themes()).export("trends-csv", { groups, topic: 1 }),
  );
  expect(header).toBe("topic,label,group,period,documents,mean,low,high");
  expect(alone).toMatch(/^2,grain,'=alone,,1,0\.9\d*,,$/);
  expect(rest).toMatch(/^2,grain,rest,,59,0\.3\d*,0\.\d+,0\.4\d*$/);
});

test("no cell is a formula where the list separator is a semicolon or a tab", async () => {
  const analysis = await themes();
  const text = "a;=1+1\t=2\n=3";
  await analysis.setLabel(0, text);
  const values = Array(60).fill(text);
  for (const file of [
    analysis.export("documents-csv", { columns: [{ name: text, values }] }),
    analysis.export("trends-csv", { groups: values }),
    analysis.export("topics-csv"),
    analysis.export("words-csv"),
  ]) {
    const csv = await (await file).text();
    expect(csv).toContain(`"a;'=1+1\t'=2\n'=3"`);
    expect(csv).not.toMatch(/[;\t\n]"*=/);
  }
});

test("Topics CSV states its ranking, which by default is that of MALLET's keys", async () => {
  const analysis = await themes();
  const [, row] = await readLines(analysis.export("topics-csv"));
  const [keys] = await readLines(analysis.export("mallet-topic-keys"));
  expect(row).toContain(`"${keys?.split("\t")[2]?.replaceAll(" ", ", ")}"`);
  expect(row).toMatch(/,probability$/);
  const [, byRelevance] = await readLines(analysis.export("topics-csv", { relevance: 0.6 }));
  expect(byRelevance).toMatch(/,"relevance, lambda = 0.6"$/);
});
