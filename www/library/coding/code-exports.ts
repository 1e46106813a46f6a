// Writes codes and crosstabs as CSV or as a workbook.
import { call } from "../analysis/call.js";
import { createOptionError } from "../analysis/checks.js";
import { avoidOwnNames, createCodeColumns } from "../analysis/code-counts.js";
import type { Codes } from "../analysis/code-types.js";
import { checkOwnColumns } from "../analysis/row-exports.js";
import type { OwnColumn } from "../analysis/types.js";
import { checkOptionNames } from "../errors.js";
import { checkCodes, checkShape } from "./checks.js";
import type { Crosstab } from "./crosstab.js";

export type TableFormat = "csv" | "xlsx";

/** A row for each document: `columns`, its codes, and 1 or 0 for each topic. */
export async function exportCodes(
  codes: Codes,
  format: TableFormat,
  options: { columns?: readonly OwnColumn[] | undefined } = {},
): Promise<Blob> {
  checkCodes(codes);
  checkOptionNames(options, ["columns"]);
  const { rows, counts } = codes;
  const { columns = [{ name: "id", values: [...rows.keys()] }] } = options;
  checkOwnColumns(columns, rows.length);
  const indicators = counts.topics.map(({ topic, label }) => ({
    name: label === `Topic ${topic + 1}` ? label : `Topic ${topic + 1}: ${label}`,
    values: Uint8Array.from(rows, (row) => Number(row.topics.includes(topic))),
  }));
  const fitsNone = { name: "fits_none", values: Uint8Array.from(rows, (row) => +row.fitsNone) };
  const results = [...createCodeColumns(rows, counts), fitsNone, ...indicators];
  return writeTable(format, "Codes", [columns, avoidOwnNames(results, columns)]);
}

/** A row for each of the crosstab's, after one for the totals. `quotes` has texts by topic id. */
export async function exportCrosstab(
  crosstab: Crosstab,
  format: TableFormat,
  options: { quotes?: Readonly<Record<number, readonly string[]>> | undefined } = {},
): Promise<Blob> {
  checkShape("the result of createCrosstab", crosstab?.rows, crosstab?.columns);
  checkOptionNames(options, ["quotes"]);
  const { rows, columns, confidence } = crosstab;
  const createColumn = (
    name: string,
    first: string | number,
    values: OwnColumn["values"][0][],
  ) => ({
    name,
    values: [first, ...values],
  });
  const toPercent = (share: number) => Math.round(share * 1000) / 10;
  const names = [
    createColumn(
      "kind",
      "total",
      rows.map(({ kind }) => kind),
    ),
    createColumn(
      "theme",
      "",
      rows.map(({ theme }) => theme),
    ),
    createColumn(
      "code",
      "All answers",
      rows.map(({ label }) => label),
    ),
  ];
  const figures = columns.flatMap(({ label, total }, index) => {
    const cells = rows.map((row) => row.cells[index]!);
    const listPercents = (key: "share" | "low" | "high") =>
      cells.map((cell) => (total ? toPercent(cell[key]) : undefined));
    const interval = `${toPercent(confidence)}% interval`;
    return [
      createColumn(
        `${label}: count`,
        total,
        cells.map(({ count }) => count),
      ),
      createColumn(`${label}: percent`, total ? 100 : "", listPercents("share")),
      createColumn(`${label}: low (${interval})`, "", listPercents("low")),
      createColumn(`${label}: high (${interval})`, "", listPercents("high")),
    ];
  });
  const quotes = rows.map(({ topic }) => options.quotes?.[topic ?? -1] ?? []);
  if (!quotes.every(Array.isArray)) throw createOptionError("quotes", "expected arrays of texts");
  const length = Math.max(0, ...quotes.map((texts) => texts.length));
  const quoteColumns = Array.from({ length }, (_, index) =>
    createColumn(
      `quote ${index + 1}`,
      "",
      quotes.map((texts) => texts[index]),
    ),
  );
  return writeTable(format, "Crosstab", [[...names, ...figures, ...quoteColumns]]);
}

function writeTable(format: TableFormat, sheetName: string, sections: (readonly OwnColumn[])[]) {
  if (format !== "csv" && format !== "xlsx") {
    throw createOptionError("format", `"${String(format)}" is not one of csv, xlsx`);
  }
  const copyColumn = ({ name, values }: OwnColumn) => ({ name, values });
  return call("writeTable", [
    format,
    sheetName,
    sections.map((section) => section.map(copyColumn)),
  ]);
}
