// Divides all the documents of a replay among the operations that read them.
import { checkDocuments } from "../corpus/send.js";
import type * as wasm from "../generated/polytopic.js";
import type { DocumentInput, Documents } from "../table/documents.js";

export interface OperationInput {
  documents: DocumentInput[];
  /** Whether documents that share an id become one row. */
  aligned: boolean;
  rowCount: number;
  /** Whether the original documents brought their own embeddings. */
  hasEmbeddings: boolean;
}

/** Returns the inputs by the index of their operation. The last one gets any surplus. */
export async function splitInputs(
  operations: wasm.Operation[],
  documents: Documents,
  signal: AbortSignal | undefined,
): Promise<Map<number, OperationInput>> {
  checkDocuments(documents);
  const all: DocumentInput[] = [];
  for await (const document of documents) {
    signal?.throwIfAborted();
    all.push(document);
  }
  const readers = [...operations.entries()].filter(([, { input }]) => input);
  const inputs = new Map<number, OperationInput>();
  let start = 0;
  for (const [index, { input }] of readers) {
    const aligned = operations[0]?.[index === 0 ? "options" : "resolved"]?.aligned === true;
    const maxRows = inputs.size === readers.length - 1 ? Infinity : (input?.documents ?? 0);
    const { end, rowCount } = findEndOfRows(all, start, maxRows, aligned);
    inputs.set(index, {
      documents: all.slice(start, end),
      aligned,
      rowCount,
      hasEmbeddings: !!input?.embeddingChecksum,
    });
    start = end;
  }
  return inputs;
}

function findEndOfRows(all: DocumentInput[], start: number, maxRows: number, aligned: boolean) {
  const languagesById = new Map<string, unknown[]>();
  let [end, rowCount] = [start, 0];
  for (; end < all.length; end++) {
    const { id, language } = Object(all[end]) as Exclude<DocumentInput, string>;
    const key = aligned && id !== undefined && id !== null ? String(id) : undefined;
    const languages = key === undefined ? undefined : languagesById.get(key);
    // Added documents may use the same ids again.
    if (rowCount === maxRows && (!languages || languages.includes(language))) break;
    if (key !== undefined) languagesById.set(key, [...(languages ?? []), language]);
    if (!languages) rowCount++;
  }
  return { end, rowCount };
}
