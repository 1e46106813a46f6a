import type { Analysis } from "polytopic";
import { beforeAll, describe, expect, test } from "vitest";
import { alignedThemes, TEXTS, themedText, themes } from "./themes.js";

/** Grain for 600 words, then music for as many. */
const LONG = [1, 2].map((row) => `${themedText(row)}. `.repeat(50)).join("\n\n");
const DOCUMENTS = [...TEXTS, "the of and", LONG];

let analysis: Analysis;
beforeAll(async () => void (analysis = await themes(DOCUMENTS)));

describe("documents", () => {
  test("keep their rows, whether empty or cut into passages", async () => {
    const all = await analysis.documentTopics();
    expect(all).toMatchObject({ rows: 62, columns: 3, empty: [60] });
    expect(all.values[61 * 3 + 1]).toBeCloseTo(0.5, 1);
    const last = await analysis.documentTopics({ start: 60, end: 99 });
    expect(last).toMatchObject({ rows: 2, empty: [60], values: all.values.slice(180) });
    const { rows, documents } = await analysis.documentTopics({ passages: true });
    expect(rows).toBeGreaterThan(62);
    expect(documents?.at(-1)).toBe(61);
    expect([...(await analysis.topTopics({ start: 57, end: 61 })).top]).toEqual([0, 1, 2, -1]);
  });

  test("are quoted by the passage that fits", async () => {
    const [, grain, music] = await analysis.examples({ among: [61], count: 1, passages: true });
    const quote = (hits: typeof grain) => LONG.slice(hits?.[0]?.start, hits?.[0]?.end);
    expect(quote(grain)).toMatch(/^(rye|oat|barley|wheat|millet|\W)+$/);
    expect(quote(music)).toMatch(/^(viola|oboe|cello|flute|harp|\W)+$/);
  });

  test("are found by topic, by likeness, by a query and by a word", async () => {
    // The 20 texts of a theme are 5 distinct ones, 4 times each.
    const options = { among: TEXTS.map((_, row) => row), count: 5 };
    for (const { hits } of [
      await analysis.topicDocuments(1, { ...options, order: "random" }),
      await analysis.similarDocuments(1, options),
      await analysis.search("Barley, zebra", options),
      await analysis.documentsWithWord("Barley", options),
    ]) {
      expect(hits.map(({ document }) => document % 3)).toEqual(Array(5).fill(1));
      expect(new Set(hits.map(({ document }) => TEXTS[document])).size).toBe(5);
    }
    expect(await analysis.search("zebra")).toEqual({ hits: [], total: 0, unknownWords: 1 });
    await expect(analysis.examples({ among: [-1] })).rejects.toThrow(/among/);
  });

  test("that are identical are listed once, with their number", async () => {
    const { hits, total } = await analysis.topicDocuments(0, { among: [0, 15, 30, 3], count: 9 });
    const copies = Object.fromEntries(hits.map(({ document, copies }) => [document, copies]));
    expect([copies, total]).toEqual([{ 0: 3, 3: 1 }, 2]);
  });

  test("in French alone are found by a query in English", async () => {
    const among = Array.from({ length: 30 }, (_, row) => 30 + row);
    const { hits } = await (
      await alignedThemes()
    ).search({ text: "harp", language: "en" }, { language: "fr", among, count: 5 });
    expect(hits.map(({ document }) => document % 3)).toEqual(Array(5).fill(2));
  });
});

describe("trends", () => {
  const column = <T>(value: (row: number) => T) => DOCUMENTS.map((_, row) => value(row));

  test("come in date order, whatever the order of the rows", async () => {
    const dates = column(
      (row) => ["2021-03-05", new Date("1999-12-31T23:59Z"), "2004-02-29 23:30"][row % 3],
    );
    const { cells, skipped } = await analysis.trends({ dates, period: "quarter" });
    expect(cells.map(({ time, documents }) => [time, documents])).toEqual([
      ["1999-Q4", 21],
      ["2004-Q1", 20],
      ["2021-Q1", 20],
    ]);
    expect(cells.map(({ mean }) => mean.indexOf(Math.max(...mean)))).toEqual([1, 2, 0]);
    expect([cells[0]?.end, skipped]).toEqual([Date.UTC(2000, 0, 1), 1]);
  });

  test("put a date with a time zone in the day that it states", async () => {
    const dates = column((row) => ["2020-12-31T23:30-08:00", "2021-01-01 00:30:00+14:00"][row % 2]);
    const { cells } = await analysis.trends({ dates, period: "day", among: [3, 0, 2, 2] });
    expect(cells.map(({ time, rows }) => [time, [...rows]])).toEqual([
      ["2020-12-31", [0, 2]],
      ["2021-01-01", [3]],
    ]);
  });

  test("split by group and time, with any word as a group", async () => {
    const groups = column((row) => ["__proto__", "constructor", null][row % 3]);
    const result = await analysis.trends({ groups, years: column((row) => 1900 + row) });
    expect(result).toMatchObject({ period: "decade", groups: ["__proto__", "constructor"] });
    expect(result.cells[0]).toMatchObject({ time: "1900s", rows: Uint32Array.of(0, 3, 6, 9) });
  });

  test("name the value that is no date, and a list of the wrong length", async () => {
    await expect(analysis.trends({ dates: column(() => "3/4/2020") })).rejects.toThrow(
      /dates\[0\].*3\/4\/2020/,
    );
    await expect(analysis.trends({ groups: ["a"] })).rejects.toThrow(/62 documents/);
    expect((await analysis.trends({ dates: column(() => null) })).cells).toEqual([]);
  });
});
