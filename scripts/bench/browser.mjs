// Chromium, with the project's folder served to it on the loopback interface.
import { once } from "node:events";
import http from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { root } from "../build/shell.mjs";

export async function startBrowser() {
  const files = sirv(root, { dev: true, dotfiles: true });
  const server = http.createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (request.url === "/") response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    else files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  return {
    /** Gives `use` a fresh tab at this path. */
    async inTab(path, use) {
      const page = await browser.newPage();
      page.setDefaultTimeout(600_000);
      await page.goto(`http://127.0.0.1:${server.address().port}${path}`);
      return use(page).finally(() => page.close());
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
