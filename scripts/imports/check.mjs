// Checks the import graph of the Rust and TypeScript sources against `layers.mjs`.
import fs from "node:fs";
import path from "node:path";
import { DOM_FREE_FILES, FORBIDDEN_IMPORTS, LAYERS } from "./layers.mjs";
import { readRustImports } from "./rust.mjs";
import { findDomGlobals, readTypeScriptImports } from "./typescript.mjs";

/** Returns a message for each violation in the project at `root`. */
export async function findViolations(root) {
  const rustSources = readSources(root, "crate", /^crate\/[^/]+\/src\/.*\.rs$/);
  const webSources = readSources(root, "www", /^(?!.*\/generated\/).*\.(ts|svelte)$/);
  const graph = new Map([
    ...(await readRustImports(rustSources)),
    ...readTypeScriptImports(webSources),
  ]);
  const domUses = [...webSources]
    .filter(([file]) => DOM_FREE_FILES.test(file))
    .flatMap(([file, source]) => findDomGlobals(source).map((name) => `${file} uses DOM ${name}`));
  return [
    ...[...graph].flatMap(([file, imports]) => checkLayers(file, imports)),
    ...findCycles(graph).map((cycle) => `cycle: ${cycle.join(" -> ")}`),
    ...domUses,
  ];
}

/** Maps the path of each file that matches `pattern`, relative to `root`, to its text. */
function readSources(root, directory, pattern) {
  const files = fs
    .readdirSync(path.join(root, directory), { recursive: true })
    .map((file) => `${directory}/${file.replaceAll(path.sep, "/")}`)
    .filter((file) => pattern.test(file));
  return new Map(
    files.sort().map((file) => [file, fs.readFileSync(path.join(root, file), "utf8")]),
  );
}

/** Returns -1 if the file's directory is not in `layers`. */
function getLayerIndex(file, sourceRoot, layers) {
  const [name, ...rest] = path.posix.relative(sourceRoot, file).split("/");
  return layers.indexOf(rest.length > 0 || layers.includes(name) ? name : ".");
}

function checkLayers(file, imports) {
  const violations = [];
  for (const [sourceRoot, layers] of Object.entries(LAYERS)) {
    const isInside = (other) => other.startsWith(`${sourceRoot}/`);
    if (!isInside(file)) continue;
    const layerIndex = getLayerIndex(file, sourceRoot, layers);
    if (layerIndex < 0) return [`${file} is in no layer; add it to scripts/imports/layers.mjs`];
    for (const target of [...imports].filter(isInside)) {
      if (getLayerIndex(target, sourceRoot, layers) > layerIndex) {
        violations.push(`${file} imports ${target}, which is in a higher layer`);
      }
    }
  }
  for (const { to, reason } of FORBIDDEN_IMPORTS.filter(({ from }) => from.test(file))) {
    const targets = [...imports].filter((target) => to.test(target));
    violations.push(...targets.map((target) => `${file} imports ${target}: ${reason}`));
  }
  return violations;
}

/** Returns the shortest cycle through each file, unless an earlier cycle contains the file. */
function findCycles(graph) {
  const cycles = [];
  for (const file of graph.keys()) {
    if (cycles.some((cycle) => cycle.includes(file))) continue;
    // Breadth-first search: a Map's iterator also visits the entries that the loop adds.
    const routes = new Map([[file, [file]]]);
    for (const [current, route] of routes) {
      const imports = graph.get(current) ?? new Set();
      if (imports.has(file)) {
        cycles.push([...route, file]);
        break;
      }
      for (const next of imports) if (!routes.has(next)) routes.set(next, [...route, next]);
    }
  }
  return cycles;
}
