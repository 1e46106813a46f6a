// The package as others get it: installed outside the checkout, and built with their own tools.
import { expect, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import webpack from "webpack";
import { ISOLATION, root, test } from "../support/host.js";

const OUTCOME = "hafer segel on 2 threads, PK";
const IMPORT_MAP = `<script type="importmap">{"imports": {"polytopic": "./node_modules/polytopic/dist/index.js"}}</script>`;

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-")));
const site = path.join(scratch, "site");

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

function install(folder: string, source: string): void {
  fs.cpSync(path.join(import.meta.dirname, "site"), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "package.json"), `{ "type": "module", "private": true }`);
  run(folder, "npm", "install", "--no-audit", "--no-fund", source);
}

function writePage(file: string, head = ""): void {
  const page = `<!doctype html><title>Site</title>${head}<script type="module" src="./main.js"></script>`;
  fs.writeFileSync(path.join(site, file), page);
}

async function expectTraining(page: Page, url: string, outcome = OUTCOME): Promise<void> {
  await page.goto(url);
  await expect(page.locator("body")).toHaveText(outcome);
}

test.beforeAll(() => {
  const packed = run(
    root,
    "npm",
    "pack",
    "--ignore-scripts",
    "--silent",
    "--pack-destination",
    scratch,
  );
  install(site, path.join(scratch, packed.split("\n").at(-1) ?? ""));
  writePage("index.html");
  writePage("plain.html", IMPORT_MAP);
});

test.afterAll(() => fs.rmSync(scratch, { recursive: true }));

test("trains in Node", () => {
  expect(run(site, process.execPath, "main.js")).toBe(OUTCOME);
});

test("has types that a strict project accepts", () => {
  const source = `import { createCorpus, train } from "polytopic";
    const model = await train(await createCorpus(["text"]), { topics: 2 });
    export const share: number | undefined = (await model.topics())[0]?.share;
    // @ts-expect-error
    await model.topics({ word: 3 });`;
  fs.writeFileSync(path.join(site, "typed.ts"), source);
  const tsc = path.join(root, "node_modules/typescript/bin/tsc");
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  expect(run(site, process.execPath, tsc, ...options, "typed.ts")).toBe("");
});

test("trains with no bundler", async ({ host, page }) => {
  const { url } = await host({ folder: site, headers: ISOLATION });
  await expectTraining(page, `${url}plain.html`);
});

test("trains on one thread where the host sends no headers", async ({ host, page }) => {
  const { url } = await host({ folder: site });
  await expectTraining(page, `${url}plain.html`, OUTCOME.replace("2", "1"));
});

test("gains threads there from the shipped service worker", async ({ host, page }) => {
  fs.copyFileSync(
    path.join(site, "node_modules/polytopic/dist/isolate.js"),
    path.join(site, "isolate.js"),
  );
  writePage("isolated.html", `<script src="isolate.js"></script>${IMPORT_MAP}`);
  const { url } = await host({ folder: site, under: "/sub/path/" });
  await expectTraining(page, `${url}isolated.html`);
});

test("trains under Vite's development server", async ({ page }) => {
  const server = await vite.createServer({
    root: site,
    configFile: false,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0, headers: ISOLATION },
  });
  try {
    await server.listen();
    await expectTraining(page, server.resolvedUrls?.local[0] ?? "");
  } finally {
    await server.close();
  }
});

test("trains in Vite's production build", async ({ host, page }) => {
  await vite.build({
    root: site,
    configFile: false,
    logLevel: "error",
    build: { outDir: "by-vite" },
  });
  await expectTraining(
    page,
    (await host({ folder: path.join(site, "by-vite"), headers: ISOLATION })).url,
  );
});

test("trains in webpack's build", async ({ host, page }) => {
  test.slow(true, "webpack minifies the readers that it copies");
  const folder = path.join(site, "by-webpack");
  const statistics = await new Promise<webpack.Stats | undefined>((resolve, reject) =>
    webpack(
      {
        mode: "production",
        context: site,
        entry: "./main.js",
        output: { path: folder },
        performance: false,
      },
      (error, done) => (error ? reject(error) : resolve(done)),
    ),
  );
  expect(statistics?.toString("errors-warnings")).toMatch(/^(webpack compiled successfully)?$/);
  fs.writeFileSync(
    path.join(folder, "index.html"),
    `<!doctype html><script defer src="main.js"></script>`,
  );
  await expectTraining(page, (await host({ folder, headers: ISOLATION })).url);
});

test("installs from a git URL, which builds it from source", () => {
  test.skip(!fs.existsSync(path.join(root, ".git")), "this copy is not a git checkout");
  test.setTimeout(30 * 60_000);
  const folder = path.join(scratch, "from-git");
  install(folder, `git+${pathToFileURL(root)}#${run(root, "git", "rev-parse", "HEAD")}`);
  expect(run(folder, process.execPath, "main.js")).toBe(OUTCOME);
});
