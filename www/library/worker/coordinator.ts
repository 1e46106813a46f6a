// The worker that owns the module: it runs every command, and hands parallel work to the pool.
import { messageOf } from "../errors.js";
import { setFileUrls } from "../engine/assets.js";
import { yieldToEventLoop } from "../engine/host.js";
import { createMemory } from "../engine/shared-memory.js";
import { acquireObject, releaseObject, registerObject } from "./handle-registry.js";
import { instantiate, post, reportTrap } from "./port.js";
import type { Service } from "./service.js";
import type { CallRequest, ErrorDescription, StartCoordinator } from "../engine/protocol.js";
import type { Task } from "../engine/task.js";

type Command = (task: Task<unknown>, ...args: unknown[]) => unknown;

const RESERVED_MEGABYTES = 128;
const SLICE_MILLISECONDS = 10;

let engine = 0;
let sliceStart = 0;
const activeCalls = new Map<number, AbortController>();

export async function start({ bindings }: Service, request: StartCoordinator): Promise<void> {
  engine = request.engine;
  setFileUrls(request.files);
  try {
    const { memory, megabytes } = createMemory(request.memoryMegabytes);
    instantiate(bindings, request.module, memory);
    bindings.reserveHeap(Math.min(RESERVED_MEGABYTES, megabytes >> 1) * 2 ** 20);
    if (request.threads > 1) await bindings.initThreadPool(request.threads);
    post({ type: "started", memoryMegabytes: megabytes });
  } catch (error) {
    post({ type: "not-started", cause: messageOf(error) });
  }
}

export function abort(call: number): void {
  activeCalls.get(call)?.abort(new Error("the call was aborted"));
}

export async function run(
  { areas, checkArguments, prepareCommand }: Service,
  request: CallRequest,
): Promise<void> {
  const { call, args } = request;
  const acquiredIds = request.handles.map((position) => args[position] as number);
  for (const position of request.handles) args[position] = acquireObject(args[position] as number);
  const handleIds: number[] = [];
  const transfer = new Set<ArrayBuffer>();
  const controller = new AbortController();
  const task: Task<unknown> = {
    signal: controller.signal,
    progress(value) {
      if (request.wantsProgress) post({ type: "progress", call, value });
    },
    async pause() {
      if (performance.now() - sliceStart >= SLICE_MILLISECONDS) {
        await yieldToEventLoop();
        sliceStart = performance.now();
      }
      controller.signal.throwIfAborted();
    },
    registerHandle(object) {
      const id = registerObject(object);
      handleIds.push(id);
      return { engine, id };
    },
    transfer(array) {
      if (array.buffer instanceof ArrayBuffer) transfer.add(array.buffer);
      return array;
    },
  };

  activeCalls.set(call, controller);
  try {
    const preparation = prepareCommand?.(request.area, request.command);
    if (preparation) await preparation;
    checkArguments?.(args.filter((_, index) => !request.handles.includes(index)));
    const command = (areas[request.area] as Record<string, Command>)[request.command] as Command;
    post({ type: "result", call, value: await command(task, ...args), handleIds }, [...transfer]);
  } catch (error) {
    // A trap leaves the module's state undefined, so not even freeing is safe.
    if (isTrap(error)) return reportTrap(error);
    post({ type: "failure", call, failure: describeError(error) });
    handleIds.forEach(releaseObject);
  }
  activeCalls.delete(call);
  acquiredIds.forEach(releaseObject);
}

function isTrap(error: unknown): boolean {
  return (
    error instanceof WebAssembly.RuntimeError ||
    /^(Maximum call stack size|too much recursion)/.test(messageOf(error))
  );
}

/** Errors from Rust and from lazy modules are `PolytopicError`s by name, not by class. */
function describeError(error: unknown): ErrorDescription {
  const { name, code } = Object(error) as { name?: string; code?: string };
  const message = messageOf(error);
  if (name === "PolytopicError" && code) return { code, message };
  if (error instanceof RangeError && /alloc|memory/i.test(message)) {
    return { code: "out-of-memory", message: `out of memory (${message}); ask for less at once` };
  }
  return { code: "internal", message: `${message}; this is a bug in Polytopic` };
}
