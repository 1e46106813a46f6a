// A Node program. Downloads the built-in encoders from the Hugging Face hub, and quantizes them.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { BUILT_IN_ENCODERS, isEncoderName, listWeightParts } from "./encoder/catalog.js";
import { EncoderEngine } from "./encoder/encoder-engine.js";
import { HUB_MODELS } from "./encoder/hub-models.js";
import type { EncoderName } from "./encoder/types.js";
import { readUrl } from "./engine/assets.js";
import { messageOf } from "./errors.js";

const USAGE = "Usage: node fetch-encoders.js [english] [multilingual] [--output DIRECTORY]";

const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

function computeSha256(chunks: Uint8Array[]): string {
  return chunks.reduce((hash, chunk) => hash.update(chunk), createHash("sha256")).digest("hex");
}

async function downloadModel(name: EncoderName) {
  const { repository, sha256ByPath } = HUB_MODELS[name];
  console.log(`Downloading ${repository} from ${new URL(endpoint).host || endpoint}`);
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const [filePath, expected] of Object.entries(sha256ByPath)) {
    const bytes = await readUrl(`${endpoint}/${repository}/resolve/main/${filePath}`).catch(
      (error: Error) => {
        throw new Error(`could not download ${filePath} (${messageOf(error.cause ?? error)})`);
      },
    );
    const actual = computeSha256([bytes]);
    if (actual !== expected)
      throw new Error(`${filePath} has the SHA-256 ${actual}; expected ${expected}`);
    files.set(filePath, bytes);
  }
  return files;
}

async function createWeights(name: EncoderName): Promise<Uint8Array> {
  const { hasFourBitTable, quantizedSha256 } = HUB_MODELS[name];
  const files = await downloadModel(name);
  const transfer = [...files.values()].map((bytes) => bytes.buffer);
  const engine = new EncoderEngine();
  const weights = await engine
    .call("packDirectory", [files, hasFourBitTable], { transfer })
    .finally(() => engine.dispose());
  const actual = computeSha256([weights]);
  if (actual === quantizedSha256 && weights.length === BUILT_IN_ENCODERS[name].bytes)
    return weights;
  const crc32 = Buffer.from(weights.subarray(8, 12)).reverse().toString("hex");
  throw new Error(
    `the quantized weights have ${weights.length} bytes, the CRC-32 ${crc32} and the SHA-256 ` +
      `${actual}, which are not the values in catalog.ts, hub-models.ts and encoder.rs`,
  );
}

/** Does nothing if `outputDirectory` has intact weights already. */
async function writeWeights(name: EncoderName, outputDirectory: string): Promise<void> {
  const parts = listWeightParts(name).map((part) => ({
    ...part,
    file: path.join(outputDirectory, part.fileName),
  }));
  const existing = parts
    .filter(({ file }) => fs.existsSync(file))
    .map(({ file }) => fs.readFileSync(file));
  if (computeSha256(existing) === HUB_MODELS[name].quantizedSha256) return;
  fs.mkdirSync(outputDirectory, { recursive: true });
  const weights = await createWeights(name);
  const partPattern = new RegExp(`^${name}-[0-9a-f]{8}-\\d+\\.bin$`);
  for (const outdated of fs.readdirSync(outputDirectory).filter((file) => partPattern.test(file))) {
    fs.rmSync(path.join(outputDirectory, outdated));
  }
  for (const { file, start, byteCount } of parts) {
    fs.writeFileSync(file, weights.subarray(start, start + byteCount));
  }
  console.log(
    `Wrote the ${name} encoder, ${Math.round(weights.length / 1e6)} MB, to ${outputDirectory}`,
  );
}

function readArguments() {
  try {
    const options = { output: { type: "string" } } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const names = positionals.length > 0 ? positionals : Object.keys(BUILT_IN_ENCODERS);
    if (!names.every(isEncoderName)) throw new Error(`Unknown encoder in: ${names.join(" ")}`);
    return { names, outputDirectory: values.output ?? path.join(import.meta.dirname, "encoders") };
  } catch (error) {
    console.error(`${messageOf(error)}\n${USAGE}`);
    process.exit(2);
  }
}

const { names, outputDirectory } = readArguments();
for (const name of names) {
  await writeWeights(name, outputDirectory).catch((error: unknown) => {
    console.error(`The ${name} encoder was not fetched: ${messageOf(error)}`);
    process.exitCode = 1;
  });
}
