import { setImmediate } from "node:timers/promises";

interface PendingCall {
  name: string;
  complete(): void;
  reject(error: unknown): void;
}

/** Holds asynchronous calls until a test completes them, in an order of its choice. */
export class Scheduler {
  pending: PendingCall[] = [];

  schedule<T>(name: string, compute: () => T, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const call = {
        name,
        reject,
        complete() {
          try {
            resolve(compute());
          } catch (error) {
            reject(error);
          }
        },
      };
      this.pending.push(call);
      signal?.addEventListener("abort", () => {
        this.pending = this.pending.filter((other) => other !== call);
        reject(signal.reason);
      });
    });
  }

  /** Completes one of the calls that `filter` accepts. Resolves to false if there is none. */
  async completeCall(index = 0, filter = (_name: string) => true): Promise<boolean> {
    await setImmediate();
    const candidates = this.pending.filter(({ name }) => filter(name));
    const call = candidates[index % candidates.length];
    this.pending = this.pending.filter((other) => other !== call);
    call?.complete();
    return call !== undefined;
  }

  async completeAll(filter?: (name: string) => boolean): Promise<void> {
    while (await this.completeCall(0, filter));
  }

  /** Completes every call, and then resolves to the result of `promise`. */
  async settle<T>(promise: Promise<T>): Promise<T> {
    promise.catch(() => {});
    await this.completeAll();
    return promise;
  }
}
