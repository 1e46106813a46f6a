// The part of the main module that explores, exports and loads models. It is fetched on first use.
import { readAsset } from "../engine/assets.js";
import { getModuleExports } from "./port.js";

/** These need only the main module, so that a model can be saved without a connection. */
const BASIC_COMMANDS = ["topics", "corpus", "setLabel", "save", "saveAnalysis"];

let isLoaded = false;
let loading: Promise<void> | undefined;

async function loadQueryModule(): Promise<void> {
  try {
    // Instantiating it fills the main module's table.
    await WebAssembly.instantiate(await readAsset("queries.wasm"), { primary: getModuleExports() });
    isLoaded = true;
  } finally {
    loading = undefined;
  }
}

/** Returns what a command must wait for. While it loads, all wait, so that they keep their order. */
export function prepareCommand(area: string, command: string): Promise<void> | undefined {
  if (isLoaded) return undefined;
  const isQuery = area === "recipe" || (area === "analysis" && !BASIC_COMMANDS.includes(command));
  if (isQuery) loading ??= loadQueryModule();
  return loading?.catch((error: unknown) => {
    if (isQuery) throw error;
  });
}
