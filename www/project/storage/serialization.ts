// Converts between a project's live data and its stored form.
import { Table } from "polytopic";
import type { Batch } from "../batches.js";
import type { HistoryEntry } from "../history.js";
import type { ProjectData } from "../project-data.js";
import { RELEASE } from "../release.js";
import type { TableVersion } from "../table-version.js";
import {
  getSectionName,
  type StoredEntry,
  type StoredProject,
  type StoredState,
  type StoredTable,
} from "./schema-v2.js";
import { readTableSection, writeTableSection, type TableCells } from "./table-section.js";

/** The section of each table, by its cells, which never change. */
const tableSections = new WeakMap<TableCells["cells"], Blob>();

export async function serializeProject(data: ProjectData): Promise<StoredProject> {
  const sections: Record<string, Blob> = {};

  async function storeTable({ id, prefixIds, table }: TableVersion): Promise<StoredTable> {
    const tableData = table.toData();
    const section = tableSections.get(tableData.cells) ?? (await writeTableSection(tableData));
    tableSections.set(tableData.cells, section);
    sections[getSectionName("table", id)] = section;
    return { id, prefixIds, roles: table.roles, documentCount: table.length };
  }

  const { tableVersion, history, encoderCache, batches, ...fields } = data;
  const entries: StoredEntry[] = [];
  for (const { bytes, tableVersion, reassignedDocuments, ...entry } of history.entries) {
    sections[getSectionName("analysis", entry.id)] = bytes;
    entries.push({
      ...entry,
      table: tableVersion && (await storeTable(tableVersion)),
      reassignedDocuments: reassignedDocuments.map(({ document, from, to }) => [
        document,
        from,
        to,
      ]),
    });
  }
  const table = tableVersion && (await storeTable(tableVersion));
  const state: StoredState = { ...fields, table, entries, currentEntryId: history.currentId };
  for (const { tableVersion, ...batch } of batches)
    (state.batches ??= []).push({ ...batch, table: await storeTable(tableVersion) });
  if (encoderCache) {
    const { bytes, ...description } = encoderCache;
    sections[getSectionName("embeddings", description.id)] = bytes;
    state.encoderCache = description;
  }
  return { release: RELEASE, state, sections };
}

export async function deserializeProject({ state, sections }: StoredProject): Promise<ProjectData> {
  const cellsById = new Map<string, TableCells>();

  /** Returns a copy, since the file or the database behind a section may be replaced or erased. */
  async function copySection(name: string): Promise<Blob> {
    const section = sections[name];
    if (!section) throw new Error(`this project is damaged: its section ${name} is missing`);
    return new Blob([await section.arrayBuffer()]);
  }

  async function loadTable({ id, prefixIds, roles }: StoredTable): Promise<TableVersion> {
    let cells = cellsById.get(id);
    if (!cells) {
      const section = await copySection(getSectionName("table", id));
      cells = await readTableSection(section);
      cellsById.set(id, cells);
      tableSections.set(cells.cells, section);
    }
    return { id, prefixIds, table: new Table({ ...cells, roles }) };
  }

  const {
    table: storedTable,
    entries: storedEntries,
    currentEntryId,
    encoderCache,
    batches: storedBatches = [],
    ...fields
  } = state;
  const entries: HistoryEntry[] = [];
  for (const { table, reassignedDocuments, ...entry } of storedEntries) {
    entries.push({
      ...entry,
      previousId: entry.previousId,
      bytes: await copySection(getSectionName("analysis", entry.id)),
      tableVersion: table && (await loadTable(table)),
      reassignedDocuments: reassignedDocuments.map(([document, from, to]) => ({
        document,
        from,
        to,
      })),
    });
  }
  const batches: Batch[] = [];
  for (const { table, ...batch } of storedBatches)
    batches.push({ ...batch, tableVersion: await loadTable(table) });
  return {
    ...fields,
    credit: fields.credit,
    batches,
    tableVersion: storedTable && (await loadTable(storedTable)),
    history: { entries, currentId: currentEntryId },
    encoderCache: encoderCache && {
      ...encoderCache,
      bytes: await copySection(getSectionName("embeddings", encoderCache.id)),
    },
  };
}
