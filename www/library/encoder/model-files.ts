// Runs in the worker. Reads the files of a model. Every request is the same for any texts.
import { isNotFoundError, readUrl } from "../engine/assets.js";
import { messageOf, PolytopicError } from "../errors.js";
import { ModelFiles } from "../generated/encoder.js";
import { BUILT_IN_ENCODERS, listWeightParts } from "./catalog.js";
import type { EncoderLoadProgress, EncoderName } from "./types.js";

type ProgressListener = (progress: EncoderLoadProgress) => void;

/** A directory's URL, or its files by their paths in it. */
export type ModelDirectory = string | Map<string, Uint8Array<ArrayBuffer>>;

const CONNECTION_REMEDY = "check the connection, and that the file is served whole";
const FETCH_REMEDY =
  "download the weights with `node fetch-encoders.js` in Polytopic's dist/ directory";

export async function readBuiltInWeights(
  name: EncoderName,
  directoryUrl: string,
  onProgress: ProgressListener,
): Promise<Uint8Array> {
  const totalBytes = BUILT_IN_ENCODERS[name].bytes;
  const weights = new Uint8Array(totalBytes);
  let loadedBytes = 0;
  const onChunk = (byteCount: number) =>
    onProgress({ loadedBytes: (loadedBytes += byteCount), totalBytes });
  onChunk(0);
  for (const { fileName, start, byteCount } of listWeightParts(name)) {
    const url = new URL(fileName, directoryUrl).href;
    const part = await readUrl(url, onChunk).catch((cause: unknown) => {
      throw createReadError(url, cause, isNotFoundError(cause) ? FETCH_REMEDY : CONNECTION_REMEDY);
    });
    if (part.length !== byteCount) {
      throw new PolytopicError(
        "encoder-damaged",
        `${url} is truncated or damaged: it has ${part.length} bytes, not ${byteCount}; ${FETCH_REMEDY}`,
      );
    }
    weights.set(part, start);
  }
  return weights;
}

/** Leaves out the files that are absent: the module knows which are required. */
export async function readModelFiles(
  directory: ModelDirectory,
  onProgress: ProgressListener,
): Promise<ModelFiles> {
  const files = new ModelFiles();
  let loadedBytes = 0;
  const onChunk = (byteCount: number) => onProgress({ loadedBytes: (loadedBytes += byteCount) });
  for (const path of ModelFiles.listPaths()) {
    const bytes =
      typeof directory === "string"
        ? await readIfPresent(new URL(path, directory).href, onChunk)
        : directory.get(path);
    if (bytes) files.insert(path, bytes);
  }
  return files;
}

function readIfPresent(url: string, onChunk: (byteCount: number) => void) {
  return readUrl(url, onChunk).catch((cause: unknown) => {
    if (!isNotFoundError(cause)) throw createReadError(url, cause, CONNECTION_REMEDY);
  });
}

function createReadError(url: string, cause: unknown, remedy: string): PolytopicError {
  const message = `could not load the encoder's file ${url} (${messageOf(cause)}); ${remedy}`;
  return new PolytopicError("encoder-unavailable", message, { cause });
}
