// Accumulates the rows of several files under one set of columns.
import { PolytopicError } from "../errors.js";
import type { Cell, FileReceipt, ColumnStore } from "./types.js";

const MAX_COLUMNS = 5000;
const MAX_CELLS = 100_000_000;
/** Rows and cells cost memory even when they are empty, so more of them must come with text. */
const FREE_ROWS = 1_100_000;
const CHARACTERS_PER_ROW = 32;
const FREE_CELLS = 20_000_000;

export class ColumnStoreBuilder {
  readonly #columns: string[] = [];
  readonly #indexByName = new Map<string, number>();
  readonly #cells: Cell[][] = [];
  readonly #files: FileReceipt[] = [];
  readonly #lines: number[] = [];
  /** The size before the open file, to roll back to if it fails. */
  #committed = { rows: 0, columns: 0 };
  #characterCount = 0;

  get rows(): number {
    return this.#lines.length;
  }

  /** Throws if `rowCount` more rows would make a table that is mostly empty too large. */
  checkDensity(rowCount: number, columnCount: number, characterCount: number): void {
    this.#characterCount += characterCount;
    const rows = this.rows + rowCount;
    const cells = rows * Math.max(columnCount, this.#columns.length);
    const problem =
      rows > FREE_ROWS + this.#characterCount / CHARACTERS_PER_ROW
        ? "1.1 million rows with next to no text; check how the file is split into documents"
        : cells > FREE_CELLS + this.#characterCount &&
          "20 million cells with next to no text; leave out the empty columns";
    if (problem) throw new PolytopicError("too-large", `the table is past the limit of ${problem}`);
  }

  /** Adds rows to the open file. `fill` gets the named columns, and appends a cell for each row. */
  addRows(
    names: readonly string[],
    lines: ArrayLike<number>,
    fill: (columns: Cell[][]) => void,
  ): void {
    if ((this.rows + lines.length) * Math.max(names.length, this.#columns.length) > MAX_CELLS) {
      throw new PolytopicError(
        "too-large",
        "the table is past the limit of 100 million cells; leave out columns or rows",
      );
    }
    fill(names.map((name) => this.#column(name)));
    for (let row = 0; row < lines.length; row++) this.#lines.push(lines[row] as number);
  }

  /** Ends the open file. One that failed leaves no rows or columns behind. */
  closeFile(receipt: Omit<FileReceipt, "rows">): void {
    if (receipt.error) {
      this.#lines.length = this.#committed.rows;
      for (const name of this.#columns.splice(this.#committed.columns))
        this.#indexByName.delete(name.toLowerCase());
      this.#cells.length = this.#committed.columns;
      for (const cells of this.#cells) cells.length = Math.min(cells.length, this.rows);
    }
    this.#files.push({ ...receipt, rows: this.rows - this.#committed.rows });
    this.#committed = { rows: this.rows, columns: this.#columns.length };
  }

  addStore(store: ColumnStore): void {
    this.addRows(store.columns, store.lines, (columns) =>
      columns.forEach((cells, column) => store.cells[column]?.forEach((cell) => cells.push(cell))),
    );
    for (const file of store.files) this.#files.push(file);
    this.#committed = { rows: this.rows, columns: this.#columns.length };
  }

  finish(): ColumnStore {
    const cells = this.#columns.map((name) => this.#column(name));
    return { columns: this.#columns, cells, files: this.#files, lines: this.#lines };
  }

  /** The cells of a column, filled up with blanks to the present row. */
  #column(name: string): Cell[] {
    const index = this.#indexByName.get(name.toLowerCase()) ?? this.#columns.length;
    if (index === MAX_COLUMNS) {
      throw new PolytopicError(
        "too-large",
        "the files together are past the limit of 5,000 columns; read fewer at once",
      );
    }
    if (index === this.#columns.length) {
      this.#indexByName.set(name.toLowerCase(), index);
      this.#columns.push(name);
    }
    const cells = (this.#cells[index] ??= []);
    while (cells.length < this.rows) cells.push(null);
    return cells;
  }
}
