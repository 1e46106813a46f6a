import { PolytopicError } from "../errors.js";
import type { DocumentInput } from "./documents.js";
import { getColumnCells, isBlank, toLanguageTag, findColumnIndex, toTrimmedText } from "./cells.js";
import { concatenateTables } from "./concatenation.js";
import { inspectDates, parseDateColumn } from "./date-column.js";
import { selectModelledText } from "./modelled-text.js";
import { describeGuesses, sumSetAside } from "./notes.js";
import { locateQuotation } from "./quotation.js";
import { changeRoles, getTextColumns } from "./roles.js";
import { alignRows, type Alignment } from "./alignment.js";
import type {
  Cell,
  ColumnOptions,
  ColumnRoles,
  DateOrder,
  Quotation,
  Receipt,
  TableData,
  TableDocument,
} from "./types.js";

/**
 * The rows of some files, with their text. It lives on the caller's thread, and never changes.
 *
 * A *row* is one of the files' rows. A *document* is a row of the results: the same, unless rows
 * are aligned into tuples. Pass a table to `createCorpus` or `infer` as their documents.
 */
export class Table implements Iterable<DocumentInput> {
  readonly columns: readonly string[];
  readonly roles: ColumnRoles;
  readonly receipt: Receipt;
  readonly rowCount: number;
  /** The number of documents. */
  readonly length: number;
  /** Why `createCorpus` would refuse the table with these roles. */
  readonly fault: string | undefined;
  /** Why `times` would throw. */
  readonly dateFault: string | undefined;
  /** Whether some file's dates leave the order of day and month open, and `dateOrder` is not set. */
  readonly needsDateOrder: boolean;

  readonly #data: TableData;
  readonly #texts: readonly (readonly Cell[])[];
  readonly #metaColumns: readonly number[];
  readonly #dateOrders: DateOrder[];
  readonly #alignment: Alignment | undefined;

  /** Restores a table from `toData`. */
  constructor(data: TableData) {
    const { columns, roles, lines, files } = (this.#data = data);
    const textColumnNames = getTextColumns(roles);
    const { texts, nonAnswers } = selectModelledText(data);
    this.#texts = texts;
    this.#metaColumns = [...columns.keys()].filter(
      (index) => !textColumnNames.includes(columns[index] as string),
    );
    const hasText = (row: number) => this.#texts.some((cells) => !isBlank(cells[row]));
    this.#alignment = roles.alignment === undefined ? undefined : alignRows(data, roles, hasText);

    this.columns = columns;
    this.roles = roles;
    this.rowCount = lines.length;
    this.length = this.#alignment?.rows.length ?? lines.length;
    this.fault =
      textColumnNames.length === 0
        ? `no column seems to hold text; choose one of ${columns.map((name) => `"${name}"`).join(", ")}`
        : this.#alignment?.error;
    const dates = inspectDates(data, roles);
    this.#dateOrders = dates.orders;
    this.dateFault = dates.fault;
    this.needsDateOrder = dates.needsOrder;
    this.receipt = {
      files,
      rows: lines.length,
      emptyRows: lines.reduce((count, _, row) => count + Number(!hasText(row)), 0),
      setAside: sumSetAside([...files.flatMap(({ setAside }) => setAside ?? []), nonAnswers]),
      notes: [...describeGuesses(data), ...(dates.fault ? [`${dates.fault}.`] : dates.notes)],
    };
  }

  /** The cells of the rows from `start` up to `end`, in the order of `columns`. */
  rows({ start = 0, end = Infinity }: { start?: number; end?: number } = {}): Cell[][] {
    const length = Math.min(end, this.rowCount) - start;
    return Array.from({ length }, (_, row) =>
      this.#data.cells.map((cells) => cells[start + row] ?? null),
    );
  }

  /** A column's cell in each row. */
  column(name: string): readonly Cell[] {
    const cells = this.#data.cells[findColumnIndex(this.columns, name)];
    if (!cells) throw new PolytopicError("invalid-option", `the table has no column "${name}"`);
    return cells;
  }

  /** A column's cell for each document. A tuple has the first of its rows' that is not blank. */
  documentColumn(name: string): readonly Cell[] {
    const cells = this.column(name);
    return this.#alignment?.rows.map((rows) => findFirstNonBlank(cells, rows)) ?? cells;
  }

