// Finds or installs the browsers that the tests drive.
import fs from "node:fs";
import path from "node:path";
import { attempt, fail, output } from "./shell.mjs";
import { installFromConda } from "./toolchain.mjs";

function findOnPath(...names) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const directories = process.env.PATH.split(path.delimiter);
  return names
    .flatMap((name) => directories.map((directory) => path.join(directory, name + suffix)))
    .find((file) => fs.existsSync(file));
}

const isRunnable = (program) => program !== undefined && output(program, "--version") !== undefined;

async function chromium() {
  const found = process.env.CHROMIUM ?? findOnPath("chromium", "chromium-browser", "google-chrome");
  if (isRunnable(found)) return found;
  const bundledPath = (await import("@playwright/test")).chromium.executablePath();
  if (!fs.existsSync(bundledPath)) attempt("playwright", ["install", "--no-shell", "chromium"]);
  return isRunnable(bundledPath) ? bundledPath : undefined;
}

function firefox() {
  const find = () => process.env.FIREFOX ?? findOnPath("firefox", "firefox-esr");
  if (!isRunnable(find())) installFromConda(["firefox", "geckodriver"]);
  return isRunnable(find()) ? find() : undefined;
}

/** Sets CHROMIUM, and FIREFOX if there is one. Returns the options that pick wasm-pack's browser. */
export async function setUpBrowsers() {
  process.env.CHROMIUM =
    (await chromium()) ??
    fail(
      "The tests need Chromium or Chrome, and none could be installed. Install one (on Debian: " +
        "sudo apt-get install chromium chromium-driver), or set CHROMIUM to its path.",
    );
  const second = firefox();
  if (second) process.env.FIREFOX = second;
  else console.warn("No Firefox was found, so its tests are left out. Set FIREFOX to its path.");

  if (isRunnable(findOnPath("chromedriver")))
    return ["--chrome", "--chromedriver", findOnPath("chromedriver")];
  if (second && !findOnPath("geckodriver")) installFromConda(["geckodriver"]);
  if (second && findOnPath("geckodriver"))
    return ["--firefox", "--geckodriver", findOnPath("geckodriver")];
  return fail(
    "The WebAssembly tests need chromedriver, or Firefox and geckodriver, on the PATH. On Debian: " +
      "sudo apt-get install chromium-driver. On macOS: brew install firefox geckodriver.",
  );
}
