// Checks an encoder against the embeddings that a corpus or a model has.
import { Encoder, resolveSampleSize } from "../encoder/encoder.js";
import { isEncoderName } from "../encoder/catalog.js";
import { loadEncoder } from "../encoder/load-encoder.js";
import type { SampleSize } from "../encoder/types.js";
import { PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import type { EmbeddingPolicy } from "./embedding-collector.js";
import type { EmbeddingOptions, EncoderOption } from "./types.js";

type EmbeddingSummary = wasm.CorpusSummary["embeddings"];

export function checkEncoderOption(encoder: unknown): void {
  if (encoder === undefined || encoder instanceof Encoder) return;
  throw new PolytopicError(
    "invalid-option",
    "invalid option `encoder`: expected what `await loadEncoder(…)` returns",
  );
}

/** Checks the options of a new corpus that stay on this thread, and separates them from the rest. */
export function splitEmbeddingOptions<Options extends EmbeddingOptions>({
  encoder,
  encoderSampleSize,
  ...rest
}: Options): [EmbeddingPolicy, Omit<Options, keyof EmbeddingOptions>] {
  checkEncoderOption(encoder);
  if (encoderSampleSize !== undefined && !encoder) {
    throw new PolytopicError(
      "invalid-option",
      "invalid option `encoderSampleSize`: it needs `encoder`",
    );
  }
  const sampleSize = encoderSampleSize ?? "auto";
  resolveSampleSize("encoderSampleSize", sampleSize);
  return [{ encoder, sampleSize }, rest];
}

/** What a recipe records, so that a replay gives the same embeddings. */
export function describeEncoding({
  encoder,
  sampleSize,
}: EmbeddingPolicy): wasm.Encoding | undefined {
  const count = resolveSampleSize("encoderSampleSize", sampleSize);
  return (
    encoder && { encoder: encoder.summary.name, sampleSize: count && Math.min(count, 2 ** 32 - 1) }
  );
}

/** Returns the encoder of a replay: `encoder`, or else the built-in one that `encoding` names. */
export async function resolveReplayEncoder(
  encoding: wasm.Encoding | null | undefined,
  { encoder, signal }: EncoderOption & { signal?: AbortSignal | undefined },
): Promise<Encoder | undefined> {
  checkEncoderOption(encoder);
  if (!encoding) return undefined;
  const name = encoding.encoder;
  if (encoder?.summary.name === name) return encoder;
  if (!encoder && isEncoderName(name)) return loadEncoder(name, { signal });
  throw new PolytopicError(
    encoder ? "encoder-mismatch" : "encoder-required",
    `the recipe needs the option \`encoder\`, as ${describeEncoder(name)}`,
  );
}

function describeEncoder(name: string): string {
  return isEncoderName(name) ? `loadEncoder("${name}")` : `the encoder ${name}, from its directory`;
}

/** Throws unless `encoder` gives embeddings of the kind that `embeddings` describes. */
export function checkEncoderMatch(
  embeddings: EmbeddingSummary,
  encoder: Encoder | undefined,
): void {
  if (!embeddings || !encoder) return;
  const { name, columns } = encoder.summary;
  if (columns === embeddings.columns && name === (embeddings.encoder ?? name)) return;
  const expected = embeddings.encoder
    ? describeEncoder(embeddings.encoder)
    : `embeddings of ${embeddings.columns} numbers`;
  throw new PolytopicError(
    "encoder-mismatch",
    `the model needs ${expected}, but the option \`encoder\` is ${name}, with ${columns} numbers`,
  );
}

/** Returns how new documents get embeddings like the existing ones, if there are any. */
export function createNewDocumentPolicy(
  {
    summary: { embeddings },
    encoder,
  }: { summary: { embeddings?: EmbeddingSummary }; encoder: Encoder | undefined },
  sampleSize: SampleSize,
): EmbeddingPolicy | undefined {
  if (!embeddings) return undefined;
  const remedy = embeddings.encoder
    ? `load the file with the option \`encoder\`, as ${describeEncoder(embeddings.encoder)}`
    : `give each document an \`embedding\` of ${embeddings.columns} numbers`;
  const createMissingError = () =>
    new PolytopicError(
      "encoder-required",
      `new documents need embeddings like the old ones'; ${remedy}`,
    );
  return { encoder, sampleSize, columns: embeddings.columns, createMissingError };
}
