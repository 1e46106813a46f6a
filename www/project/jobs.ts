import { Observable } from "./observable.js";

export interface Job<Kind extends string> {
  kind: Kind;
  cancel(): void;
}

/** The running jobs of one owner. Closing the list cancels them, and refuses new ones. */
export class JobList<Kind extends string> extends Observable<{ jobs: readonly Job<Kind>[] }> {
  #isClosed = false;

  constructor() {
    super({ jobs: [] });
  }

  /**
   * Runs `task`. If the job is cancelled, it resolves to undefined whatever `task` returns or
   * throws. `task` must check `signal` after its last `await` before it changes any state.
   */
  async run<T>(kind: Kind, task: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    if (this.#isClosed) return undefined;
    const controller = new AbortController();
    const remove = () => this.setState({ jobs: this.state.jobs.filter((other) => other !== job) });
    const job: Job<Kind> = {
      kind,
      cancel() {
        controller.abort();
        remove();
      },
    };
    this.setState({ jobs: [...this.state.jobs, job] });
    try {
      const result = await task(controller.signal);
      return controller.signal.aborted ? undefined : result;
    } catch (error) {
      if (controller.signal.aborted) return undefined;
      throw error;
    } finally {
      remove();
    }
  }

  cancel(kinds: readonly Kind[]): void {
    for (const job of this.state.jobs) if (kinds.includes(job.kind)) job.cancel();
  }

  close(): void {
    this.#isClosed = true;
    for (const job of this.state.jobs) job.cancel();
  }
}
