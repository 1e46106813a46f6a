// Later files that are coded against the topics, without changing them.
import type { Table } from "polytopic";
import { createTableVersion, type TableVersion } from "./table-version.js";

export interface Batch {
  name: string;
  /** Its id identifies the batch. */
  tableVersion: TableVersion;
  /** The versions of the project's table that its documents were appended to, to start a topic. */
  inclusions: { tableId: string; firstRow: number }[];
}

/** Returns the row of the batch's first document in `version`, or undefined if it is not in it. */
export function findFirstRow({ inclusions }: Batch, version: TableVersion): number | undefined {
  const ids = [version.id, ...version.prefixIds];
  return inclusions.find(({ tableId }) => ids.includes(tableId))?.firstRow;
}

/** The batch takes the text columns of `modelled` if it has them, and a name that `others` lack. */
export function createBatch(
  others: Batch[],
  name: string,
  table: Table,
  modelled: Table | undefined,
): Batch {
  const { text = [], tokens } = modelled?.roles ?? {};
  const hasColumns = text.length > 0 && text.every((column) => table.columns.includes(column));
  let uniqueName = name;
  for (let number = 2; others.some((other) => other.name === uniqueName); number++)
    uniqueName = `${name} (${number})`;
  return {
    name: uniqueName,
    tableVersion: createTableVersion(hasColumns ? table.withRoles({ text, tokens }) : table),
    inclusions: [],
  };
}
