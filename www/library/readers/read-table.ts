import { nodeModule } from "../engine/host.js";
import { checkCallOptions } from "../engine/options.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { ColumnStoreBuilder } from "../table/column-store.js";
import { changeRoles, getTextColumns } from "../table/roles.js";
import { Table } from "../table/table.js";
import { call } from "./call.js";
import { unpackRows, type ReadEvent } from "./events.js";
import { findNonAnswers, guessRoles } from "./guess-roles.js";
import { MAX_BYTES, type NamedBlob } from "./source.js";
import type { FileInput, ReadTableOptions } from "./types.js";

export const READ_OPTIONS = [
  "format",
  "encoding",
  "split",
  "separator",
  "header",
  "languages",
  "sheet",
  "setAside",
  "columns",
];

export type Files = FileInput | Iterable<FileInput>;

/**
 * Reads files, folders and archives into one table. A file that can't be read is listed in the
 * receipt with its cause. If none can, the call rejects with the first one's.
 */
export async function readTable(files: Files, options: ReadTableOptions = {}): Promise<Table> {
  checkOptionNames(options, [...READ_OPTIONS, "signal", "onProgress"]);
  checkCallOptions(options);
  const { signal, onProgress, columns = {}, ...reading } = options;
  const isList = typeof files === "object" && files !== null && Symbol.iterator in files;
  const blobs = await Promise.all((isList ? [...files] : [files]).map(toNamedBlob));
  if (blobs.length === 0)
    throw new PolytopicError("empty-corpus", "there are no files; give at least one");

  const builder = new ColumnStoreBuilder();
  let filesRead = 0;
  const receive = ({ events, totalFiles }: { events: ReadEvent[]; totalFiles: number }) => {
    for (const event of events) {
      if ("rows" in event) {
        const { lines, text } = event.rows;
        builder.checkDensity(lines.length, event.columns.length, text.length);
        builder.addRows(event.columns, lines, (cells) => unpackRows(event, cells));
      } else {
        builder.closeFile(event.receipt);
        filesRead++;
      }
    }
    onProgress?.({ files: Math.min(filesRead, totalFiles), totalFiles, rows: builder.rows });
  };
  await call("readFiles", [blobs, reading], { signal, onProgress: receive });

  const store = builder.finish();
  if (store.lines.length === 0) {
    const { code, message } = store.files.find(({ error }) => error)?.error ?? {
      code: "empty-corpus",
      message: `there are no documents in ${blobs.length === 1 ? blobs[0]?.path : "these files"}; check that the right file was chosen`,
    };
    throw new PolytopicError(code, message);
  }
  const { roles: guess, textCandidateColumns } = await guessRoles(store);
  if (reading.setAside === false) guess.keepNonAnswers = true;
  const roles = changeRoles(store, guess, columns);
  const nonAnswers = await findNonAnswers(store, [
    ...textCandidateColumns,
    ...getTextColumns(roles),
  ]);
  signal?.throwIfAborted();
  return new Table({ ...store, roles, wordy: textCandidateColumns, nonAnswers });
}

/** Reads a LIWC dictionary, Mr. LDA's informed prior or typed lists, for `train`'s `seedWords`. */
export async function readDictionary(
  file: FileInput,
  options: { format?: wasm.SeedFormat | undefined; encoding?: string | undefined } = {},
): Promise<wasm.DictionaryCategory[]> {
  checkOptionNames(options, ["format", "encoding"]);
  return call("readDictionary", [await toNamedBlob(file), options.format, options.encoding]);
}

/** A line of a file as each usual encoding reads it, for choosing one. Those that fail are left out. */
export async function previewEncodings(
  file: FileInput,
): Promise<{ encoding: string; name: string; text: string }[]> {
  return call("previewEncodings", [await toNamedBlob(file)]);
}

async function toNamedBlob(input: FileInput): Promise<NamedBlob> {
  // The byte-order mark keeps the option `encoding` from applying.
  if (typeof input === "string") return toNamedBlob(new File(["\ufeff", input], "pasted text"));
  const { file = input, path } = Object(input) as { file?: unknown; path?: string };
  if (!(file instanceof Blob)) {
    throw new PolytopicError(
      "invalid-input",
      "expected a File, a list of them, or a string of text",
    );
  }
  const { webkitRelativePath, name } = file as Partial<File>;
  // Node can't send a blob that `openAsBlob` made to a worker, but it can send one made of that.
  const { size } = file;
  const blob = nodeModule ? new Blob(size > MAX_BYTES ? [] : [await file.arrayBuffer()]) : file;
  return { path: (file === input ? webkitRelativePath : path) || name || "file", blob, size };
}
