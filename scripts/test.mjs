// Runs every check and test, or only the stages that are named: `npm test -- rust library`.
import { setUpBrowsers } from "./build/browsers.mjs";
import { fail, run } from "./build/shell.mjs";
import { setUpBuild, setUpWasmPack, WASM_ENV, WASM_TARGET } from "./build/toolchain.mjs";

const STRICT = ["--all-targets", "--locked", "--", "-D", "warnings"];

const stages = {
  build: () => run("node", ["scripts/build.mjs"]),
  lint() {
    run("node", ["scripts/check-imports.mjs"]);
    run("cargo", ["fmt", "--all", "--check"]);
    run("cargo", ["clippy", "--workspace", ...STRICT]);
    run("cargo", ["clippy", "-p", "polytopic-wasm", "--target", WASM_TARGET, ...STRICT], WASM_ENV);
    run("prettier", ["--check", "."]);
    run("eslint", ["--max-warnings", "0", "."]);
    run("tsc", []);
    run("svelte-check", ["--fail-on-warnings", "--tsconfig", "tsconfig.json"]);
  },
  rust: () =>
    run("cargo", [
      "test",
      "--workspace",
      "--exclude",
      "polytopic-wasm",
      "--exclude",
      "polytopic-encoder-wasm",
      "--locked",
    ]),
  async wasm() {
    setUpWasmPack();
    const browser = await setUpBrowsers();
    const env = { ...WASM_ENV, WASM_BINDGEN_TEST_TIMEOUT: "120" };
    run("wasm-pack", ["test", "--mode", "no-install", "--headless", ...browser, "crate/wasm"], env);
  },
  library() {
    // tests/cli compares the command line with the library.
    run("cargo", ["build", "-p", "polytopic", "--locked"]);
    run("vitest", ["run"]);
  },
  async browser() {
    await setUpBrowsers();
    run("playwright", ["test"]);
  },
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(stages, name));
if (unknown) fail(`There is no stage "${unknown}". Use: ${Object.keys(stages).join(", ")}.`);

setUpBuild();
for (const name of named.length > 0 ? named : Object.keys(stages)) {
  console.log(`\n== ${name} ==`);
  await stages[name]();
}
