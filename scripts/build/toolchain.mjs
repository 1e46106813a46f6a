// Finds or installs everything that the build needs. Whatever it installs goes under .tools/,
// node_modules/ or the user's own rustup, so it needs no root.
import fs from "node:fs";
import path from "node:path";
import { attempt, fail, output, root, run } from "./shell.mjs";

const RUST = "1.96.0";
const WASM_PACK = "0.14.0";
const BINARYEN = "binaryen=121";
export const WASM_TARGET = "wasm32-unknown-unknown";

/** Shared memory needs `std` rebuilt with atomics, which a stable compiler does only when told to. */
export const WASM_ENV = {
  RUSTC_BOOTSTRAP: "1",
  CARGO_UNSTABLE_BUILD_STD: "std,panic_abort",
  // Each use of the fast sorts would add several kilobytes.
  CARGO_UNSTABLE_BUILD_STD_FEATURES: "optimize_for_size",
};

const tools = path.join(root, ".tools");
const conda = path.join(tools, "conda");

process.env.PATH = [
  path.join(tools, "bin"),
  path.join(conda, "bin"),
  path.join(root, "node_modules/.bin"),
  process.env.PATH,
].join(path.delimiter);

export function installFromConda(packages) {
  if (output("micromamba", "--version") === undefined) return false;
  const verb = fs.existsSync(path.join(conda, "conda-meta")) ? "install" : "create";
  const options = ["-qy", "-p", conda, "--override-channels", "-c", "conda-forge"];
  console.log(`Installing ${packages.join(", ")} under .tools/`);
  return attempt("micromamba", [verb, ...options, ...packages]);
}

function installFromCargo(name, version, ...options) {
  const args = [name, "--version", version, "--locked", "--debug", "--root", tools, ...options];
  run("cargo", ["install", ...args], { CARGO_PROFILE_DEV_DEBUG: "0" });
}

function setUpPackages() {
  const installed = fs.statSync(path.join(root, "node_modules/.package-lock.json"), {
    throwIfNoEntry: false,
  });
  const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
  const isPresent = (name) => fs.existsSync(path.join(root, "node_modules", name));
  if (installed && Object.keys(manifest.devDependencies).every(isPresent)) return;
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

function isRustUsable() {
  if (!output("rustc", "--version")?.includes(` ${RUST} `)) return false;
  const libraries = path.join(output("rustc", "--print", "sysroot"), "lib/rustlib");
  return ["src/rust/library", WASM_TARGET].every((part) =>
    fs.existsSync(path.join(libraries, part)),
  );
}

function setUpRust() {
  if (isRustUsable()) return;
  const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map((name) => `${name}=${RUST}`);
  if (installFromConda([...packages, `wasm-pack=${WASM_PACK}`, BINARYEN]) && isRustUsable()) return;
  if (output("rustup", "--version") !== undefined) {
    const parts = ["-c", "rust-src,clippy,rustfmt", "-t", WASM_TARGET, "--no-self-update"];
    process.env.RUSTUP_TOOLCHAIN = RUST;
    attempt("rustup", ["toolchain", "install", RUST, "--profile", "minimal", ...parts]);
    if (isRustUsable()) return;
  }
  fail(
    `Polytopic needs Rust ${RUST} with rust-src and the ${WASM_TARGET} target, and could not ` +
      "install it. Install rustup (https://rustup.rs) or micromamba, and run this again.",
  );
}

/** The program must be the very version of the crate. */
function setUpWasmBindgen() {
  const lock = fs.readFileSync(path.join(root, "Cargo.lock"), "utf8");
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)[1];
  if (output("wasm-bindgen", "--version") === `wasm-bindgen ${version}`) return;
  const programs = ["--bin", "wasm-bindgen", "--bin", "wasm-bindgen-test-runner"];
  installFromCargo("wasm-bindgen-cli", version, "--no-default-features", ...programs);
}

export function setUpBuild() {
  setUpPackages();
  setUpRust();
  setUpWasmBindgen();
}

/** Returns whether wasm-split is there. Binaryen's npm package lacks it. */
export function setUpWasmSplit() {
  if (output("wasm-split", "--version") !== undefined || installFromConda([BINARYEN])) return true;
  console.warn(
    "Without micromamba or Binaryen's wasm-split, the first download is a fifth larger.",
  );
  return false;
}

export function setUpWasmPack() {
  if (output("wasm-pack", "--version") === undefined) installFromCargo("wasm-pack", WASM_PACK);
}
