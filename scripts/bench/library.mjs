import fs from "node:fs";
import path from "node:path";
import { root } from "../build/shell.mjs";
import { timeFeatures } from "./features.mjs";

async function inNode(folder) {
  const read = (name) => fs.readFileSync(path.join(root, folder, name));
  return timeFeatures(await import("polytopic"), read);
}

async function inPage(folder) {
  const { timeFeatures } = await import("/scripts/bench/features.mjs");
  const read = async (name) => (await fetch(`/${folder}/${name}`)).arrayBuffer();
  return timeFeatures(await import("/dist/index.js"), read);
}

/** A column of timings for each place and size. */
export async function timeLibrary(places, inputs, browser) {
  const inBrowser = (folder) => browser.inTab("/", (page) => page.evaluate(inPage, folder));
  const columns = {};
  for (const place of places) {
    for (const [size, folder] of Object.entries(inputs)) {
      columns[`${place}, ${size}`] = await (place === "node" ? inNode : inBrowser)(folder);
    }
  }
  return columns;
}
