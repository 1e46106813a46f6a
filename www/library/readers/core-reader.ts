// Streams one file's text through the core's reader.
import type * as wasm from "../generated/reader.js";
import type { PackedRows } from "./events.js";

/** What a lazy module needs from the worker's WebAssembly instances. */
export interface CoreBindings {
  Reader: typeof wasm.Reader;
  needsVocabulary: typeof wasm.needsVocabulary;
  parseLanguageName: typeof wasm.parseLanguageName;
  ensureMemoryFor: (value: unknown) => void;
  getStopWords: (language: string) => string[];
}

export interface CoreInput {
  name: string;
  text: AsyncIterable<string> | Iterable<string>;
  options: wasm.ReadOptions;
  isWorksheet?: boolean;
  fileCount: number;
  /** Supplies the words of a file of word ids. */
  readVocabulary?: (() => Promise<string>) | undefined;
}

export interface CoreRows {
  columns: string[];
  rows: PackedRows;
  split: wasm.DetectedFormat["split"];
}

const encoder = new TextEncoder();

/** Calls `onRows` for each batch of rows and `pause` after each chunk. Returns how the text was read. */
export async function readWithCore(
  core: CoreBindings,
  { name, text, options, isWorksheet, fileCount, readVocabulary }: CoreInput,
  onRows: (batch: CoreRows) => void,
  pause: () => Promise<void>,
): Promise<wasm.DetectedFormat> {
  const reader = isWorksheet
    ? core.Reader.forWorksheet(name, options)
    : new core.Reader(name, options, fileCount);
  const push = (chunk: string, isLast: boolean) => {
    const bytes = encoder.encode(chunk);
    core.ensureMemoryFor(bytes);
    const packed = reader.push(bytes, isLast);
    const { text, lines, widths, kinds, values } = packed;
    packed.free();
    if (lines.length === 0) return;
    const rows = { text, lines, widths, kinds, values };
    onRows({ columns: reader.columns(), rows, split: reader.detectedFormat().split });
  };
  try {
    let isFirst = true;
    for await (const chunk of text) {
      if (
        isFirst &&
        readVocabulary &&
        core.needsVocabulary(name, chunk.slice(0, 1 << 16), options)
      ) {
        const vocabulary = await readVocabulary();
        core.ensureMemoryFor(vocabulary);
        reader.setVocabulary(vocabulary);
      }
      isFirst = false;
      if (chunk !== "") push(chunk, false);
      await pause();
    }
    push("", true);
    return reader.detectedFormat();
  } finally {
    reader.free();
  }
}
