// www/library/ to dist/.
//
// The worker and each lazy module are whole in one file, and index.js names every file in a literal
// `new URL(…, import.meta.url)`. So a bundler has only to copy them, and none is needed.
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { createWeightsNotice } from "./encoders.mjs";
import {
  buildMainModule,
  buildModule,
  buildReaderModule,
  buildWorkbookModule,
  generated,
} from "./module.mjs";
import { crates, notices, NOTICES, npmPackages } from "./notices.mjs";
import { root, run } from "./shell.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

const source = path.join(root, "www/library");
const dist = path.join(root, "dist");

function listFilesUnder(directory) {
  return fs
    .readdirSync(directory, { recursive: true })
    .filter((name) => fs.statSync(path.join(directory, name)).isFile())
    .map((name) => name.replaceAll(path.sep, "/"))
    .sort();
}

const replacements = {
  name: "replacements",
  resolveId(id) {
    if (id.endsWith("/workerHelpers.js")) return path.join(source, "worker/pool.ts");
  },
};

/** Every source file that went into a bundle. */
const bundled = [];

async function bundle(input, file, output) {
  const built = await build({
    input: path.join(source, input),
    platform: "browser",
    external: /^node:/,
    plugins: [replacements],
    transform: { target: "es2022" },
    output: { file: path.join(dist, file), format: "esm", codeSplitting: false, ...output },
  });
  bundled.push(...built.output[0].moduleIds);
}

function copyAssets() {
  const script = "scripts/samples/build.mjs";
  if (fs.existsSync(path.join(root, script))) run("node", [script]);
  for (const directory of [path.join(source, "assets"), path.join(root, ".cache/assets")]) {
    if (fs.existsSync(directory))
      fs.cpSync(directory, path.join(dist, "assets"), { recursive: true });
  }
}

/** Vite would turn small files into `data:` URLs, which a strict content security policy refuses. */
function listFiles() {
  const entries = listFilesUnder(dist).map(
    (name) => `  "${name}": new URL("./${name}?no-inline", import.meta.url).href,\n`,
  );
  const list = `export const packagedFiles: Record<string, string> = {\n${entries.join("")}};\n`;
  fs.writeFileSync(path.join(generated, "files.ts"), list);
}

export async function buildLibrary({ quick }) {
  fs.rmSync(dist, { recursive: true, force: true });
  fs.mkdirSync(dist);
  buildMainModule({ quick });
  copyAssets();
  buildModule("polytopic-encoder-wasm", "assets/encoder.wasm", { quick });
  buildReaderModule({ quick });
  buildWorkbookModule();
  for (const input of listFilesUnder(source).filter((name) => name.endsWith(".lazy.ts"))) {
    await bundle(input, `assets/${path.basename(input, ".lazy.ts")}.js`, { minify: !quick });
  }
  await bundle("worker/main.ts", "worker.js", { minify: !quick });
  await bundle("worker/encoder-main.ts", "assets/encoder-worker.js", { minify: !quick });
  listFiles();
  await bundle("index.ts", "index.js", { minify: !quick, keepNames: true });
  await bundle("isolate.ts", "isolate.js", { format: "iife" });
  await bundle("fetch-encoders.ts", "fetch-encoders.js");
  if (quick) return;
  fs.writeFileSync(
    path.join(dist, NOTICES),
    notices([...npmPackages(bundled), ...crates(WASM_TARGET)]) + createWeightsNotice(),
  );
  run("tsc", ["--project", "www/library"]);
  const types = fs.readFileSync(path.join(generated, "polytopic.d.ts"), "utf8");
  const header = '/// <reference lib="esnext.disposable" />\n';
  fs.writeFileSync(path.join(dist, "types/generated/polytopic.d.ts"), header + types);
}
