// Tells a workbook's sheets of data from its codebooks, notes and summaries.
import * as wasm from "../generated/reader.js";
import type { Cell } from "../table/types.js";
import { createColumnSamples } from "./column-samples.js";
import { unpackRows } from "./events.js";
import { ensureReaderMemoryFor } from "./reader-module.js";
import type { Worksheet } from "./xlsx.lazy.js";

const SAMPLE_BYTES = 1 << 16;
const DOCUMENTATION_NAME =
  /code ?(book|buch|frame|plan)|dictionary|read ?me|legend|^variables?\b|instructions/i;

/** Returns the sheet with the most text, and the others that have the same kind of rows. */
export function selectDataSheets(sheets: Worksheet[]): Worksheet[] {
  if (sheets.length < 2) return sheets;
  const profiles = sheets.map(profileSheet);
  const candidates = profiles.filter((profile) => {
    const describes = ({ columns }: typeof profile) =>
      columns !== profile.columns &&
      columns.filter((name) => profile.labels.has(name)).length >= Math.max(2, columns.length / 2);
    return !DOCUMENTATION_NAME.test(profile.sheet.name) && !profiles.some(describes);
  });
  const [main] = candidates.toSorted((a, b) => b.textBytes - a.textBytes);
  if (!main) return sheets;
  const isLikeMain = ({ columns, text }: typeof main) => {
    const others = columns.filter((name) => !text.includes(name));
    const differsOnlyInText =
      columns.length === main.columns.length && others.every((name) => main.columns.includes(name));
    return (
      (text.length > 0 && differsOnlyInText) || columns.some((name) => main.text.includes(name))
    );
  };
  return candidates.filter((it) => it === main || isLikeMain(it)).map(({ sheet }) => sheet);
}

/** Reads the first rows of `sheet`. Names are in lower case. */
function profileSheet(sheet: Worksheet) {
  const sample = sheet.lines.subarray(0, sheet.lines.indexOf(10, SAMPLE_BYTES) + 1 || undefined);
  const { columns, cells } = readSample(sheet.name, sample);
  const normalize = (cell: Cell) => String(cell).trim().toLowerCase();
  const samples = createColumnSamples(columns, cells);
  ensureReaderMemoryFor(samples);
  const roles = wasm.guessRoles(samples, undefined);
  const text = [...roles.text, ...roles.translations.map(([, name]) => name)];
  const textCells = text.flatMap((name) => cells[columns.indexOf(name)] ?? []);
  return {
    sheet,
    columns: columns.map(normalize),
    text: text.map(normalize),
    textBytes: (textCells.join("").length * sheet.lines.length) / sample.length,
    /** A codebook lists another sheet's columns in one of its first two. */
    labels: new Set(cells.slice(0, 2).flat().map(normalize)),
  };
}

/** A sheet that fails has no columns here, and reports its error if it is read. */
function readSample(name: string, sample: Uint8Array): { columns: string[]; cells: Cell[][] } {
  const reader = wasm.Reader.forWorksheet(name, {});
  try {
    ensureReaderMemoryFor(sample);
    const rows = reader.push(sample, true);
    const columns = reader.columns();
    const cells = columns.map((): Cell[] => []);
    unpackRows({ columns, rows, labels: [] }, cells);
    rows.free();
    return { columns, cells };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    return { columns: [], cells: [] };
  } finally {
    reader.free();
  }
}
