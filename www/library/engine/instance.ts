// The single engine of this thread, and the settings that it starts with.
import { PolytopicError } from "../errors.js";
import { packagedFiles } from "../generated/files.js";
import { getFileUrls, setFileUrls } from "./assets.js";
import { Engine, type Program, type Settings } from "./engine.js";
import { canShareMemory, getCoreCount, nodeModule } from "./host.js";

export const MAX_THREADS = 256;

const MAIN_PROGRAM: Program = {
  workerPath: "worker.js",
  modulePath: "polytopic.wasm",
  name: "the engine",
  memoryRemedy: "use fewer topics, words or documents",
  restartNotice: "Its corpora and models are lost, and it starts again at the next call",
};

let requestedSettings: Partial<Settings> = {};
let engine: Engine | undefined;

setFileUrls(packagedFiles);

/**
 * Merges `changes` into the settings, and ends the engine if they differ from its own, unless it is in use.
 * Returns whether the next `getEngine` starts a new engine.
 */
export function applySettings(changes: Partial<Settings> & { assets?: string | URL }): boolean {
  const files = changes.assets === undefined ? getFileUrls() : resolveFileUrls(changes.assets);
  const merged = {
    threads: changes.threads ?? requestedSettings.threads,
    memoryMegabytes: changes.memoryMegabytes ?? requestedSettings.memoryMegabytes,
  };
  const settings = resolveSettings(merged);
  if (JSON.stringify([settings, files]) !== JSON.stringify([engine?.settings, getFileUrls()])) {
    if (engine?.isInUse) {
      throw new PolytopicError(
        "engine-in-use",
        "configure() can't change a setting while a corpus, model or call is alive, since that " +
          "restarts the engine; call it first, or dispose() of them",
      );
    }
    engine?.end(new PolytopicError("engine-restarted", "configure() restarted the engine"));
  }
  requestedSettings = merged;
  setFileUrls(files);
  return !engine || engine.ended;
}

/** Returns the engine. Starts one at the first call, and after a crash. */
export function getEngine(): Engine {
  if (!engine || engine.ended) engine = startEngine(MAIN_PROGRAM);
  return engine;
}

/** Starts workers for `program`, with the present settings. */
export function startEngine(program: Program): Engine {
  return new Engine(program, resolveSettings(requestedSettings));
}

/** Returns the engine with this `id`, unless it has ended. */
export function findLiveEngine(id: number): Engine | undefined {
  return engine?.id === id && !engine.ended ? engine : undefined;
}

function resolveSettings({ threads, memoryMegabytes }: Partial<Settings>): Settings {
  return {
    threads: canShareMemory ? (threads ?? Math.min(getCoreCount(), MAX_THREADS)) : 1,
    memoryMegabytes: memoryMegabytes ?? 4096,
  };
}

function resolveFileUrls(directory: string | URL): Record<string, string> {
  const hostUrl = nodeModule?.("node:url").pathToFileURL("./").href ?? location.href;
  const directoryUrl = String(directory).replace(/\/?$/, "/");
  const isUrl = typeof directory === "string" || directory instanceof URL;
  if (!isUrl || !URL.canParse(directoryUrl, hostUrl)) {
    throw new PolytopicError(
      "invalid-option",
      "invalid option `assets`: expected a directory's URL",
    );
  }
  const base = new URL(directoryUrl, hostUrl);
  return Object.fromEntries(
    Object.keys(packagedFiles).map((path) => [path, new URL(path, base).href]),
  );
}
