// The site's copy of the encoders, through the service worker.
import { expect, type Page } from "@playwright/test";
import fs from "node:fs";
import path from "node:path";
import { lacksWeights } from "../support/embeddings.js";
import { root } from "../support/host.js";
import { test, User } from "./user.js";

test.skip(lacksWeights, "the build could not fetch the encoders");

const listFiles = (directory: string, pattern: RegExp) =>
  fs
    .readdirSync(path.join(root, "site", directory))
    .filter((name) => pattern.test(name))
    .map((name) => `${directory}/${name}`);

const fetchLength = (page: Page, file: string) =>
  page.evaluate(async (url) => (await (await fetch(url)).arrayBuffer()).byteLength, file);

const listCachedUrls = (page: Page) =>
  page.evaluate(async () => {
    const opened = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(opened.map((cache) => cache.keys()))).flat().map(({ url }) => url);
  });

test("an encoder is fetched on demand, and kept for offline use unless it is damaged", async ({
  host,
  page,
}) => {
  const files = [...listFiles("assets", /^encoder-/), ...listFiles("assets/encoders", /^english/)];
  expect(files).toHaveLength(3);
  let isDamaged = true;
  const site = await host({
    folder: "site",
    intercept: (pathname, response) =>
      isDamaged && pathname.includes("encoder") && response.end("cut"),
  });
  await new User(page).openPage(site.url);
  await expect(page.getByText("Ready to work offline")).toBeVisible();
  expect(site.requests.filter((request) => request.includes("encoder"))).toEqual([]);

  for (const file of files) expect(await fetchLength(page, file)).toBe(3);
  isDamaged = false;
  const expectIntactFiles = async () => {
    for (const file of files)
      expect(await fetchLength(page, file)).toBe(fs.statSync(path.join(root, "site", file)).size);
  };
  await expectIntactFiles();
  const urls = files.map((file) => site.url + file);
  await expect.poll(() => listCachedUrls(page)).toEqual(expect.arrayContaining(urls));
  await site.close();
  await page.reload();
  await expectIntactFiles();
});
