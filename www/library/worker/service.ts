import type * as wasm from "../generated/polytopic.js";

/** The exports that every threaded module has. */
export type Bindings = Pick<
  typeof wasm,
  "initThreadPool" | "reportPanics" | "reserveHeap" | "wbg_rayon_start_worker"
> & { initSync(source: { module: WebAssembly.Module; memory: WebAssembly.Memory }): unknown };

/** What a worker script offers. */
export interface Service {
  bindings: Bindings;
  /** The commands, by area. */
  areas: Record<string, object>;
  /** Returns what a command must wait for, if anything. */
  prepareCommand?: (area: string, command: string) => Promise<void> | undefined;
  /** Throws to refuse a call, before its command runs. */
  checkArguments?: (args: unknown[]) => void;
}
