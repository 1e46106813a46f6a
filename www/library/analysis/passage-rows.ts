// Turns the rows of an export by document into a row for each passage.
import type { DocumentInput, TextDocument, TokenDocument } from "../table/documents.js";
import { Table } from "../table/table.js";
import { formatCell } from "./cell-text.js";
import { checkColumn, createOptionError } from "./checks.js";
import type { CellValue, OwnColumn } from "./types.js";

const FIELDS_PER_SPAN = 3;
const END_OF_UNCUT_DOCUMENT = 2 ** 32 - 1;

export interface ExportRows {
  /** The document or the passage of each row. */
  indices: Uint32Array;
  columns: readonly OwnColumn[];
}

interface Passage {
  index: number;
  /** The row of `ExportRows` that it came from. */
  row: number;
  document: number;
  /** From 1, within its document. */
  number: number;
  start: number;
  end: number | undefined;
}

/**
 * `spans` is the result of `passageSpans`. With `isNamed`, the only column holds names, which get
 * the passage's number. Otherwise columns that locate the passage follow the user's own.
 */
export function expandToPassages(
  rows: ExportRows,
  spans: Uint32Array,
  isNamed: boolean,
  texts: Iterable<DocumentInput> | undefined,
): ExportRows {
  const passages = listPassages(rows.indices, spans);
  const indices = Uint32Array.from(passages, ({ index }) => index);
  const columns = rows.columns.map(({ name, values }) => ({
    name,
    values: passages.map(({ row, number }) =>
      isNamed ? `${formatCell(values[row])}#${number}` : values[row],
    ),
  }));
  if (isNamed) return { indices, columns };

  const addColumn = (name: string, getValue: (passage: Passage) => CellValue) => {
    while (columns.some((column) => column.name === name)) name = `model_${name}`;
    columns.push({ name, values: passages.map(getValue) });
  };
  const contents = texts && readContents(texts, spans);
  addColumn("document", ({ document }) => document + 1);
  addColumn("passage", ({ number }) => number);
  addColumn("start", ({ start }) => start);
  addColumn("end", ({ document, end }) => end ?? contents?.[document]?.length);
  if (contents) {
    addColumn("text", ({ document, start, end = Infinity }) => {
      const content = contents[document] ?? "";
      if (content.length < start || (end !== Infinity && content.length < end)) {
        throw createOptionError(
          `texts[${document}]`,
          "it is shorter than the document that was modelled",
        );
      }
      const part = content.slice(start, end);
      return typeof part === "string" ? part : part.join(" ");
    });
  }
  if (texts instanceof Table && texts.roles.quotation !== undefined) {
    addColumn("quotation", ({ document, start, end }) => {
      const { text } = texts.document(document);
      const languages = typeof text === "string" ? [undefined] : Object.keys(text);
      return languages
        .map((language) => texts.quote(document, { start, end, language }).text)
        .join("\n\n");
    });
  }
  return { indices, columns };
}

function listPassages(documents: Uint32Array, spans: Uint32Array): Passage[] {
  const firstPassages: number[] = [];
  for (let offset = 0; offset < spans.length; offset += FIELDS_PER_SPAN)
    firstPassages[spans[offset] as number] ??= offset / FIELDS_PER_SPAN;
  const passages: Passage[] = [];
  documents.forEach((document, row) => {
    const first = firstPassages[document] as number;
    for (let index = first; spans[index * FIELDS_PER_SPAN] === document; index++) {
      const [, start = 0, end] = spans.subarray(
        index * FIELDS_PER_SPAN,
        (index + 1) * FIELDS_PER_SPAN,
      );
      const number = index - first + 1;
      passages.push({
        index,
        row,
        document,
        number,
        start,
        end: end === END_OF_UNCUT_DOCUMENT ? undefined : end,
      });
    }
  });
  return passages;
}

/** Returns each document's text or tokens. The texts of an aligned one, never cut, are joined. */
function readContents(texts: Iterable<DocumentInput>, spans: Uint32Array): (string | string[])[] {
  if (typeof texts !== "object" || !(Symbol.iterator in texts))
    throw createOptionError("texts", "expected the documents as an array or a table");
  const contents = Array.from(texts, (document) => {
    const { text, tokens } = Object(document) as Partial<TextDocument & TokenDocument>;
    const content = typeof document === "string" ? document : (text ?? tokens ?? "");
    if (typeof content === "string" || Array.isArray(content)) return content as string | string[];
    return Object.values(content)
      .filter(Boolean)
      .map((part) => [part].flat().join(" "))
      .join("\n\n");
  });
  checkColumn("texts", contents, (spans.at(-FIELDS_PER_SPAN) ?? -1) + 1);
  return contents;
}
