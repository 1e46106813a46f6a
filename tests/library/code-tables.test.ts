import {
  type CodedRow,
  countCodes,
  createCrosstab,
  drawAccuracySample,
  estimateAccuracy,
  exportCodes,
  exportCrosstab,
} from "polytopic";
import readExcelFile from "read-excel-file/node";
import { expect, test } from "vitest";
import { themes } from "./themes.js";

const TOPICS = [
  { topic: 0, label: "Fees", theme: "Money" },
  { topic: 1, label: "=Staff" },
  { topic: 4, label: "Refunds", theme: "Money" },
];

function createRows(count: number, topics: number[], status = "coded", fitsNone = false) {
  const row = { topics, status, fitsNone, candidates: [topics[0] ?? 1] };
  return Array<CodedRow>(count).fill(row as CodedRow);
}

const rows = [
  ...createRows(10, [0, 4]),
  ...createRows(20, [4]),
  ...createRows(60, [1]),
  ...createRows(4, [], "unclear"),
  ...createRows(3, [], "unclear", true),
  ...createRows(3, [], "corrected", true),
  ...createRows(5, [], "empty"),
];
const codes = { rows, counts: countCodes(rows, TOPICS) };
const groups = rows.map((_, row) => (row < 20 ? 10 : row < 100 ? 9 : null));

const readLines = async (file: Blob) => (await file.text()).trim().split("\n");
const readSheet = async (file: Blob) =>
  (await readExcelFile(Buffer.from(await file.arrayBuffer())))[0];

test("a crosstab counts documents by theme and group, with Wilson intervals", async () => {
  const crosstab = await createCrosstab(codes, { groups });
  expect(crosstab.columns).toEqual([
    { label: "All", total: 100 },
    { label: "9", group: "9", total: 80 },
    { label: "10", group: "10", total: 20 },
    { label: "(blank)", group: null, total: 0 },
  ]);
  expect(crosstab.rows.map((row) => [row.label, ...row.cells.map(({ count }) => count)])).toEqual([
    ["=Staff", 60, 60, 0, 0],
    ["Money", 30, 10, 20, 0],
    ["Refunds", 30, 10, 20, 0],
    ["Fees", 10, 0, 10, 0],
    ["Unclear", 4, 4, 0, 0],
    ["Fits no topic", 6, 6, 0, 0],
  ]);
  // From statsmodels' proportion_confint(method="wilson").
  const [all, , full, blank] = crosstab.rows[1].cells;
  expect([all.share, all.low, all.high, full.low].map((it) => it.toFixed(5))).toEqual([
    ...["0.30000", "0.21895", "0.39585", "0.83887"],
  ]);
  expect([full.high, blank]).toEqual([1, { count: 0, share: 0, low: 0, high: 1 }]);
});

test("a crosstab's workbook and CSV hold its figures and quotes, as text where they are text", async () => {
  const crosstab = await createCrosstab(codes);
  const options = { quotes: { 1: ["-rude, slow"] } };
  const { sheet, data } = await readSheet(await exportCrosstab(crosstab, "xlsx", options));
  expect(sheet).toBe("Crosstab");
  expect(data.slice(1, 3)).toEqual([
    ["total", null, "All answers", 100, 100, null, null, null],
    ["topic", null, "=Staff", 60, 60, 50.2, 69.1, "-rude, slow"],
  ]);
  const lines = await readLines(await exportCrosstab(crosstab, "csv", options));
  expect(lines[2]).toBe(`topic,,'=Staff,60,60,50.2,69.1,"'-rude, slow"`);
});

test("exported codes follow the user's columns, and sum to the counts", async () => {
  const columns = [{ name: "codes", values: rows.map((_, row) => `r${row}`) }];
  const { data } = await readSheet(await exportCodes(codes, "xlsx", { columns }));
  expect(data.slice(0, 2)).toEqual([
    "codes,model_codes,code_status,themes,fits_none,Topic 1: Fees,Topic 2: =Staff,Topic 5: Refunds".split(
      ",",
    ),
    ["r0", "Fees; Refunds", "coded", "Money", 0, 1, 0, 1],
  ]);
  const sumColumn = (column: number) =>
    data.slice(1).reduce((sum, row) => sum + Number(row[column]), 0);
  expect([4, 5, 6, 7].map(sumColumn)).toEqual([6, 10, 60, 30]);
});

test("the table of documents has the codes on request", async () => {
  const analysis = await (await themes()).refine({ assign: [{ document: 3, topic: [2, 1] }] });
  await analysis.setTheme("Farm", [1]);
  const options = { codes: true, documents: [3], withoutWords: ["music"] };
  const lines = await readLines(await analysis.export("documents-csv", options));
  expect(lines[0]).toMatch(/^id,codes,code_status,themes,status,/);
  expect(lines[1]).toMatch(/^3,"…; grain",corrected,Farm,modelled,/);
});

test("accuracy comes from a uniform sample of the uncorrected rows", async () => {
  const sample = await drawAccuracySample(codes, { count: 1000 });
  const documents = sample.rows.map(({ document }) => document);
  expect(documents.toSorted((a, b) => a - b)).toEqual([...Array(97).keys()]);
  expect((await drawAccuracySample(codes)).rows).toEqual(sample.rows.slice(0, 50));
  expect(await drawAccuracySample(codes, { count: 1000, randomSeed: 2 })).not.toEqual(sample);

  const answers = documents.filter((row) => row >= 10).map((document) => ({ document, topic: 1 }));
  expect(await estimateAccuracy(sample, answers)).toEqual({
    ...{ checked: 80, correct: 60, accuracy: 0.75, unclearChecked: 7, unclearCorrect: 4 },
    ...{ low: expect.closeTo(0.6452, 3), high: expect.closeTo(0.8319, 3) },
  });
  await expect(estimateAccuracy(sample, [{ document: 98, topic: 1 }])).rejects.toThrow(
    "row 98 is not in the sample",
  );
});

test("invalid arguments are refused by name", async () => {
  await expect(createCrosstab(codes, { groups: [1] })).rejects.toThrow(/`groups`.*105/);
  await expect(createCrosstab(codes, { confidence: 95 })).rejects.toThrow(/confidence/);
  await expect(createCrosstab(rows as never)).rejects.toThrow(/getCodes/);
  await expect(exportCodes(codes, "pdf" as never)).rejects.toThrow(/`format`/);
  await expect(drawAccuracySample(codes, { count: -1 })).rejects.toThrow(/`count`/);
  const manyRows = createRows(201, [0]);
  await expect(
    createCrosstab({ ...codes, rows: manyRows }, { groups: [...manyRows.keys()] }),
  ).rejects.toThrow(/201 different values/);
});
