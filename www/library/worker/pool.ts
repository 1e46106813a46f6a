// Stands in for wasm-bindgen-rayon's own helper, which hangs under some bundlers, needs `blob:` in
// the content security policy, and leaves no way to end the pool after a panic.
import type { wbg_rayon_PoolBuilder } from "../generated/polytopic.js";
import { instantiate, listen, post } from "./port.js";
import type { Bindings } from "./service.js";
import type { JoinPool } from "../engine/protocol.js";

/** Called in the coordinator, by `initThreadPool`. */
export async function startWorkers(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
): Promise<void> {
  await new Promise<void>((resolve) => {
    listen((message) => message.type === "pool-joined" && resolve());
    post({ type: "join-pool", module, memory, receiver: builder.receiver() });
  });
  builder.build();
}

/** Makes this worker a thread of the pool. It returns only by a trap. */
export function joinPool(bindings: Bindings, { module, memory, receiver }: JoinPool): void {
  instantiate(bindings, module, memory);
  post({ type: "joined" });
  bindings.wbg_rayon_start_worker(receiver);
}
