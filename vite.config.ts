// Builds the page to site/, on the library in dist/, as any other site would.
import { svelte } from "@sveltejs/vite-plugin-svelte";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { defineConfig, type Plugin } from "vite";
import { notices, NOTICES, npmPackages } from "./scripts/build/notices.mjs";
import { CONTENT_SECURITY_POLICY, HEADERS } from "./www/page/offline/headers.ts";

const resolveFromRoot = (file: string) => path.join(import.meta.dirname, file);
const page = resolveFromRoot("www/page");
const site = resolveFromRoot("site");

/** The encoder's module and worker, which Vite emits because the library names them. */
const ENCODER_CODE = /^assets\/encoder-(worker-.*\.js|.*\.wasm)$/;

const computeSha256 = (file: string) =>
  createHash("sha256")
    .update(fs.readFileSync(path.join(site, file)))
    .digest("hex");

/** Copies the encoders' weights beside the workers' scripts, and returns their paths in the site. */
function copyEncoderWeights(): string[] {
  const source = resolveFromRoot("dist/encoders");
  if (!fs.existsSync(source)) return [];
  fs.cpSync(source, path.join(site, "assets/encoders"), { recursive: true });
  return fs
    .readdirSync(source)
    .sort()
    .map((name) => `assets/encoders/${name}`);
}

/** The policy's meta tag, the service worker with its list of files, and the hosts' `_headers`. */
const hosting: Plugin = {
  name: "hosting",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_SECURITY_POLICY },
    },
  ],
  async writeBundle(_options, bundle) {
    const emitted = Object.keys(bundle)
      .filter((file) => file !== "index.html")
      .sort();
    const files = ["./", ...emitted.filter((file) => !ENCODER_CODE.test(file))];
    const hashFiles = (paths: string[]) =>
      Object.fromEntries(paths.map((file) => [file, computeSha256(file)]));
    const encoderCode = hashFiles(emitted.filter((file) => ENCODER_CODE.test(file)));
    const encoderWeights = hashFiles(copyEncoderWeights());
    const html = fs.readFileSync(path.join(site, "index.html"));
    const version = createHash("sha256")
      .update(files.join())
      .update(html)
      .digest("hex")
      .slice(0, 16);
    await build({
      input: resolveFromRoot("www/page/offline/service-worker.ts"),
      transform: {
        define: { BUILD: JSON.stringify({ version, files, encoderCode, encoderWeights }) },
      },
      output: { file: path.join(site, "service-worker.js"), format: "iife" },
    });
    const lines = Object.entries(HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
    fs.writeFileSync(path.join(site, "_headers"), `/*\n${lines.join("")}`);
  },
};

const licences: Plugin = {
  name: "licences",
  writeBundle(_options, bundle) {
    const sources = Object.values(bundle).flatMap((file) =>
      file.type === "chunk"
        ? file.moduleIds
        : file.originalFileNames.map((name) => path.resolve(page, name)),
    );
    const own = notices(npmPackages(sources.filter((source) => path.isAbsolute(source))));
    // The quick build of the library has none.
    const library = resolveFromRoot(`dist/${NOTICES}`);
    fs.writeFileSync(
      path.join(site, NOTICES),
      own + (fs.existsSync(library) ? fs.readFileSync(library) : ""),
    );
  },
};

export default defineConfig({
  root: page,
  base: "./",
  plugins: [svelte({ configFile: resolveFromRoot("svelte.config.js") }), hosting, licences],
  resolve: { alias: { polytopic: resolveFromRoot("dist/index.js") } },
  build: {
    outDir: site,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    target: "es2022",
    reportCompressedSize: false,
  },
  preview: { headers: HEADERS },
});
