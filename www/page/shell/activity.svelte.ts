import type { Feedback } from "../../components/feedback.js";
import { formatError } from "../../components/format.js";
import { getErrorCode, isEngineFailure } from "../../project/engine.js";
import { ENCODER_ERRORS } from "../encoder-text.js";

const NOTICE_DURATION_MILLISECONDS = 4000;

export interface Task {
  label: string;
  cancel?: (() => void) | undefined;
}

/** The state of the status area: the tasks that belong to no project, the last error and notice. */
export class Activity implements Feedback {
  tasks = $state.raw<Task[]>([]);
  error = $state<string>();
  /** Such as "12 of 200 files", while several files are read. */
  readProgress = $state<string>();
  notice = $state.raw<{ message: string; undo: (() => void) | undefined }>();

  #noticeTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly recoverFromEngineFailure: () => Promise<void> | undefined) {}

  async runTask<T>(
    label: string,
    run: (signal: AbortSignal) => Promise<T>,
    { cancellable = false } = {},
  ): Promise<T | undefined> {
    const controller = new AbortController();
    const task = { label, cancel: cancellable ? () => controller.abort() : undefined };
    this.tasks = [...this.tasks, task];
    const result = await this.reportFailure(run(controller.signal), controller.signal);
    this.tasks = this.tasks.filter((other) => other !== task);
    return result;
  }

  /** Clears the last error. If `operation` rejects, reports that and resolves to undefined. */
  async reportFailure<T>(operation: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
    this.error = undefined;
    try {
      return await operation;
    } catch (error) {
      if (!signal?.aborted) this.reportError(error);
      return undefined;
    }
  }

  reportError(error: unknown): void {
    // A query on a replaced analysis fails with this code, and its result is no longer needed.
    if (getErrorCode(error) === "disposed") return;
    this.error = ENCODER_ERRORS[getErrorCode(error)] ?? formatError(error);
    if (!isEngineFailure(error)) return;
    // The library's second sentence says that models are lost, but a project loads them again.
    this.error = `${formatError(this.error.split(". ")[0])} Your work is safe.`;
    this.recoverFromEngineFailure()?.catch((cause) => (this.error = formatError(cause)));
  }

  showNotice(message: string, undo?: () => void): void {
    this.notice = { message, undo };
    clearTimeout(this.#noticeTimer);
    const duration = NOTICE_DURATION_MILLISECONDS * (undo ? 2 : 1);
    this.#noticeTimer = setTimeout(() => (this.notice = undefined), duration);
  }
}
