import { expect } from "@playwright/test";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { root, test, type Host } from "../support/host.js";
import { User } from "./user.js";

/** Sums the requested files under `host.url`. It throws if one of them is not in `directory`. */
function measureCompressedKilobytes({ requests, url }: Host, directory: string): number {
  const prefix = `GET ${new URL(url).pathname}`;
  const names = new Set(
    requests
      .filter((request) => request.startsWith(prefix))
      .map((request) => request.slice(prefix.length).replace(/\?.*/, "") || "index.html"),
  );
  // Without the engine's files, the measurement would be of something else.
  for (const pattern of [/polytopic.*\.wasm$/, /(^|\/)worker.*\.js$/, /index.*\.js$/])
    expect([...names]).toContainEqual(expect.stringMatching(pattern));
  const sizes = [...names].map(
    (name) => gzipSync(fs.readFileSync(path.join(root, directory, name))).length,
  );
  const kilobytes = sizes.reduce((sum, size) => sum + size) / 1000;
  console.log(`${kilobytes.toFixed(0)} kB in ${sizes.length} files`);
  return kilobytes;
}

test("the page's first load is at most 1.3 MB compressed", async ({ host, page }) => {
  const site = await host({ folder: "site" });
  // The files that the service worker caches afterwards are not part of it.
  await page.addInitScript(() => (ServiceWorker.prototype.postMessage = () => undefined));
  const user = new User(page);
  await user.openPage(site.url);
  await expect(user.getButton(/State of the Union/)).toBeVisible();
  expect(measureCompressedKilobytes(site, "site")).toBeLessThanOrEqual(1300);
});

test("training on English text downloads at most 900 kB compressed", async ({
  openLibrary,
  page,
}) => {
  const host = await openLibrary();
  await page.evaluate(async () => {
    const corpus = await polytopic.createCorpus([
      "The oar and the sail.",
      "The rye and the barley.",
    ]);
    await (await polytopic.train(corpus, { topics: 2 })).topics();
  });
  expect(measureCompressedKilobytes(host, "dist")).toBeLessThanOrEqual(900);
});
