// The licences of the packages that are built into what we ship.
import fs from "node:fs";
import path from "node:path";
import { captureOutput } from "./shell.mjs";

export const NOTICES = "THIRD-PARTY-LICENSES.txt";

/** The npm packages that hold these files. */
export function npmPackages(files) {
  const directories = files.map(
    (file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0],
  );
  return [...new Set(directories)].filter(Boolean).map((directory) => {
    const { name, version, license } = JSON.parse(
      fs.readFileSync(path.join(directory, "package.json"), "utf8"),
    );
    return { name, version, license, directory };
  });
}

/** The crates that are compiled into the modules. */
export function crates(target) {
  // The target's usual flags include an unstable one, which rustc refuses outside the build.
  const runCargo = (...args) =>
    captureOutput("cargo", args, { CARGO_ENCODED_RUSTFLAGS: "-Ctarget-feature=+simd128" });
  const selection = [
    "--package",
    "polytopic-wasm",
    "--package",
    "polytopic-encoder-wasm",
    "--package",
    "polytopic-reader-wasm",
    "--package",
    "polytopic-workbook",
    "--target",
    target,
    "--edges",
    "normal,no-proc-macro",
  ];
  const used = runCargo("tree", ...selection, "--prefix", "none")
    .split(/\r?\n/)
    .map((line) => line.replace(/ \(.*/, ""));
  const { packages } = JSON.parse(
    runCargo("metadata", "--format-version", "1", "--filter-platform", target),
  );
  return packages
    .filter(({ name, version, source }) => source && used.includes(`${name} v${version}`))
    .map((crate) => ({ ...crate, directory: path.dirname(crate.manifest_path) }));
}

/** Each text appears once, under the packages that share it. */
export function notices(packages) {
  const packagesByText = new Map();
  for (const { name, version, license, directory } of packages) {
    const texts = fs
      .readdirSync(directory, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
      .map((entry) => fs.readFileSync(path.join(directory, entry.name), "utf8").trim());
    for (const text of texts.length > 0 ? texts : [`Licensed under ${license}.`]) {
      packagesByText.set(text, [
        ...(packagesByText.get(text) ?? []),
        `${name} ${version} (${license})`,
      ]);
    }
  }
  return [...packagesByText]
    .map(([text, names]) => `${"=".repeat(80)}\n${names.join("\n")}\n\n${text}\n\n`)
    .join("");
}
