// The page's side of the service worker.

export const offline = $state({
  status: "preparing" as "preparing" | "ready" | "unavailable",
  updateWaiting: false,
});

const INSTALL_TIMEOUT_MILLISECONDS = 4000;
/** In the history entry rather than in storage, which the user hasn't yet allowed. */
const RELOADED_MARKER = "reloaded for threads";

async function registerWorker(): Promise<void> {
  const { serviceWorker } = navigator;
  const controlled = new Promise((resolve) =>
    serviceWorker.addEventListener("controllerchange", resolve),
  );
  const registration = await serviceWorker.register("service-worker.js");
  const checkForUpdate = () =>
    (offline.updateWaiting = !!registration.waiting && !!registration.active);
  registration.addEventListener("updatefound", () =>
    registration.installing?.addEventListener("statechange", checkForUpdate),
  );
  checkForUpdate();
  // A forced reload bypasses an active worker, which then never takes control.
  if (!serviceWorker.controller && !registration.active) await controlled;
}

/**
 * Puts the page under the service worker before any text is loaded, since the workers get their
 * headers from it. Resolves to false if the page is reloading to gain threads.
 */
export async function installServiceWorker(): Promise<boolean> {
  if (!navigator.serviceWorker?.controller) {
    const timeout = new Promise((resolve) =>
      setTimeout(resolve, INSTALL_TIMEOUT_MILLISECONDS, false),
    );
    const installed = await Promise.race([
      registerWorker().then(
        () => true,
        () => false,
      ),
      timeout,
    ]);
    const needsReload = !crossOriginIsolated || !navigator.serviceWorker?.controller;
    if (installed && needsReload && history.state !== RELOADED_MARKER) {
      history.replaceState(RELOADED_MARKER, "");
      location.reload();
      return false;
    }
  } else {
    // Offline this fails, and there is no update to find.
    registerWorker().catch(() => undefined);
  }
  history.replaceState(null, "");
  return true;
}

/** Caches the readers, dictionaries and samples too, and tries again when the network is back. */
export function prepareForOffline(): void {
  const controller = navigator.serviceWorker?.controller;
  offline.status = controller ? "preparing" : "unavailable";
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: cached }) => {
    offline.status = cached ? "ready" : "unavailable";
    if (!cached) addEventListener("online", prepareForOffline, { once: true });
  };
  controller?.postMessage("cache", [port2]);
}
