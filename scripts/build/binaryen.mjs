// Optimises a module, and moves the code that training never calls to a second file.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { run } from "./shell.mjs";

const FEATURES = [
  "threads",
  "simd",
  "bulk-memory",
  "mutable-globals",
  "sign-ext",
  "nontrapping-float-to-int",
  "reference-types",
  "multivalue",
].map((feature) => `--enable-${feature}`);

export const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

function listFunctions(module) {
  const options = { encoding: "utf8", maxBuffer: Infinity };
  const map = execFileSync(
    "wasm-opt",
    [module, ...FEATURES, "--print-function-map", "-q"],
    options,
  );
  return map
    .trim()
    .split("\n")
    .map((line) => line.slice(line.indexOf(":") + 1));
}

/**
 * Moves the functions that only `deferredExports` reach, and only by direct calls. A pool thread
 * starts its tasks through the table, so it never needs them.
 */
function splitModule(module, deferredExports, secondary) {
  const exports = WebAssembly.Module.exports(new WebAssembly.Module(fs.readFileSync(module)));
  const roots = exports.filter(({ name }) => !deferredExports.test(name));
  const graph = roots.map(({ name }) => ({ name: `root ${name}`, root: true, export: name }));
  const [graphFile, reachable, listFile] = ["graph", "reachable", "list"].map(
    (suffix) => `${module}.${suffix}`,
  );
  fs.writeFileSync(graphFile, JSON.stringify(graph));
  execFileSync("wasm-metadce", [module, ...FEATURES, "-f", graphFile, "-g", "-o", reachable], {
    maxBuffer: Infinity,
  });
  const kept = new Set(listFunctions(reachable));
  // A function without a name goes by its index, which differs between the two modules.
  const isDeferred = (name) => !kept.has(name) && !/^\d+$/.test(name);
  fs.writeFileSync(listFile, listFunctions(module).filter(isDeferred).join("\n"));
  const options = [
    `--split-funcs=@${listFile}`,
    "--no-placeholders",
    "--export-prefix=_",
    "-q",
    "-g",
  ];
  run("wasm-split", [module, ...FEATURES, ...options, "-o1", module, "-o2", secondary]);
}

/** Sorted by name, the copies of a generic function lie together, and compress better. */
function sortAndStrip(module, finished) {
  run("wasm-opt", [
    module,
    ...FEATURES,
    "--reorder-functions-by-name",
    "--strip-debug",
    "-o",
    finished,
  ]);
}

/** With `deferredExports`, it also writes their code to `secondary`. */
export function optimiseModule(module, finished, { deferredExports, secondary }) {
  const named = `${module}.named`;
  // LLVM has inlined what is worth it. More would only make the download larger.
  const noInlining = ["one-caller", "flexible"].map(
    (kind) => `--${kind}-inline-max-function-size=0`,
  );
  run("wasm-opt", [module, ...FEATURES, ...noInlining, "-O3", "--debuginfo", "-o", named]);
  if (deferredExports) {
    splitModule(named, deferredExports, secondary);
    sortAndStrip(secondary, secondary);
  }
  sortAndStrip(named, finished);
}
