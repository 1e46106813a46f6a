// Makes the assets that come from other packages, under .cache/assets/. Finished ones are skipped.
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { root, run } from "../build/shell.mjs";
import { stateOfTheUnion } from "./state-of-the-union.mjs";
import { wikipedia } from "./wikipedia.mjs";

const assets = path.join(root, ".cache/assets");

/** Makes an asset, unless it is newer than the files that it comes from. */
function make(name, sources, build) {
  const file = path.join(assets, name);
  const modified = (own) => fs.statSync(own, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (sources.every((source) => modified(path.join(root, source)) < modified(file))) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const bytes = build();
  if (bytes) fs.writeFileSync(file, bytes);
}

function jsonLines(records) {
  return records && gzipSync(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}

// Servers unpack a name that ends in .gz on the way.
make("samples/state-of-the-union.jsonl.gzip", ["scripts/samples/state-of-the-union.mjs"], () =>
  jsonLines(stateOfTheUnion()),
);
make("samples/wikipedia.jsonl.gzip", ["scripts/samples/wikipedia.mjs"], () =>
  jsonLines(wikipedia()),
);
make("segmenter/cjdict.bin", ["crate/dictionaries/Cargo.toml"], () => {
  const folder = ".cache/assets/segmenter";
  run("cargo", ["run", "--quiet", "--package", "polytopic-dictionaries", "--", folder]);
});
make("pdf-character-maps.bin", ["node_modules/pdfjs-dist/package.json"], () => {
  const folder = path.join(root, "node_modules/pdfjs-dist/cmaps");
  const maps = fs
    .readdirSync(folder)
    .map((name) => [name, fs.readFileSync(path.join(folder, name))]);
  return zipSync(Object.fromEntries(maps), { mtime: "2000-01-01" });
});
