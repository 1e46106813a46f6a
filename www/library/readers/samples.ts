// The sample texts and seed words, which are fetched only when asked for.
import { call } from "./call.js";
import { readTable } from "./read-table.js";
import type { Table } from "../table/table.js";
import type { ReadTableOptions } from "./types.js";
import type { Sample } from "./sample-list.js";

/** The samples that this build has. */
export function listSamples(): Promise<Sample[]> {
  return call("listSamples", []);
}

/** A sample as a file, for `readTable` or, if it is a dictionary, for `readDictionary`. */
export async function sampleFile(name: string): Promise<File> {
  const { file, bytes } = await call("readSample", [name]);
  return new File([bytes], file);
}

/** A sample of texts as a table. */
export async function loadSample(name: string, options: ReadTableOptions = {}): Promise<Table> {
  return readTable([await sampleFile(name)], options);
}
