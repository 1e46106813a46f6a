// Bytes to text: by the byte-order mark, else the option `encoding`, else UTF-8.
import { PolytopicError } from "../errors.js";
import type { Source } from "./source.js";

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  "windows-1252": "Western European (Windows)",
  macintosh: "Western European (Mac)",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic (Windows)",
  "koi8-r": "Cyrillic (KOI8-R)",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-874": "Thai",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  shift_jis: "Japanese (Shift JIS)",
  "euc-jp": "Japanese (EUC)",
  "euc-kr": "Korean",
  "utf-16le": "Unicode (UTF-16)",
};
const BYTE_ORDER_MARKS = {
  "239,187": "utf-8",
  "255,254": "utf-16le",
  "254,255": "utf-16be",
} as Record<string, string>;
const PREVIEW_BYTES = 160;

export function checkEncoding(encoding: string | undefined): void {
  try {
    new TextDecoder(encoding);
  } catch {
    const known = Object.keys(ENCODINGS).join(", ");
    throw new PolytopicError(
      "invalid-option",
      `invalid option \`encoding\`: "${encoding}" is unknown; try one of ${known}`,
    );
  }
}

function selectEncoding(firstChunk: Uint8Array | undefined, encoding: string): string {
  return BYTE_ORDER_MARKS[`${firstChunk?.[0]},${firstChunk?.[1]}`] ?? encoding;
}

/** For recognizing a format. Bytes that don't decode are replaced. */
export function decodePrefix(firstChunk: Uint8Array, encoding = "utf-8"): string {
  return new TextDecoder(selectEncoding(firstChunk, encoding)).decode(firstChunk);
}

export async function* decode(source: Source, encoding = "utf-8"): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  const next = (chunk?: Uint8Array) => {
    decoder ??= new TextDecoder(selectEncoding(chunk, encoding), { fatal: true });
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new PolytopicError(
        "wrong-encoding",
        `${source.path}: the file is not ${decoder.encoding.toUpperCase()} text; choose its ` +
          'encoding, such as "windows-1252", or save it as UTF-8',
      );
    }
  };
  for await (const chunk of source.chunks()) if (chunk.length > 0) yield next(chunk);
  yield next();
}

export async function readAllText(source: Source, encoding: string | undefined): Promise<string> {
  let text = "";
  for await (const chunk of decode(source, encoding)) text += chunk;
  return text;
}

/** The words around the first byte that is not ASCII, where encodings differ. */
export async function createEncodingPreviews(source: Source) {
  let sample: Uint8Array | undefined;
  for await (const chunk of source.chunks()) {
    const nonAsciiIndex = chunk.findIndex((byte) => byte > 127);
    const start = Math.max(0, nonAsciiIndex - PREVIEW_BYTES / 4) & ~1;
    if (nonAsciiIndex >= 0 || !sample) sample = chunk.subarray(start, start + PREVIEW_BYTES);
    if (nonAsciiIndex >= 0) break;
  }
  return Object.entries(ENCODINGS).flatMap(([encoding, name]) => {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(sample, { stream: true });
      return [{ encoding, name, text: text.replace(/\s+/g, " ") }];
    } catch {
      return [];
    }
  });
}
