import { getFileUrls, importLazy, listAssets, readAsset } from "../engine/assets.js";
import { canShareMemory, getCoreCount } from "../engine/host.js";
import type { Task } from "../engine/task.js";
import { PolytopicError } from "../errors.js";
import { stopWords, threadCount } from "../generated/polytopic.js";
import * as wasm from "../generated/reader.js";
import { SAMPLES } from "./sample-list.js";
import { readAllText, checkEncoding, createEncodingPreviews } from "./decode.js";
import { expandArchives } from "./expand.js";
import type * as fileReader from "./read-files.lazy.js";
import { ensureReaderMemoryFor, withReaderModule } from "./reader-module.js";
import { readAllBytes, fromBlob, fromBytes, type NamedBlob } from "./source.js";
import type { FileOptions } from "./types.js";
import { WorkbookReader } from "./workbook-reader.js";

const MAX_DICTIONARY_MEGABYTES = 50;

export async function readFiles(
  task: fileReader.ReadTask,
  blobs: NamedBlob[],
  options: FileOptions,
) {
  const { readFiles } = await importLazy<typeof fileReader>("read-files");
  return withReaderModule(() =>
    readFiles(task, blobs, options, {
      Reader: wasm.Reader,
      needsVocabulary: wasm.needsVocabulary,
      parseLanguageName: wasm.parseLanguageName,
      ensureMemoryFor: ensureReaderMemoryFor,
      getStopWords: stopWords,
      workbookReader: new WorkbookReader(task.signal),
      fileUrls: getFileUrls(),
      // These workers share no memory, so a page that is not isolated can have several.
      maxWorkers: canShareMemory ? threadCount() : getCoreCount(),
    }),
  );
}

export function guessRoles(
  _task: Task,
  columns: wasm.ColumnSample[],
  format: wasm.Format | undefined,
) {
  return withReaderModule(() => {
    ensureReaderMemoryFor(columns);
    return wasm.guessRoles(columns, format);
  });
}

export function findNonAnswers(_task: Task, texts: Uint8Array) {
  return withReaderModule(() => {
    ensureReaderMemoryFor(texts);
    return wasm.findNonAnswers(texts);
  });
}

export async function readDictionary(
  _task: Task,
  file: NamedBlob,
  format: wasm.SeedFormat | undefined,
  encoding: string | undefined,
) {
  checkEncoding(encoding);
  const bytes = await readAllBytes(fromBlob(file), MAX_DICTIONARY_MEGABYTES);
  const text = await readAllText(fromBytes(file.path, bytes), encoding);
  return withReaderModule(() => {
    ensureReaderMemoryFor(text);
    return wasm.readSeeds(file.path, text, format);
  });
}

/** Of an archive, it shows the first file that is not UTF-8. */
export async function previewEncodings(_task: Task, file: NamedBlob) {
  let shown: Awaited<ReturnType<typeof createEncodingPreviews>> = [];
  for (const source of (await expandArchives([file])).filter((found) => "chunks" in found)) {
    shown = await createEncodingPreviews(source);
    if (shown[0]?.encoding !== "utf-8") break;
  }
  return shown;
}

export function listSamples(_task?: Task) {
  return SAMPLES.filter(({ file }) => listAssets("samples/").includes(`samples/${file}`));
}

export async function readSample(task: Task, name: string) {
  const file = listSamples().find((sample) => sample.name === name)?.file;
  if (file === undefined) {
    const names = listSamples()
      .map((sample) => sample.name)
      .join(", ");
    throw new PolytopicError(
      "invalid-option",
      `there is no sample "${name}"; this build has ${names}`,
    );
  }
  return { file, bytes: task.transfer(await readAsset(`samples/${file}`)) };
}
