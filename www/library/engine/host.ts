/** Node's built-in modules, reached in a way that bundlers leave alone. Undefined in a browser. */
export const nodeModule: NodeJS.Process["getBuiltinModule"] | undefined =
  globalThis.process?.getBuiltinModule;

/** Whether workers may share memory here. WebKitGTK can be isolated and still not allow it. */
export const canShareMemory =
  nodeModule !== undefined ||
  (globalThis.crossOriginIsolated === true && typeof SharedArrayBuffer === "function");

export function getCoreCount(): number {
  return nodeModule?.("node:os").availableParallelism() ?? (navigator.hardwareConcurrency || 1);
}

const waiting: (() => void)[] = [];
let channel: MessageChannel | undefined;

/** Lets queued messages and events in. Unlike a timer, it is never delayed or throttled. */
export function yieldToEventLoop(): Promise<void> {
  if (nodeModule) return nodeModule("node:timers/promises").setImmediate();
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => waiting.shift()?.();
  }
  channel.port2.postMessage(null);
  return new Promise((resolve) => waiting.push(resolve));
}

/** In a worker, returns the port to the thread that spawned it. */
export function getParentPort(): MessagePort {
  return (nodeModule?.("node:worker_threads").parentPort ?? self) as unknown as MessagePort;
}
