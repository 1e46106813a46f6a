import { strFromU8, unzipSync } from "fflate";
import fs from "node:fs";
import { type CellValue, readTable } from "polytopic";
import readExcelFile from "read-excel-file/node";
import { expect, test } from "vitest";
import { themes } from "./themes.js";

const analysis = await themes();

/** Exports the columns, and reads them back with an independent reader. */
async function roundTrip(table: Record<string, CellValue[]>) {
  const columns = Object.entries(table).map(([name, values]) => ({ name, values }));
  const documents = columns[0]!.values.map((_, row) => row % 60);
  const file = await analysis.export("documents-xlsx", { columns, documents });
  const bytes = Buffer.from(await file.arrayBuffer());
  const [header, ...rows] = (await readExcelFile(bytes, { trim: false }))[0]!.data;
  const cells = header!.map((name, index) => [name, rows.map((row) => row[index])]);
  const parts = unzipSync(bytes);
  const styles = strFromU8(parts["xl/styles.xml"]!);
  return {
    bytes,
    cells: Object.fromEntries(cells),
    formats: Array.from(styles.matchAll(/formatCode="(.*?)"/g), ([, code]) => code),
    sheet: strFromU8(parts["xl/worksheets/sheet1.xml"]!),
  };
}

test("text is unchanged, and the results follow it", async () => {
  const answer = ["=1+1", "  padded \t", "<b>&amp;\r\n😀", null, true, " ", "2021-02-30"];
  const { cells } = await roundTrip({ answer });
  expect(cells.answer).toEqual(answer);
  expect([cells.status[1], cells.tokens[1], cells.top_label[1]]).toEqual(["modelled", 12, "grain"]);
});

test("strings become numbers only if the whole column does", async () => {
  const text = {
    postcode: [...Array(2400).fill("10115"), "01067"],
    id: Array(2401).fill("1234567890123456789"),
    section: [...Array(2400).fill("1.1"), "1.10"],
  };
  const age = [...Array(2399).fill("41"), "", "-0.5"];
  const { cells, formats } = await roundTrip({ ...text, age, price: Array(2401).fill("1.50") });
  expect(cells).toMatchObject(text);
  expect(cells.age.slice(-3)).toEqual([41, null, -0.5]);
  expect([cells.price[0], formats]).toEqual([1.5, ["0.00"]]);
});

test("a source that has numbers keeps its strings of digits as text", async () => {
  const table = { postcode: ["10115", "80331"], count: [3, 123456789012345] };
  expect((await roundTrip(table)).cells).toMatchObject(table);
});

test("dates are date cells, exact to the millisecond", async () => {
  const dates = Array.from({ length: 3000 }, (_, row) => new Date(-1e12 + row * 1_234_567_891));
  const { cells } = await roundTrip({
    object: dates,
    instant: dates.map((date) => date.toISOString().slice(0, -1)),
    second: dates.map((date) => date.toISOString().slice(0, 19)),
    day: dates.map((date) => date.toISOString().slice(0, 10)),
  });
  const truncate = (unit: number) => dates.map((date) => new Date(Math.floor(+date / unit) * unit));
  expect(cells).toMatchObject({
    object: dates,
    instant: dates,
    second: truncate(1000),
    day: truncate(86_400_000),
  });
});

test("a time of day has no date", async () => {
  const { sheet, formats } = await roundTrip({ time: ["18:00:00", "36:00:00"] });
  expect(formats).toEqual(["hh:mm:ss", "[h]:mm:ss"]);
  expect(sheet).toMatch(/<c r="A2" s="1"><v>0.75<.*<c r="A3" s="2"><v>1.5</);
});

test("dates that a workbook can't hold stay text, with their whole column", async () => {
  const table = {
    early: ["1990-01-31", "1790-01-08"],
    zoned: ["2020-01-05T23:00:00-08:00", "2020-01-05T23:00:00Z"],
  };
  expect((await roundTrip(table)).cells).toMatchObject(table);
});

test("a text that exceeds a cell continues in columns that say so", async () => {
  const essay = ["short", `${"x".repeat(32_766)}😀${"y".repeat(40_000)}`, "z".repeat(32_767)];
  const { cells } = await roundTrip({ essay, author: ["a", "b", "c"] });
  const names = Object.keys(cells).slice(0, 5);
  expect(names).toEqual([
    "essay",
    "author",
    expect.stringMatching(/^essay \(continued, part 2 of 3.*32,767/),
    expect.stringMatching(/^essay \(continued, part 3 of 3/),
    "status",
  ]);
  const parts = essay.map((_, row) => [0, 2, 3].map((index) => cells[names[index]!][row] ?? ""));
  expect(parts.map((row) => row.join(""))).toEqual(essay);
  expect(Math.max(...parts.flat().map((part) => part.length))).toBe(32_767);
});

test("a workbook that is read and exported again has the same cells", async () => {
  const source = {
    answer: ["  the boat sails at dawn ", "the rye is ripe\n"],
    day: ["1999-12-31", "2024-02-29"],
    instant: ["2020-01-05T16:20:00", "2020-01-05T23:59:59.999"],
    time: ["16:20:00", "00:00:01"],
    postcode: ["10115", "80331"],
    age: [41, 0.1],
  };
  const original = await roundTrip(source);
  const table = await readTable(new File([original.bytes], "answers.xlsx"));
  const columns = Object.keys(source).map((name) => [name, table.column(name)]);
  expect((await roundTrip(Object.fromEntries(columns))).sheet).toBe(original.sheet);
});

test("the zip's local and central headers have the same flags", async () => {
  const { bytes } = await roundTrip({ answer: ["a"] });
  const readFlags = (signature: string, offset: number) =>
    [...bytes.keys()]
      .filter((index) => bytes.toString("hex", index, index + 4) === signature)
      .map((index) => bytes.readUInt16LE(index + offset));
  const localFlags = readFlags("504b0304", 6);
  expect(localFlags).toHaveLength(6);
  expect(readFlags("504b0102", 8)).toEqual(localFlags);
});

test("a workbook that version 0.1.0 exported, with mismatched flags, is read", async () => {
  const bytes = fs.readFileSync("tests/library/fixtures/version-1-export.xlsx");
  const table = await readTable(new File([bytes], "export.xlsx"));
  expect(table.column("answer")).toEqual([
    "oar sail keel sail",
    "rye oat barley oat",
    "sail keel oar oar",
  ]);
});
