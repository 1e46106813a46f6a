// Zip and gzip. Stated sizes are checked before anything is unpacked.
import { Uint8ArrayReader, ZipReader, type Entry } from "@zip.js/zip.js/lib/zip-core.js";
import { Gunzip, inflateSync } from "fflate";
import { messageOf } from "../errors.js";
import {
  fromBytes,
  MAX_BYTES,
  createTooLargeError,
  createUnreadableError,
  type Source,
  type Unpacking,
} from "./source.js";

/** Text packs to about a quarter, and logs to a fiftieth. Deflate itself stops near 1,000. */
const MAX_COMPRESSION_RATIO = 500;
const RATIO_EXEMPT_BYTES = 64 << 20;
/** Bounds what one step can unpack to. */
const STEP_BYTES = 1 << 14;
const LOCAL_HEADER_BYTES = 30;
const [STORED, DEFLATED] = [0, 8];

export function gunzip(source: Source, path: string): Source {
  const total = source.unpacking?.total ?? { bytes: 0 };
  let [packed, unpacked, countedBytes] = [0, 0, 0];
  const getRatio = () => (unpacked / Math.max(1, packed)) * (source.unpacking?.getRatio() ?? 1);
  return {
    path,
    size: undefined,
    unpacking: { getRatio, total },
    async *chunks() {
      const ready: Uint8Array[] = [];
      [packed, unpacked] = [0, 0];
      const stream = new Gunzip((chunk) => {
        ready.push(chunk);
        unpacked += chunk.length;
      });
      const push = (bytes: Uint8Array, isLast: boolean) => {
        withDamageError(source.path, () => stream.push(bytes, isLast));
        packed += bytes.length;
        // A file that is read twice counts once.
        total.bytes += Math.max(0, unpacked - countedBytes);
        countedBytes = Math.max(countedBytes, unpacked);
        checkUnpacked(source.path, unpacked, getRatio(), total.bytes);
        // What may soon be refused is held back, since parsing it would take longer than inflating.
        return isLast || getRatio() <= MAX_COMPRESSION_RATIO ? ready.splice(0) : [];
      };
      for await (const chunk of source.chunks()) {
        for (let start = 0; start < chunk.length; start += STEP_BYTES) {
          yield* push(chunk.subarray(start, start + STEP_BYTES), false);
        }
      }
      yield* push(new Uint8Array(), true);
    },
  };
}

/** Returns the files of a zip archive, each inflated when it is read. Refuses one that is too large. */
export async function listZip(
  path: string,
  bytes: Uint8Array,
  remainingBytes = MAX_BYTES,
  outer?: Unpacking,
): Promise<Source[]> {
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: "tolerant" });
  const entries = await reader.getEntries().catch((cause: unknown) => {
    throw createDamageError(path, cause);
  });
  const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const ratio = (size / bytes.length) * (outer?.getRatio() ?? 1);
  const unpacking = { getRatio: () => ratio, total: outer?.total ?? { bytes: 0 } };
  checkUnpacked(path, size, ratio, (unpacking.total.bytes += size), remainingBytes);
  return entries.map((entry) => {
    // Windows may write backslashes, and macOS writes accents as combining marks.
    const entryPath = `${path}/${entry.filename.replaceAll("\\", "/").normalize()}`;
    const chunks = () => fromBytes(entryPath, inflateEntry(entryPath, bytes, entry)).chunks();
    return { path: entryPath, size: entry.uncompressedSize, unpacking, chunks };
  });
}

/** zip.js sets up streams for each entry, which takes 35 times as long for small files. */
function inflateEntry(path: string, archive: Uint8Array, entry: Entry): Uint8Array {
  if (entry.encrypted)
    throw createUnreadableError(path, "the archive has a password; unpack it first");
  if (![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw createUnreadableError(
      path,
      `zip compression method ${entry.compressionMethod} is not supported; unpack it first`,
    );
  }
  return withDamageError(path, () => {
    // The local header ends with the lengths of the name and of the extra field, which follow it.
    const header = new DataView(
      archive.buffer,
      archive.byteOffset + entry.offset,
      LOCAL_HEADER_BYTES,
    );
    const start =
      entry.offset + LOCAL_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
    const data = archive.subarray(start, start + entry.compressedSize);
    if (entry.compressionMethod === STORED) return data;
    return inflateSync(data, { out: new Uint8Array(entry.uncompressedSize) });
  });
}

/** `ratio` and `totalBytes` include the archives around this one. */
function checkUnpacked(
  path: string,
  unpacked: number,
  ratio: number,
  totalBytes: number,
  remainingBytes = MAX_BYTES,
): void {
  if (unpacked > remainingBytes) throw createTooLargeError(path, "its unpacked size", "2 GB");
  if (totalBytes > RATIO_EXEMPT_BYTES && ratio > MAX_COMPRESSION_RATIO) {
    throw createTooLargeError(path, "its unpacked size", `${MAX_COMPRESSION_RATIO} times its own`);
  }
}

function withDamageError<T>(path: string, unpack: () => T): T {
  try {
    return unpack();
  } catch (cause) {
    throw createDamageError(path, cause);
  }
}

function createDamageError(path: string, cause: unknown): Error {
  return createUnreadableError(
    path,
    `the file is damaged, or is not what its name says (${messageOf(cause)}); get or save it again`,
  );
}
