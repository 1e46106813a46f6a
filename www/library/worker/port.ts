// A worker's message port to the caller's thread.
import { messageOf } from "../errors.js";
import { getParentPort } from "../engine/host.js";
import type { Bindings } from "./service.js";
import type { FromWorker, ToWorker } from "../engine/protocol.js";

const port = getParentPort();

export function post(message: FromWorker, transfer: Transferable[] = []): void {
  port.postMessage(message, transfer);
}

export function listen(receive: (message: ToWorker) => void): void {
  port.addEventListener("message", (event: MessageEvent<ToWorker>) => receive(event.data));
}

/** A panic reports itself first, so a bare `unreachable` is an allocation that failed. */
export function reportTrap(trap: unknown): void {
  const cause = messageOf(trap);
  post(/unreachable/i.test(cause) ? { type: "out-of-memory" } : { type: "crash", cause });
}

let moduleExports: WebAssembly.Exports = {};

export function getModuleExports(): WebAssembly.Exports {
  return moduleExports;
}

export function instantiate(
  bindings: Bindings,
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): void {
  moduleExports = bindings.initSync({ module, memory }) as WebAssembly.Exports;
  bindings.reportPanics(port);
}
