// npm runs this before it packs the package or installs it from git, when dist/ has to be built.
// It also runs it after a plain `npm install` in a checkout, when nobody has asked for a build.
import { root, run } from "./build/shell.mjs";

const { INIT_CWD, npm_command, npm_config_ignore_scripts } = process.env;
const inCheckout = INIT_CWD?.startsWith(root) && ["install", "ci"].includes(npm_command);

if (!inCheckout && npm_config_ignore_scripts !== "true")
  run("node", ["scripts/build.mjs", "--library", "--no-download"]);
