// A file as a stream of byte chunks.
import { messageOf, PolytopicError } from "../errors.js";

/** For a file, and for what archives unpack to. */
export const MAX_BYTES = 2 ** 31;
const CHUNK_BYTES = 1 << 20;

export interface NamedBlob {
  path: string;
  blob: Blob;
  /** The file's. The blob of one that is past the limit may be left empty. */
  size: number;
}

/** How much the archives around a file have expanded. */
export interface Unpacking {
  /** The product of their compression ratios so far. */
  getRatio(): number;
  /** The bytes unpacked from the outermost archive, shared by all files in it. */
  total: { bytes: number };
}

export interface Source {
  path: string;
  /** Unknown for a compressed stream. */
  size: number | undefined;
  /** Set for what an archive holds. */
  unpacking?: Unpacking | undefined;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export function fromBlob({ path, blob, size }: NamedBlob): Source {
  if (size > MAX_BYTES) throw createTooLargeError(path, "the file", "2 GB");
  return {
    path,
    size: blob.size,
    async *chunks() {
      for (let start = 0; start < blob.size; start += CHUNK_BYTES) {
        const part = blob.size > CHUNK_BYTES ? blob.slice(start, start + CHUNK_BYTES) : blob;
        yield new Uint8Array(await part.arrayBuffer());
      }
    },
  };
}

export function fromBytes(path: string, bytes: Uint8Array): Source {
  return {
    path,
    size: bytes.length,
    *chunks() {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES)
        yield bytes.subarray(start, start + CHUNK_BYTES);
    },
  };
}

export async function readAllBytes(
  source: Source,
  maxMegabytes: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.chunks()) {
    size += chunk.length;
    if ((source.size ?? size) > maxMegabytes * 2 ** 20)
      throw createTooLargeError(source.path, "a file of this kind", `${maxMegabytes} MB`);
    chunks.push(chunk);
  }
  const bytes = new Uint8Array(size);
  chunks.reduce((start, chunk) => (bytes.set(chunk, start), start + chunk.length), 0);
  return bytes;
}

export function getExtension(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function createTooLargeError(path: string, what: string, limit: string): PolytopicError {
  return new PolytopicError(
    "too-large",
    `${path}: ${what} is past the limit of ${limit}; split it into smaller parts`,
  );
}

export function createUnreadableError(path: string, problem: string): PolytopicError {
  return new PolytopicError("invalid-input", `${path}: ${problem}`);
}

/** Errors from Rust and from lazy modules are `PolytopicError`s by name, not by class. */
export function describeReadError(path: string, error: unknown): { code: string; message: string } {
  const { name, code } = Object(error) as { name?: string; code?: string };
  if (name === "PolytopicError" && code) return { code, message: messageOf(error) };
  const kind = getExtension(path).toUpperCase() || "text";
  return {
    code: "invalid-input",
    message: `${path}: it could not be read as ${kind} (${messageOf(error)}); get or save it again`,
  };
}
