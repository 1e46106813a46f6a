// The files that are fetched only when needed. This works on the caller's thread and in workers.
import { messageOf, PolytopicError } from "../errors.js";
import { nodeModule } from "./host.js";

let urls: Record<string, string> = {};

/** `files` maps each path under dist/ to its URL, which a bundler may have changed. */
export function setFileUrls(files: Record<string, string>): void {
  urls = files;
}

export function getFileUrls(): Record<string, string> {
  return urls;
}

export function getFileUrl(path: string): string {
  const url = urls[path];
  if (url === undefined) {
    throw new PolytopicError("asset-unavailable", `this build of Polytopic has no ${path}`);
  }
  return url;
}

/** The paths of the files under dist/assets/ that start with `prefix`. */
export function listAssets(prefix = ""): string[] {
  return Object.keys(urls)
    .filter((path) => path.startsWith(`assets/${prefix}`))
    .map((path) => path.slice("assets/".length));
}

/** Reads a file, and calls `onChunk` with the size of each part as it arrives. */
export async function readUrl(
  url: string,
  onChunk?: (byteCount: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  if (nodeModule && url.startsWith("file:")) {
    const bytes = new Uint8Array(await nodeModule("node:fs/promises").readFile(new URL(url)));
    onChunk?.(bytes.length);
    return bytes;
  }
  const response = await fetch(url);
  if (response.status === 404) throw createNotFoundError("the server answered 404");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  if (response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw createNotFoundError("the server sent a web page in its place");
  }
  if (!onChunk) return new Uint8Array(await response.arrayBuffer());
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      onChunk(chunk.length);
      controller.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
}

/** It has the code that Node gives a missing file. */
function createNotFoundError(message: string): Error {
  return Object.assign(new Error(message), { code: "ENOENT" });
}

/** Whether `readUrl` threw `error` because there is no such file. */
export function isNotFoundError(error: unknown): boolean {
  return (error as { code?: unknown }).code === "ENOENT";
}

/** The bytes of dist/assets/`name`. */
export function readAsset(name: string): Promise<Uint8Array<ArrayBuffer>> {
  return load(name, readUrl);
}

/** The module that was built from `name`.lazy.ts. */
export function importLazy<Module>(name: string): Promise<Module> {
  return load(
    `${name}.js`,
    (url) => import(/* @vite-ignore */ /* webpackIgnore: true */ url) as Promise<Module>,
  );
}

async function load<T>(name: string, read: (url: string) => Promise<T>): Promise<T> {
  const url = getFileUrl(`assets/${name}`);
  try {
    return await read(url);
  } catch (cause) {
    throw new PolytopicError(
      "asset-unavailable",
      `could not load ${url} (${messageOf(cause)}); check the connection, and that the file is served`,
      { cause },
    );
  }
}
