import { readTable } from "polytopic";
import { expect, test } from "vitest";
import { file } from "./input-files.js";

const createFile = (name: string, cells: string[], column = "when") =>
  file(
    name,
    `${column}\ttext\n${cells.map((cell) => `${cell}\tsome words to model here\n`).join("")}`,
  );
const readDates = (...cells: string[]) =>
  readTable(createFile("a.tsv", cells), { columns: { date: "when" }, header: true });
const toIso = (dates: (number | null)[] = []) =>
  dates.map((date) => date && new Date(date).toJSON().slice(0, 16));

test.each([
  ["202001051030", "2020-01-05T10:30"],
  ["20200105T103000Z", "2020-01-05T10:30"],
  ["1578220200000", "2020-01-05T10:30"],
  ["1578220200000000", "2020-01-05T10:30"],
  ["2024-Q3", "2024-07-01T00:00"],
  ["Q4 2023", "2023-10-01T00:00"],
  ["2021-W01", "2021-01-04T00:00"],
  ["Mar '15", "2015-03-01T00:00"],
  ["Mar-99", "1999-03-01T00:00"],
  ["2011-12", "2011-12-01T00:00"],
  ["Sun, 18 Mar 2018 12:00:00 EST", "2018-03-18T12:00"],
  ["Wed Oct 10 2018 20:19:24 GMT+0200 (Central European Summer Time)", "2018-10-10T20:19"],
])("reads %s", async (cell, expected) => {
  expect(toIso((await readDates(cell)).times().dates)).toEqual([expected]);
});

test("a column of fiscal years gives years, and one of months gives months", async () => {
  expect((await readDates("2008/09", "2011/12", "2013/2014")).times()).toEqual({
    years: [2008, 2011, 2013],
  });
  expect(toIso((await readDates("2008/09", "2008/10")).times().dates)).toEqual([
    "2008-09-01T00:00",
    "2008-10-01T00:00",
  ]);
});

test.each([
  [["15-Mar", "21-Apr"], 'line 2: the date "15-Mar" has no year'],
  [["March 15"], "has no year"],
  [["16:20", "09:00"], "is a time of day"],
  [["13/01/2024", "01/13/2024"], 'has the day first, but "01/13/2024" has the month first'],
])("%j names its fault", async (cells, message) => {
  const table = await readDates(...cells);
  expect(() => table.times()).toThrow(message);
});

test("each file has its own order of day and month", async () => {
  const table = await readTable([
    createFile("uk.tsv", ["13/01/2024", "02/03/2024"], "date"),
    createFile("us.tsv", ["01/13/2024", "03/02/2024"], "date"),
  ]);
  const expected = ["2024-01-13T00:00", "2024-03-02T00:00"];
  expect(toIso(table.times().dates)).toEqual([...expected, ...expected]);
});

test.each([
  ["posted", ["Wed Oct 10 20:19:24 +0000 2018", "Sat Dec 15 08:02:51 +0000 2018"], true],
  ["seen", ["Wed Oct 10 2018 20:19:24 GMT+0200 (Central European Summer Time)"], true],
  ["time", ["16:20", "09:00"], false],
  ["time", ["209", "1187"], false],
])("the column %s with %j is the date: %s", async (column, cells, isDate) => {
  const { roles } = await readTable(createFile("a.tsv", cells, column));
  expect([roles.date === column, roles.text]).toEqual([isDate, ["text"]]);
});
