import { asOptions } from "../engine/options.js";
import { PolytopicError } from "../errors.js";
import { READ_OPTIONS, readTable, type Files } from "../readers/read-table.js";
import type { ReadTableOptions } from "../readers/types.js";
import { call } from "./call.js";
import { createCorpus, type Corpus } from "./corpus.js";
import { splitEmbeddingOptions } from "./embedding-policy.js";
import type { CreateCorpusOptions } from "./types.js";

/**
 * `readTable`, then `createCorpus`, with the options of both. Rejects if any file is unreadable.
 */
export async function readCorpus(
  files: Files,
  options: Omit<ReadTableOptions, "onProgress"> &
    CreateCorpusOptions & {
      /** Whether to leave out files that fail, and list them in `corpus.receipt`. */
      skipUnreadableFiles?: boolean | undefined;
    } = {},
): Promise<Corpus> {
  const { skipUnreadableFiles = false, ...otherOptions } = asOptions(options);
  if (typeof skipUnreadableFiles !== "boolean") {
    throw new PolytopicError(
      "invalid-option",
      "invalid option `skipUnreadableFiles`: expected true or false",
    );
  }
  const entries = Object.entries(otherOptions);
  const pick = (isForReading: boolean) =>
    Object.fromEntries(entries.filter(([name]) => READ_OPTIONS.includes(name) === isForReading));
  const { signal, onProgress, ...corpusOptions } = pick(false) as CreateCorpusOptions;
  // A mistyped option should not wait for a long read.
  await call("checkOptions", [splitEmbeddingOptions(corpusOptions)[1]], { signal });
  const table = await readTable(files, { ...pick(true), signal });
  const errors = table.receipt.files.flatMap(({ error }) => error ?? []);
  if (errors[0] && !skipUnreadableFiles) {
    const failedCount = `${errors.length} of ${table.receipt.files.length} files failed`;
    throw new PolytopicError(
      errors[0].code,
      `${errors[0].message} (${failedCount}; to leave them out, set skipUnreadableFiles)`,
    );
  }
  return createCorpus(table, { ...corpusOptions, signal, onProgress });
}