  /** The document of each row. */
  documentOfRows(): Uint32Array {
    const documents = new Uint32Array(this.rowCount).map((_, row) => row);
    this.#alignment?.rows.forEach((rows, document) =>
      rows.forEach((row) => (documents[row] = document)),
    );
    return documents;
  }

  /** Each document's year, or else its date in milliseconds, as `trends` takes them. */
  times(): { years?: (number | null)[]; dates?: (number | null)[] } {
    if (this.roles.date === undefined) return {};
    if (this.dateFault) throw new PolytopicError("invalid-input", this.dateFault);
    const cells = this.column(this.roles.date);
    const { unit, values } = parseDateColumn(this.#data, cells, this.#dateOrders);
    const findFirst = (rows: number[]) => findFirstNonBlank(values, rows) as number | null;
    return { [unit]: this.#alignment?.rows.map(findFirst) ?? values };
  }

  /** The document at a row of the results. */
  document(document: number): TableDocument {
    if (!Number.isInteger(document) || document < 0 || document >= this.length) {
      throw new PolytopicError(
        "invalid-option",
        `there is no document ${document} among ${this.length}`,
      );
    }
    const [data, roles] = [this.#data, this.roles];
    const rows = this.#alignment?.rows[document] ?? [document];
    const languageOf = (row: number) => toLanguageTag(getColumnCells(data, roles.language)[row]);
    const texts = roles.translations
      ? Object.keys(roles.translations).map((language, textIndex) => [
          language,
          String(this.#texts[textIndex]?.[document] ?? ""),
        ])
      : this.#alignment && rows.map((row) => [languageOf(row) ?? "", this.#joinText(row)]);
    const id = findFirstNonBlank(getColumnCells(data, roles.alignment ?? roles.id), rows);
    const cell = (index: number) => [
      this.columns[index],
      findFirstNonBlank(data.cells[index] ?? [], rows),
    ];
    return {
      id: typeof id === "number" ? id : toTrimmedText(id) || undefined,
      text: texts
        ? Object.fromEntries(texts.filter(([, text]) => !isBlank(text)))
        : this.#joinText(document),
      language: texts ? undefined : languageOf(document),
      meta: Object.fromEntries(this.#metaColumns.map(cell)),
      rows,
    };
  }

  /**
   * The text to show for a document, or for its passage from `start` to `end`, as a hit gives them.
   * It is from the column `roles.quotation`, or else the modelled text. A tuple needs `language`.
   */
  quote(
    document: number,
    {
      start = 0,
      end,
      language,
    }: { start?: number | undefined; end?: number | undefined; language?: string | undefined } = {},
  ): Quotation {
    const { text, rows } = this.document(document);
    const modelled = typeof text === "string" ? text : (text[language ?? ""] ?? "");
    const languages = getColumnCells(this.#data, this.roles.language);
    const textRows =
      typeof text === "string"
        ? rows
        : rows.filter((row) => toLanguageTag(languages[row]) === language);
    const cell = findFirstNonBlank(getColumnCells(this.#data, this.roles.quotation), textRows);
    const quoted = String(cell ?? modelled);
    let range = [start, end ?? quoted.length];
    // The offsets of pre-tokenized text count tokens.
    if (end !== undefined && this.roles.tokens) {
      const tokens = [...modelled.matchAll(modelled.includes("\t") ? /[^\t]+/g : /\S+/g)];
      range = range.map((index) => tokens[index]?.index ?? modelled.length);
    }
    let [from = 0, to = 0] = range;
    if (end !== undefined && cell !== null)
      [from, to] = locateQuotation(modelled, quoted, from, to);
    return { text: quoted.slice(from, to), start: from, end: to };
  }

  /** Some of the documents, for `createCorpus`, `infer` or `heldOut`. */
  *documents(chosen: Iterable<number>): Generator<DocumentInput> {
    if (this.fault) throw new PolytopicError("invalid-input", this.fault);
    for (const index of chosen) {
      const { id, text, language, meta } = this.document(index);
      yield this.roles.tokens
        ? { id, language, meta, tokens: splitTokens(text) }
        : { id, language, meta, text };
    }
  }

  [Symbol.iterator](): Iterator<DocumentInput> {
    return this.documents(Array(this.length).keys());
  }

  /** The same rows with other roles. */
  withRoles(changes: ColumnOptions): Table {
    return new Table({ ...this.#data, roles: changeRoles(this.#data, this.roles, changes) });
  }

  /** These rows, then those of another table, with the roles of this one. */
  concat(other: Table): Table {
    return new Table(concatenateTables(this.#data, other.#data));
  }

  /** Plain data for `new Table`, with all the text. It shares this table's arrays. */
  toData(): TableData {
    return this.#data;
  }

  #joinText(row: number): string {
    const filled = this.#texts.map((cells) => cells[row]).filter((cell) => !isBlank(cell));
    return filled.length === 1 ? String(filled[0]) : filled.join("\n\n");
  }
}

function findFirstNonBlank(cells: readonly Cell[], rows: readonly number[]): Cell {
  return cells[rows.find((row) => !isBlank(cells[row])) ?? -1] ?? null;
}

function splitTokens(text: TableDocument["text"]): string[] | Record<string, string[]> {
  const split = (cell: string) =>
    cell.split(cell.includes("\t") ? "\t" : /\s+/).filter((token) => token !== "");
  if (typeof text === "string") return split(text);
  return Object.fromEntries(
    Object.entries(text).map(([language, cell]) => [language, split(cell)]),
  );
}
