// PDF.js looks at its host while it loads. In a worker it would take over the worker's messages,
// and in Node it would complain that it can't draw. Imported first, this keeps it from both.
const host = globalThis as Record<string, unknown>;
const { window, console } = host;
const { push } = Array.prototype;

host.window ??= {};
host.console = { warn() {} };
host.DOMMatrix ??= class {};
// Node 20 lacks it.
Promise.withResolvers ??= <T>() => {
  const parts = {} as PromiseWithResolvers<T>;
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

/** To be called once PDF.js has loaded. */
export function restoreHost(): void {
  host.console = console;
  // It replaces older engines' `push` with a slow one, for a case that never arises here.
  Array.prototype.push = push;
  if (window === undefined) delete host.window;
}
