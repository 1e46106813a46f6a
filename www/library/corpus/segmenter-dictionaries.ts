// Runs in the worker. Fetches the word lists that split Chinese, Japanese, Thai and the like.
import { readAsset } from "../engine/assets.js";
import { ensureMemoryFor } from "../engine/memory.js";
import { PolytopicError } from "../errors.js";
import * as wasm from "../generated/polytopic.js";

const installing = new Map<string, Promise<void>>();

export async function installDictionaries(names: string[]): Promise<void> {
  for (const name of names.filter((name) => !installing.has(name))) {
    const done = readAsset(`segmenter/${name}.bin`).then((bytes) => {
      ensureMemoryFor(bytes);
      wasm.installDictionary(name, bytes);
    });
    installing.set(name, done);
    done.catch(() => installing.delete(name));
  }
  await Promise.all(names.map((name) => installing.get(name) as Promise<void>));
}

/** Checks a caller's text, and installs what splitting it needs. */
export async function prepareText(text: unknown): Promise<string> {
  if (typeof text !== "string")
    throw new PolytopicError("invalid-input", "expected a string of text");
  await installDictionaries(wasm.missingDictionaries(text));
  ensureMemoryFor(text);
  return text;
}
