// Opens archives, and leaves out the files that systems add by themselves.
import { importLazy } from "../engine/assets.js";
import {
  readAllBytes,
  getExtension,
  fromBlob,
  MAX_BYTES,
  createTooLargeError,
  type NamedBlob,
  type Source,
} from "./source.js";

const MAX_ARCHIVE_DEPTH = 3;
const MAX_FILES = 500_000;
const MAX_ZIP_MEGABYTES = 1024;
const SYSTEM_FILE = /(^|\/)(\.[^./]|__MACOSX\/|~\$|Thumbs\.db$|desktop\.ini$)|\/$/i;

export const importArchives = () => importLazy<typeof import("./archives.lazy.js")>("archives");

export interface FailedFile {
  path: string;
  size?: undefined;
  error: unknown;
}

/** The files among and inside the given ones, in their order. */
export async function expandArchives(blobs: NamedBlob[]): Promise<(Source | FailedFile)[]> {
  const found: (Source | FailedFile)[] = [];
  let remainingBytes = MAX_BYTES;

  async function add(path: string, open: () => Source, depth: number): Promise<void> {
    try {
      const source = open();
      const extension = getExtension(path);
      if (!["zip", "gz", "gzip"].includes(extension)) return void found.push(source);
      if (depth === MAX_ARCHIVE_DEPTH)
        throw createTooLargeError(path, "the nesting of archives", `${MAX_ARCHIVE_DEPTH} levels`);
      const { gunzip, listZip } = await importArchives();
      if (extension !== "zip") {
        const inner = path.slice(0, -extension.length - 1);
        return await add(inner, () => gunzip(source, inner), depth + 1);
      }
      const bytes = await readAllBytes(source, MAX_ZIP_MEGABYTES);
      const entries = (await listZip(path, bytes, remainingBytes, source.unpacking)).filter(
        (entry) => !SYSTEM_FILE.test(entry.path.slice(path.length + 1)),
      );
      if (found.length + entries.length > MAX_FILES)
        throw createTooLargeError(path, "the number of files", "500,000");
      remainingBytes -= entries.reduce((sum, { size = 0 }) => sum + size, 0);
      for (const entry of entries) await add(entry.path, () => entry, depth + 1);
    } catch (error) {
      found.push({ path, error });
    }
  }

  for (const blob of blobs) {
    if (blobs.length === 1 || !SYSTEM_FILE.test(blob.path))
      await add(blob.path, () => fromBlob(blob), 0);
  }
  return found;
}
