// Rust to the modules in dist/, with their JavaScript glue and types in www/library/generated/.
import fs from "node:fs";
import path from "node:path";
import { EMPTY_MODULE, optimiseModule } from "./binaryen.mjs";
import { root, run } from "./shell.mjs";
import { setUpWasmSplit, WASM_ENV, WASM_TARGET } from "./toolchain.mjs";

export const generated = path.join(root, "www/library/generated");

// The core's functions are then compiled with the bindings, for size, except those marked
// `#[inline(never)]` and what they call, which are compiled for speed.
const DEFER_CORE_CODE = [
  "-Zprofile-hint-mostly-unused",
  "--config=profile.release.package.polytopic-core.hint-mostly-unused=true",
];

// Only the commands that wait for www/library/worker/query-module.ts may call these.
const QUERY_EXPORTS =
  /^(model_(?!(topics|summary|documents|corpus|setLabel|save|saveAnalysis)$)|recipechecker_|ldacwriter_|malletwriter_|writeColumnsCsv|computeWilson)/;

function getModifiedTime(file) {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Drops the custom sections named `.rmeta…`. A section is an id, a LEB128 size, and its content. */
function stripMetadata(module) {
  const sections = [module.subarray(0, 8)];
  for (let start = 8, end; start < module.length; start = end) {
    let content = start + 1;
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size |= (module[content] & 0x7f) << shift;
      more = module[content++] >= 0x80;
    }
    end = content + size;
    const name = module[start] === 0 ? module.toString("latin1", content + 1, content + 7) : "";
    if (name !== ".rmeta") sections.push(module.subarray(start, end));
  }
  return Buffer.concat(sections);
}

function generateBindings(module, name, outputDirectory, ...flags) {
  const options = ["--target", "web", "--omit-default-module-path", "--out-name", name];
  run("wasm-bindgen", [module, ...options, ...flags, "--out-dir", outputDirectory]);
}

/** Builds dist/assets/xlsx.wasm. It has no threads, so it takes neither their flags nor their `std`. */
export function buildWorkbookModule() {
  const target = [
    "--target",
    WASM_TARGET,
    "--profile",
    "workbook",
    "--target-dir",
    "target/workbook",
  ];
  run("cargo", ["build", "--package", "polytopic-workbook", ...target], {
    CARGO_ENCODED_RUSTFLAGS: "-Ctarget-feature=+simd128",
  });
  const directory = path.join(root, "target/workbook", WASM_TARGET, "workbook");
  generateBindings(
    path.join(directory, "polytopic_workbook.wasm"),
    "xlsx",
    directory,
    "--remove-name-section",
  );
  for (const name of ["xlsx.js", "xlsx.d.ts"]) {
    fs.copyFileSync(path.join(directory, name), path.join(generated, name));
  }
  fs.copyFileSync(path.join(directory, "xlsx_bg.wasm"), path.join(root, "dist/assets/xlsx.wasm"));
}

/** Builds `crate` as a module with threads, to `outputPath` under dist/. Returns the secondary module's path. */
export function buildModule(crate, outputPath, { quick, deferredExports }) {
  const name = path.basename(outputPath, ".wasm");
  const profile = quick ? "quick" : "release";
  const target = ["--target", WASM_TARGET, "--profile", profile, "--target-dir", "target"];
  // Without link-time optimisation, the linker skips the object files that nothing calls, and with
  // them the core's generated types.
  const flags = quick ? ["--", "-Zpre-link-arg=--whole-archive"] : [];
  run(
    "cargo",
    ["rustc", "--package", crate, "--lib", ...target, ...DEFER_CORE_CODE, ...flags],
    WASM_ENV,
  );

  const directory = path.join(root, "target", WASM_TARGET, profile);
  const compiled = path.join(directory, `${crate.replaceAll("-", "_")}.wasm`);
  const bound = path.join(directory, "bound");
  const finished = path.join(directory, `${name}.wasm`);
  const secondary = path.join(directory, `${name}-secondary.wasm`);
  if (
    getModifiedTime(finished) <
    Math.max(
      ...[compiled, import.meta.filename, path.join(import.meta.dirname, "binaryen.mjs")].map(
        getModifiedTime,
      ),
    )
  ) {
    // Whole archives bring 100 MB of the compiler's metadata along.
    const linked = quick ? path.join(directory, "linked.wasm") : compiled;
    if (quick) fs.writeFileSync(linked, stripMetadata(fs.readFileSync(compiled)));
    generateBindings(linked, name, bound);
    const module = path.join(bound, `${name}_bg.wasm`);

    fs.writeFileSync(secondary, EMPTY_MODULE);
    if (quick) fs.copyFileSync(module, finished);
    else {
      const canSplit = deferredExports && setUpWasmSplit();
      optimiseModule(module, finished, canSplit ? { deferredExports, secondary } : {});
    }
  }

  fs.mkdirSync(generated, { recursive: true });
  for (const file of [`${name}.js`, `${name}.d.ts`]) {
    fs.copyFileSync(path.join(bound, file), path.join(generated, file));
  }
  fs.copyFileSync(finished, path.join(root, "dist", outputPath));
  return secondary;
}

/** Builds dist/polytopic.wasm, and dist/assets/queries.wasm with the code of `QUERY_EXPORTS`. */
export function buildMainModule({ quick }) {
  const options = { quick, deferredExports: QUERY_EXPORTS };
  const secondary = buildModule("polytopic-wasm", "polytopic.wasm", options);
  fs.mkdirSync(path.join(root, "dist/assets"), { recursive: true });
  fs.copyFileSync(secondary, path.join(root, "dist/assets/queries.wasm"));
}

/**
 * Builds dist/assets/reader.wasm. It starts no threads, but takes their flags, so that it shares the
 * main module's build of the core.
 */
export function buildReaderModule({ quick }) {
  buildModule("polytopic-reader-wasm", "assets/reader.wasm", { quick });
  // The glue keeps its first instance for ever, and a memory never shrinks.
  const appendLine = (file, line) => fs.appendFileSync(path.join(generated, file), `\n${line}\n`);
  appendLine("reader.js", "export function dropInstance() { wasm = undefined; }");
  appendLine("reader.d.ts", "export function dropInstance(): void;");
}
