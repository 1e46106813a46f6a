// Typed calls to the functions that an area's commands.ts exports.
import { messageOf, PolytopicError } from "../errors.js";
import type { Engine } from "./engine.js";
import { getEngine } from "./instance.js";
import { Handle } from "./handle.js";
import { checkCallOptions } from "./options.js";
import type { Task } from "./task.js";

export interface CallOptions<Progress = never> {
  /** Aborting rejects the call at once, with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** If it throws, the call is abandoned and rejects with what it threw. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Buffers in the arguments to move rather than copy. */
  transfer?: Transferable[];
}

type Arguments<Command> = Command extends (task: never, ...args: infer Args) => unknown
  ? { [Position in keyof Args]: Args[Position] | Handle<Args[Position]> }
  : never;
type Result<Command> = Command extends (...args: never) => infer Value ? Awaited<Value> : never;
type ProgressOf<Command> = Command extends (task: Task<infer Progress>, ...args: never) => unknown
  ? Progress
  : never;

export type Caller<Commands> = <Name extends keyof Commands & string>(
  command: Name,
  args: Arguments<Commands[Name]>,
  options?: CallOptions<ProgressOf<Commands[Name]>>,
) => Promise<Result<Commands[Name]>>;

/** `const call = remote<typeof commands>("corpus")`, with `import type * as commands`. */
export function remote<Commands>(
  area: "variables" | "readers" | "corpus" | "analysis" | "training" | "recipe" | "encoder",
  resolveEngine: () => Engine = getEngine,
): Caller<Commands> {
  return ((command: string, args: unknown[], options: CallOptions<unknown> = {}) =>
    call(resolveEngine, area, command, args, options)) as Caller<Commands>;
}

async function call(
  resolveEngine: () => Engine,
  area: string,
  command: string,
  given: unknown[],
  { signal, onProgress, transfer }: CallOptions<unknown>,
): Promise<unknown> {
  checkCallOptions({ signal, onProgress });
  const handles = given.flatMap((arg, position) => (arg instanceof Handle ? [position] : []));
  const args = given.map((arg) => (arg instanceof Handle ? arg.id() : arg));
  const request = { area, command, args, handles, wantsProgress: onProgress !== undefined };
  const engine = resolveEngine();

  let cancel: (() => void) | undefined;
  let onAbort!: () => void;
  const outcome = new Promise((resolve, reject: (reason: unknown) => void) => {
    const fail = (reason: unknown) => {
      cancel?.();
      reject(reason);
    };
    const progress = (value: unknown) => {
      try {
        onProgress?.(value);
      } catch (error) {
        fail(error);
      }
    };
    const send = () => {
      try {
        if (!signal?.aborted)
          cancel = engine.send(request, transfer, { resolve, reject, progress });
      } catch (error) {
        reject(createCloneError(args, error));
      }
    };
    onAbort = () => fail(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    if (engine.running) send();
    else engine.started.then(send, reject);
  });
  try {
    return await outcome;
  } finally {
    signal?.removeEventListener("abort", onAbort);
  }
}

/** A mistyped `onProgress` or `signal` ends up among the options, and can't be sent to a worker. */
function createCloneError(args: unknown[], cause: unknown): PolytopicError {
  const isCopyable = (value: unknown) => {
    try {
      structuredClone(value);
      return true;
    } catch {
      return false;
    }
  };
  const properties = args.flatMap((arg) => Object.entries(Object(arg) as object));
  const name = properties.find(([, value]) => !isCopyable(value))?.[0];
  return new PolytopicError(
    "invalid-option",
    name === undefined
      ? `invalid options: expected plain data (${messageOf(cause)})`
      : `invalid option \`${name}\`: it is unknown, or is not plain data (${messageOf(cause)})`,
    { cause },
  );
}
