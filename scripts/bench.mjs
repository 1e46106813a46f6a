// Times every feature, or only the parts that are named: `npm run bench -- node page`.
// Leave the machine idle. Inputs and the peers' environment are kept in .cache/bench/.
import { setUpBrowsers } from "./build/browsers.mjs";
import { fail, run } from "./build/shell.mjs";

const PARTS = ["build", "node", "browser", "page", "scale", "peers", "encoder"];
const named = process.argv.slice(2);
const unknown = named.find((name) => !PARTS.includes(name));
if (unknown) fail(`There is no part "${unknown}". Use: ${PARTS.join(", ")}.`);
const wants = (part) => named.length === 0 || named.includes(part);

if (wants("build")) run("node", ["scripts/build.mjs"]);
await setUpBrowsers();
// Imported only now, since they need packages that the build installs.
const { startBrowser } = await import("./bench/browser.mjs");
const { timeEncoders } = await import("./bench/encoder.mjs");
const { writeInputs } = await import("./bench/inputs.mjs");
const { timeLibrary } = await import("./bench/library.mjs");
const { timePage } = await import("./bench/page.mjs");
const { racePeers } = await import("./bench/peers.mjs");
const { timeScale } = await import("./bench/scale.mjs");
const { printTable } = await import("./bench/table.mjs");

const browser = await startBrowser();
try {
  const inputs = await writeInputs(browser);
  const places = ["node", "browser"].filter(wants);
  if (places.length > 0)
    printTable("Library: ms (peak MB)", await timeLibrary(places, inputs, browser));
  if (wants("page"))
    printTable("Page: ms (longest blocking task)", await timePage(inputs, browser));
  if (wants("scale")) printTable("At 100 topics", await timeScale(browser));
  if (wants("peers")) await racePeers(inputs, browser);
  if (wants("encoder")) printTable("Encoders: tokens a second", await timeEncoders(browser));
} finally {
  await browser.close();
}
