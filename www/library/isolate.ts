// One file with two parts, for hosts that can't send the isolation headers. In a page it registers
// itself and reloads once. As the service worker it adds the headers, and stores nothing.

const RELOADED = "polytopic: reloaded for threads";

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

async function withHeaders(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.type === "opaqueredirect" || response.type === "opaque") return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  const { status, statusText } = response;
  const body = [204, 205, 304].includes(status) ? null : response.body;
  return new Response(body, { status, statusText, headers });
}

function serve(): void {
  addEventListener("fetch", (event) => {
    const { request } = event as FetchEvent;
    if (new URL(request.url).origin !== location.origin) return;
    (event as FetchEvent).respondWith(withHeaders(request));
  });
}

async function register(script: string): Promise<void> {
  if (crossOriginIsolated) return sessionStorage.removeItem(RELOADED);
  if (sessionStorage.getItem(RELOADED)) return;
  // A scope has room for one service worker, and the site's own is never replaced.
  const existing = await navigator.serviceWorker.getRegistration();
  if (existing && existing.active?.scriptURL !== script) return;
  await navigator.serviceWorker.register(script);
  await navigator.serviceWorker.ready;
  sessionStorage.setItem(RELOADED, "yes");
  location.reload();
}

if (typeof document === "undefined") serve();
// Where service workers or storage are blocked, the page goes on with one thread.
else register((document.currentScript as HTMLScriptElement).src).catch(() => undefined);

export {};
