import type { Embeddings } from "../encoder/types.js";
import { ensureMemoryFor } from "../engine/memory.js";
import type { Task } from "../engine/task.js";
import { PolytopicError } from "../errors.js";
import * as wasm from "../generated/polytopic.js";
import type { Batch } from "./batch.js";
import { installDictionaries, prepareText } from "./segmenter-dictionaries.js";
import { registerCorpus } from "./registration.js";
import type { WordCounts } from "./types.js";

export function checkOptions(_task: Task, options: wasm.CorpusOptions) {
  new wasm.TokenizedCorpus(options).free();
}

export function createTokenizedCorpus(task: Task, options: wasm.CorpusOptions) {
  return task.registerHandle(new wasm.TokenizedCorpus(options));
}

export function createAddition(task: Task, corpus: wasm.Corpus) {
  return task.registerHandle(corpus.createTokenizedCorpus());
}

/** Batches must arrive in order, though one may wait for a dictionary. */
const lastPushes = new WeakMap<
  wasm.TokenizedCorpus,
  { batchIndex: number; pushed: Promise<void> }
>();

export function pushBatch(
  task: Task,
  tokenized: wasm.TokenizedCorpus,
  batch: Batch,
  isAligned: boolean,
) {
  const previous = lastPushes.get(tokenized);
  // The coordinator refused the missing batch for lack of memory, and this one uses its token ids.
  if (batch.index !== (previous?.batchIndex ?? -1) + 1) {
    throw new PolytopicError("out-of-memory", `batch ${batch.index} follows a refused batch`);
  }
  const push = () => {
    ensureMemoryFor(batch);
    return tokenized.push(batch.texts, batch.text, batch.tokens, batch.languages);
  };
  const pushed = Promise.resolve(previous?.pushed).then(async () => {
    await task.pause();
    // Earlier batches have used memory since this one arrived.
    ensureMemoryFor(batch);
    if (isAligned) tokenized.markAligned();
    tokenized.registerTokens(batch.newTokens, batch.newTokenLengths);
    const missing = push();
    if (missing.length === 0) return;
    await installDictionaries(missing);
    push();
  });
  lastPushes.set(tokenized, { batchIndex: batch.index, pushed });
  return pushed;
}

export function setEmbeddings(
  _task: Task,
  tokenized: wasm.TokenizedCorpus,
  { values, columns, predicted }: Embeddings,
  encoderName: string | undefined,
) {
  tokenized.setEmbeddings(values, columns, predicted, encoderName);
}

export function finishCorpus(
  task: Task,
  tokenized: wasm.TokenizedCorpus,
  encoding: wasm.Encoding | undefined,
) {
  return registerCorpus(task, wasm.Corpus.build(tokenized, encoding));
}

export function withDocuments(task: Task, corpus: wasm.Corpus, tokenized: wasm.TokenizedCorpus) {
  return registerCorpus(task, corpus.withDocuments(tokenized));
}

export function withoutWords(
  task: Task,
  corpus: wasm.Corpus,
  words: readonly string[],
  language: string | undefined,
) {
  return registerCorpus(task, corpus.withoutWords(words, language));
}

export function vocabulary(_task: Task, corpus: wasm.Corpus, language: string | undefined) {
  return corpus.vocabulary(language);
}

export function wordCounts(
  task: Task,
  corpus: wasm.Corpus,
  language: string | undefined,
): WordCounts {
  return {
    words: corpus.vocabulary(language),
    counts: task.transfer(corpus.counts(language)),
    documents: task.transfer(corpus.documentFrequencies(language)),
  };
}

export function wordForms(_task: Task, corpus: wasm.Corpus, language: string | undefined) {
  return corpus.wordForms(language);
}

export async function corpusTokens(
  _task: Task,
  corpus: wasm.Corpus,
  text: string,
  language: string | undefined,
) {
  return corpus.tokenize(await prepareText(text), language);
}

export async function tokenize(_task: Task, text: string, options: wasm.CorpusOptions) {
  return wasm.tokenize(await prepareText(text), options);
}

export function knownLanguages(_task: Task) {
  return wasm.knownLanguages();
}

export function stopWords(_task: Task, language: string) {
  return wasm.stopWords(String(language));
}
