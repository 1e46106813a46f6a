import { knownLanguages, readTable } from "polytopic";
import { expect, test } from "vitest";
import { createWorkbook, file, zip } from "./input-files.js";

const formatCell = (value: string | [number: number | string, style: number]) =>
  typeof value === "string"
    ? `<c t="inlineStr"><is><t xml:space="preserve">${value}</t></is></c>`
    : `<c s="${value[1]}"><v>${value[0]}</v></c>`;
const formatRow = (...cells: Parameters<typeof formatCell>[0][]) =>
  `<row>${cells.map(formatCell).join("")}</row>`;
const HEADER = formatRow("id", "answer");
const readSheets = (sheets: Record<string, string>, options = {}) =>
  readTable(file("a.xlsx", createWorkbook(sheets)), options);

test("cells have the values that the spreadsheet shows", async () => {
  const rows = [
    formatRow("date", "time", "duration", "postcode", "count", "answer"),
    formatRow(
      [45292.6805555555, 1],
      [0.680555555555555, 2],
      [1.25, 3],
      [1234, 4],
      [7.5, 0],
      "  two\nlines ",
    ),
    formatRow([45292.9999999999, 1], [0, 2], [0.5, 3], [90210, 4], [1234, 0], "01234"),
  ];
  expect((await readSheets({ Data: rows.join("") })).rows()).toEqual([
    ["2024-01-01T16:20:00", "16:20:00", "30:00:00", "01234", 7.5, "  two\nlines "],
    ["2024-01-02", "00:00:00", "12:00:00", "90210", 1234, "01234"],
  ]);
});

test("a hidden sheet is read only by name", async () => {
  const sheets = { Data: HEADER + formatRow("1", "oar"), Hidden: HEADER + formatRow("2", "rye") };
  expect((await readSheets(sheets)).rows()).toEqual([["1", "oar"]]);
  expect((await readSheets(sheets, { sheet: "hidden" })).rows()).toEqual([["2", "rye"]]);
  await expect(readSheets(sheets, { sheet: "x" })).rejects.toThrow('sheets are "Data", "Hidden"');
});

test("a cell beyond the header gets a column, and one beyond the limit is refused", async () => {
  const rows = HEADER + formatRow("1", "oar") + formatRow("2", "rye", "note");
  expect((await readSheets({ Data: rows })).column("column 3")).toEqual([null, "note"]);
  const strayRow = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
  await expect(readSheets({ Data: rows + strayRow })).rejects.toMatchObject({ code: "too-large" });
});

test("the engine answers while a workbook is parsed, and aborting ends the read", async () => {
  const rows = HEADER + formatRow([1, 0], "oar and sail").repeat(200_000);
  const controller = new AbortController();
  let progressCount = 0;
  const options = { signal: controller.signal, onProgress: () => progressCount++ };
  const reading = readSheets({ Data: rows }, options);
  for (let call = 0; call < 50; call++) await knownLanguages();
  controller.abort("stopped");
  await expect(reading).rejects.toBe("stopped");
  expect(progressCount).toBe(0);
  expect((await readSheets({ Data: HEADER + formatRow("1", "oar") })).rowCount).toBe(1);
});

test("codebooks and summaries are set aside, and sheets of the same kind are joined", async () => {
  const createSheet = (text: string) =>
    HEADER + formatRow("1", text) + formatRow("2", text + " again");
  const sheets = {
    Columns:
      formatRow("name", "meaning") +
      formatRow("id", "The number that each respondent was given at the door") +
      formatRow("answer", "What they would tell a friend about the crossing"),
    Spring: createSheet("the ferry was late"),
    Counts: formatRow("region", "count", "share") + formatRow("north", [2, 0], [1, 0]),
    Autumn: createSheet("the cabin was cold"),
  };
  const table = await readSheets(sheets);
  expect(table.column("sheet")).toEqual(["Spring", "Spring", "Autumn", "Autumn"]);
  expect(table.receipt.setAside).toEqual([
    { what: "sheets with other columns", count: 2, example: "Columns" },
  ]);
  expect((await readSheets(sheets, { setAside: false })).rowCount).toBe(7);
});

test("long ids keep their digits, and a merged label fills its rows", async () => {
  const rows = [
    formatRow("id", "team", "answer"),
    formatRow(["1234567890123456789", 0], "north", "oar"),
    formatRow(["1234567890123456790", 0], "", "rye"),
    formatRow([3, 0], "", "oat"),
  ];
  const merges = '</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells><sheetData>';
  expect((await readSheets({ Data: rows.join("") + merges })).rows()).toEqual([
    ["1234567890123456789", "north", "oar"],
    ["1234567890123456790", "north", "rye"],
    [3, null, "oat"],
  ]);
});

test("reads OpenDocument spreadsheets, and separated text named .xls", async () => {
  const formatText = (text: string) =>
    `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const rows = [
    formatText("date") + formatText("time") + formatText("answer"),
    '<table:table-cell office:value-type="date" office:date-value="2024-01-02"/>' +
      `<table:table-cell office:value-type="time" office:time-value="PT16H20M00S"/>${formatText("oar")}`,
  ].map((cells) => `<table:table-row>${cells}</table:table-row>`);
  const ods = zip({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": "<manifest:manifest/>",
    "content.xml": `<office:document-content><table:table table:name="Data">${rows.join("")}</table:table></office:document-content>`,
  });
  const expected = [["2024-01-02", "16:20:00", "oar"]];
  expect((await readTable(file("a.ods", ods))).rows()).toEqual(expected);
  const text = "date\ttime\tanswer\n2024-01-02\t16:20:00\toar\n";
  expect((await readTable(file("a.xls", text))).rows()).toEqual(expected);
});
