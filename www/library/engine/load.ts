// Compiles the module and spawns workers, and explains why when the host doesn't allow it.
import { messageOf, PolytopicError } from "../errors.js";
import { getFileUrl, readUrl } from "./assets.js";
import { nodeModule } from "./host.js";
import type { FromWorker, ToWorker } from "./protocol.js";

export interface Thread<Request = ToWorker> {
  post(message: Request, transfer?: Transferable[]): void;
  /** Whether this thread keeps Node from exiting. */
  keepAlive(alive: boolean): void;
  terminate(): void;
}

const DEPLOYMENT_REMEDY =
  "serve all of the package's dist/ directory, or give its address as configure({ assets })";

const TIMEOUT_SECONDS = 15;

/** A module with one function, which uses one SIMD instruction. */
// prettier-ignore
const SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
);

function createUnavailableError(message: string, cause?: unknown): PolytopicError {
  return new PolytopicError("engine-unavailable", message, { cause });
}

const modulesByUrl = new Map<string, WebAssembly.Module>();

/** Compiles the module at `path` under dist/, once. */
export async function compileModule(path: string): Promise<WebAssembly.Module> {
  const url = getFileUrl(path);
  const compiled = modulesByUrl.get(url);
  if (compiled) return compiled;
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(SIMD_PROBE)) {
    throw createUnavailableError(
      "this browser has no WebAssembly SIMD; use a current Chrome, Edge, Firefox or Safari, " +
        "outside any lockdown mode",
    );
  }
  // Node 20's baseline compiler makes the pool spin for ever as it starts.
  if (nodeModule && parseInt(process.versions.node) < 22) {
    nodeModule("node:v8").setFlagsFromString("--no-liftoff");
  }
  const bytes = await readUrl(url).catch((cause: unknown) => {
    throw createUnavailableError(
      `could not load ${url} (${messageOf(cause)}); ${DEPLOYMENT_REMEDY}`,
      cause,
    );
  });
  const module = await WebAssembly.compile(bytes).catch((cause: unknown) => {
    throw createUnavailableError(
      `could not compile ${url} (${messageOf(cause)}); check that the file is served whole, and ` +
        "that any content security policy has 'wasm-unsafe-eval' in script-src",
      cause,
    );
  });
  modulesByUrl.set(url, module);
  return module;
}

/**
 * Calls `onTimeout` after `TIMEOUT_SECONDS`, unless the returned function is called first. A
 * content blocker may replace a script with an empty one, which loads without an error and never
 * responds.
 */
export function startResponseTimeout(
  workerPath: string,
  onTimeout: (error: PolytopicError) => void,
): () => void {
  // Ticks, not time, so that a caller that keeps its own thread busy isn't taken for a dead worker.
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks < TIMEOUT_SECONDS) return;
    const remedy = "check the connection, and that no content blocker replaces it";
    onTimeout(
      createUnavailableError(`the worker ${getFileUrl(workerPath)} doesn't answer; ${remedy}`),
    );
  }, 1000);
  return () => clearInterval(timer);
}

/** Starts the script at `path` under dist/ as a worker. */
export function spawn<Request = ToWorker, Response = FromWorker>(
  path: string,
  onMessage: (message: Response) => void,
  onError: (error: PolytopicError) => void,
): Thread<Request> {
  const url = getFileUrl(path);
  const failed = (cause: unknown) =>
    createUnavailableError(
      `could not run the worker ${url}${cause ? ` (${messageOf(cause)})` : ""}; ${DEPLOYMENT_REMEDY}. It must ` +
        "come from the page's origin, as text/javascript, with the page's " +
        "Cross-Origin-Embedder-Policy header, and be allowed by worker-src",
      cause,
    );
  try {
    if (nodeModule) {
      // The caller's flags, such as --input-type, are not meant for this script.
      const worker = new (nodeModule("node:worker_threads").Worker)(new URL(url), { execArgv: [] });
      worker.on("message", onMessage).on("error", (cause) => onError(failed(cause)));
      worker.unref();
      return {
        post: (message, transfer) => worker.postMessage(message, transfer as ArrayBuffer[]),
        keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      };
    }
    const worker = new Worker(url, { type: "module", name: "polytopic" });
    worker.onmessage = (event: MessageEvent<Response>) => onMessage(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      onError(failed(event.message));
    };
    return {
      post: (message, transfer = []) => worker.postMessage(message, transfer),
      keepAlive: () => undefined,
      terminate: () => worker.terminate(),
    };
  } catch (cause) {
    throw failed(cause);
  }
}
