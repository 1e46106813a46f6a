// A static host on the loopback interface, whose headers and faults each test chooses.
import { test as base } from "@playwright/test";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import sirv from "sirv";

export const root = path.resolve(import.meta.dirname, "../..");

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export interface HostOptions {
  /** The folder to serve, from the project's root. */
  folder: string;
  /** The path to serve it under. Any other path that ends in a slash is an empty page. */
  under?: string;
  headers?: Record<string, string>;
  /** Answers a request in the host's place, by ending the response. */
  intercept?: (pathname: string, response: http.ServerResponse) => void;
}

export interface Host {
  origin: string;
  url: string;
  /** Every request so far, as `METHOD /path?query`. */
  requests: string[];
  close(): Promise<void>;
}

export async function startHost({
  folder,
  under = "/",
  headers = {},
  intercept,
}: HostOptions): Promise<Host> {
  const files = sirv(path.resolve(root, folder), { dev: true });
  const requests: string[] = [];
  const server = http.createServer((request, response) => {
    const url = request.url ?? "/";
    requests.push(`${request.method} ${url}`);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    intercept?.(url.replace(/\?.*/, ""), response);
    if (response.writableEnded) return;
    if (url.startsWith(under)) {
      request.url = url.slice(under.length - 1);
      files(request, response);
    } else if (url.endsWith("/")) {
      response.setHeader("Content-Type", "text/html").end("<!doctype html><title>Empty</title>");
    } else {
      response.writeHead(404).end();
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () =>
    new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  return { origin, url: origin + under, requests, close };
}

declare global {
  /** The built library, in a page that `openLibrary` opened. */
  var polytopic: typeof import("polytopic");
}

export const test = base.extend<{
  host: (options: HostOptions) => Promise<Host>;
  /** Opens an empty page, isolated unless `headers` are given, with dist/ loaded as `polytopic`. */
  openLibrary: (options?: Partial<HostOptions>) => Promise<Host>;
}>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
  async host({}, use) {
    const hosts: Host[] = [];
    await use(async (options) => {
      const host = await startHost(options);
      hosts.push(host);
      return host;
    });
    await Promise.all(hosts.map((host) => host.close()));
  },
  async openLibrary({ host, page }, use) {
    await use(async (options) => {
      const started = await host({
        folder: "dist",
        under: "/dist/",
        headers: ISOLATION,
        ...options,
      });
      await page.goto(`${started.origin}/`);
      await page.evaluate(
        "import('/dist/index.js').then((module) => { globalThis.polytopic = module; })",
      );
      return started;
    });
  },
});
