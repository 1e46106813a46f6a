// Runs in the coordinator of an encoder's engine, which holds one model until it ends.
import type { Task } from "../engine/task.js";
import * as wasm from "../generated/encoder.js";
import { type ModelDirectory, readBuiltInWeights, readModelFiles } from "./model-files.js";
import type {
  Embeddings,
  EncoderLoadProgress,
  EncoderName,
  EncoderSummary,
  EncodingProgress,
} from "./types.js";

type LoadTask = Task<EncoderLoadProgress>;

const TOKENIZED_TEXTS_PER_STEP = 512;

let encoder: wasm.Encoder;

function openPackage(packageBytes: Uint8Array): EncoderSummary {
  encoder = new wasm.Encoder(packageBytes);
  const { name, columns, maxTokens } = encoder;
  return { name, columns, maxTokens };
}

export async function loadBuiltIn(task: LoadTask, name: EncoderName, directoryUrl: string) {
  return openPackage(await readBuiltInWeights(name, directoryUrl, (value) => task.progress(value)));
}

export async function loadDirectory(task: LoadTask, directory: ModelDirectory) {
  return openPackage(await packDirectory(task, directory, false));
}

export async function packDirectory(
  task: LoadTask,
  directory: ModelDirectory,
  hasFourBitTable: boolean,
) {
  const files = await readModelFiles(directory, (value) => task.progress(value));
  return files.pack(hasFourBitTable);
}

export function listModelPaths() {
  return wasm.ModelFiles.listPaths();
}

/** Without `sampleSize`, the sample is automatic. */
export async function encodeTexts(
  task: Task<EncodingProgress>,
  texts: string[],
  sampleSize: number | undefined,
): Promise<Embeddings> {
  const job = await withTokenizedTexts(
    task,
    texts,
    (tokenized) => new wasm.EncodingJob(encoder, tokenized, sampleSize),
  );
  try {
    for (let reportedTokens = -1; ; job.runStep(encoder)) {
      const { encodedTokens, totalTokens } = job;
      if (encodedTokens > reportedTokens) task.progress({ encodedTokens, totalTokens });
      reportedTokens = encodedTokens;
      if (job.finished) break;
      await task.pause();
    }
    return {
      values: task.transfer(job.copyValues() as Float32Array<ArrayBuffer>),
      rows: texts.length,
      columns: encoder.columns,
      predicted: job.listPredicted() as Uint8Array<ArrayBuffer>,
    };
  } finally {
    job.free();
  }
}

export function saveCache(task: Task, texts: string[] | undefined) {
  return withTokenizedTexts(task, texts ?? [], (tokenized) =>
    task.transfer(encoder.saveCache(tokenized, texts !== undefined) as Uint8Array<ArrayBuffer>),
  );
}

export function loadCache(_task: Task, bytes: Uint8Array) {
  encoder.loadCache(bytes);
}

async function withTokenizedTexts<Result>(
  task: Pick<Task, "pause">,
  texts: string[],
  use: (tokenized: wasm.TokenizedTexts) => Result,
) {
  const tokenized = new wasm.TokenizedTexts();
  try {
    for (let start = 0; start < texts.length; start += TOKENIZED_TEXTS_PER_STEP) {
      tokenized.append(encoder, texts.slice(start, start + TOKENIZED_TEXTS_PER_STEP));
      await task.pause();
    }
    return use(tokenized);
  } finally {
    tokenized.free();
  }
}
