// Decides which reader a file is for, and runs it if it is a source.
import { decodePrefix } from "./decode.js";
import type { SourcePool } from "./source-pool.js";
import { createUnreadableError, getExtension, readAllBytes, type Source } from "./source.js";
import { detectByContent, detectByExtension, SAMPLE_LENGTH } from "./sources/detect.js";
import { CONTAINER_FORMATS, isSourceFormat, keepIfSplittable } from "./sources/formats.js";
import type { ReaderName, SourceResult } from "./sources/protocol.js";
import type { FileOptions } from "./types.js";

/** For the formats that are read whole. */
export const MAX_DOCUMENT_MEGABYTES = 500;
export const WORKBOOK_FORMAT = /^(xlsx|xlsm|xlsb|xls|ods)$/;

/** Kinds of file that people bring and that can't be read, with what to do about each. */
const REMEDIES: [RegExp, string][] = [
  [/\.(numbers|sav|dta|rds|parquet)$/i, "save it as XLSX or CSV"],
  [/\.(doc|pages|ppt|pptx|odp)$/i, "save it as DOCX, PDF or text"],
  [/\.(msg|pst|ost)$/i, "export the messages as EML or mbox"],
  [/\.(tar|tgz|7z|rar|bz2|xz|zst)$/i, "unpack it, and give the folder"],
  [/\.(png|jpe?g|gif|tiff?|webp|heic|svg|mp[34]|m4a|wav|mov|css|js)$/i, "only files of text are"],
];

/** `stream` is for the core, and can be read once. */
export type PreparedFile = { stream: Source } | { workbook: Source } | SourceResult;

export async function prepareFile(
  source: Source,
  options: FileOptions,
  pool: SourcePool,
): Promise<PreparedFile> {
  const { path } = source;
  if (WORKBOOK_FORMAT.test(options.format ?? getExtension(path))) return prepareWorkbook(source);
  let format: ReaderName | undefined = selectByName(path, options.format);
  let stream = source;
  if (!format) {
    let firstChunk;
    [firstChunk, stream] = await peekChunk(source);
    const start = decodePrefix(firstChunk.subarray(0, 2 * SAMPLE_LENGTH), options.encoding);
    format = selectByContent(path, start, options);
  }
  if (!format) return { stream };
  const bytes = await readAllBytes(stream, MAX_DOCUMENT_MEGABYTES);
  return pool.read({ path, bytes, format, options });
}

/** Many services give a file of separated text the extension .xls. */
async function prepareWorkbook(source: Source): Promise<PreparedFile> {
  if (getExtension(source.path) !== "xls") return { workbook: source };
  const [firstChunk, stream] = await peekChunk(source);
  if (isCompoundFile(firstChunk) || String.fromCharCode(...firstChunk.subarray(0, 3)) === "PK\x03")
    return { workbook: stream };
  if (!decodePrefix(firstChunk.subarray(0, 100), undefined).trimStart().startsWith("<"))
    return { stream };
  throw createUnreadableError(
    source.path,
    "it is a web page or XML, named as a workbook; open it in a spreadsheet, and save it as XLSX",
  );
}

/** The container of XLS files, and of any Office file with a password. */
export function isCompoundFile(bytes: Uint8Array): boolean {
  return bytes[0] === 0xd0 && bytes[1] === 0xcf;
}

function selectByName(path: string, requested: FileOptions["format"]): ReaderName | undefined {
  if (isSourceFormat(requested)) return requested;
  const format = detectByExtension(path);
  // The plain text of a document is what it shows. That of a web page is its source.
  const isDocument = CONTAINER_FORMATS.has(format) && format !== "html";
  return requested === undefined || (requested === "text" && isDocument) ? format : undefined;
}

function selectByContent(
  path: string,
  start: string,
  options: FileOptions,
): ReaderName | undefined {
  const isMarkdown = /^(md|markdown)$/.test(options.format ?? getExtension(path));
  if (isMarkdown) return /^(---|\+\+\+)[ \t]*[\r\n]/.test(start) ? "markdown" : undefined;
  if (options.format !== undefined) return undefined;
  const isTable = options.separator !== undefined || options.header !== undefined;
  const format = isTable
    ? undefined
    : keepIfSplittable(detectByContent(path, start), options.split);
  const remedy = format ? undefined : REMEDIES.find(([pattern]) => pattern.test(path))?.[1];
  if (remedy)
    throw createUnreadableError(
      path,
      `${getExtension(path).toUpperCase()} files are not read; ${remedy}`,
    );
  return format;
}

/** Returns the first chunk of `source`, and a source that yields all chunks without reading it again. */
async function peekChunk(source: Source): Promise<[Uint8Array, Source]> {
  const rest = (async function* () {
    yield* source.chunks();
  })();
  let next = await rest.next();
  while (next.value?.length === 0) next = await rest.next();
  const first = next.value ?? new Uint8Array();
  const chunks = async function* () {
    yield first;
    yield* rest;
  };
  return [first, { ...source, chunks }];
}
