// Builds the library to dist/ and the page to site/.
//
//   --library      leaves out the page
//   --no-download  leaves out the encoders' weights, unless an earlier build has fetched them
//   --quick        leaves out link-time optimisation, wasm-opt and the types
import { parseArgs } from "node:util";
import { addEncoderWeights } from "./build/encoders.mjs";
import { run } from "./build/shell.mjs";
import { setUpBuild } from "./build/toolchain.mjs";

const flag = { type: "boolean" };
const { values } = parseArgs({ options: { quick: flag, library: flag, "no-download": flag } });
setUpBuild();
// Imported only now, since it needs packages that the set-up installs.
const { buildLibrary } = await import("./build/library.mjs");
await buildLibrary(values);
addEncoderWeights({ download: !values["no-download"] });
if (!values.library) run("vite", ["build", "--logLevel", "warn"]);
