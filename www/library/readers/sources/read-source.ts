// Fetches the reader of a file's format and runs it, then that of any export inside the file.
import { importLazy, readAsset } from "../../engine/assets.js";
import type { SetAside } from "../../table/types.js";
import { readAllText } from "../decode.js";
import { importArchives } from "../expand.js";
import { createUnreadableError, fromBytes, readAllBytes, type Source } from "../source.js";
import { detectByExtension, detectEmbedded, normalizeText } from "./detect.js";
import { CONTAINER_FORMATS, EMBEDDED_FORMATS, keepIfSplittable, MODULES } from "./formats.js";
import { packRecords } from "./pack-records.js";
import type { ReaderName, SourceRequest, SourceResult } from "./protocol.js";
import type { SourceInput, SourceReader, ZipEntries } from "./types.js";

const MAX_EXAMPLE_LENGTH = 80;
/** The longest string that every engine can hold is just above this. */
const MAX_ENTRY_MEGABYTES = 500;

export async function readSource(request: SourceRequest): Promise<SourceResult> {
  const { path, options } = request;
  const setAside = new Map<string, SetAside>();
  const input = createInput(request, setAside);
  const runReader = async (name: ReaderName, readerInput: SourceInput) =>
    (await importLazy<{ default: SourceReader }>(MODULES[name])).default(readerInput);

  // The option `format` may name the export inside a document.
  const container = detectByExtension(path);
  const isInside = EMBEDDED_FORMATS.has(request.format) && CONTAINER_FORMATS.has(container);
  let format = isInside && container ? container : request.format;
  let output = await runReader(format, input);
  if ("text" in output && CONTAINER_FORMATS.has(format)) {
    const { text } = output;
    const detected = options.format === undefined ? detectEmbedded(text) : undefined;
    const embedded = isInside ? request.format : keepIfSplittable(detected, options.split);
    if (embedded) {
      format = embedded;
      output = await runReader(format, {
        ...input,
        readText: () => Promise.resolve(normalizeText(text)),
      });
    }
  }

  const receipt = { format, setAside: [...setAside.values()] };
  if ("text" in output) return { ...receipt, ...output };
  if (output.records.length === 0 && setAside.size === 0)
    throw createUnreadableError(
      path,
      `no records of the format "${format}" were found; choose another format`,
    );
  return { ...receipt, ...packRecords(output), roles: output.roles };
}

function createInput(
  { path, bytes, options }: SourceRequest,
  setAside: Map<string, SetAside>,
): SourceInput {
  const readRawText = (declaredEncoding?: string) =>
    readAllText(fromBytes(path, bytes), options.encoding ?? declaredEncoding);
  return {
    path,
    bytes,
    isWholeFile: options.split === "file",
    readRawText,
    readText: async () => normalizeText(await readRawText()),
    openZip: () => openZip(path, bytes),
    importMarkup: () => importLazy("markup"),
    readAssetEntry,
    setAside(what, text) {
      if (options.setAside === false) return false;
      const entry = setAside.get(what) ?? { what, count: 0 };
      entry.count++;
      entry.example ||=
        text.trimStart().slice(0, MAX_EXAMPLE_LENGTH).replace(/\s+/g, " ").trim() || undefined;
      setAside.set(what, entry);
      return true;
    },
  };
}

async function indexZip(path: string, bytes: Uint8Array): Promise<Map<string, Source>> {
  const entries = await (await importArchives()).listZip(path, bytes);
  return new Map(entries.map((entry) => [entry.path.slice(path.length + 1), entry]));
}

async function openZip(path: string, bytes: Uint8Array): Promise<ZipEntries> {
  // Office wraps a file with a password in its older container, which starts so.
  if (bytes[0] === 0xd0 && bytes[1] === 0xcf)
    throw createUnreadableError(
      path,
      "it has a password, or an old format; save it as DOCX without one",
    );
  const entries = await indexZip(path, bytes);
  return {
    has: (name) => entries.has(name),
    async readText(name) {
      const entry = entries.get(name.normalize());
      if (!entry) throw new Error(`it has no part "${name}"`);
      return readAllText(
        fromBytes(entry.path, await readAllBytes(entry, MAX_ENTRY_MEGABYTES)),
        undefined,
      );
    },
  };
}

const assetArchives = new Map<string, Map<string, Source>>();

async function readAssetEntry(archiveName: string, entryName: string): Promise<Uint8Array> {
  const entries =
    assetArchives.get(archiveName) ?? (await indexZip(archiveName, await readAsset(archiveName)));
  assetArchives.set(archiveName, entries);
  const entry = entries.get(entryName);
  if (!entry) throw new Error(`${archiveName} has no entry ${entryName}`);
  return readAllBytes(entry, Infinity);
}
