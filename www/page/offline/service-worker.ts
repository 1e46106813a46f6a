// Adds the headers that threads and privacy need, and keeps the page's own files for offline use.
//
// It never calls `skipWaiting`. A new version takes over only when every tab of the old one is
// closed, so an open analysis keeps the very files that it started with.
import { HEADERS } from "./headers.js";

/** Filled in by the build. */
declare const BUILD: {
  version: string;
  files: string[];
  /** SHA-256 by path, of the files that are fetched only when an encoder is loaded. */
  encoderCode: Record<string, string>;
  encoderWeights: Record<string, string>;
};

// The DOM's types and a service worker's can't be loaded together, so these name what is used.
interface Extendable extends Event {
  waitUntil(task: Promise<unknown>): void;
}
interface Events {
  install: Extendable;
  activate: Extendable;
  message: Extendable & MessageEvent;
  fetch: Extendable & { request: Request; respondWith(response: Promise<Response>): void };
}
const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  addEventListener<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => void,
  ): void;
};

const { scope } = worker.registration;
const cachePrefix = `polytopic ${scope} `;
const cacheName = cachePrefix + BUILD.version;
const resolveUrl = (file: string) => new URL(file, scope).href;
const ownFiles = new Set(BUILD.files.map(resolveUrl));
/** It outlives versions, so that an update does not download the weights again. */
const encoderCacheName = `polytopic-encoders ${scope}`;
const encoderChecksums = new Map(
  Object.entries({ ...BUILD.encoderCode, ...BUILD.encoderWeights }).map(([file, sha256]) => [
    resolveUrl(file),
    sha256,
  ]),
);

/** Fetches every file, always in one order, so that the host learns nothing from what is asked for. */
async function cacheAllFiles(): Promise<void> {
  const cache = await caches.open(cacheName);
  for (const url of ownFiles) {
    // The page is the one file whose name doesn't change with its content.
    const request = new Request(url, { cache: url === scope ? "reload" : "default" });
    if (!(await cache.match(url, { ignoreVary: true }))) await cache.add(request);
  }
}

/** Caches only an intact file, so that trying again can repair a damaged download. */
async function cacheEncoderFile(url: string, response: Response): Promise<void> {
  const bytes = await response.arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (sha256 !== encoderChecksums.get(url)) throw new Error(`${url} is damaged`);
  const cache = await caches.open(encoderCacheName);
  await cache.put(url, new Response(bytes, { headers: response.headers }));
}

/** An encoder that worked offline before an update must work after it. */
async function updateEncoderCode(): Promise<void> {
  if (!(await caches.has(encoderCacheName))) return;
  for (const url of Object.keys(BUILD.encoderCode).map(resolveUrl)) {
    if (!(await findCached(url, encoderCacheName))) await cacheEncoderFile(url, await fetch(url));
  }
}

async function deleteOldCaches(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(cachePrefix) && name !== cacheName) await caches.delete(name);
  }
  if (!(await caches.has(encoderCacheName))) return;
  const cache = await caches.open(encoderCacheName);
  for (const request of await cache.keys()) {
    if (!encoderChecksums.has(request.url)) await cache.delete(request);
  }
}

function findCached(url: string, name: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName: name, ignoreVary: true }).catch(() => undefined);
}

async function readEncoderFile(event: Events["fetch"], url: string): Promise<Response> {
  const cached = await findCached(url, encoderCacheName);
  if (cached) return cached;
  const response = await fetch(url, { cache: "no-store" });
  // If storage is full, the file still serves this visit.
  event.waitUntil(cacheEncoderFile(url, response.clone()).catch(() => undefined));
  return response;
}

async function readOwnFile(request: Request, url: string): Promise<Response> {
  return (await findCached(url, cacheName)) ?? fetch(request);
}

function addHeaders(response: Response): Response {
  if (response.type === "opaqueredirect") return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(HEADERS)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}

worker.addEventListener("install", (event) => {
  // The first visit waits for this worker, so it caches later. An update must be complete first.
  if (worker.registration.active) event.waitUntil(cacheAllFiles().then(updateEncoderCode));
});

worker.addEventListener("activate", (event) => {
  event.waitUntil(worker.clients.claim().then(deleteOldCaches));
});

worker.addEventListener("message", (event) => {
  const reply = (cached: boolean) => () => event.ports[0]?.postMessage(cached);
  event.waitUntil(cacheAllFiles().then(reply(true), reply(false)));
});

worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/(?<=\/)index\.html|[?#].*/g, "");
  if (ownFiles.has(url)) event.respondWith(readOwnFile(event.request, url).then(addHeaders));
  if (encoderChecksums.has(url)) event.respondWith(readEncoderFile(event, url).then(addHeaders));
});
