// Serializes a table's cells in row batches, so that a large table does not block the main thread.
import type { Cell, TableData } from "polytopic";
import { yieldToEventLoop } from "../event-loop.js";
import { openContainer, writeContainer } from "./container.js";

const TABLE_FORMAT_VERSION = 1;
const BATCH_CHARACTERS = 1 << 20;

/** Each payload is a JSON array: the source line numbers, then the cells of each column. */
interface TableHeader {
  state: Pick<TableData, "columns" | "files" | "wordy" | "nonAnswers">;
  sizes: [batchIndex: string, size: number][];
}

/** The roles change often, so they are stored in the project's state. */
export type TableCells = Omit<TableData, "roles">;

export async function writeTableSection(table: TableCells): Promise<Blob> {
  const { cells, lines, columns, files, wordy, nonAnswers } = table;
  const batches: Blob[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    if (start > 0) await yieldToEventLoop();
    for (let size = 0; end < lines.length && size < BATCH_CHARACTERS; end++) {
      for (const column of cells) size += String(column[end]).length + 8;
    }
    const batch = [lines, ...cells].map((column) => column.slice(start, end));
    batches.push(new Blob([JSON.stringify(batch)]));
  }
  const header: TableHeader = {
    state: { columns, files, wordy, nonAnswers },
    sizes: batches.map(({ size }, index) => [String(index), size]),
  };
  return writeContainer(TABLE_FORMAT_VERSION, header, batches);
}

export async function readTableSection(section: Blob): Promise<TableCells> {
  const container = await openContainer(section);
  const { state, sizes } = await container.readHeader<TableHeader>();
  const columns: Cell[][] = [[], ...state.columns.map(() => [])];
  for (const payload of Object.values(container.slicePayloads(sizes))) {
    const batch: Cell[][] = JSON.parse(await payload.text());
    batch.forEach((cells, index) => cells.forEach((cell) => columns[index]?.push(cell)));
  }
  const [lines, ...cells] = columns;
  return { ...state, cells, lines: lines as number[] };
}
