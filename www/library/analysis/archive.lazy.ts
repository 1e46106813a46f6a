// Packs the parts of a small office file.
import { strToU8, zipSync } from "fflate";

export function zipTexts(parts: [path: string, content: string][]): Uint8Array<ArrayBuffer> {
  const files = parts.map(([path, content]) => [path, strToU8(content)] as const);
  return zipSync(Object.fromEntries(files)) as Uint8Array<ArrayBuffer>;
}
