// Streams documents from the caller's thread to a tokenized corpus in the worker.
import { Handle } from "../engine/handle.js";
import { checkCallOptions } from "../engine/options.js";
import type { Ref } from "../engine/protocol.js";
import { PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import { call } from "./call.js";
import { DocumentWriter } from "./document-writer.js";
import { EmbeddingCollector, type EmbeddingPolicy } from "./embedding-collector.js";
import type { Table } from "../table/table.js";
import type { Documents } from "../table/documents.js";
import type { RowLabels, SendOptions } from "./types.js";

interface TokenizingOptions extends SendOptions {
  aligned?: boolean | undefined;
  /** Without it, the documents' embeddings are ignored. */
  embeddingPolicy?: EmbeddingPolicy | undefined;
}

/** Packing overlaps with tokenizing. Awaiting a batch is what yields this thread. */
const MAX_PENDING_BATCHES = 2;

/**
 * Sends `documents` to the tokenized corpus that `open` creates, and passes it to `use`. With
 * `aligned`, documents that share an id become one row.
 */
export async function withTokenizedCorpus<Result>(
  open: () => Promise<Ref<wasm.TokenizedCorpus>>,
  documents: Documents,
  options: TokenizingOptions,
  use: (tokenized: Handle<wasm.TokenizedCorpus>, rows: RowLabels) => Promise<Result>,
): Promise<Result> {
  checkCallOptions(options);
  checkDocuments(documents);
  const tokenized = new Handle(await open(), "tokenized corpus");
  try {
    const { ids, meta } = await rejectOnAbort(send(tokenized, documents, options), options.signal);
    return await use(tokenized, { ids, meta, receipt: (documents as Partial<Table>).receipt });
  } finally {
    tokenized.dispose();
  }
}

export function checkDocuments(given: object): void {
  if (Object(given) !== given || !(Symbol.iterator in given || Symbol.asyncIterator in given)) {
    throw new PolytopicError(
      "invalid-input",
      "expected the documents as an array or another iterable; for one text, pass [text]",
    );
  }
}

async function send(
  tokenized: Handle<wasm.TokenizedCorpus>,
  documents: Documents,
  { signal, onProgress, aligned, embeddingPolicy }: TokenizingOptions,
): Promise<RowLabels> {
  const collector = embeddingPolicy && new EmbeddingCollector(embeddingPolicy);
  const writer = new DocumentWriter(aligned === true, collector);
  const total = "length" in documents ? (documents.length as number) : undefined;
  const pending: Promise<void>[] = [];
  const flush = async (maxPending: number) => {
    const [batch, count] = [writer.batch.take(), writer.count];
    const transfer = [batch.texts.buffer, batch.text.buffer, batch.tokens.buffer];
    const sent = call("pushBatch", [tokenized, batch, writer.isAligned], { signal, transfer });
    const reported = sent.then(() => onProgress?.({ documents: count, total }));
    // A failure is thrown when this batch's turn comes, and must not count as unhandled before.
    reported.catch(() => {});
    pending.push(reported);
    while (pending.length > maxPending) await pending.shift();
  };

  // `for await` costs a microtask for each item, even of an array.
  if (Symbol.asyncIterator in documents) {
    for await (const document of documents) {
      signal?.throwIfAborted();
      writer.add(document);
      if (writer.batch.isFull) await flush(MAX_PENDING_BATCHES);
    }
  } else {
    for (const document of documents) {
      writer.add(document);
      if (writer.batch.isFull) await flush(MAX_PENDING_BATCHES);
    }
  }
  await flush(0);

  const embeddings = await collector?.createMatrix(writer.ids.length, {
    signal,
    onProgress: (encoding) => onProgress?.({ documents: writer.count, total, encoding }),
  });
  if (embeddings) {
    const encoderName = embeddingPolicy?.encoder?.summary.name;
    const transfer = [embeddings.values.buffer];
    await call("setEmbeddings", [tokenized, embeddings, encoderName], { signal, transfer });
  }
  return writer;
}

/** The caller's iterator may be waiting for something that never comes. */
function rejectOnAbort<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject: (reason: unknown) => void) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
