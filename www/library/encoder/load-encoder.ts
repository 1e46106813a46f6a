import { getFileUrl } from "../engine/assets.js";
import { checkCallOptions } from "../engine/options.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import { BUILT_IN_ENCODERS, isEncoderName } from "./catalog.js";
import { readFileObjects, resolveDirectoryUrl } from "./directory.js";
import { Encoder } from "./encoder.js";
import { EncoderEngine } from "./encoder-engine.js";
import type { EncoderName, EncoderSource, EncoderSummary, LoadEncoderOptions } from "./types.js";

/** Fetches the encoder's module and a model, and starts workers of its own with `configure`'s settings. */
export async function loadEncoder(
  source: EncoderSource,
  options: LoadEncoderOptions = {},
): Promise<Encoder> {
  checkOptionNames(options, ["signal", "onProgress", "weightsDirectory"]);
  checkCallOptions(options);
  const load = isEncoderName(source)
    ? prepareBuiltIn(source, options)
    : prepareDirectory(source, options);
  const engine = new EncoderEngine();
  try {
    return new Encoder(engine, await load(engine));
  } catch (error) {
    engine.dispose();
    throw error;
  }
}

/** The bytes of weights that `loadEncoder(name)` fetches. */
export function getEncoderDownloadSize(name: EncoderName): number {
  if (!isEncoderName(name)) throw createSourceError(name);
  return BUILT_IN_ENCODERS[name].bytes;
}

type Loader = (engine: EncoderEngine) => Promise<EncoderSummary>;

function prepareBuiltIn(
  name: EncoderName,
  { weightsDirectory, ...callOptions }: LoadEncoderOptions,
): Loader {
  // A bundler can't be told of these files, since the package has none.
  const directory = weightsDirectory ?? new URL("encoders", getFileUrl("worker.js"));
  const directoryUrl = resolveDirectoryUrl("weightsDirectory", directory);
  return ({ call }) => call("loadBuiltIn", [name, directoryUrl], callOptions);
}

function prepareDirectory(
  source: Exclude<EncoderSource, string>,
  { weightsDirectory, ...callOptions }: LoadEncoderOptions,
): Loader {
  if (Object(source) !== source || !("directory" in source)) throw createSourceError(source);
  checkOptionNames(source, ["directory"]);
  if (weightsDirectory !== undefined) {
    throw new PolytopicError(
      "invalid-option",
      "invalid option `weightsDirectory`: it applies only to a built-in encoder",
    );
  }
  const { directory } = source;
  if (Object(directory) !== directory || !(Symbol.iterator in (directory as object))) {
    const directoryUrl = resolveDirectoryUrl("directory", directory);
    return ({ call }) => call("loadDirectory", [directoryUrl], callOptions);
  }
  const files = [...(directory as Iterable<unknown>)];
  return async ({ call }) => {
    const modelPaths = await call("listModelPaths", [], { signal: callOptions.signal });
    const contents = await readFileObjects(files, modelPaths);
    const transfer = [...contents.values()].map((bytes) => bytes.buffer);
    return call("loadDirectory", [contents], { ...callOptions, transfer });
  };
}

function createSourceError(source: unknown): PolytopicError {
  const found = typeof source === "string" ? `"${source}"` : typeof source;
  return new PolytopicError(
    "invalid-option",
    `invalid encoder: expected "english", "multilingual" or { directory }, but found ${found}`,
  );
}
