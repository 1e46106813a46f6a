// The framing of project files and of their table sections, in every version: a line that gives the
// format version and the header's length, a line of JSON, then the payloads, concatenated.

const SIGNATURE = "Polytopic project ";
const MAX_FIRST_LINE_BYTES = 64;

export function writeContainer(formatVersion: number, header: object, payloads: Blob[]): Blob {
  const json = new Blob([JSON.stringify(header), "\n"]);
  return new Blob([`${SIGNATURE}${formatVersion} ${json.size}\n`, json, ...payloads]);
}

/** The caller checks `formatVersion` before it calls `readHeader`. */
export async function openContainer(file: Blob) {
  const firstLine = await file.slice(0, MAX_FIRST_LINE_BYTES).text();
  const match = /^Polytopic project (\d+) (\d+)\n/.exec(firstLine);
  if (!match) throw new Error("the first line has no format version and header length");
  const payloadOffset = match[0].length + Number(match[2]);
  return {
    formatVersion: Number(match[1]),
    readHeader: async <Header>(): Promise<Header> =>
      JSON.parse(await file.slice(match[0].length, payloadOffset).text()),
    /** Returns the payloads by name. Their sizes must add up to the rest of the file. */
    slicePayloads(sizes: [name: string, size: number][]): Record<string, Blob> {
      let offset = payloadOffset;
      const payloads = sizes.map(([name, size]) => [name, file.slice(offset, (offset += size))]);
      if (offset !== file.size) throw new Error(`expected ${offset} bytes, found ${file.size}`);
      return Object.fromEntries(payloads);
    },
  };
}
